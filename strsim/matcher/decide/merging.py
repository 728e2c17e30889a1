"""The automatic mode's clustering: sure pairs first, then rounds in which a fitted model judges pairs of clusters."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from strsim.arrays import Floats, Ints, distinct, split_codes
from strsim.matcher.block.candidates import unordered
from strsim.matcher.decide.cluster_pairs import ClusterPairs, Links, cluster_pairs
from strsim.matcher.decide.clustering import Tree, link
from strsim.matcher.edges import Edges, Scorer
from strsim.matcher.score.scoring import ALMOST_SURE

# The least chance that merges in each round, unless the threshold is higher. The sure merges inform the later ones.
ROUNDS = (0.97, 0.85, 0.7, 0.5, 0.0, 0.0, 0.0)

Judge = Callable[[ClusterPairs, Ints], Floats]  # also gets each node's cluster; gives the pairs' chances


@dataclass(frozen=True)
class Limits:
    """What overrules the chances. `link` explains the first two."""

    tied_to: Ints | None = None
    labels: Ints | None = None
    apart: Ints | None = None  # two rows of nodes


def merge(links: Links, rows: Ints, rate: Scorer, judge: Judge, threshold: float, file: Floats, limits: Limits) -> Tree:
    """`rows` counts the rows behind each node. The tree's `scores` are each node's mean chance with its cluster."""
    size = len(rows)
    cluster_of: Ints = np.arange(size, dtype=np.int32)
    into, heights = np.arange(size, dtype=np.int32), np.full(size, -np.inf)
    totals: Floats = links.copies * (rows - 1)
    edges, tied_to = links.edges, limits.tied_to
    if tied_to is not None:  # what a person decided is certain
        edges = edges._replace(scores=np.where(tied_to[edges.left] == tied_to[edges.right], 1, edges.scores))
    for turn, level in enumerate(ROUNDS):
        weights = np.bincount(cluster_of, rows, size)
        tree = link(
            _with_bars(edges, limits.apart, cluster_of),
            np.maximum(weights, 1),
            max(level, threshold),
            tied_to if turn == 0 else None,
            _merged_labels(limits.labels, cluster_of),
        )
        merged, joined = np.flatnonzero(tree.heights > -np.inf), tree.labels()
        if len(merged):
            into[merged], heights[merged] = tree.into[merged], tree.heights[merged]
            totals = totals + _gained(edges, joined, weights)[cluster_of]
            cluster_of = joined[cluster_of]
        elif turn and level <= threshold:
            break
        if (len(merged) or not turn) and turn + 1 < len(ROUNDS):
            pairs = cluster_pairs(links, cluster_of, rows, rate, file)
            chances = np.minimum(judge(pairs, cluster_of), ALMOST_SURE) if len(pairs.left) else np.zeros(0)
            edges = Edges(pairs.left, pairs.right, chances)
    others = np.bincount(cluster_of, rows, size)[cluster_of] - 1
    return Tree(into, heights, 0, np.where(others > 0, totals / np.maximum(others, 1), np.nan))


def _with_bars(edges: Edges, apart: Ints | None, cluster_of: Ints) -> Edges:
    if apart is None or not apart.size:
        return edges
    barred = distinct(unordered(*cluster_of[apart]))
    free = edges.where(~np.isin(unordered(edges.left, edges.right), barred))
    return Edges._make(map(np.append, free, (*split_codes(barred), np.full(len(barred), -np.inf))))


def _merged_labels(labels: Ints | None, cluster_of: Ints) -> Ints | None:
    if labels is None:
        return None
    merged = labels.copy()
    np.maximum.at(merged, cluster_of, labels)
    return merged


def _gained(edges: Edges, joined: Ints, weights: Ints) -> Floats:
    """Each cluster's chance with those that it has just joined, times their rows. With no edge, a person decided."""
    inner = edges.where(np.flatnonzero(joined[edges.left] == joined[edges.right]))
    own, other, chances = (
        np.append(inner.left, inner.right),
        np.append(inner.right, inner.left),
        np.tile(inner.scores, 2),
    )
    known, likely = (np.bincount(own, weights[other] * factor, len(weights)) for factor in (1, chances))
    gained = np.bincount(joined, weights, len(weights))[joined] - weights
    return gained * np.where(known > 0, likely / np.maximum(known, 1), 1)
