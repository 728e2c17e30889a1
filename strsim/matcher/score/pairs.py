"""The first network: scores a pair from its own columns, without looking at other pairs.

Its first layers read each column's features beside that column's profile. The profile also sets a gate from 0 to 1,
so that a column that tells nothing in this table adds nothing. The columns are then pooled, and the last layers give
the log odds of a match.
"""

from collections.abc import Callable, Iterable
from copy import copy
from functools import partial
from typing import NamedTuple

import numpy as np

from strsim.matcher.block.spread import Shard, SpreadVectors
from strsim.matcher.score import _network_kernels as kernels
from strsim.matcher.score._difference_kernels import SUMMARY_EXTRAS, summarise
from strsim.matcher.score.evidence import Evidence, FeatureExtractor, Queries
from strsim.matcher.score.features import WIDTH, places
from strsim.matcher.score.networks import Weights, chance, layer, log_odds
from strsim.matcher.score.profiles import Profile
from strsim.matcher.score.reasons import ColumnEvidence, phrase_numbers
from strsim.runtime.arrays import Floats, Ints, slices
from strsim.runtime.dask import Cluster, cluster_for
from strsim.runtime.threads import run_chunks

CELLS_PER_CHUNK = 8000  # their features then stay in the processor's cache
CELLS_PER_TASK = 200_000
SUMMARISED = np.array(
    places(
        *("spelling", "cosine", "one_edit", "typos", "typo_words", "contained", "subsequence", "all_matched"),
        *("unmatched_share", "rarest_unmatched", "commonest_unmatched", "unmatched_words", "other_number"),
        *("other_given_name", "other_designator", "equal_words", "equal_names", "tokens", "digit_share"),
        *("left_has_more", "romanised"),
    )
)


class PairScores(NamedTuple):
    """A row for each pair."""

    logits: Floats  # log odds
    summaries: Floats  # a few features of the whole pair, which the second network reads; see `summarise`
    levels: Ints  # this and the rest are as in `Evidence`
    differences: Ints
    swaps: Ints
    phrases: Ints  # from `phrase_numbers`, if the scorer explains


class PairScorer:
    def __init__(self, extractor: FeatureExtractor, profile: Profile, weights: Weights, explains: bool = False) -> None:
        self.extractor, self.profile, self.weights, self._explains = extractor, profile, weights, explains
        self.queries: Queries | None = None
        read = layer(weights, "profile.1", layer(weights, "profile.0", profile.traits), rectify=False)
        self._biases, self.gates = np.ascontiguousarray(read[:, 1:]), chance(read[:, 0])
        self._fields = np.stack([profile.shares, profile.independence])

    def asking(self, queries: Queries | None) -> "PairScorer":
        """A copy that takes the left side of each pair from these queries."""
        scorer = object.__new__(PairScorer)  # several times faster than `copy`, which a single query would notice
        vars(scorer).update(vars(self), queries=queries)
        return scorer

    def column_evidence(self, left: Ints, right: Ints) -> ColumnEvidence:
        evidence = self.extractor.evidence(left, right, self.queries)
        return ColumnEvidence(evidence.features, evidence.differences, self.pooled(evidence)[1])

    def chunks(self, pairs: int) -> list[slice]:
        return slices(pairs, CELLS_PER_CHUNK // len(self._biases)) or [slice(0)]

    def score(self, left: Ints, right: Ints, workers: int | None, stage: str = "") -> PairScores:
        parts = self.chunks(len(left))
        found: Iterable[tuple[slice | Ints, PairScores]]
        if len(left) and (cluster := cluster_for(stage)):
            found = self._on_cluster(cluster, left, right, stage)
        elif len(parts) == 1:
            return self._score(left, right)
        else:
            scores = run_chunks(lambda part: self._score(left[part], right[part]), parts, workers, stage)
            found = zip(parts, scores, strict=True)
        whole = None
        for pairs, pair_scores in found:
            whole = whole or PairScores._make(np.empty((len(left), *own.shape[1:]), own.dtype) for own in pair_scores)
            for column, own in zip(whole, pair_scores, strict=True):
                column[pairs] = own
        assert whole is not None
        return whole

    def _on_cluster(
        self, cluster: Cluster, left: Ints, right: Ints, stage: str
    ) -> Iterable[tuple[slice | Ints, PairScores]]:
        per_task, vectors = CELLS_PER_TASK // len(self._biases), self.extractor.vectors
        if isinstance(vectors, SpreadVectors):
            return vectors.between(self._holding(right[:0])._between_shards, left, right, per_task, stage)
        parts = slices(len(left), per_task)
        return zip(parts, cluster.run_each(lambda part: self._task(left[part], right[part]), parts, stage), strict=True)

    def _holding(self, rows: Ints) -> "PairScorer":
        """A copy to send to another machine, with only these records and the weights that it needs."""
        other = copy(self)
        other.extractor = self.extractor.only(rows)
        other.weights = {name: own for name, own in self.weights.items() if name.startswith(("column", "pair", "vote"))}
        return other

    def _between_shards(self, left: Ints, right: Ints, ours: Shard, theirs: Shard) -> PairScores:
        other = self.asking(Queries(ours.vectors, self.extractor.of_shard(ours).side))
        other.extractor = self.extractor.of_shard(theirs)
        return other.score(left, right, 1)

    def _task(self, left: Ints, right: Ints) -> Callable[[], PairScores]:
        """Scores some pairs of a join on another machine."""
        assert self.queries
        (asked, left), (rows, right) = np.unique(left, return_inverse=True), np.unique(right, return_inverse=True)
        return partial(self._holding(rows).asking(self.queries.only(asked)).score, left, right, 1)

    def pooled(self, evidence: Evidence) -> tuple[Floats, Floats]:
        """Each pair's summary of its columns, and [pair, field]: each column's log odds for the pair."""
        features, worth = evidence.features, self.weights["vote"]
        first = layer(self.weights, "column.0", evidence.matrix.reshape(-1, WIDTH), biases=self._biases)
        hidden = layer(self.weights, "column.1", first).reshape(*features.shape, len(worth))
        pooled = np.zeros((len(features), 2 * len(worth) + kernels.POOLED_EXTRAS), np.float32)
        votes = np.zeros(features.shape, np.float32)
        gates = (features["both_filled"] + features["one_blank"]) * self.gates
        kernels.pool(hidden, gates, self.profile.shares, worth, votes, pooled)
        return pooled, votes

    def _score(self, left: Ints, right: Ints) -> PairScores:
        evidence = self.extractor.evidence(left, right, self.queries)
        summaries = np.zeros((len(left), SUMMARY_EXTRAS + len(SUMMARISED)), np.float32)
        summarise(evidence.matrix, evidence.levels, evidence.surprises, self._fields, SUMMARISED, summaries)
        pooled, votes = self.pooled(evidence)
        phrases = np.zeros((len(left), 0), np.int16)
        if self._explains:
            phrases = phrase_numbers(ColumnEvidence(evidence.features, evidence.differences, votes))
        logits, grades = log_odds(self.weights, "pair", pooled), (evidence.levels, evidence.differences)
        return PairScores(logits, summaries.astype(np.float16), *grades, evidence.swaps, phrases)
