"""What a person needs in order to check a result: the material of reports and review files."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from strsim.runtime.arrays import Floats

MOST_GROUPS, MOST_ROWS_IN_A_GROUP, MOST_PAIRS, MOST_MISSES = 5000, 30, 15_000, 1000
LEAST_SCORE_SHOWN = 0.02  # a pair with a lower score is no near miss
AUTO_LEVELS = (0.1, 0.2, 0.35, 0.7, 0.85, 0.95)
MEASURE_STEPS = (-0.1, -0.05, -0.02, 0.02, 0.05, 0.1)


class Side(NamedTuple):
    ids: pl.Series
    cells: Sequence[pl.Series]  # the compared columns, as text


@dataclass(frozen=True)
class Inspection:
    """Both tables of pairs have `group`, `left`, `right`, `score`, `reason` and `shares`, least certain first.

    `left` is the row that the others in a group are compared with: a cluster's canonical row, or a join's left row.
    """

    job: str
    totals: dict[str, int]
    notes: list[str]
    sides: tuple[Side, Side]
    taken: pl.DataFrame  # also `label` and `size`, of the group; and `chosen`, which is false for a runner-up
    groups: int  # in all, including those left out of `taken`
    misses: pl.DataFrame
    threshold: float | None  # None under a maximum distance
    scores: Floats  # of every merge or best candidate, on both sides of the threshold
    alternatives: list[tuple[str, int]]  # what other thresholds would give; the one in use has an empty name
    decided: pl.DataFrame  # left_id, right_id, same


def other_levels(threshold: float | None, is_auto: bool) -> list[float]:
    if threshold is None:
        return []
    levels = AUTO_LEVELS if is_auto else (round(threshold + step, 6) for step in MEASURE_STEPS)
    return sorted({threshold, *(level for level in levels if 0 < level <= 1)})


def shares_of(shares: Floats | None, pairs: int) -> pl.Series:
    """Each column's share of each pair's score, in whole percent. Empty under a named measure."""
    if shares is None:
        return pl.Series([[]] * pairs, dtype=pl.List(pl.Int64))
    return pl.Series(np.rint(shares * 100).astype(np.int64)).cast(pl.List(pl.Int64))
