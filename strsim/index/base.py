"""What every index offers, whatever its measure."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from strsim import limits
from strsim.core.criterion import Criterion
from strsim.runtime.arrays import Bools, Floats, Ints

TIE = 1e-12  # sums of floats can miss an exact tie by this much, relative to the limit
PAIRS_PER_BATCH = 1_000_000


@dataclass(frozen=True)
class NearPairs:
    """Positions in the queries and in the indexed values."""

    left: Ints
    right: Ints
    distances: Ints | Floats
    scores: Floats

    def __len__(self) -> int:
        return len(self.left)

    def closeness(self, criterion: Criterion) -> Floats:
        """Where the measure is not defined, minus infinity. A near tie with the limit becomes an exact one."""
        values = self.scores if criterion.max_distance is None else -self.distances.astype(np.float64)
        if criterion.measure.edits:
            return values
        is_tie = np.abs(values - criterion.cutoff) <= TIE * max(abs(criterion.cutoff), 1)
        return np.where(is_tie, criterion.cutoff, np.where(np.isnan(values), -np.inf, values))

    def where(self, kept: Bools | Ints) -> "NearPairs":
        return NearPairs(self.left[kept], self.right[kept], self.distances[kept], self.scores[kept])

    def within(self, criterion: Criterion) -> "NearPairs":
        return self.where(self.closeness(criterion) >= criterion.cutoff - TIE)

    @classmethod
    def joined(cls, parts: Iterable["NearPairs"]) -> "NearPairs":
        nothing = np.zeros(0, np.int32)
        columns = [(nothing, nothing, nothing, np.zeros(0)), *((p.left, p.right, p.distances, p.scores) for p in parts)]
        return cls(*map(np.concatenate, zip(*columns, strict=True)))


class Index(ABC):
    """Build once, then search from any number of threads. Values are neither null nor empty."""

    criterion: Criterion

    @abstractmethod
    def stream(self, queries: pl.Series | None = None) -> Iterator[NearPairs]:
        """The pairs within the criterion, in batches and in an order that is the same on every run.

        With no queries, each pair of indexed values once.
        """

    @abstractmethod
    def compare(self, left: Ints, right: Ints) -> NearPairs:
        """The distance and the score of listed pairs of indexed values, however far apart they are."""

    @abstractmethod
    def expected_pairs(self, queries: pl.Series | None = None) -> float:
        """About how many pairs there are, or 0 if they are few."""

    def near(self, queries: pl.Series | None = None) -> NearPairs:
        """All the pairs at once, if they fit in memory."""
        limits.check_pair_count(self.expected_pairs(queries))
        return NearPairs.joined(while_they_fit(self.stream(queries)))

    def with_criterion(self, criterion: Criterion) -> Self:
        """The same index, at another threshold of the same measure."""
        if criterion == self.criterion:
            return self
        other = copy(self)
        other.criterion = criterion
        return other


def while_they_fit(parts: Iterator[NearPairs]) -> Iterator[NearPairs]:
    count, next_check = 0, limits.PAIRS_THAT_ALWAYS_FIT
    for part in parts:
        count += len(part)
        if count > next_check:
            limits.check_pair_count(count)
            next_check = count + count // 10
        yield part
