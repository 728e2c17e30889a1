"""A table's rows in clusters, and the view of them that a person checks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from strsim.arrays import Floats, Ints
from strsim.matcher.automatic import AutoComparer
from strsim.matcher.decide.clustering import Tree, likeness
from strsim.matcher.decide.constraints import Nodes
from strsim.matcher.edges import Edges
from strsim.records import inspection
from strsim.records.decisions import Decisions
from strsim.records.inspection import WORTH_A_LOOK, Inspection, Side


@dataclass(frozen=True)
class Grouping:
    nodes: Nodes
    tree: Tree
    workers: int | None

    @cached_property
    def labels(self) -> Ints:
        return self.tree.labels()

    @cached_property
    def cluster_of_row(self) -> Ints:
        """Numbered from 0 as they first appear."""
        labels, rows = np.append(self.labels, -1)[self.nodes.of_row], np.arange(len(self.nodes.of_row))
        first = np.empty(len(labels) + 1, np.int64)
        first[labels[::-1]] = rows[::-1]
        first_row = np.where(labels < 0, rows, first[labels])
        return np.cumsum(first_row == rows).take(first_row) - 1

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.cluster_of_row)[self.cluster_of_row]

    @cached_property
    def scores(self) -> Floats:
        """Each row's likeness to its cluster, or NaN if it is alone."""
        scores = self.tree.scores
        if scores is None:
            scores = likeness(self.labels, self.nodes.weights, self.nodes.score, self.workers)
        return np.append(scores, np.nan)[self.nodes.of_row]

    def reasons(self, rows: Ints, others: Ints) -> pl.Series:
        comparer = self.nodes.comparer
        own, theirs = comparer.key_of_row[rows], comparer.key_of_row[others]
        is_decided = self.nodes.are_tied(rows, others)
        reasons = pl.Series(["same as the canonical row", "decided"]).gather(
            (is_decided | (own < 0) | (theirs < 0)).astype(np.int32)
        )
        differing = np.flatnonzero((own != theirs) & (own >= 0) & (theirs >= 0) & ~is_decided)
        return reasons.scatter(differing, comparer.reasons(own[differing], theirs[differing]))

    def inspect(
        self,
        canonical: Ints,
        cluster_ids: Ints,
        side: Side,
        totals: dict[str, int],
        notes: list[str],
        decisions: Decisions,
    ) -> Inspection:
        comparer, members = self.nodes.comparer, np.flatnonzero(canonical != np.arange(len(canonical)))
        wider = comparer.widened()
        edges = wider.block()
        heights = self.nodes.cluster(edges, self.workers, wider.cut).heights
        rows_merged = totals["duplicates"] - int(np.isfinite(self.tree.heights).sum())
        alternatives = [
            (f"{level:g}", rows_merged + int((np.isfinite(heights) & (heights >= level - 1e-9)).sum()))
            if level != comparer.threshold
            else ("", totals["duplicates"])
            for level in inspection.other_levels(comparer.threshold, isinstance(comparer, AutoComparer))
        ]
        finite = heights[np.isfinite(heights)]
        scores = finite if comparer.threshold is not None else self.scores[members]
        columns = {"group": cluster_ids[members], "left": canonical[members], "right": members}
        taken = (
            pl.DataFrame(columns | {"doubt": self.scores[members], "size": self.sizes[members]})
            .sort(pl.col("doubt").min().over("group"), "group", "doubt", "right")
            .filter(pl.int_range(pl.len()).over("group") < inspection.MOST_ROWS_IN_A_GROUP - 1)
            .filter(pl.col("group").rle_id() < inspection.MOST_GROUPS)
            .filter(pl.int_range(pl.len()).first().over("group") < inspection.MOST_PAIRS)
            .select("group", "left", "right", "size", label="Cluster " + pl.col("group").cast(pl.String), chosen=True)
        )
        groups = int((np.bincount(self.cluster_of_row) > 1).sum())
        misses = self._explained(self._misses(edges)).filter(pl.col("score") >= WORTH_A_LOOK)
        found = self._explained(taken), groups, misses
        return Inspection(
            "dedupe", totals, notes, (side, side), *found, comparer.threshold, scores, alternatives, decisions.verdicts
        )

    def _misses(self, edges: Edges) -> pl.DataFrame:
        """The best pair between each two clusters that are near, and that no rule keeps apart."""
        row_of_key = np.zeros(int(self.nodes.comparer.key_of_row.max(initial=0)) + 2, np.int64)
        row_of_key[self.nodes.comparer.key_of_row[::-1]] = np.arange(len(self.nodes.of_row))[::-1]
        left, right = row_of_key[edges.left], row_of_key[edges.right]
        a, b = self.cluster_of_row[left], self.cluster_of_row[right]
        pairs = pl.DataFrame(
            {"left": left, "right": right, "a": np.minimum(a, b), "b": np.maximum(a, b), "near": edges.scores}
        )
        best = pairs.filter(a != b).sort("near", "left", "right", descending=[True, False, False])
        best = best.unique(["a", "b"], keep="first", maintain_order=True).head(4 * inspection.MOST_MISSES)
        best = best.filter(~self.nodes.are_barred(best["left"].to_numpy(), best["right"].to_numpy(), self.labels))
        return best.head(inspection.MOST_MISSES).select(group=pl.int_range(pl.len()), left="left", right="right")

    def _explained(self, pairs: pl.DataFrame) -> pl.DataFrame:
        left, right, comparer = pairs["left"].to_numpy(), pairs["right"].to_numpy(), self.nodes.comparer
        own, theirs = comparer.key_of_row[left], comparer.key_of_row[right]
        filled = (own >= 0) & (theirs >= 0)
        shares = inspection.shares_of(comparer.shares(own[filled], theirs[filled]), int(filled.sum()))
        return pairs.with_columns(
            score=self.nodes.score(self.nodes.of_row[left], self.nodes.of_row[right]),
            reason=self.reasons(right, left),
            shares=shares.gather(pl.Series(np.cumsum(filled) - 1).set(pl.Series(~filled), None)),
        )
