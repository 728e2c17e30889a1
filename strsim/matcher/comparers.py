"""What clustering needs from any way of comparing rows, and the way that uses one chosen measure."""

from typing import Protocol

import numpy as np
import polars as pl

from strsim.arrays import Floats, Ints
from strsim.core.criterion import Criterion
from strsim.index.strings import StringIndex
from strsim.matcher.edges import Edges
from strsim.matcher.keys import distinct_keys


class Comparer(Protocol):
    """Rows that it cannot tell apart share a key. Pairs are pairs of keys."""

    scores_all_it_needs: bool  # if not, clustering must itself score the pairs that `block` leaves out
    warnings: list[str]

    @property
    def key_of_row(self) -> Ints:
        """-1 for a row with nothing to compare."""

    @property
    def cut(self) -> float:
        """The least closeness that counts as a match."""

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

    scores_all_it_needs = False

    def __init__(self, keys: pl.Series, criterion: Criterion, workers: int | None = None) -> None:
        distinct = distinct_keys(keys)
        self.warnings: list[str] = []
        self.key_of_row, self.criterion = distinct.of_row, criterion
        self.cut = criterion.cut
        self._index = StringIndex(distinct.values, criterion, workers)

    def block(self) -> Edges:
        near = self._index.near()
        return Edges(near.left, near.right, near.closeness(self.criterion))

    def closeness(self, left: Ints, right: Ints) -> Floats:
        return self._index.compare(left, right).closeness(self.criterion)

    def score(self, left: Ints, right: Ints) -> Floats:
        return self._index.compare(left, right).scores

    def reasons(self, left: Ints, right: Ints) -> pl.Series:
        return f"{self.criterion.measure.name} " + two_decimals(self.score(left, right))


def two_decimals(scores: Floats) -> pl.Series:
    """Rounded down, so that only a perfect score reads 1.00."""
    hundredths = np.floor(np.nan_to_num(scores) * 100 + 1e-9).astype(np.int64)
    return pl.Series(hundredths / 100).cast(pl.Decimal(38, 2)).cast(pl.String)
