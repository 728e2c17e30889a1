"""Which row stands for each cluster."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from strsim.arrays import Floats, Ints
from strsim.matcher.keys import joined


def commonest_rows(cluster_of_row: Ints, compared: Sequence[pl.Series], scores: Floats) -> Ints:
    """For each row, the row of its cluster that has the commonest spelling.

    Ties go to the fuller row, the more typical, the more tidily typed, and last to content, never to position.
    """
    rows = np.flatnonzero(np.bincount(cluster_of_row)[cluster_of_row] > 1)
    cells = [column.gather(rows).fill_null("") for column in compared]
    spelling = pl.col("spelling")
    shouted = (spelling == spelling.str.to_uppercase()) | (spelling == spelling.str.to_lowercase())
    ranked = pl.DataFrame(
        {
            "cluster": cluster_of_row[rows],
            "row": rows,
            "spelling": joined(cells, "\x1f"),
            "gaps": sum((column.str.strip_chars() == "").cast(pl.Int32) for column in cells),
            "oddness": -scores[rows].round(6),
        }
    ).sort(
        "cluster",
        -pl.len().over("cluster", "spelling").cast(pl.Int64),
        "gaps",
        "oddness",
        spelling.str.contains(r"(^|\x1f)\s|\s($|\x1f)|\s\s"),
        shouted,
        "spelling",
        "row",
    )
    return _spread_winners(cluster_of_row, ranked)


def _spread_winners(cluster_of_row: Ints, ranked: pl.DataFrame) -> Ints:
    winners = ranked.filter(pl.col("cluster").is_first_distinct())
    chosen = np.empty(len(cluster_of_row) + 1, np.int64)
    chosen[cluster_of_row] = np.arange(len(cluster_of_row))
    chosen[winners["cluster"].to_numpy()] = winners["row"].to_numpy()
    return chosen[cluster_of_row]
