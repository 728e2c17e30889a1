"""Helpers for flat arrays. Stages pass rows and pairs as arrays of positions, never as objects."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Structs: TypeAlias = NDArray[Any]  # with named fields


def offsets_of(sizes: Ints) -> Ints:
    """Where each of several runs starts when they are laid end to end, and where the last one ends."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def joined_ranges(starts: Ints, sizes: Ints) -> Ints:
    """The ranges from each start, laid end to end.

    >>> joined_ranges(np.array([10, 3]), np.array([2, 3])).tolist()
    [10, 11, 3, 4, 5]
    """
    offsets = offsets_of(sizes)
    return np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])


def batches(costs: Ints, budget: float) -> Iterator[slice]:
    """Consecutive slices, each costing at most the budget plus its first item."""
    if len(costs):
        spent = np.cumsum(costs, dtype=np.int64)
        cuts = np.searchsorted(spent, np.arange(budget, spent[-1], budget), side="right")
        for start, stop in pairwise(sorted({0, *cuts.tolist(), len(costs)})):
            yield slice(start, stop)


def slices(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def even_sample(start: int, stop: int, count: int) -> Ints:
    """At most `count` positions spread over a range: a sample that is the same on every run."""
    count = min(count, stop - start)
    return start + (2 * np.arange(count) + 1) * (stop - start) // max(2 * count, 1)


def run_starts(ordered: Ints) -> Bools:
    """Marks the first of each run of equal values."""
    first = np.ones(len(ordered), np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return first


def ranks_within(ordered: Ints) -> Ints:
    """0 for the first of each run of equal values, then 1, and so on."""
    places = np.arange(len(ordered))
    return places - np.maximum.accumulate(places * run_starts(ordered))


def distinct(values: Ints) -> Ints:
    """The sorted distinct values. On integers a sort is several times faster than `np.unique`."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def pair_codes(left: Ints, right: Ints) -> Ints:
    """One integer a pair, which sorts by left and then right."""
    return left.astype(np.int64) << 32 | right


def split_codes(codes: Ints) -> tuple[Ints, Ints]:
    return (codes >> 32).astype(np.int32), codes.astype(np.int32)


class Groups:
    """The positions that share each label. A negative label belongs to no group."""

    def __init__(self, labels: Ints, count: int = 0) -> None:
        labelled = np.flatnonzero(labels >= 0)
        self.members = split_codes(np.sort(pair_codes(labels[labelled], labelled)))[1]
        self.sizes: Ints = np.bincount(labels[labelled], minlength=count)
        self.offsets = offsets_of(self.sizes)

    def each(self) -> list[Ints]:
        return np.split(self.members, self.offsets[1:-1])

    def members_of(self, labels: Ints) -> Ints:
        return self.members[joined_ranges(self.offsets[labels], self.sizes[labels])]

    def places_and_later(self, labels: Ints) -> tuple[Ints, Ints]:
        """The positions in `members` of these groups, and for each the number of later members in its group."""
        places = joined_ranges(self.offsets[labels], self.sizes[labels])
        return places, np.repeat(self.offsets[labels + 1], self.sizes[labels]) - places - 1

    def pairs_within(self, labels: Ints) -> tuple[Ints, Ints]:
        """Every pair inside each of the groups: (0, 1), (0, 2), (1, 2) for a group of three."""
        places, later = self.places_and_later(labels)
        return np.repeat(self.members[places], later), self.members[joined_ranges(places + 1, later)]

    def pairs_across(self, labels: Ints, others: "Groups", other_labels: Ints) -> tuple[Ints, Ints, Ints]:
        """Every pair between `labels[i]` here and `other_labels[i]` in `others`. Also returns the i of each pair."""
        source = np.repeat(np.arange(len(labels)), self.sizes[labels])
        opposite = other_labels[source]
        copies = others.sizes[opposite]
        return np.repeat(self.members_of(labels), copies), others.members_of(opposite), source.repeat(copies)
