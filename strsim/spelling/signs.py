"""Signs that an unknown word is a name, jargon or another language, and how much each lowers the odds of a typo.

The network is fitted on paragraphs with planted typos. Real documents also have lists of names, identifiers outside
code spans and few typos. These factors correct for that. They were chosen on TUNING in benchmarks/projects.py.
"""

import re
from itertools import compress

import polars as pl

from strsim.spelling import usage
from strsim.spelling.dictionaries import Dictionary
from strsim.spelling.running_text import HEADING, OPENING
from strsim.spelling.shipped import standing
from strsim.text.editing import sorted_items

SHORT, LONG = 5, 8  # letters. A short word is near some other word by chance, and a long one is not
SEVERAL = 3  # a word that is used so often, or in so many files, is taken to be meant
# Factors for a word that shows no sign. The first is for a long word that is one edit from its suggestion.
IF_LONG, IF_LONG_AND_FARTHER, IF_MIDDLING, WITH_CAPITAL = 10, 5, 3, 0.05
# Most real typos drop, add or swap a letter. Jargon is often one consonant from a word, as `lockf` is from `locks`.
LACKS_LETTER, OTHER_CONSONANT = 6, 0.2
IF_LONG_AND_ALONE = 3  # in place of that sign's factor: names in lists and cells are seldom one edit from a long word
OFTEN = 20  # times as many mentions
USUAL = 100  # multiplies the odds of a misspelling that many people make
COMMON_PART = 4.5  # on the Zipf scale
# The first group of each is the stem.
_DERIVATIONS = (
    r"(.{3,})(?<![sxzy])(?<![cs]h)s",
    r"(.{2,}x)es",
    r"(.{5,})(?:e[er]s?|i[sz](?:e[ds]?|ing|ation))",
    r"(.{3,}([^aeiou]))\2ees?",
    r"(?:re|un|non|de|sub|pre|meta|auto|multi)(.{3,})",
)
_ACCENT = r"[^\x00-\x7f]"
_SHORT_PARTS = ("in", "on", "up", "no", "to", "by")

_length, _standing = pl.col("word").str.len_chars(), pl.col("standing")
_is_capitalised = pl.col("word").str.contains(r"^\p{Lu}")
# Each sign with its factor. A word that shows one is never corrected unasked.
SIGNS = {
    "is_english": 0,
    "is_name": 0.001,
    "is_rare": 0.01,
    "is_foreign": 0.002,
    "is_loan": 0.05,  # a foreign word, even between two English ones
    "is_derived": 0.05,
    "is_compound": 0.05,
    "stands_alone": 0.02,
    "is_repeated": 0.003,
    "is_broken": 0.01,
}
# These also fit a misspelling that many people make, such as `wich`, so they do not count against one.
WAIVED = ("is_rare", "is_derived", "is_compound", "stands_alone", "is_repeated")


def with_signs(
    uses: pl.DataFrame, project_words: pl.DataFrame, dictionary: Dictionary, is_english: bool
) -> pl.DataFrame:
    """Adds the signs that do not depend on a suggestion. `before` and `after` are the tokens beside each use."""
    keys = uses["key"].unique().to_list()
    before, after, place = pl.col("before"), pl.col("after"), pl.col("place")
    standings = {
        name: standing(uses[column].str.to_lowercase()) if is_english else pl.lit(None, pl.String)
        for name, column in (("standing", "key"), ("standing_before", "before"), ("standing_after", "after"))
    }
    capitals = [side.str.contains(r"^\p{Lu}") for side in (before, after)]
    are_english = [pl.col(f"standing_{side}").eq_missing("english") for side in ("before", "after")]
    is_beside_name = pl.any_horizontal(capital & ~known for capital, known in zip(capitals, are_english, strict=True))
    opens_name = (place == OPENING) & (pl.any_horizontal(capitals) | ~after.str.contains(r"^[\p{Ll},\d]"))
    is_abroad = _standing.eq_missing("foreign")
    return uses.with_columns(**standings).with_columns(
        is_english=_standing.eq_missing("english"),
        is_name=(pl.col("as_name") & (pl.any_horizontal(capitals) | (_length < LONG)))
        | (_is_capitalised & (opens_name | is_beside_name) & is_english)
        | (_standing.eq_missing("name") & (_is_capitalised | (_length > 3)))
        | (_standing.eq_missing("rare name") & _is_capitalised),
        is_lone_name=_is_capitalised & _standing.is_null() & ~pl.any_horizontal(capitals) & (_length >= SHORT),
        is_rare=_standing.eq_missing("rare"),
        is_foreign=(is_abroad & ~pl.all_horizontal(are_english)) | ((pl.col("key").str.contains(_ACCENT)) & is_english),
        is_loan=is_abroad,
        is_derived=pl.col("key").is_in(_derived(keys, project_words, dictionary) if is_english else []),
        verb=pl.col("key").replace_strict(_verbs(keys, dictionary), default=None, return_dtype=pl.String),
        is_compound=pl.col("key").is_in(_compounds(keys) if is_english else []),
        stands_alone=~before.str.contains(r"^\p{L}") & ~after.str.contains(r"^\p{L}") & (place != HEADING),
        is_repeated=(pl.col("uses") >= SEVERAL) & (_length < LONG),
    )


