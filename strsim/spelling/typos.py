"""What tells a mistyped word from a right one that the list lacks, and one correction from another.

`python -m training.typos` fits the network that reads these features.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl

from strsim.runtime.arrays import Floats, Ints
from strsim.spelling import _rank_kernels as kernels
from strsim.spelling import usage
from strsim.spelling.answers import query_keys
from strsim.spelling.costs import fitted_costs
from strsim.spelling.dictionaries import Dictionary
from strsim.spelling.english import around, english
from strsim.spelling.letters import spell
from strsim.spelling.running_text import HEADING, OPENING
from strsim.text.editing import sorted_items

SHORTEST_PART, COMMON_PART = 3, 3.5  # letters, and uses on the Zipf scale
REGIONAL_GAP = 1.7  # on that scale
CONTEXT_FEATURES = 44
_ENDING = re.compile(r"(e?s|e?d|e?rs?|ors?|ly|e|e?n|ing|ness|ity|able|ful|less|ish|ism|ist|i[sz]e[ds]?|al|y|est|e?th)$")
_PREFIX = re.compile(r"(un|re|de|non|pre|sub|mis|dis|over|anti|multi|inter|co|in|a|be)")
# The ways in which British and American spelling differ, made the same.
_REGIONAL = {
    r"(\w\w)our": "${1}or",
    r"(\w\w[iy])s([eai])": "${1}z${2}",
    r"(\w\w[tb])re": "${1}er",
    r"(\w\w)[ao]e(\w\w)": "${1}e${2}",
    r"^(lic|def|off|pret)ence": "${1}ense",
    r"(\w\w[aeio]l)l(ed|ing|[eo]rs?|ous|ize[ds]?)$": "${1}${2}",
    r"(\w\w)ogue": "${1}og",
}


def are_regional(typed: pl.Series, meant: pl.Series) -> pl.Series:
    """`organise` is, beside `organize`. But `exercize` is too rare beside `exercise` to be anyone's spelling."""
    is_usual = (typed != meant) & pl.Series(usage.zipf(typed, "en") > usage.zipf(meant, "en") - REGIONAL_GAP)
    for pattern, plain in _REGIONAL.items():
        typed, meant = (side.str.replace_all(pattern, plain) for side in (typed, meant))
    return is_usual & (typed == meant)


def are_usual(pairs: pl.DataFrame, language: str | None) -> pl.Series:
    """Misspellings such as `teh` and `seperate`, which are so common that the network can take them for jargon.

    They are in general use but in no manual, and differ from a far commoner word by a swap, a vowel or a doubling.
    """
    if language not in ("en", None):
        return pl.repeat(False, pairs.height, eager=True)
    own, other = (usage.zipf(pairs[side], "en") for side in ("key", "meant"))
    is_near = (pairs["distance"] == 1).fill_null(False).to_numpy() & (own > usage.UNSEEN) & (other - own > 1.3)
    rows = zip(is_near & (english().numbers(pairs["key"]) == 0), pairs["key"], pairs["meant"], strict=True)
    return pl.Series([bool(near) and _is_slight(typed, meant) for near, typed, meant in rows], dtype=pl.Boolean)


def _is_slight(typed: str, meant: str) -> bool:
    consonants = {re.sub(r"(.)\1", r"\1", re.sub("[aeiouy]", "", word)) for word in (typed, meant)}
    return sorted(typed) == sorted(meant) or (len(typed) > 5 and len(consonants) == 1 and typed[-1] == meant[-1])


def features(pairs: pl.DataFrame, rows: pl.DataFrame, dictionary: Dictionary, numbers: Ints | None) -> Floats:
    """`pairs` has each unknown word with each suggestion, and `rows` has each use of the word with each such `pair`.

    A blank suggestion stands for any other word. `numbers` are the text's tokens, if it is in English.
    """
    place = pl.col("place")
    of_use = rows.select(
        pl.col("is_piece", "is_free", "as_name"),
        pl.col("uses").clip(0, 50).log1p(),
        opens=place == OPENING,
        in_heading=place == HEADING,
    )
    of_context = np.zeros((rows.height, CONTEXT_FEATURES), np.float32)
    if numbers is not None:
        model, near = english(), around(numbers, rows["token"].to_numpy())
        sides = [model.numbers(pairs[name])[rows["pair"]] for name in ("key", "meant")]
        sources = np.log1p(model.sources[np.stack(sides, axis=1)])
        parts = [*(model.fit(near, side) for side in sides), model.setting(near), sources, np.ones((rows.height, 1))]
        of_context = np.hstack(parts, dtype=np.float32)
    return np.hstack([_of_pairs(pairs, dictionary)[rows["pair"]], of_use.to_numpy(), of_context], dtype=np.float32)


