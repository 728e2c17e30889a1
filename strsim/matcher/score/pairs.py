"""The first network: scores a pair from its own columns, without looking at other pairs.

Its first layers read each column's features beside that column's profile. The columns are then pooled, and the last
layers give the log odds of a match.
"""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import NamedTuple

import numpy as np

from strsim.matcher.score import _network_kernels as kernels
from strsim.matcher.score.evidence import Evidence, FeatureExtractor, Queries
from strsim.matcher.score.features import WIDTH
from strsim.matcher.score.networks import Weights, layer
from strsim.matcher.score.profiles import Profile, levels_of
from strsim.matcher.score.reasons import ColumnEvidence
from strsim.runtime.arrays import Floats, Ints, slices
from strsim.runtime.dask import cluster_for
from strsim.runtime.threads import run_chunks

CELLS_PER_CHUNK = 8000  # their features then stay in the processor's cache
CELLS_PER_TASK = 200_000


class PairScores(NamedTuple):
    """A row for each pair."""

    logits: Floats  # log odds
    summaries: Floats  # the last hidden layer, which the second network reads too
    levels: Ints  # [pair, field]: see `profiles.LEVEL_EDGES`
    swaps: Ints  # see `Evidence`


class PairScorer:
    def __init__(self, extractor: FeatureExtractor, profile: Profile, weights: Weights) -> None:
        self.extractor, self.profile, self.weights = extractor, profile, weights
        self.queries: Queries | None = None
        self._biases = layer(weights, "profile", profile.traits, rectify=False)

    def asking(self, queries: Queries) -> "PairScorer":
        """A copy that takes the left side of each pair from these queries."""
        scorer = copy(self)
        scorer.queries = queries
        return scorer

    def column_evidence(self, left: Ints, right: Ints, shown: list[int]) -> ColumnEvidence:
        evidence = self.extractor.evidence(left, right, self.queries)
        return ColumnEvidence(evidence.features, self.pooled(evidence)[1], shown)

    def chunks(self, pairs: int) -> list[slice]:
        return slices(pairs, CELLS_PER_CHUNK // len(self._biases)) or [slice(0)]

    def score(self, left: Ints, right: Ints, workers: int | None, stage: str = "") -> PairScores:
        parts = self.chunks(len(left))
        if cluster := cluster_for(stage):
            parts = slices(len(left), CELLS_PER_TASK // len(self._biases)) or parts
            pair_scores = cluster.run_each(lambda part: self._task(left[part], right[part]), parts, stage)
        else:
            pair_scores = run_chunks(lambda part: _score(self, (left[part], right[part])), parts, workers, stage)
        if len(parts) == 1:
            return next(pair_scores)
        whole = None
        for part, found in zip(parts, pair_scores, strict=True):
            whole = whole or PairScores._make(np.empty((len(left), *own.shape[1:]), own.dtype) for own in found)
            for column, own in zip(whole, found, strict=True):
                column[part] = own
        assert whole is not None
        return whole

    def _task(self, left: Ints, right: Ints) -> Callable[[], PairScores]:
        """Scores the pairs on another machine, and holds only their own records."""
        other = copy(self)
        if self.queries:
            asked, left = np.unique(left, return_inverse=True)
            rows, right = np.unique(right, return_inverse=True)
            other.queries = self.queries.only(asked)
        else:
            rows, ends = np.unique(np.append(left, right), return_inverse=True)
            left, right = np.split(ends, 2)
        other.extractor = self.extractor.only(rows)
        other.weights = {name: own for name, own in self.weights.items() if name.startswith(("column", "pair", "vote"))}
        return partial(other.score, left, right, 1)

    def pooled(self, evidence: Evidence) -> tuple[Floats, Floats]:
        """Each pair's summary of its columns, and [pair, field]: each column's log odds for the pair."""
        features, worth = evidence.features, self.weights["vote"]
        first = layer(self.weights, "column.0", evidence.matrix.reshape(-1, WIDTH), biases=self._biases)
        hidden = layer(self.weights, "column.1", first).reshape(*features.shape, len(worth))
        pooled = np.zeros((len(features), 2 * len(worth) + kernels.POOLED_EXTRAS), np.float32)
        votes, present = np.zeros(features.shape, np.float32), features["both_filled"] + features["one_blank"]
        kernels.pool(hidden, present, self.profile.shares, worth, votes, pooled)
        return pooled, votes


def _score(scorer: PairScorer, pairs: tuple[Ints, Ints]) -> PairScores:
    evidence, weights = scorer.extractor.evidence(*pairs, scorer.queries), scorer.weights
    summaries = layer(weights, "pair.1", layer(weights, "pair.0", scorer.pooled(evidence)[0]))
    logits = layer(weights, "pair.2", summaries, rectify=False)[:, 0]
    levels = levels_of(evidence.features["similarity"], evidence.features["both_filled"])
    return PairScores(logits, summaries.astype(np.float16), levels, evidence.swaps)