def weighed_signs(best: pl.DataFrame) -> pl.DataFrame:
    """Adds the `factor` for each use's odds, `has_sign`, and whether it `is_slip` for `meant`, its best correction."""
    key, meant, mentions, is_usual = pl.col("key"), pl.col("meant"), pl.col("mentions"), pl.col("is_usual")
    is_one_edit = (pl.col("distance") == 1).fill_null(False)
    is_swap = sorted_items(key.str.split("")) == sorted_items(meant.str.split(""))
    is_slip = is_one_edit & (is_swap | (_undoubled(key) == _undoubled(meant)) | (meant == key + "g"))
    lacks_letter = is_one_edit & (meant.str.len_chars() > key.str.len_chars())
    is_replaced = is_one_edit & (meant.str.len_chars() == key.str.len_chars()) & ~is_swap
    is_long = is_one_edit & (_length >= LONG)
    lacks_apostrophe = (key == meant.str.replace("'", "")) & meant.str.ends_with("n't")
    is_term = pl.col("is_repeated") & (pl.col("is_rare") | (mentions > 2 * pl.col("uses")))
    is_doubted = is_usual & (is_term | (pl.col("stands_alone") & (_length < LONG))) & ~lacks_apostrophe
    # `Pythn` is no new name in a project that often has `Python`.
    is_known_name = pl.col("is_lone_name") & (is_slip | lacks_letter) & (pl.col("meant_mentions") >= OFTEN * mentions)
    best = (
        best.with_columns(is_doubted=is_doubted, is_usual=is_usual & ~is_doubted)
        .with_columns(pl.col(WAIVED) & ~is_usual, pl.col("is_name") & ~is_known_name)
        .with_columns(pl.col(*WAIVED, "is_loan", "is_foreign") & ~lacks_apostrophe)
        .with_columns(pl.col("is_derived", "is_compound") & ~is_slip)
    )
    has_sign, is_likely_slip = pl.any_horizontal(*SIGNS), is_long | (lacks_letter & (_length >= SHORT))
    factor = (
        pl.when("is_doubted")
        .then(1 / USUAL)
        .when(is_long & pl.col("stands_alone") & (pl.sum_horizontal(*SIGNS) == 1) & ~pl.col("as_name"))
        .then(IF_LONG_AND_ALONE / SIGNS["stands_alone"])
        .when(has_sign)
        .then(pl.when(is_likely_slip & ~pl.col("as_name")).then(IF_MIDDLING).otherwise(1))
        .when(pl.col("as_name") & ~is_usual & ~is_known_name)
        .then(WITH_CAPITAL)
        .when(_is_capitalised & (_length <= SHORT) & ~is_slip & ~is_usual & ~is_known_name)
        .then(WITH_CAPITAL)
        .when(is_replaced & (_consonants(key) != _consonants(meant)))
        .then(pl.when(is_long).then(IF_MIDDLING).otherwise(OTHER_CONSONANT))
        .when(is_long)
        .then(IF_LONG)
        .when(_length >= LONG)
        .then(IF_LONG_AND_FARTHER)
        .when(_length > SHORT)
        .then(pl.when(lacks_letter).then(LACKS_LETTER).otherwise(IF_MIDDLING))
        .otherwise(1)
    )
    for sign, weight in SIGNS.items():
        factor *= pl.when(sign).then(weight).otherwise(1)
    return best.with_columns(factor=factor, has_sign=has_sign, is_slip=is_slip)


def _consonants(words: pl.Expr) -> pl.Expr:
    return words.str.replace_all("[aeiouy]", "")


def _undoubled(words: pl.Expr) -> pl.Expr:
    return words.str.replace_many({letter * 2: letter for letter in "abcdefghijklmnopqrstuvwxyz"})


def _derived(keys: list[str], project_words: pl.DataFrame, dictionary: Dictionary) -> list[str]:
    """Regular forms of words that the dictionary has or the project uses, such as `rebases`."""

    def stems(key: str) -> list[str]:
        return [found[1] for pattern in _DERIVATIONS if (found := re.fullmatch(pattern, key))]

    every = sorted({stem for key in keys for stem in stems(key)})
    known = {stem for stem, has in zip(every, dictionary.knows(every), strict=True) if has}
    known.update(project_words.filter(pl.col("key").is_in(every), pl.col("mentions") >= SEVERAL)["key"])
    return [key for key in keys if not known.isdisjoint(stems(key))]


def _verbs(keys: list[str], dictionary: Dictionary) -> dict[str, str]:
    """The word of the dictionary that each key may be a wrong past tense of, as `builded` is of `build`."""
    stems = [(key, key[:-cut]) for key in keys if key.endswith("ed") and len(key) > SHORT for cut in (2, 1)]
    return dict(compress(stems, dictionary.knows([stem for _, stem in stems])))


def _compounds(keys: list[str]) -> list[str]:
    """Two everyday words run together, such as `timestep` and `inout`."""
    cuts = {key: [(key[:at], key[at:]) for at in range(2, min(len(key) - 1, 20))] for key in keys}
    parts = sorted({part for pairs in cuts.values() for pair in pairs for part in pair if len(part) > 2})
    common = {part for part, zipf in zip(parts, usage.zipf(parts, "en"), strict=True) if zipf >= COMMON_PART}
    common.update(_SHORT_PARTS)
    return [key for key in keys if any(map(common.issuperset, cuts[key]))]
