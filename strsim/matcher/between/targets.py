"""The targets of a join: the rows of the right table, indexed for the automatic mode."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, cast

import numpy as np

from strsim.matcher.block import typos
from strsim.matcher.block.neighbours import Effort, NeighbourIndex
from strsim.matcher.block.vectors import Vectors, scratch_size
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.prepare.encoding import Encoded, Frequencies, encode, encode_one
from strsim.matcher.score import networks
from strsim.matcher.score._difference_kernels import NO_DIFFERENCE
from strsim.matcher.score.evidence import FeatureExtractor, Queries
from strsim.matcher.score.pairs import MOST_RECONSIDERED, PairScorer, PairScores
from strsim.matcher.score.profiles import Profile, profile
from strsim.runtime.arrays import Bools, Ints, even_sample, pair_codes, run_starts, split_codes

MOST_CANDIDATES = 16
MOST_POSTINGS = 8000
SAMPLE_QUERIES = 5000


class Asked(NamedTuple):
    queries: Queries
    places: Ints  # the position that each would have among the targets, sorted by the first field


class AutoTargets:
    """Searching changes nothing, so any number of threads may do it."""

    def __init__(
        self,
        records: Records,
        queries: Records | None = None,
        workers: int | None = None,
        earlier: "AutoTargets | None" = None,
    ) -> None:
        """`queries`, if known already, count towards the word frequencies. Added rows use those of `earlier`."""
        self.workers, self._first_texts = workers, records.texts[0]
        self._first_cells = np.ascontiguousarray(records.cells[:, 0])
        self._field_weights = records.weights
        sides = [encode(side.texts, side.cells, workers) for side in (records, queries) if side is not None]
        self.frequencies: Frequencies = earlier.frequencies if earlier else Frequencies(sides)
        self._spread = max(map(scratch_size, sides))
        vectors = self._vectors(sides[0], is_counted=earlier is None)
        self.extractor: FeatureExtractor = FeatureExtractor(records, vectors, earlier.extractor if earlier else None)
        effort = Effort.for_queries(len(queries or ()), MOST_CANDIDATES)
        self._effort = Effort(min(effort.postings, MOST_POSTINGS), effort.neighbours)
        self._index = NeighbourIndex(vectors, self.frequencies, self._effort.postings, workers)
        self._typos, self._exact = typos.typo_index(vectors), typos.exact_index(vectors)
        self._has_other_scripts = typos.has_other_scripts(vectors)
        self.known = None if queries is None else self._asked(queries, self._vectors(sides[1], is_counted=True))
        self.profile: Profile = earlier.profile if earlier else self._profile(records)

    def __len__(self) -> int:
        return len(self._first_cells)

    @cached_property
    def weights(self) -> networks.Weights:
        return networks.current()

    @cached_property
    def scorer(self) -> PairScorer:
        """A `Lookup` must answer one query quickly."""
        is_quick = self.known is None or len(self.known.places) > MOST_RECONSIDERED
        return PairScorer(self.extractor, self.profile, self.weights, is_quick=is_quick)

    @cached_property
    def _sounds(self) -> Ints:
        return typos.sound_index(self.extractor.vectors)

    def asking(self, queries: Records) -> Asked:
        return self._asked(queries, self._vectors(encode(queries.texts, queries.cells, self.workers)))

    def asking_one(self, text: str) -> Asked:
        """As `asking`, for one value in its comparable form, with no table made for it."""
        queries = self.extractor.queries(self._vectors(encode_one(text)), None)
        return Asked(queries, np.array([bisect_left(cast(Sequence[str], self._first_texts), text)], np.int32))

    def candidates(self, asked: Asked, top: int = 1, alive: Bools | None = None) -> tuple[Edges, int]:
        """In order of query and target, with their cosines. Also the number of queries whose every block was capped."""
        vectors, targets = asked.queries.vectors, self.extractor.vectors
        effort = Effort(self._effort.postings, max(self._effort.neighbours, top + 4))
        near, capped = self._index.nearest(vectors, np.arange(len(vectors)), asked.places, effort, self.workers, alive)
        codes, cosines = pair_codes(near.left, near.right), near.scores
        hashed = [typos.typos_between(vectors, self._typos), typos.identical_between(vectors, self._exact)]
        if self._has_other_scripts or typos.has_other_scripts(vectors):
            hashed.append(typos.romanisations_between(vectors, self._sounds))
        if len(more := np.concatenate(hashed)):
            more = more if alive is None else more[alive[more & 0xFFFFFFFF]]
            codes = np.concatenate([codes, more])
            cosines = np.concatenate([cosines, vectors.cosines(targets, *split_codes(more))])
        order = codes.argsort(kind="stable")
        once = order[run_starts(codes[order])]
        return Edges(*split_codes(codes[once]), cosines[once]), capped

    def score(self, asked: Asked, near: Edges) -> tuple[PairScores, Bools]:
        """Also marks the pairs that are identical."""
        pair_scores = self.scorer.asking(asked.queries).score(near.left, near.right, self.workers, "Scoring candidates")
        return pair_scores, (pair_scores.differences == NO_DIFFERENCE).all(axis=1)

    def _vectors(self, encoded: Encoded, is_counted: bool = False) -> Vectors:
        weighed = self.frequencies.weigh(encoded, self.workers, is_counted=is_counted)
        return Vectors(weighed, self._field_weights, self._spread, self.workers)

    def _asked(self, queries: Records, vectors: Vectors) -> Asked:
        values = np.append(self._first_texts.search_sorted(queries.texts[0]).to_numpy(), 0)[queries.cells[:, 0]]
        return Asked(
            self.extractor.queries(vectors, queries), np.searchsorted(self._first_cells, values.astype(np.int32))
        )

    def _profile(self, records: Records) -> Profile:
        if self.known is None:
            return profile(records, self.extractor, None)
        queries, places = self.known
        rows, effort = even_sample(0, len(places), SAMPLE_QUERIES), Effort(self._effort.postings, 1)
        near, _ = self._index.nearest(queries.vectors, rows, places[rows], effort, self.workers)
        return profile(records, self.extractor, near, queries)
