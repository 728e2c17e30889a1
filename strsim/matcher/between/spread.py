"""A join whose queries are stored on a cluster. Each worker searches for, and scores, its own shards of them."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from strsim.matcher.between.automatic import AutoFinder
from strsim.matcher.between.finder import Hits
from strsim.matcher.between.targets import Asked, AutoTargets
from strsim.matcher.block.spread import Shard, SpreadVectors
from strsim.matcher.block.vectors import Vectors
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.dealing import Hand, dealt
from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.prepare.encoding import Encoded
from strsim.matcher.score.conflicts import Pairs
from strsim.matcher.score.evidence import Evidence
from strsim.matcher.score.pairs import PairScores
from strsim.matcher.score.spread_pairs import only
from strsim.runtime.arrays import Bools, Floats, Ints, distinct, joined_ranges
from strsim.runtime.dask import current_cluster
from strsim.runtime.spilling import release_pages, spilled

Scored = tuple[Edges, PairScores, Bools, Floats, int]


class _SpreadTargets(AutoTargets):
    def _count(self, targets: Encoded, queries: Records | None, earlier: AutoTargets | None) -> Vectors | None:
        if not (queries and (cluster := current_cluster.get())):
            return super()._count(targets, queries, earlier)
        vectors = SpreadVectors(queries, cluster, [targets])
        self.frequencies, self._spread = vectors.frequencies, vectors.scratch
        return vectors

    def pairs(self, asked: Asked, left: Ints, right: Ints) -> Pairs:
        def evidence(left: Ints, right: Ints) -> Evidence:
            rows, left = np.unique(left, return_inverse=True)
            return self.extractor.evidence(left, right, only(*asked.queries, rows))

        return replace(super().pairs(asked, left, right), evidence=evidence)


class SomeHits(NamedTuple):
    """Those of some of the left rows, with the queries numbered from 0."""

    key_of_query: Ints
    pairs: tuple[Ints, Ints, Floats, Floats, Floats]  # as in `Hits`
    hand: Hand

    def opened(self, finder: AutoFinder) -> Hits:
        asked, (left, right, chances, *_) = (
            finder.segments[0][1].asking(self.hand.records(), is_counted=True),
            self.pairs,
        )

        def explain(at: Ints) -> pl.Series:
            return finder.reasons([asked], left[at], right[at], chances[at])

        return Hits(self.key_of_query, *self.pairs, explain)


class SpreadFinder(AutoFinder):
    targets_type = _SpreadTargets

    def for_workers(self) -> AutoFinder:
        """With the targets, and one blank query in place of the real ones."""
        targets = copy(whole := self.segments[0][1])
        targets.scorer, targets.workers, targets.known = whole.scorer, 1, whole.asking_one("")
        return replace(self, segments=((0, targets),), workers=1, key_of_query=np.zeros(0, np.int32))

    def pair_scores(self, sides: Sequence[Asked], top: int) -> Scored:
        if not isinstance(vectors := sides[0].queries.vectors, SpreadVectors):
            return super().pair_scores(sides, top)
        finder, shards = (
            vectors.cluster.ship(self.for_workers()),
            zip(vectors.parts, vectors.hands, vectors.shards, strict=True),
        )
        tasks = [(partial(_scored, top, part.start, hand), shard, finder) for part, hand, shard in shards]
        near, pair_scores, is_same, floors, capped = zip(*vectors.cluster.run(tasks, "Scoring candidates"), strict=True)
        scores = PairScores._make(map(_joined, zip(*pair_scores, strict=True)))
        edges = Edges._make(map(_joined, zip(*near, strict=True)))
        return edges, scores._replace(logits=scores.logits.copy()), _joined(is_same), _joined(floors), sum(capped)

    def dealt(self, hits: Hits, starts: Ints) -> Iterator[SomeHits]:
        """For each part of the left table. `starts` has its first row."""
        known = self.segments[0][1].known
        assert known
        assert known.records is not None
        of_rows = np.split(hits.key_of_query, starts[1:-1])
        sets = [distinct(keys[keys >= 0]) for keys in of_rows]
        for of_row, keys, hand in zip(of_rows, sets, dealt(known.records, sets, "Grouping rows"), strict=True):
            firsts, ends = (hits.left.searchsorted(keys, side) for side in ("left", "right"))
            at, left = joined_ranges(firsts, ends - firsts), np.arange(len(keys), dtype=np.int32).repeat(ends - firsts)
            pairs = left, hits.right[at], hits.scores[at], hits.closeness[at], hits.alone[at]
            yield spilled(SomeHits(np.where(of_row < 0, -1, keys.searchsorted(of_row)), pairs, hand))


def _scored(top: int, first: int, hand: Hand, shard: Shard, finder: AutoFinder) -> Scored:
    found = finder.pair_scores([finder.segments[0][1].asked(hand.records(), shard.vectors)], top)
    return found[0]._replace(left=found[0].left + first), *found[1:]


def _joined(parts: Sequence[Any]) -> Any:
    whole = spilled(np.concatenate(parts))
    release_pages()
    return whole
