"""Measures on two sets. A string stands for the set of its character n-grams."""

import math
from collections.abc import Hashable, Iterable
from typing import TypeAlias

from strsim.core.columns import refuse_columns
from strsim.core.definition import Options

Members: TypeAlias = Iterable[Hashable]


def _members(value: Members, n: int) -> set[Hashable]:
    """A string shorter than n is its own only gram."""
    if isinstance(value, str):
        return {value[start : start + n] for start in range(max(len(value) - n + 1, 1))}
    return set(value)


def word_grams(words: Iterable[Hashable], n: int) -> set[Hashable]:
    """Fewer than n words are their own only gram.

    >>> word_grams(["a", "b", "a", "b"], 2) == {("a", "b"), ("b", "a")}
    True
    """
    own = tuple(words)
    return {own[start : start + n] for start in range(max(len(own) - n + 1, min(len(own), 1)))}


def _sizes(a: Members, b: Members, n: int) -> tuple[int, int, int]:
    """The size of the intersection, and of each set. Two empty sets count as equal."""
    refuse_columns(a, b)
    first, second = (_members(value, Options.parse(ngram=n).ngram) for value in (a, b))
    return (len(first & second), len(first), len(second)) if first or second else (1, 1, 1)


def jaccard(a: Members, b: Members, *, n: int = 2) -> float:
    """What both have, as a share of what either has.

    >>> jaccard("night", "nacht") == 1 / 7, jaccard({1, 2, 3}, {2, 3, 4})
    (True, 0.5)
    """
    shared, first, second = _sizes(a, b, n)
    return shared / (first + second - shared)


def dice(a: Members, b: Members, *, n: int = 2) -> float:
    """What both have, over their mean size.

    >>> dice("night", "nacht")
    0.25
    """
    shared, first, second = _sizes(a, b, n)
    return 2 * shared / (first + second)


def overlap(a: Members, b: Members, *, n: int = 2) -> float:
    """What both have, as a share of the smaller.

    >>> overlap({1, 2}, {1, 2, 3})
    1.0
    """
    shared, first, second = _sizes(a, b, n)
    return shared / max(min(first, second), 1)


def set_cosine(a: Members, b: Members, *, n: int = 2) -> float:
    shared, first, second = _sizes(a, b, n)
    return shared / math.sqrt(first * second or 1)


def subset(a: Members, b: Members) -> bool:
    """Whether `b` has all that `a` has.

    >>> subset({1, 2}, {1, 2, 3})
    True
    """
    return set(a) <= set(b)


def superset(a: Members, b: Members) -> bool:
    """Whether `a` has all that `b` has."""
    return subset(b, a)
