"""Which rows a new result treats differently from an earlier one."""

import numpy as np
import polars as pl

from strsim.records.review.decisions import Decisions
from strsim.runtime.arrays import Bools, Ints
from strsim.wording import counted


def moved_rows(before: Ints, after: Ints, named: Ints) -> Bools:
    """Marks the rows that left a cluster or joined one. The largest part of a cluster is the one that stayed.

    Between parts of one size, a part with a `named` row is the one that moved.
    """
    rows = pl.DataFrame({"before": before, "after": after}).with_row_index("row")
    part = ("before", "after")
    rows = rows.with_columns(
        size=pl.len().over(part),
        is_named=pl.col("row").is_in(named.tolist()).any().over(part),
        first=pl.col("row").min().over(part),
    ).sort("size", "is_named", "first", descending=[True, False, False])
    stayed = [pl.col("first") == pl.col("first").first().over(side) for side in part]
    moved = np.zeros(len(before), np.bool_)
    moved[rows.filter(~pl.all_horizontal(stayed))["row"].to_numpy()] = True
    return moved


def change_notes(decisions: Decisions, moved: Bools, named: Ints) -> list[str]:
    others = int(moved.sum() - moved[np.unique(named)].sum())
    return [*decisions.notes, f"the decisions changed {counted(others, 'other row') if others else 'no other row'}"]
