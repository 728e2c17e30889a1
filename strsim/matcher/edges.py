"""Pairs with a score each: the edges of a graph whose nodes are records."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
import polars as pl

from strsim.runtime.arrays import Bools, Floats, Ints, ranks_within

Scorer: TypeAlias = Callable[[Ints, Ints], Floats]  # scores the given pairs; higher means more alike


class Edges(NamedTuple):
    left: Ints
    right: Ints
    scores: Floats

    @classmethod
    def joined(cls, parts: Sequence["Edges"]) -> "Edges":
        return parts[0] if len(parts) == 1 else cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def where(self, kept: Bools | Ints) -> "Edges":
        return Edges(self.left[kept], self.right[kept], self.scores[kept])

    def at_least(self, threshold: float) -> "Edges":
        return self.where(np.flatnonzero(self.scores >= threshold))


def best_of_each(left: Ints, right: Ints, scores: Floats, count: int) -> Ints:
    """The positions of each left's best few edges, by left and then best first. Ties go to the earlier right."""
    frame = pl.DataFrame({"left": left, "weakness": -scores, "right": right})
    order = frame.select(pl.arg_sort_by(frame.columns)).to_series().to_numpy()
    return order[ranks_within(left[order]) < count]