def _of_pairs(pairs: pl.DataFrame, dictionary: Dictionary) -> Floats:
    language = dictionary.language or ("en" if dictionary.vocabulary.is_english else None)
    typed, meant, word = pl.col("key"), pl.col("meant"), pl.col("word")
    last_words = pairs["meant"].str.extract(r"(\S*)$")
    pairs = pairs.with_columns(own=usage.zipf(pairs["key"], language), other=usage.zipf(last_words, language))
    own, other = pl.col("own"), pl.col("other")
    score, length = pl.col("score").fill_null(0).clip(0.001, 0.999), typed.str.len_chars().cast(pl.Int32)
    words = pairs["key"].unique().to_list()

    def of_word(values: list[bool]) -> pl.Expr:
        return typed.is_in([word for word, value in zip(words, values, strict=True) if value])

    def same(change: Callable[[pl.Expr], pl.Expr]) -> pl.Expr:
        return change(typed) == change(meant)

    def undoubled(side: pl.Expr) -> pl.Expr:
        return side.str.replace_many({letter * 2: letter for letter in "abcdefghijklmnopqrstuvwxyz"})

    of_pair: list[Any] = [
        *map(pl.Series, _costs(pairs["key"].to_list(), pairs["meant"].to_list(), dictionary.vocabulary.is_english)),
        (score / (1 - score)).log(),
        pl.col("score").is_null(),  # it is the project's own word, or jargon
        pl.col("distance").clip(0, 4),
        pl.col("distance") == 1,
        other,
        (own - other + 2).clip(0),
        pl.col("meant_mentions").clip(0, 100).log1p(),
        pl.col("suggestion").str.contains(r"^\p{Lu}") & ~word.str.contains(r"^\p{Lu}"),
        meant.str.contains("[ -]"),
        meant.str.starts_with(typed),
        typed.str.starts_with(meant),
        typed.str.ends_with(meant),
        meant.str.len_chars() > length,
        meant.str.len_chars() < length,
        same(lambda side: side),
        same(lambda side: side.str.replace_all("'", "")),
        same(lambda side: side.str.head(1)),
        same(lambda side: side.str.tail(1)),
        same(lambda side: sorted_items(side.str.split(""))),
        same(undoubled),
        same(lambda side: undoubled(side.str.replace_all("[aeiouy]", ""))),
    ]
    columns = [
        *(pl.when(meant != "").then(column).otherwise(0) for column in of_pair),
        meant == "",
        score.max().over("word"),
        pl.col("distance").min().over("word").fill_null(4).clip(0, 4),
        (pl.when(pl.col("distance") == 1).then(other).otherwise(0)).max().over("word"),
        length.clip(1, 20).log(),
        length < 4,
        length < 6,
        own,
        own > usage.UNSEEN,
        word.str.contains(r"^\p{Lu}"),
        word.str.contains(r"^\p{Lu}.*\p{Lu}"),
        ~word.str.contains("[aeiouy]"),
        of_word(_is_derived(words, dictionary)),
        of_word(_is_compound(words, dictionary, language)),
    ]
    return (
        pairs.select(column.cast(pl.Float32).alias(str(at)) for at, column in enumerate(columns))
        .fill_null(0)
        .to_numpy()
    )


def _costs(typed: list[str], meant: list[str], is_english: bool) -> Floats:
    """How unlikely a mistake each is, by letter and by sound, whatever the other words that it might be."""
    costs, pairs = fitted_costs(is_english), np.zeros((len(typed), 1, 3), np.int32)
    pairs[:, 0, 0] = np.where([bool(word) for word in meant], np.arange(len(typed)), -1)
    sides = spell(query_keys(typed)), spell(query_keys(meant))
    found = kernels.features(*sides, np.zeros(len(typed), np.float32), pairs, costs.singles, costs.doubles)
    return np.minimum(found[:, 0, :2].T, 20)


def _is_derived(words: list[str], dictionary: Dictionary) -> list[bool]:
    def stems(word: str) -> list[str]:
        ending, prefix = _ENDING.search(word), _PREFIX.match(word)
        found = [word[: ending.start()], word[: ending.start()] + "e"] if ending else []
        return [stem for stem in found + ([word[prefix.end() :]] if prefix else []) if len(stem) > SHORTEST_PART]

    every = sorted({stem for word in words for stem in stems(word)})
    known = {stem for stem, has in zip(every, dictionary.knows(every), strict=True) if has}
    return [not known.isdisjoint(stems(word)) for word in words]


def _is_compound(words: list[str], dictionary: Dictionary, language: str | None) -> list[bool]:
    def cuts(word: str) -> list[tuple[str, str]]:
        return [(word[:at], word[at:]) for at in range(SHORTEST_PART, min(len(word) - SHORTEST_PART + 1, 30))]

    every = sorted({part for word in words for cut in cuts(word) for part in cut})
    is_listed = dictionary.vocabulary.has(every) & ((usage.zipf(every, language) >= COMMON_PART) | (language is None))
    known = {part for part, has in zip(every, is_listed, strict=True) if has}
    return [any(map(known.issuperset, cuts(word))) for word in words]


def may_be_right(word: str, suggestion: str) -> bool:
    """Whether the change is of a kind that is never made unasked, however likely."""
    typed, meant = word.lower(), suggestion.lower()
    ending = typed[len(meant) :]
    return (
        len(typed) < 3
        or " " in meant
        or typed in (meant, meant.replace("-", ""))
        or bool(typed.startswith(meant) and _ENDING.fullmatch(ending) and not meant.endswith(ending[0]))
        or (meant.isascii() and not typed.isascii())  # a loan word
    )
