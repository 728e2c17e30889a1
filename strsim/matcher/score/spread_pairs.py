"""The first network on a Dask cluster. Each task gets a scorer that holds only the records of its own pairs."""

from collections.abc import Callable
from copy import copy
from functools import partial

import numpy as np

from strsim.matcher.block.spread import Shard, SpreadVectors
from strsim.matcher.block.text_vectors import TextVectors
from strsim.matcher.block.vectors import Vectors
from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.prepare.encoding import Values
from strsim.matcher.score.evidence import Evidence, FeatureExtractor, Queries, Side
from strsim.matcher.score.pairs import PairScorer, PairScores, gathered
from strsim.runtime.arrays import Ints, Structs, slices
from strsim.runtime.dask import current_cluster
from strsim.runtime.spilling import spilled

CELLS_PER_TASK = 200_000
NO_NUMBERS = np.zeros(0, np.int32)


class _SpreadExtractor(FeatureExtractor):
    """Its vectors are elsewhere, so it encodes again the few records that it is asked about."""

    def evidence(self, left: Ints, right: Ints, queries: Queries | None = None) -> Evidence:
        if not isinstance(self.vectors, TextVectors):
            return super().evidence(left, right, queries)
        rows, ends = np.unique(np.append(left, right), return_inverse=True)
        part = _over(self, only(self.vectors, self.side, rows))
        return part.evidence(ends[: len(left)], ends[len(left) :])


def extractor_for(records: Records, vectors: Vectors) -> FeatureExtractor:
    return (_SpreadExtractor if isinstance(vectors, SpreadVectors) else FeatureExtractor)(records, vectors)


def score_candidates(scorer: PairScorer, left: Ints, right: Ints, workers: int | None, stage: str) -> PairScores:
    """On the job's cluster, if it has one."""
    if not (len(left) and (cluster := current_cluster.get())):
        return scorer.score(left, right, workers, stage)
    if isinstance(vectors := scorer.extractor.vectors, SpreadVectors):
        work = partial(_between_shards, without_records(scorer))
        return spilled(gathered(vectors.between(work, left, right, stage), len(left)))
    parts = slices(len(left), CELLS_PER_TASK // len(scorer.profile.shares))
    found = cluster.run_each(lambda part: _join_task(scorer, left[part], right[part]), parts, stage)
    return gathered(zip(parts, found, strict=True), len(left))


def without_records(scorer: PairScorer) -> PairScorer:
    """A copy that is cheap to send. `with_records` makes it whole again."""
    other = copy(scorer)
    other.extractor = copy(scorer.extractor)
    del other.extractor.vectors
    none = Values.of_information(np.zeros(0, np.float32))
    other.extractor.side = Side(NO_NUMBERS, none, NO_NUMBERS, scorer.extractor.side.rarity_scales)
    return other


def with_records(scorer: PairScorer, vectors: Vectors, facts: Structs, numbers: Ints = NO_NUMBERS) -> PairScorer:
    other, side = copy(scorer), Side(vectors.cells, vectors.values, facts, scorer.extractor.side.rarity_scales, numbers)
    other.extractor = _over(scorer.extractor, Queries(vectors, side))
    return other


def only(vectors: Vectors, side: Side, rows: Ints) -> Queries:
    """Just these records, numbered from 0."""
    part, values = vectors.only(rows)
    return Queries(part, Side(part.cells, part.values, side.facts[values], side.rarity_scales))


def _over(extractor: FeatureExtractor, records: Queries) -> FeatureExtractor:
    other = copy(extractor)
    other.vectors, other.side = records
    return other


def _holding(scorer: PairScorer, rows: Ints) -> PairScorer:
    other, extractor = copy(scorer), scorer.extractor
    other.extractor = _over(extractor, only(extractor.vectors, extractor.side, rows))
    return other


def _between_shards(scorer: PairScorer, left: Ints, right: Ints, ours: Shard, theirs: Shard) -> PairScores:
    queries = Queries(ours.vectors, with_records(scorer, *ours).extractor.side)
    return with_records(scorer, *theirs).asking(queries).score(left, right, 1)


def _join_task(scorer: PairScorer, left: Ints, right: Ints) -> Callable[[], PairScores]:
    assert scorer.queries
    (asked, left), (rows, right) = np.unique(left, return_inverse=True), np.unique(right, return_inverse=True)
    return partial(_holding(scorer, rows).asking(only(*scorer.queries, asked)).score, left, right, 1)
