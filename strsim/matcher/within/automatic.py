"""Compares the rows of one table in the automatic mode: block, score, and later cluster."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from strsim.matcher.block.candidates import block, unordered
from strsim.matcher.decide.average_linkage import cluster_nodes
from strsim.matcher.decide.clustering import Dendrogram
from strsim.matcher.decide.nodes import Nodes
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.distinct_records import prepare
from strsim.matcher.prepare.fields import Cleaning
from strsim.matcher.score import networks
from strsim.matcher.score.learning import Corrections, Differences, changed, logit, within_reach
from strsim.matcher.score.reasons import reasons
from strsim.matcher.score.scoring import score
from strsim.matcher.summaries import describe_threshold
from strsim.matcher.warming import compile_for
from strsim.matcher.within.comparer import Comparer, SharedValues
from strsim.matcher.within.shared_values import shared_values
from strsim.runtime.arrays import Floats, Ints, split_codes
from strsim.runtime.threads import run_chunks
from strsim.wording import counted

THRESHOLD = 0.5  # merge when that is more likely right than wrong
NEAR_MISS = 0.02  # the least chance that a report shows


class AutoComparer(Comparer):
    """Its closeness and its score are both the chance of a match. Columns that the user `named` are all compared."""

    scores_are_chances = True
    _score = staticmethod(score)

    def __init__(
        self,
        columns: Sequence[pl.Series],
        cleaning: Cleaning,
        named: bool,
        threshold: float | None,
        workers: int | None,
    ) -> None:
        records = prepare(columns, cleaning, named, workers)
        compile_for(records, workers)
        candidates = block(records, workers)
        self.key_of_row, self._workers = records.of_row, workers
        self._threshold = THRESHOLD if threshold is None else threshold
        self.ignored = {own.name: records.ignored[own.name] for own in columns if own.name in records.ignored}
        places = {field.name: place for place, field in enumerate(records.fields)}
        self._shown = [places[column.name] for column in columns if column.name in places]
        self.fields = [records.fields[place] for place in self._shown]
        self.pairs = self._score(records, candidates, networks.current(), workers)
        self.warnings = []
        if candidates.capped:
            self.warnings.append(
                f"{counted(candidates.capped, 'row has', 'rows have')} only very common words, so their blocks were "
                "capped: each met only its neighbours in sorted order"
            )

    @property
    def cutoff(self) -> float:
        return self._threshold

    @property
    def threshold(self) -> float:
        return self._threshold

    @property
    def notes(self) -> list[str]:
        return [describe_threshold(self.threshold)]

    def as_chances(self, closeness: Floats) -> Floats:
        return closeness

    def corrected(self, corrections: Corrections) -> Self:
        (at, found), other = self._correctable, copy(self)
        changes = np.zeros_like(self.pairs.alone)
        changes[at] = corrections.of(found)
        other.corrections = corrections
        alone, in_context = (changed(own, changes) for own in (self.pairs.alone, self.pairs.in_context))
        other.pairs = self.pairs._replace(alone=alone, in_context=in_context)
        return other

    @cached_property
    def _correctable(self) -> tuple[Ints, Differences]:
        at = within_reach(self.pairs.in_context)
        return at, self.differences(*split_codes(self.pairs.codes[at]))

    def differences(self, left: Ints, right: Ints) -> Differences:
        def measure(part: slice) -> Differences:
            ends = np.minimum(left[part], right[part]), np.maximum(left[part], right[part])
            found = self.pairs.scorer.extractor.evidence(*ends)
            logits = logit(self.pairs.chances(*ends))
            return Differences.of(found.features, found.differences[:, self._shown], found.swaps, logits)

        return Differences.joined(run_chunks(measure, self.pairs.scorer.chunks(len(left)), self._workers))

    def scored_edges(self) -> Edges:
        return self.pairs.edges()

    def score(self, left: Ints, right: Ints) -> Floats:
        return self.pairs.chances(left, right)

    closeness = score

    def cluster(self, nodes: Nodes, edges: Edges) -> Dendrogram:
        return cluster_nodes(self.pairs, nodes, edges, self.threshold, self._workers)

    def unmerged(self, nodes: Nodes, dendrogram: Dendrogram) -> Edges:
        assert dendrogram.unmerged
        return dendrogram.unmerged.at_least(NEAR_MISS)

    def reasons(self, left: Ints, right: Ints) -> pl.Series:
        names = {place: field.name for place, field in zip(self._shown, self.fields, strict=True)}
        phrases = self.pairs.phrases_of(left, right, self._workers)
        return reasons(names, phrases, self.pairs.objections(left, right, phrases))

    def shares(self, left: Ints, right: Ints) -> Floats:
        return self.pairs.scorer.column_evidence(*split_codes(unordered(left, right))).shares[:, self._shown]

    def shared_values(self, cluster_of_key: Ints) -> list[SharedValues]:
        places = zip(self.fields, self._shown, strict=True) if len(self.fields) > 1 else ()
        return [own for field, place in places if (own := shared_values(self.pairs, field, place, cluster_of_key))]
