"""The first fitted step: what a pair's columns say, with no regard to other pairs.

One small network reads every column, with that column's profile. A second reads the columns' summary.
"""

from copy import copy
from typing import NamedTuple

import numpy as np

from strsim.arrays import Floats, Ints, slices
from strsim.clusters import run_shared
from strsim.matcher.score import _network_kernels as kernels
from strsim.matcher.score.evidence import Comparable, Evidence, Queries
from strsim.matcher.score.features import WIDTH
from strsim.matcher.score.networks import Weights, layer
from strsim.matcher.score.profiles import Profile, levels_of
from strsim.matcher.score.reasons import Verdicts

CELLS_PER_CHUNK = 8000  # their features then stay in the processor's cache


class Rated(NamedTuple):
    """A row for each pair."""

    strengths: Floats  # log odds
    summaries: Floats  # the last hidden layer, which tells the next step what sort of pair this is
    levels: Ints  # [pair, field]
    swaps: Ints


class PairRater:
    def __init__(self, comparable: Comparable, profile: Profile, weights: Weights) -> None:
        self.comparable, self.profile, self.weights = comparable, profile, weights
        self.queries: Queries | None = None
        self._biases = layer(weights, "profile", profile.traits, rectify=False)

    def asking(self, queries: Queries) -> "PairRater":
        """The same, with the queries of a join on the left."""
        rater = copy(self)
        rater.queries = queries
        return rater

    def verdicts(self, left: Ints, right: Ints, shown: list[int]) -> Verdicts:
        evidence = self.comparable.evidence(left, right, self.queries)
        return Verdicts(evidence.features, self.pooled(evidence)[1], shown)

    def chunks(self, pairs: int) -> list[slice]:
        return slices(pairs, CELLS_PER_CHUNK // len(self._biases)) or [slice(0)]

    def rate(self, left: Ints, right: Ints, workers: int | None, stage: str = "") -> Rated:
        parts = self.chunks(len(left))
        rated = run_shared(_rate, self, [(left[part], right[part]) for part in parts], workers, stage)
        if len(parts) == 1:
            return next(rated)
        whole = None
        for part, found in zip(parts, rated, strict=True):
            whole = whole or Rated._make(np.empty((len(left), *own.shape[1:]), own.dtype) for own in found)
            for column, own in zip(whole, found, strict=True):
                column[part] = own
        assert whole is not None
        return whole

    def pooled(self, evidence: Evidence) -> tuple[Floats, Floats]:
        """Each pair's summary of its columns, and [pair, field]: each column's log odds for the pair."""
        features, worth = evidence.features, self.weights["vote"]
        first = layer(self.weights, "column.0", evidence.matrix.reshape(-1, WIDTH), biases=self._biases)
        hidden = layer(self.weights, "column.1", first).reshape(*features.shape, len(worth))
        pooled = np.zeros((len(features), 2 * len(worth) + kernels.POOLED_EXTRAS), np.float32)
        votes, present = np.zeros(features.shape, np.float32), features["both_filled"] + features["one_blank"]
        kernels.pool(hidden, present, self.profile.shares, worth, votes, pooled)
        return pooled, votes


def _rate(rater: PairRater, pairs: tuple[Ints, Ints]) -> Rated:
    evidence, weights = rater.comparable.evidence(*pairs, rater.queries), rater.weights
    summaries = layer(weights, "pair.1", layer(weights, "pair.0", rater.pooled(evidence)[0]))
    strengths = layer(weights, "pair.2", summaries, rectify=False)[:, 0]
    levels = levels_of(evidence.features["likeness"], evidence.features["both_filled"])
    return Rated(strengths, summaries.astype(np.float16), levels, evidence.swaps)
