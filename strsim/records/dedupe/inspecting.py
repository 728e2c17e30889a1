"""The clusters and near misses that a person should check, least certain first."""

import numpy as np
import polars as pl

from strsim.matcher.edges import Edges
from strsim.matcher.within.automatic import AutoComparer
from strsim.records.dedupe.clusters import Clusters
from strsim.records.review import inspection
from strsim.records.review.inspection import LEAST_SCORE_SHOWN, Inspection, Side
from strsim.runtime.arrays import Ints


def inspect_clusters(clusters: Clusters, cluster_ids: Ints, notes: list[str]) -> Inspection:
    canonical, side = clusters.canonical, Side(clusters.compared.ids, clusters.compared.values)
    count = int(clusters.is_canonical.sum())
    totals = {"rows": len(canonical), "clusters": count, "duplicates": len(canonical) - count}
    comparer, members = clusters.compared.comparer, np.flatnonzero(canonical != np.arange(len(canonical)))
    wider = comparer.widened()
    edges = wider.scored_edges()
    heights = wider.cluster(clusters.nodes, edges).heights
    rows_merged = totals["duplicates"] - int(np.isfinite(clusters.dendrogram.heights).sum())
    alternatives = [
        (f"{level:g}", rows_merged + int((np.isfinite(heights) & (heights >= level - 1e-9)).sum()))
        if level != comparer.threshold
        else ("", totals["duplicates"])
        for level in inspection.other_levels(comparer.threshold, isinstance(comparer, AutoComparer))
    ]
    finite = heights[np.isfinite(heights)]
    scores = finite if comparer.threshold is not None else clusters.scores[members]
    columns = {"group": cluster_ids[members], "left": canonical[members], "right": members}
    taken = (
        pl.DataFrame(columns | {"doubt": clusters.scores[members], "size": clusters.sizes[members]})
        .sort(pl.col("doubt").min().over("group"), "group", "doubt", "right")
        .filter(pl.int_range(pl.len()).over("group") < inspection.MOST_ROWS_IN_A_GROUP - 1)
        .filter(pl.col("group").rle_id() < inspection.MOST_GROUPS)
        .filter(pl.int_range(pl.len()).first().over("group") < inspection.MOST_PAIRS)
        .select("group", "left", "right", "size", label="Cluster " + pl.col("group").cast(pl.String), chosen=True)
    )
    groups = int((np.bincount(clusters.of_row) > 1).sum())
    misses = _explained(clusters, _misses(clusters, edges)).filter(pl.col("score") >= LEAST_SCORE_SHOWN)
    found = _explained(clusters, taken), groups, misses
    return Inspection(
        "dedupe",
        totals,
        notes,
        (side, side),
        *found,
        comparer.threshold,
        scores,
        alternatives,
        clusters.decisions.answers,
    )


def _misses(clusters: Clusters, edges: Edges) -> pl.DataFrame:
    """The best pair between each two clusters that are near, and that no rule keeps apart."""
    row_of_key = np.zeros(int(clusters.compared.comparer.key_of_row.max(initial=0)) + 2, np.int64)
    row_of_key[clusters.compared.comparer.key_of_row[::-1]] = np.arange(len(clusters.nodes.of_row))[::-1]
    left, right = row_of_key[edges.left], row_of_key[edges.right]
    a, b = clusters.of_row[left], clusters.of_row[right]
    pairs = pl.DataFrame(
        {"left": left, "right": right, "a": np.minimum(a, b), "b": np.maximum(a, b), "near": edges.scores}
    )
    best = pairs.filter(a != b).sort("near", "left", "right", descending=[True, False, False])
    best = best.unique(["a", "b"], keep="first", maintain_order=True).head(4 * inspection.MOST_MISSES)
    best = best.filter(~clusters.nodes.are_barred(best["left"].to_numpy(), best["right"].to_numpy(), clusters.labels))
    return best.head(inspection.MOST_MISSES).select(group=pl.int_range(pl.len()), left="left", right="right")


def _explained(clusters: Clusters, pairs: pl.DataFrame) -> pl.DataFrame:
    left, right, comparer = pairs["left"].to_numpy(), pairs["right"].to_numpy(), clusters.compared.comparer
    own, theirs = comparer.key_of_row[left], comparer.key_of_row[right]
    filled = (own >= 0) & (theirs >= 0)
    shares = inspection.shares_of(comparer.shares(own[filled], theirs[filled]), int(filled.sum()))
    return pairs.with_columns(
        score=clusters.score_nodes(clusters.nodes.of_row[left], clusters.nodes.of_row[right]),
        reason=clusters.reasons(right, left),
        shares=shares.gather(pl.Series(np.cumsum(filled) - 1).set(pl.Series(~filled), None)),
    )
