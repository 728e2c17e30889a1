"""A join's second network: the chance that a candidate is the match, given the query's other candidates (its rivals).

Pairs come in order of their queries. A `Lookup` sees only a query's own rivals, and a `join` the other queries too.
"""

from functools import partial

import numpy as np

from strsim.matcher.edges import Edges
from strsim.matcher.score import _rival_kernels as kernels
from strsim.matcher.score._context_kernels import SCALE, STRONGEST, WEAKEST
from strsim.matcher.score.networks import Weights, chance, log_odds
from strsim.matcher.score.pairs import PairScores
from strsim.matcher.score.profiles import size_trait
from strsim.matcher.score.standing import Standing
from strsim.runtime.arrays import Floats, Ints, distinct, run_starts, slices
from strsim.runtime.dask import run_anywhere

PAIRS_PER_CHUNK = 20_000
LOGIT_MARKS = -5, -2, 0, 2, 5  # the network is told what share of the queries have a pair above each
SURE = 1.0  # the log odds above which a match counts as confident in the statistics of the table


def _rivals(groups: Ints, logits: Floats, cosines: Floats) -> Floats:
    found = np.empty((len(groups), kernels.OUTPUTS), np.float32)
    kernels.describe_rivals(groups, logits, cosines, found)
    return found


class OwnRivals:
    network = "lookup"

    def __init__(self, near: Edges, pair_scores: PairScores, targets: int) -> None:
        self._near, self._pair_scores = near, pair_scores
        self._own = _rivals(near.left, pair_scores.logits, near.scores)
        self.traits: list[float] = [size_trait(targets), pair_scores.levels.shape[1] == 1]

    def features(self, pairs: slice | Ints) -> Floats:
        logits = np.minimum(np.maximum(self._pair_scores.logits[pairs], WEAKEST), STRONGEST) / SCALE
        parts = [logits[:, None], self._near.scores[pairs, None], self._own[pairs], self._pair_scores.summaries[pairs]]
        traits = np.array([self.traits], np.float32).repeat(len(logits), axis=0)
        return np.concatenate([*parts, *self._more(pairs), traits], axis=1, dtype=np.float32)

    def _more(self, pairs: slice | Ints) -> list[Floats]:
        return []

    def chances(self, weights: Weights, workers: int | None = 1) -> Floats:
        """A query has at most one match, so its chances add up to no more than 1."""
        left, parts = self._near.left, slices(len(self._near.left), PAIRS_PER_CHUNK) or [slice(0)]
        judge = partial(self._judged, weights)
        found = judge(parts[0]) if len(parts) == 1 else np.concatenate(list(run_anywhere(judge, parts, workers)))
        return found / np.maximum(np.bincount(left, found), 1)[left]

    def _judged(self, weights: Weights, pairs: slice) -> Floats:
        return chance(log_odds(weights, self.network, self.features(pairs)))


class AllRivals(OwnRivals):
    """Also sees whether other queries match the same target, and whether that is usual, as it is for bank lines."""

    network = "join"

    def __init__(
        self, near: Edges, pair_scores: PairScores, targets: int, queries: int, shares: Floats, one_to_one: bool
    ) -> None:
        super().__init__(near, pair_scores, targets)
        logits, order = pair_scores.logits, np.argsort(near.right, kind="stable")
        self._theirs = np.empty_like(self._own)
        self._theirs[order] = _rivals(near.right[order], logits[order], near.scores[order])
        leads = self._own[:, len(kernels.PLACES_SHOWN)]
        self._likely = chance(logits) * (leads + 1) / 2
        self._claims = np.bincount(near.right, self._likely)
        self._standing = Standing(near, pair_scores, [near.left], queries, self._likely, leads >= 0, shares)
        best = np.flatnonzero(leads >= 0)
        best = best[run_starts(near.left[best])]
        sure = near.right[best[logits[best] > SURE]]
        sharing = 0 if one_to_one else (len(sure) - len(distinct(sure))) / (len(sure) + 2)
        self.traits = [
            size_trait(queries),
            np.tanh(np.log((queries + 1) / (targets + 1)) / 4),
            np.sqrt(sharing),
            np.log1p(min(len(sure), 1000)) / 5,
            leads[best].sum() / (queries + 2),
            self._likely[best] @ logits[best].clip(WEAKEST, STRONGEST) / (self._likely[best].sum() + 2) / SCALE,
            *((logits[best] > mark).sum() / (queries + 2) for mark in LOGIT_MARKS),
            *self._standing.traits,
            *self.traits,
        ]

    def _more(self, pairs: slice | Ints) -> list[Floats]:
        taken = np.log1p((self._claims[self._near.right[pairs]] - self._likely[pairs]).clip(0, 20))
        return [self._theirs[pairs], taken[:, None], *self._standing.of(pairs)]
