"""The chance that two clusters are one thing: the mean over the pairs between them, which is average linkage."""

import numpy as np

from strsim.matcher.block.candidates import unordered
from strsim.matcher.edges import Edges, Scorer
from strsim.matcher.score.learning import logit
from strsim.matcher.score.networks import chance
from strsim.runtime.arrays import Floats, Groups, Ints, ranks_within, split_codes

LEAST_CHANCE_CONSIDERED = 0.004  # two clusters with a lower mean are dropped, to save time
SAMPLED_PAIRS = 8
LOWEST, HIGHEST = -12, 9  # the log odds that a chance can show


def touching(edges: Edges, cluster_of: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """The two clusters of each pair that an edge joins. Then those edges, and the pair of clusters of each."""
    ours, theirs = cluster_of[edges.left], cluster_of[edges.right]
    across = np.flatnonzero(ours != theirs)
    codes, pair = np.unique(unordered(ours[across], theirs[across]), return_inverse=True)
    return *split_codes(codes), across, pair


def mean_chances(rows: Ints, logits_of: Scorer, edges: Edges, cluster_of: Ints) -> Edges:
    """`logits_of` gives any two nodes' log odds from their own columns, and `rows` counts the rows behind each.

    The candidates between two clusters are their closest pairs. The other pairs are judged from a sample, whose log
    odds are moved by as much as the second network moved those of the candidates.
    """
    first, second, across, pair = touching(edges, cluster_of)
    left, right, chances = edges.where(across)
    weights, counts = np.sqrt(rows[left] * rows[right].astype(np.float64)), np.bincount(pair)
    means = np.bincount(pair, chances * weights) / np.bincount(pair, weights)
    groups = Groups(cluster_of, len(cluster_of))
    known = counts / groups.sizes[first] / groups.sizes[second]
    is_open = (known < 1) & (means >= LEAST_CHANCE_CONSIDERED)
    if len(at := np.flatnonzero(is_open)):
        used = is_open[pair]
        moved = logit(chances[used]) - logits_of(left[used], right[used]).clip(LOWEST, HIGHEST)
        shifts = np.bincount(pair[used], moved)[at] / counts[at]
        rest = np.minimum(_sampled(groups, first[at], second[at], logits_of, shifts), means[at])
        means[at] = known[at] * means[at] + (1 - known[at]) * rest
    return Edges(first, second, means).at_least(LEAST_CHANCE_CONSIDERED)


def _sampled(groups: Groups, first: Ints, second: Ints, logits_of: Scorer, shifts: Floats) -> Floats:
    ours, theirs = groups.sizes[first], groups.sizes[second]
    counts = np.minimum(ours * theirs, SAMPLED_PAIRS)
    pair = np.repeat(np.arange(len(first)), counts)
    turn = ranks_within(pair)
    left = (2 * turn + 1) * ours[pair] // (2 * counts[pair])
    right = turn * np.maximum(theirs[pair] // counts[pair], 1) % theirs[pair]
    logits = logits_of(
        groups.members[groups.offsets[first][pair] + left], groups.members[groups.offsets[second][pair] + right]
    )
    return np.bincount(pair, chance(logits + shifts[pair])) / counts
