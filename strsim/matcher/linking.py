"""Looking records up in another table with nothing to go on but the two tables."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from strsim.arrays import Floats, Ints, distinct, evenly, slices
from strsim.clusters import run_shared
from strsim.matcher import calibration, ranker
from strsim.matcher.block.neighbours import Effort, NeighbourIndex
from strsim.matcher.block.vectors import Vectors, spread_for
from strsim.matcher.clues import CONFLICT, CONTAINMENT, LIKENESS, clues
from strsim.matcher.edges import Edges, best_of_each
from strsim.matcher.likeness import Agreement, agreement
from strsim.matcher.prepare.encoding import Encoded, Frequencies, encode
from strsim.matcher.prepare.fields import Field
from strsim.matcher.prepare.records import Records, mean_information

MOST_CANDIDATES, KEPT_CANDIDATES, OWN_NEIGHBOURS = 20, 6, 3
CELLS_PER_CHUNK = 40_000
SAMPLE_QUERIES = 5000
THRESHOLD = 0.45
PRIOR_CUT = 0.7  # the likeness that is an even chance when the table is too small to show what chance brings
MOST_FOR_A_SIBLING = 0.2
SIBLING = 0.65  # a conflict between names that are otherwise spelled alike


class Candidates(NamedTuple):
    """Pairs of a query and a target, with all that deciding needs."""

    left: Ints
    right: Ints
    strengths: Floats  # log odds from the pair alone
    neighbours: Floats  # the strength of the target with its nearest in its own table
    likeness: Floats
    conflicts: Floats
    cosines: Floats


class AutoTargets:
    """The looked-up table, indexed. Searching changes nothing, so any number of threads may do it."""

    def __init__(
        self,
        records: Records,
        queries: Records | None = None,
        frequencies: Frequencies | None = None,
        workers: int | None = None,
    ) -> None:
        """`queries`, if they are known already, help to show which words are common."""
        self.records, self._workers = records, workers
        encoded = encode(records.texts, records.cells, workers)
        asked = None if queries is None else encode(queries.texts, queries.cells, workers)
        self.frequencies = frequencies or Frequencies([encoded] if asked is None else [encoded, asked])
        self._spread = max(spread_for(side) for side in (encoded, asked) if side is not None)
        self.fields: Sequence[Field] = records.fields
        self.vectors = self._vectors(encoded)
        self.effort = Effort.for_queries(len(queries or ()), MOST_CANDIDATES)
        self._index = NeighbourIndex(self.vectors, self.frequencies, self.effort.postings, workers)
        self.asked = None if asked is None else self._vectors(asked)

    def learn_penalties(self, queries: Records | None) -> None:
        information = mean_information(self.vectors.cells, self.vectors.values.information)
        self.fields = calibration.with_penalties(self.fields, information)
        if queries is not None and self.asked is not None and len(self.fields) > 1:
            rows = evenly(0, len(queries), SAMPLE_QUERIES)
            effort = replace(self.effort, neighbours=1)
            near, _ = self._index.nearest(self.asked, rows, self._places(queries)[rows], effort, self._workers)
            self.fields = calibration.with_penalties(self.fields, information, self.agreement(self.asked, *near[:2]))

    def vectors_of(self, queries: Records) -> Vectors:
        return self._vectors(encode(queries.texts, queries.cells, self._workers))

    def nearest(self, queries: Records, vectors: Vectors, top: int = 1) -> tuple[Edges, int]:
        effort = replace(self.effort, neighbours=max(self.effort.neighbours, top + 4))
        return self._index.nearest(vectors, np.arange(len(queries)), self._places(queries), effort, self._workers)

    def own_nearest(self, rows: Ints) -> Edges:
        effort = Effort(min(self.effort.postings, Effort.for_queries(len(rows), 1).postings), OWN_NEIGHBOURS)
        return self._index.nearest(self.vectors, rows, rows, effort, self._workers)[0]

    def search(self, queries: Records, vectors: Vectors, top: int = 1) -> tuple[Candidates, int]:
        """Also the number of queries whose every block was capped."""
        near, capped = self.nearest(queries, vectors, top)
        strengths, likeness, conflicts = self._judged(vectors, near, "Scoring candidates")
        kept = best_of_each(near.left, near.right, strengths, max(KEPT_CANDIDATES, top + 1))
        rows = distinct(near.right[kept])
        own, nearest = self.own_nearest(rows), np.full(len(rows), ranker.NO_RIVAL)
        np.maximum.at(nearest, np.searchsorted(rows, own.left), self._judged(self.vectors, own)[0])
        neighbours = nearest[np.searchsorted(rows, near.right[kept])]
        pairs = near.left[kept], near.right[kept]
        return Candidates(
            *pairs, strengths[kept], neighbours, likeness[kept], conflicts[kept], near.scores[kept]
        ), capped

    def agreement(self, vectors: Vectors, left: Ints, right: Ints) -> Agreement:
        return agreement(self.fields, CONTAINMENT, vectors, self.vectors, left, right)

    def _judged(self, vectors: Vectors, near: Edges, stage: str = "") -> Floats:
        parts = slices(len(near.left), CELLS_PER_CHUNK // len(self.fields)) or [slice(0)]
        chunks, job = [(near.left[part], near.right[part]) for part in parts], (self.fields, vectors, self.vectors)
        return np.concatenate(list(run_shared(_judge, job, chunks, self._workers, stage)), axis=1)

    def _vectors(self, encoded: Encoded) -> Vectors:
        weights = np.array([field.weight for field in self.fields])
        return Vectors(self.frequencies.weigh(encoded, self._workers), weights, self._spread, self._workers)

    def _places(self, queries: Records) -> Ints:
        """Where each query would stand among the targets, by its first field."""
        values = np.append(self.records.texts[0].search_sorted(queries.texts[0]).to_numpy(), 0)[queries.cells[:, 0]]
        return np.searchsorted(self._first_cells, values.astype(np.int32))

    @cached_property
    def _first_cells(self) -> Ints:
        return np.ascontiguousarray(self.records.cells[:, 0])


def _judge(job: tuple[Sequence[Field], Vectors, Vectors], pairs: tuple[Ints, Ints]) -> Floats:
    found = clues(*job, *pairs)
    return np.stack([ranker.network("pair")(found), found[:, LIKENESS], found[:, CONFLICT]])


def chances(found: Candidates, targets: int, *, together: bool, one_to_one: bool = False) -> Floats:
    """The chance that each candidate is the match. Unless judged `together`, no query affects another."""
    context = ranker.own_context(found.left, found.strengths, found.neighbours, found.likeness, found.cosines)
    fitted = ranker.logistic(ranker.network("row")(context))
    if together:
        others = ranker.table_context(found.left, found.right, found.strengths, fitted, one_to_one)
        believed = calibration.trust(len(distinct(found.left)))
        fitted += believed * (ranker.logistic(ranker.network("table")(np.hstack([context, others]))) - fitted)
    behind = np.minimum(found.strengths - ranker.best_other(found.left, found.strengths), 0)
    return _tempered(found, fitted, np.exp(behind), targets)


def chances_alone(found: Candidates, targets: int) -> Floats:
    """The chance that each candidate would have with no rivals."""
    return _tempered(found, ranker.logistic(found.strengths), 1.0, targets)


def _tempered(found: Candidates, fitted: Floats, standing: Floats | float, targets: int) -> Floats:
    """Among a handful of targets any candidate leads by a wide margin, so there its likeness decides."""
    prior = calibration.chance(found.likeness, PRIOR_CUT) * standing
    blended = prior + calibration.trust(targets) * (fitted - prior)
    return np.where(found.conflicts > SIBLING, np.minimum(blended, MOST_FOR_A_SIBLING), blended)
