"""The table's entries for text, and for sequences of words."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, DamerauLevenshtein, Hamming, Indel, Jaro, JaroWinkler, LCSseq, Levenshtein

from strsim.core import edit, fuzzy, phonetic, sets
from strsim.core.definition import Comparison, Edits, Measure, Options, Scale, scored, with_complement
from strsim.core.shingles import shingles

KITTEN, NIGHT, MARTHA = ("kitten", "sitting"), ("night", "nacht"), ("martha", "marhta")
BOTH_EMPTY = "Two empty strings score 1"
SHORT_GRAM = "A string shorter than `--ngram` is its own only gram"
UNEQUAL = "Unequal lengths are an error, and never a pair"
OWN_KEY = "Word by word; a word that is not in the letters a to z is its own key"

_scored = partial(scored, "text")


def _edits(
    name: str, count: Callable[[Any, Any], int], counter: Any, edits: Edits, *about: Any, **traits: Any
) -> Measure:
    def compare(a: Any, b: Any, _: Options) -> Comparison:
        distance, longer = count(a, b), max(len(a), len(b))
        return Comparison(distance, (longer - distance) / longer if longer else 1.0)

    return replace(
        Measure(name, "text", compare, *about),
        counts_edits=True,
        edits=edits,
        scale=Scale.LONGER,
        counter=counter,
        **traits,
    )


def _grams(name: str, score: Callable[..., float], scale: Scale, formula: str, **traits: Any) -> Measure:
    def compare(a: str, b: str, options: Options) -> Comparison:
        return with_complement(score(a, b, n=options.ngram))

    edits = None if scale is Scale.SMALLER else Edits.UNSHARED_GRAMS
    return Measure(name, "text", compare, formula, SHORT_GRAM, NIGHT, edits=edits, scale=scale, **traits)


def _weighted(a: Any, b: Any, options: Options) -> Comparison:
    similarity = Levenshtein.normalized_similarity(*edit.numbered(a, b), weights=options.weights)
    return Comparison(edit.weighted_levenshtein(a, b, weights=options.weights), similarity)


def _same_key(key: Callable[[str], str], a: str, b: str) -> bool:
    return key(a) == key(b)


# fmt: off
TEXT = (
    _edits(
        "levenshtein", edit.levenshtein, Levenshtein.distance, Edits.LEVENSHTEIN,
        "Fewest insertions, deletions and substitutions; similarity is 1 - that / the longer length", BOTH_EMPTY,
        KITTEN, is_metric=True,
    ),
    Measure(
        "ratio", "text", lambda a, b, _: Comparison(edit.indel(a, b), edit.ratio(a, b)),
        "(sum - ldist) / sum of the lengths, where a substitution costs 2", BOTH_EMPTY, KITTEN,
        counts_edits=True, is_metric=True, edits=Edits.INDELS, scale=Scale.SUM, counter=Indel.distance,
    ),
    _edits(
        "hamming", edit.hamming, Hamming.distance, Edits.SUBSTITUTIONS,
        "Positions that differ", UNEQUAL, ("0110", "1100"), is_metric=True,
    ),
    _edits(
        "osa", edit.osa, OSA.distance, Edits.OTHER,
        "Levenshtein, with a swap of neighbours as one edit; nothing is edited twice", BOTH_EMPTY, ("ca", "abc"),
    ),
    _edits(
        "damerau-levenshtein", edit.damerau_levenshtein, DamerauLevenshtein.distance, Edits.OTHER,
        "Levenshtein, with a swap of neighbours as one edit", BOTH_EMPTY, ("ca", "abc"), is_metric=True,
    ),
    Measure(
        "weighted-levenshtein", "text", _weighted,
        "Least cost under `--weights` for insertion, deletion, substitution; similarity is 1 - that / the most",
        "One-sided unless insertion and deletion cost the same", KITTEN,
        counts_edits=True, is_metric=True, counter=Levenshtein.distance, scorer=Levenshtein.normalized_similarity,
    ),
    _edits(
        "lcs", lambda a, b: max(len(a), len(b)) - edit.lcs(a, b), LCSseq.distance, Edits.OTHER,
        "Longest common subsequence / the longer length; distance is the rest of the longer",
        "`strsim.lcs` gives the length itself", KITTEN, is_metric=True,
    ),
    Measure(
        "error-rate", "text", lambda a, b, _: Comparison(edit.error_rate(a, b), None),
        "Levenshtein / the length of the first value, which is the reference",
        "Can exceed 1; an empty reference is an error", KITTEN, span=None, symmetric=False,
    ),
    _scored(
        "jaro", fuzzy.jaro, "Mean of m/a, m/b and (m - t)/m, for m matching letters and t transpositions",
        BOTH_EMPTY, MARTHA, scorer=Jaro.normalized_similarity,
    ),
    _scored(
        "jaro-winkler", fuzzy.jaro_winkler, "Jaro, plus a tenth of the rest for each of the first four letters shared",
        "No bonus unless Jaro is above 0.7", MARTHA, scorer=JaroWinkler.normalized_similarity,
    ),
    _scored(
        "token-sort", fuzzy.token_sort, "The ratio, once words are sorted", "Words are split at white space",
        ("lee, ann", "ann lee"), edits=Edits.INDELS, scale=Scale.SUM, counter=Indel.distance,
        key=fuzzy.with_words_sorted,
    ),
    _scored(
        "token-set", fuzzy.token_set, "The best ratio among the shared words alone and each side's words",
        "1 whenever one's words are all in the other", ("ann lee", "dr ann lee"), scorer=fuzz.token_set_ratio,
    ),
    _scored(
        "partial-ratio", fuzzy.partial_ratio, "The ratio of the shorter with the likest part of the longer",
        "1 whenever one is inside the other", ("farn", "oak farms"), scorer=fuzz.partial_ratio,
    ),
    _scored(
        "weighted-ratio", fuzzy.weighted_ratio, "The best of the ratio, and the partial and token ratios marked down",
        "0.9 whenever one is a short part of the other", ("oak farm", "the oak farm dairy"), scorer=fuzz.WRatio,
    ),
    _grams("jaccard", sets.jaccard, Scale.UNION, "Shared n-grams / all n-grams", is_metric=True),
    _grams("dice", sets.dice, Scale.SUM, "Twice the shared n-grams / the sum of the two counts"),
    _grams("overlap", sets.overlap, Scale.SMALLER, "Shared n-grams / the smaller count"),
    _grams("cosine", sets.set_cosine, Scale.GEOMETRIC, "Shared n-grams / the root of the product of the counts"),
    Measure(
        "shingles", "text", lambda a, b, options: with_complement(shingles(a, b, n=options.ngram)),
        "Jaccard of the runs of n words", "Case and punctuation never count; a shorter text is its own only run",
        ("The cat sat down.", "the cat sat up"), is_metric=True,
    ),
    Measure(
        "manhattan", "text", lambda a, b, _: Comparison(edit.point_distance(a, b), None),
        "Sum of the differences of code points", UNEQUAL, ("abc", "abf"), span=None, counts_edits=True, is_metric=True,
    ),
    _scored(
        "soundex", partial(_same_key, phonetic.soundex), "1 if the Soundex keys are equal, else 0", OWN_KEY,
        ("Robert", "Rupert"), key=phonetic.soundex_keys,
    ),
    _scored(
        "metaphone", partial(_same_key, phonetic.metaphone), "1 if the Metaphone keys are equal, else 0", OWN_KEY,
        ("knight", "nite"), key=phonetic.metaphone_keys,
    ),
)
# fmt: on

WORDS = tuple(
    replace(measure, kind="words", example=("the cat sat down", "the hat sat up"))
    for measure in TEXT
    if (measure.counter and not measure.key) or measure.name in ("error-rate", "jaro", "jaro-winkler")
)
