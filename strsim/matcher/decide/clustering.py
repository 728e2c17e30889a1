"""Average-linkage clustering. Unlike connected components, it does not join unlike records through a chain."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from strsim.matcher.decide import _linkage_kernels as kernels
from strsim.matcher.edges import Edges, Scorer
from strsim.runtime.arrays import Floats, Groups, Ints, batches
from strsim.runtime.threads import run_all

LARGEST_GROUP = 1000  # every pair inside a group is scored, so the work grows with the square of this
PAIRS_PER_BATCH = 200_000


@dataclass(frozen=True)
class Dendrogram:
    """For each node, the earlier node that it merged into, and the mean score at which it did."""

    into: Ints
    heights: Floats  # minus infinity for a node that merged into none
    cut_edges: int  # edges given up to keep groups within the limit
    scores: Floats | None = None  # each node's mean score with the rest of its cluster, if merging worked that out

    def labels(self, threshold: float = -np.inf) -> Ints:
        """Each node's cluster, named by its earliest node."""
        nodes = np.flatnonzero(self.heights >= threshold - kernels.SLACK)
        return components(nodes, self.into[nodes], len(self.into))


def components(left: Ints, right: Ints, size: int) -> Ints:
    parents = np.arange(size, dtype=np.int32)
    kernels.unite(left.astype(np.int32), right.astype(np.int32), size, parents, np.ones(size, np.int32))
    return parents


def link(
    edges: Edges, weights: Ints, threshold: float, tied_to: Ints | None = None, labels: Ints | None = None
) -> Dendrogram:
    """Merge clusters while the mean score between them, over all their rows, reaches the threshold.

    Each pair has at most one edge. With none it scores 0, and minus infinity keeps it apart for good. `weights`
    counts the rows behind each node. A node always joins the earlier node that it is `tied_to`. In each column of
    `labels`, all of a cluster's nodes have one label, or -1.
    """
    size = len(weights)
    into, heights = np.arange(size, dtype=np.int32), np.full(size, -np.inf)
    tied = into.copy() if tied_to is None else tied_to.astype(np.int32)
    labels = np.zeros((size, 0), np.int32) if labels is None else labels.astype(np.int32, order="C")
    ends = edges.left.astype(np.int32), edges.right.astype(np.int32), edges.scores.astype(np.float64)
    kernels.link(*ends, weights.astype(np.float64), tied, labels, float(threshold), into, heights)
    return Dendrogram(into, heights, 0)


def cluster(
    edges: Edges,
    score: Scorer,
    weights: Ints,
    threshold: float,
    *,
    tied_to: Ints | None = None,
    labels: Ints | None = None,
    largest: int = LARGEST_GROUP,
    workers: int | None = None,
) -> Dendrogram:
    """As `link`, but scores every pair inside each connected component, where `link` counts a missing edge as 0."""
    size = len(weights)
    tied = np.arange(size, dtype=np.int32) if tied_to is None else tied_to.astype(np.int32)
    group_of, cut_edges = _bounded_groups(edges.at_least(threshold), tied, largest)
    groups = Groups(group_of)
    into, heights = np.arange(size, dtype=np.int32), np.full(size, -np.inf)
    place = np.empty(size, np.int32)

    def link_batch(batch: Ints) -> None:
        nodes, (left, right) = groups.members_of(batch), groups.pairs_within(batch)
        place[nodes] = np.arange(len(nodes))
        inner = Edges(place[left], place[right], score(left, right))
        tree = link(inner, weights[nodes], threshold, place[tied[nodes]], None if labels is None else labels[nodes])
        into[nodes], heights[nodes] = nodes[tree.into], tree.heights

    run_all(link_batch, list(_batched(groups)), workers, "Clustering")
    return Dendrogram(into, heights, cut_edges)


def _bounded_groups(edges: Edges, tied_to: Ints, largest: int) -> tuple[Ints, int]:
    """Connected components. One that is too large is built again from its strongest edges, as far as it fits."""

    def united(edges: Edges) -> tuple[Ints, int]:
        parents, sizes = tied_to.copy(), np.bincount(tied_to, minlength=len(tied_to)).astype(np.int32)
        return parents, kernels.unite(
            edges.left.astype(np.int32), edges.right.astype(np.int32), largest, parents, sizes
        )

    parents, refused = united(edges)
    if not refused:
        return parents, 0
    ends = {"low": np.minimum(edges.left, edges.right), "high": np.maximum(edges.left, edges.right)}
    ordered = pl.DataFrame({**ends, "weakness": -edges.scores}).sort("weakness", "high", "low")
    return united(Edges(*(column.to_numpy() for column in ordered)))


def _batched(groups: Groups) -> Iterator[Ints]:
    labels = np.flatnonzero(groups.sizes > 1)
    return (labels[part] for part in batches(groups.sizes[labels] ** 2 // 2, PAIRS_PER_BATCH))


def mean_scores(labels: Ints, weights: Ints, score: Scorer, workers: int | None = None) -> Floats:
    """The mean score of each node's rows against the other rows of their cluster, or NaN for a row that is alone."""
    groups = Groups(labels)
    totals = (weights - 1).astype(np.float64)  # a row scores 1 against its own copies

    def add(part: Ints) -> None:
        left, right = groups.pairs_within(part)
        scores = score(left, right)
        np.add.at(totals, left, scores * weights[right])
        np.add.at(totals, right, scores * weights[left])

    run_all(add, list(_batched(groups)), workers, "Scoring clusters")
    others = np.bincount(labels, weights)[labels] - 1
    return np.where(others > 0, totals / np.maximum(others, 1), np.nan)
