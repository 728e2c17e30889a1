"""Similarities of two strings that forgive the order of letters or words, or extra words."""

from typing import TYPE_CHECKING

from rapidfuzz import fuzz
from rapidfuzz.distance import Jaro, JaroWinkler

from strsim.core.columns import refuse_columns
from strsim.core.edit import Items, numbered, ratio
from strsim.text.editing import sorted_items

if TYPE_CHECKING:
    import polars as pl

WORD = r"[^\s\x1c-\x1f]+"  # what `str.split` finds


def jaro(a: Items, b: Items) -> float:
    """A similarity for short names, from the letters that match nearby and their order.

    >>> round(jaro("martha", "marhta"), 4)
    0.9444
    """
    return Jaro.similarity(*numbered(a, b))


def jaro_winkler(a: Items, b: Items) -> float:
    """Jaro, raised for a common start of up to four letters.

    >>> round(jaro_winkler("martha", "marhta"), 4)
    0.9611
    """
    return JaroWinkler.similarity(*numbered(a, b))


def token_sort(a: str, b: str) -> float:
    """The ratio, once each string's words are sorted.

    >>> token_sort("ann lee", "lee ann")
    1.0
    """
    refuse_columns(a, b)
    return ratio(" ".join(sorted(a.split())), " ".join(sorted(b.split())))


def with_words_sorted(values: "pl.Series") -> "pl.Series":
    return sorted_items(values.str.extract_all(WORD)).list.join(" ")


def token_set(a: str, b: str) -> float:
    """The best ratio among the shared words alone and each string's words, shared ones first.

    >>> token_set("ann lee", "dr ann lee")
    1.0
    """
    refuse_columns(a, b)
    return 1.0 if a == b else fuzz.token_set_ratio(a, b) / 100


def partial_ratio(a: str, b: str) -> float:
    """The ratio of the shorter string with the part of the longer that is most like it.

    >>> partial_ratio("farm", "oak farms")
    1.0
    """
    refuse_columns(a, b)
    return fuzz.partial_ratio(a, b) / 100


def weighted_ratio(a: str, b: str) -> float:
    """The best of the ratio and of the partial and token ratios, each marked down a little: RapidFuzz's `WRatio`.

    >>> weighted_ratio("oak farm", "the oak farm dairy")
    0.9
    """
    refuse_columns(a, b)
    return 1.0 if a == b else fuzz.WRatio(a, b) / 100
