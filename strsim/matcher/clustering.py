"""The cluster stage: average linkage, so that likeness does not chain."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from strsim.arrays import Floats, Groups, Ints, batches, offsets_of
from strsim.matcher import _linkage_kernels as kernels
from strsim.matcher.edges import Edges, Scorer
from strsim.parallel import run_all

LARGEST_GROUP = 1000  # every pair inside a group is scored, so the work grows with the square of this
PAIRS_PER_BATCH = 200_000


@dataclass(frozen=True)
class Tree:
    """For each node, the earlier node that it merged into, and the mean score at which it did."""

    into: Ints
    heights: Floats  # minus infinity for a node that merged into none
    cut_edges: int  # edges given up to keep groups within the limit

    def labels(self, threshold: float = -np.inf) -> Ints:
        """Each node's cluster, named by its earliest node."""
        nodes = np.flatnonzero(self.heights >= threshold - kernels.SLACK)
        return components(nodes, self.into[nodes], len(self.into))


def components(left: Ints, right: Ints, size: int) -> Ints:
    parents = np.arange(size, dtype=np.int32)
    kernels.unite(left.astype(np.int32), right.astype(np.int32), size, parents, np.ones(size, np.int32))
    return parents


def cluster(
    edges: Edges,
    score: Scorer,
    weights: Ints,
    threshold: float,
    *,
    tied_to: Ints | None = None,
    largest: int = LARGEST_GROUP,
    workers: int | None = None,
) -> Tree:
    """Merge clusters while the mean score between them, over all their rows, reaches the threshold.

    `weights` counts the rows behind each node. A node always joins the earlier node that it is `tied_to`,
    and a score of minus infinity keeps two nodes apart for good.
    """
    size = len(weights)
    tied = np.arange(size, dtype=np.int32) if tied_to is None else tied_to.astype(np.int32)
    group_of, cut_edges = _bounded_groups(edges.at_least(threshold), tied, largest)
    groups = Groups(group_of)
    into, heights = np.arange(size, dtype=np.int32), np.full(size, -np.inf)
    place = np.empty(size, np.int32)
    place[groups.members] = np.arange(size) - np.repeat(groups.offsets[:-1], groups.sizes)

    def link(labels: Ints) -> None:
        nodes, sizes = groups.members_of(labels), groups.sizes[labels]
        scores = score(*groups.pairs_within(labels)).astype(np.float64)
        local, reached = place[nodes], heights[nodes]
        kernels.link(sizes, scores, weights[nodes].astype(np.float64), place[tied[nodes]], threshold, local, reached)
        into[nodes], heights[nodes] = nodes[local + np.repeat(offsets_of(sizes)[:-1], sizes)], reached

    run_all(link, list(_batched(groups)), workers, "Clustering")
    return Tree(into, heights, cut_edges)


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


def likeness(labels: Ints, weights: Ints, score: Scorer, workers: int | None = None) -> Floats:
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
