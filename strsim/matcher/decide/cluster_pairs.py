"""The features of a pair of clusters, which the third network reads."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from strsim.matcher.edges import Edges
from strsim.matcher.score._context_kernels import SCALE, STRONGEST, WEAKEST
from strsim.matcher.score.networks import chance
from strsim.runtime.arrays import Bools, Floats, Groups, Ints, pair_codes, ranks_within, run_starts, split_codes

LEAST_CHANCE_CONSIDERED = 0.004  # two clusters with no pair this likely are skipped, to save time
SAMPLED_PAIRS = 8  # between two clusters, beside their candidate pairs


class ScoredEdges(NamedTuple):
    """Pairs of nodes, with their chances and their log odds from their own columns alone."""

    edges: Edges
    logits: Floats
    copy_chances: Floats  # for each node, the chance that its own rows are one thing

    def where(self, kept: Bools) -> "ScoredEdges":
        at = np.flatnonzero(kept)
        return ScoredEdges(self.edges.where(at), self.logits[at], self.copy_chances)


class ClusterPairs(NamedTuple):
    left: Ints  # clusters, each named by its earliest node
    right: Ints
    features: Floats


def _scaled(logits: Floats) -> Floats:
    return np.clip(logits, WEAKEST, STRONGEST) / SCALE


def _log_odds(chances: Floats) -> Floats:
    return _scaled(np.log((chances + 1e-5) / (1 - chances + 1e-5)))


def cluster_pairs(
    scored: ScoredEdges, cluster_of: Ints, rows: Ints, logits_of: Callable[[Ints, Ints], Floats], table_traits: Floats
) -> ClusterPairs:
    """`logits_of` gives the log odds of any pairs of nodes, and `rows` counts the rows behind each node."""
    groups, total = Groups(cluster_of, len(cluster_of)), np.bincount(cluster_of, rows, len(cluster_of))
    (left, right, chances), logits, _ = scored
    a, b = cluster_of[left], cluster_of[right]
    inner = np.flatnonzero(a == b)
    inner_links = np.bincount(a[inner], minlength=len(total))
    cohesion = (np.bincount(a[inner], _scaled(logits[inner]), len(total)) + 0.5) / (inner_links + 0.5)

    # The first of two clusters is the one with more rows.
    across = np.flatnonzero(a != b)
    a, b = a[across], b[across]
    turned = (total[a] < total[b]) | ((total[a] == total[b]) & (a > b))
    codes = pair_codes(np.where(turned, b, a), np.where(turned, a, b))
    order = np.argsort(codes, kind="stable")
    starts = np.flatnonzero(run_starts(codes[order]))
    across, turned, (first, second) = across[order], turned[order], split_codes(codes[order][starts])
    if not len(starts):
        return ClusterPairs(first, second, np.zeros((0, 0), np.float32))
    chances, logits, counts = chances[across], _scaled(logits[across]), np.diff(starts, append=len(across))
    best, likely = np.maximum.reduceat(chances, starts), np.add.reduceat(chances, starts)
    kept = np.flatnonzero(best >= LEAST_CHANCE_CONSIDERED)

    def mean(values: Floats) -> Floats:
        return np.add.reduceat(values, starts)[kept] / counts[kept]

    which, sizes = np.repeat(np.arange(len(starts)), counts), groups.sizes
    ends = np.where(turned, right[across], left[across]), np.where(turned, left[across], right[across])
    ours, theirs = first[kept], second[kept]
    pull = likely / np.sqrt(counts)  # grows with both the number of links and their chances
    columns = [
        _log_odds(best[kept]),
        _log_odds(mean(chances)),
        mean(chances),
        mean(_log_odds(chances)),
        np.maximum.reduceat(logits, starts)[kept],
        np.minimum.reduceat(logits, starts)[kept],
        mean(logits),
        np.log(np.minimum(counts[kept], 300)) / 3,
        np.log1p(np.minimum(likely[kept], 300)) / 3,
        counts[kept] / sizes[ours] / sizes[theirs],
        *_sampled(groups, ours, theirs, logits_of),
    ]
    rivals = _rivals(first, second, pull, len(total))
    for clusters, nodes, (best_rival, all_rivals) in zip((ours, theirs), ends, rivals, strict=True):
        columns += [
            np.log(np.minimum(sizes[clusters], 200)) / 3,
            np.log(np.minimum(total[clusters] / sizes[clusters], 200)) / 3,
            sizes[clusters] == 1,
            cohesion[clusters],
            np.log1p(np.minimum(inner_links[clusters] / sizes[clusters], 12)),
            _reached(which, nodes, chances)[kept] / sizes[clusters],
            np.log(best_rival[kept] + 0.01) / 3,
            np.log(np.minimum(all_rivals[kept], 50) + 0.01) / 3,
            pull[kept] / (pull[kept] + all_rivals[kept]),
        ]
    features = np.concatenate(
        [np.array(columns, np.float32).T, np.tile(table_traits, (len(kept), 1))], axis=1, dtype=np.float32
    )
    return ClusterPairs(ours, theirs, features)


def _reached(which: Ints, nodes: Ints, chances: Floats) -> Floats:
    """For each pair of clusters, the sum over one side's nodes of each one's best chance with the other side."""
    codes = pair_codes(which, nodes)
    order = np.argsort(codes)
    starts = np.flatnonzero(run_starts(codes[order]))
    return np.bincount(which[order][starts], np.maximum.reduceat(chances[order], starts)).astype(np.float64)


def _rivals(first: Ints, second: Ints, pull: Floats, size: int) -> list[tuple[Floats, Floats]]:
    """For each side of each pair: the greatest `pull` of any other cluster, and their total."""
    clusters, pulls = np.append(first, second), np.tile(pull, 2).astype(np.float64)
    greatest, runner_up = np.zeros(size), np.zeros(size)
    np.maximum.at(greatest, clusters, pulls)
    leads = pulls == greatest[clusters]
    is_only = leads & (np.bincount(clusters[leads], minlength=size)[clusters] == 1)
    np.maximum.at(runner_up, clusters[~is_only], pulls[~is_only])
    best = np.where(is_only, runner_up[clusters], greatest[clusters])
    others = np.maximum(np.bincount(clusters, pulls, size)[clusters] - pulls, 0)
    return list(zip(np.split(best, 2), np.split(others, 2), strict=True))


def _sampled(groups: Groups, first: Ints, second: Ints, logits_of: Callable[[Ints, Ints], Floats]) -> list[Floats]:
    """The candidates between two clusters are their closest pairs, so a sample of the other pairs is scored too."""
    if not len(first):
        return [np.zeros(0)] * 4
    ours, theirs = groups.sizes[first], groups.sizes[second]
    counts = np.minimum(ours * theirs, SAMPLED_PAIRS)
    which = np.repeat(np.arange(len(first)), counts)
    turn = ranks_within(which)
    own = (2 * turn + 1) * ours[which] // (2 * counts[which])
    other = turn * np.maximum(theirs[which] // counts[which], 1) % theirs[which]
    logits = logits_of(
        groups.members[groups.offsets[first][which] + own], groups.members[groups.offsets[second][which] + other]
    )
    starts, scaled = np.flatnonzero(turn == 0), _scaled(logits)
    return [
        np.add.reduceat(scaled, starts) / counts,
        np.add.reduceat(chance(logits), starts) / counts,
        np.minimum.reduceat(scaled, starts),
        np.maximum.reduceat(scaled, starts),
    ]
