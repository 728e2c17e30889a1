"""Says which rows moved because of what answers on other rows taught."""

from typing import Any

import numpy as np
import polars as pl

from strsim.records.review.changes import moved_rows
from strsim.records.review.inspection import Inspection
from strsim.reports.cards import both_sides
from strsim.runtime.arrays import Ints

MOST_LISTED = 50


def moves(before: Inspection, after: Inspection) -> dict[str, Any]:
    """Rows that moved together are one line: `row`, `count`, and a row that they `left` and one that they `joined`."""
    answers = pl.concat([before.decisions.answers, after.decisions.answers])
    changed = answers.filter(answers.is_unique(), pl.col("left") >= 0, pl.col("right") >= 0)
    rows = pl.DataFrame({"before": before.outcomes, "after": after.outcomes}).with_row_index("row")
    rows = rows.with_columns(pl.col("row").cast(pl.Int64)).head(after.totals["rows"])
    if after.job == "join":
        moved = rows.filter(pl.col("before") != pl.col("after"), ~pl.col("row").is_in(changed["left"].implode()))
        parts = moved.group_by(left="before", joined="after", maintain_order=True).agg(pl.first("row"), count=pl.len())
    else:
        named = np.append(changed["left"], changed["right"])
        parts = _between_clusters(rows, moved_rows(before.outcomes, after.outcomes, named)[: rows.height], named)
    listed = parts.sort("count", descending=True, maintain_order=True).head(MOST_LISTED)
    others = np.append(listed["left"], listed["joined"])
    return {
        "inAll": parts["count"].sum(),
        "lines": listed.select("row", "count", "left", "joined").to_dicts(),
        "rows": both_sides(after, listed["row"], others[others >= 0]),
    }


def _between_clusters(rows: pl.DataFrame, moved: np.ndarray, named: Ints) -> pl.DataFrame:
    """A part is the rows that were together and still are. One that holds a named row moved as it was told to."""
    parts = rows.with_columns(moved=moved, is_named=pl.col("row").is_in(named.tolist()))
    parts = parts.group_by("before", "after").agg(pl.min("row"), pl.any("moved", "is_named"), count=pl.len())
    parts = parts.sort("moved", "count", "row", descending=[False, True, False])

    def largest_other(side: str) -> pl.Expr:
        first, second = pl.col("row").first().over(side), pl.col("row").slice(1, 1).first().over(side)
        return pl.when(first != pl.col("row")).then(first).otherwise(second).fill_null(-1)

    parts = parts.with_columns(left=largest_other("before"), joined=largest_other("after"))
    return parts.filter("moved", ~pl.col("is_named"))
