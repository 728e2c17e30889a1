"""The targets of a join: the rows of the right table, indexed for the automatic mode."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple, cast

import numpy as np

from strsim.matcher.block import typos
from strsim.matcher.block.neighbours import Effort, NeighbourIndex
from strsim.matcher.block.vectors import Vectors, scratch_size
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.prepare.encoding import Encoded, Frequencies, encode, encode_one
from strsim.matcher.prepare.fields import Field
from strsim.matcher.score import networks
from strsim.matcher.score._difference_kernels import NO_DIFFERENCE
from strsim.matcher.score.conflicts import Pairs
from strsim.matcher.score.evidence import FeatureExtractor, Queries
from strsim.matcher.score.pairs import MOST_RECONSIDERED, PairScorer, PairScores
from strsim.matcher.score.profiles import Profile, profile
from strsim.matcher.score.rivals import OwnRivals
from strsim.matcher.score.spread_pairs import only, score_candidates
from strsim.runtime.arrays import Bools, Groups, Ints, even_sample, pair_codes, run_starts, split_codes
from strsim.text.kinds import WORDY_KINDS

MOST_CANDIDATES = 16
MOST_POSTINGS = 8000
SAMPLE_QUERIES = 5000
LEAST_CHANCE_BY_NAME = 0.1
NO_EDGES = Edges(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))


class Asked(NamedTuple):
    queries: Queries
    places: Ints  # the position that each would have among the targets, sorted by the first field
    records: Records | None = None  # None for one value of words, which is asked with no table made for it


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
        self.records = replace(records)  # without what it has cached
        self._first_cells = np.ascontiguousarray(records.cells[:, 0])
        self._field_weights = records.weights
        encoded = encode(records.texts, records.cells, workers)
        asking = self._count(encoded, queries, earlier)
        vectors = self._vectors(encoded, is_counted=earlier is None)
        self.extractor: FeatureExtractor = FeatureExtractor(records, vectors, earlier.extractor if earlier else None)
        effort = Effort.for_queries(len(queries or ()), MOST_CANDIDATES)
        self._effort = Effort(min(effort.postings, MOST_POSTINGS), effort.neighbours)
        self._index = NeighbourIndex(vectors, self.frequencies, self._effort.postings, workers)
        self._typos, self._exact = typos.typo_index(vectors), typos.exact_index(vectors)
        self._has_other_scripts = typos.has_other_scripts(vectors)
        self.known = None if queries is None or asking is None else self.asked(queries, asking)
        self.profile: Profile = earlier.profile if earlier else self._profile(records)
        # A `Lookup` of several columns also searches the names alone; see `by_name`.
        self._name: int | None = earlier._name if earlier else _name_place(records) if queries is None else None
        self._names: AutoTargets | None = None
        if self._name is not None:
            self._names = AutoTargets(_only(records, self._name), None, workers, earlier._names if earlier else None)

    def _count(self, targets: Encoded, queries: Records | None, earlier: "AutoTargets | None") -> Vectors | None:
        """Counts the words of both sides, and gives the queries' vectors."""
        sides = [targets] if queries is None else [targets, encode(queries.texts, queries.cells, self.workers)]
        self.frequencies: Frequencies = earlier.frequencies if earlier else Frequencies(sides)
        self._spread = max(map(scratch_size, sides))
        return None if queries is None else self._vectors(sides[1], is_counted=True)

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

    def asking(self, queries: Records, *, is_counted: bool = False) -> Asked:
        return self.asked(queries, self._vectors(encode(queries.texts, queries.cells, self.workers), is_counted))

    def asking_one(self, text: str) -> Asked:
        """As `asking`, for one value in its comparable form, with no table made for it."""
        queries = self.extractor.queries(self._vectors(encode_one(text)), None)
        return Asked(queries, np.array([bisect_left(cast(Sequence[str], self._first_texts), text)], np.int32))

    @cached_property
    def _by_name(self) -> Groups:
        assert self._name is not None
        return Groups(self.records.cells[:, self._name], len(self.records.texts[self._name]))

    def by_name(self, asked: Asked) -> Edges:
        """The chance from the names alone, for the pairs in which the target has every other value of the query.

        A pair gets at least that chance, so that a right second column makes no match worse.
        """
        place, names, queries = self._name, self._names, asked.records
        if place is None or not names or not queries or not len(queries.texts[place]):
            return NO_EDGES
        asked_names = names.asking(_only(queries, place))
        near, _ = names.candidates(asked_names)
        chances = OwnRivals(near, names.score(asked_names, near)[0], len(names)).chances(self.weights)
        near = near._replace(scores=chances).at_least(LEAST_CHANCE_BY_NAME)
        asking = Groups(queries.cells[:, place], len(queries.texts[place]))
        left, right, source = asking.pairs_across(near.left, self._by_name, near.right)
        others = [at for at in range(len(queries.fields)) if at != place]
        pairs, is_given = self.pairs(asked, left, right), queries.cells[left][:, others] >= 0
        are_equal = np.column_stack([pairs.are_equal(at) for at in others])
        return Edges(left, right, near.scores[source]).where((are_equal == is_given).all(axis=1) & is_given.any(axis=1))

    def candidates(
        self, asked: Asked, top: int = 1, alive: Bools | None = None, known: Edges = NO_EDGES
    ) -> tuple[Edges, int]:
        """In order of query and target, with their cosines. Also the number of queries whose every block was capped."""
        vectors, targets = asked.queries.vectors, self.extractor.vectors
        effort = Effort(self._effort.postings, max(self._effort.neighbours, top + 4))
        near, capped = self._index.nearest(vectors, np.arange(len(vectors)), asked.places, effort, self.workers, alive)
        codes, cosines = pair_codes(near.left, near.right), near.scores
        hashed = [typos.typos_between(vectors, self._typos), typos.identical_between(vectors, self._exact)]
        if len(known.left):
            hashed.append(pair_codes(known.left, known.right))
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
        scorer = self.scorer.asking(asked.queries)
        pair_scores = score_candidates(scorer, near.left, near.right, self.workers, "Scoring candidates")
        return pair_scores, (pair_scores.differences == NO_DIFFERENCE).all(axis=1)

    def pairs(self, asked: Asked, left: Ints, right: Ints) -> Pairs:
        assert asked.records is not None
        evidence = partial(self.extractor.evidence, queries=asked.queries)
        return Pairs((asked.records, self.records), left, right, evidence, is_join=self.known is not None)

    def _vectors(self, encoded: Encoded, is_counted: bool = False) -> Vectors:
        weighed = self.frequencies.weigh(encoded, self.workers, is_counted=is_counted)
        return Vectors(weighed, self._field_weights, self._spread, self.workers)

    def asked(self, queries: Records, vectors: Vectors) -> Asked:
        values = np.append(self._first_texts.search_sorted(queries.texts[0][:]).to_numpy(), 0)[queries.cells[:, 0]]
        return Asked(
            self.extractor.queries(vectors, queries),
            np.searchsorted(self._first_cells, values.astype(np.int32)),
            queries,
        )

    def _profile(self, records: Records) -> Profile:
        if self.known is None:
            return profile(records, self.extractor, None)
        queries, places, _ = self.known
        rows, effort = even_sample(0, len(places), SAMPLE_QUERIES), Effort(self._effort.postings, 1)
        sample = only(*queries, rows)
        near, _ = self._index.nearest(sample.vectors, np.arange(len(rows)), places[rows], effort, self.workers)
        return profile(records, self.extractor, near, sample)


def _name_place(records: Records) -> int | None:
    """Of several fields, the one of words that has the most values."""
    wordy = [place for place, field in enumerate(records.fields) if field.kind in WORDY_KINDS]
    return max(wordy, key=lambda place: len(records.texts[place])) if wordy and len(records.fields) > 1 else None


def _only(records: Records, place: int) -> Records:
    """A record for each value of one field."""
    field, numbers = records.fields[place], np.arange(len(records.texts[place]), dtype=np.int32)
    return Records(
        [Field(field.name, field.kind, subkind=field.subkind)], [records.texts[place]], numbers[:, None], numbers
    )
