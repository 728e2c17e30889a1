"""What clustering needs from any way of comparing rows, and the way that uses one chosen measure."""

from copy import copy
from typing import Protocol

import numpy as np
import polars as pl

from strsim.arrays import Floats, Ints
from strsim.core.criterion import Criterion
from strsim.index.shards import build_index
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.keys import distinct_keys
from strsim.matcher.score.reasons import two_decimals

MOST_NEAR_MISSES = 20_000_000


class Comparer(Protocol):
    """Rows that it cannot tell apart share a key. Pairs are pairs of keys."""

    warnings: list[str]

    @property
    def key_of_row(self) -> Ints:
        """-1 for a row with nothing to compare."""

    @property
    def cut(self) -> float:
        """The least closeness that counts as a match."""

    @property
    def threshold(self) -> float | None:
        """The same as a score, unless the limit is a distance."""

    def widened(self) -> "Comparer":
        """The same, with a cut that takes in the near misses."""

    def shares(self, left: Ints, right: Ints) -> Floats | None:
        """[pair, column]: each column's share of the evidence for the pair, if it sees columns."""

    def block(self) -> Edges:
        """The pairs worth considering, with their closeness."""

    def closeness(self, left: Ints, right: Ints) -> Floats:
        """Higher for more alike, on whatever scale clusters are averaged on."""

    def score(self, left: Ints, right: Ints) -> Floats:
        """Likeness as people are shown it."""

    def reasons(self, left: Ints, right: Ints) -> pl.Series:
        """A few words on each pair."""


class MeasureComparer:
    """One measure on one column of keys. Blocking is exact."""

    def __init__(self, keys: pl.Series, criterion: Criterion, workers: int | None = None) -> None:
        distinct = distinct_keys(keys)
        self.warnings: list[str] = []
        self.key_of_row, self.criterion = distinct.of_row, criterion
        self._index = build_index(distinct.values, criterion, workers)

    @property
    def cut(self) -> float:
        return self.criterion.cut

    @property
    def threshold(self) -> float | None:
        return self.cut if self.criterion.max_distance is None else None

    def widened(self) -> "MeasureComparer":
        wider = copy(self)
        wider.criterion = self.criterion.widened()
        wider._index = self._index.with_criterion(wider.criterion)
        return wider if wider._index.expected_pairs() < MOST_NEAR_MISSES else self

    def shares(self, left: Ints, right: Ints) -> None:
        return None

    def block(self) -> Edges:
        near = self._index.near()
        return Edges(near.left, near.right, near.closeness(self.criterion))

    def closeness(self, left: Ints, right: Ints) -> Floats:
        return self._index.compare(left, right).closeness(self.criterion)

    def score(self, left: Ints, right: Ints) -> Floats:
        return np.nan_to_num(self._index.compare(left, right).scores)

    def reasons(self, left: Ints, right: Ints) -> pl.Series:
        return f"{self.criterion.measure.name} " + two_decimals(self.score(left, right))
