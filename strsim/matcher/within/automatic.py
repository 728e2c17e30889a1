"""Compares the rows of one table in the automatic mode: block, score, and later cluster."""

from collections.abc import Sequence
from copy import copy
from functools import partial

import numpy as np
import polars as pl

from strsim.matcher.block.candidates import block
from strsim.matcher.decide.calibration import informed_threshold
from strsim.matcher.decide.cluster_pairs import ClusterPairs, ScoredEdges
from strsim.matcher.decide.clustering import Dendrogram
from strsim.matcher.decide.constraints import Nodes
from strsim.matcher.decide.merging import NodeConstraints, merge
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.score import networks
from strsim.matcher.score._context_kernels import WEAKEST
from strsim.matcher.score.reasons import DIFFERENT, ColumnEvidence, phrase_numbers, reasons
from strsim.matcher.score.scoring import score
from strsim.runtime.arrays import Bools, Floats, Ints, distinct
from strsim.runtime.threads import run_chunks
from strsim.wording import counted

THRESHOLD = 0.5  # merge when that is more likely right than wrong
NEAR_MISS = 0.02  # the least chance that a report shows


class AutoComparer:
    """Its closeness and its score are both the chance of a match. `names` are its columns, in the table's order."""

    def __init__(self, records: Records, names: Sequence[str], threshold: float | None, workers: int | None) -> None:
        self.key_of_row, self._workers, self._weights = records.of_row, workers, networks.current()
        self.threshold = THRESHOLD if threshold is None else threshold
        places = {field.name: place for place, field in enumerate(records.fields)}
        self._shown = [places[name] for name in names]
        self.fields = [records.fields[place] for place in self._shown]
        candidates = block(records, workers)
        self.pairs = score(records, candidates, self._weights, workers)
        self.warnings: list[str] = []
        if candidates.capped:
            self.warnings.append(
                f"{counted(candidates.capped, 'row has', 'rows have')} only very common words, so their blocks were "
                "capped: each met only its neighbours in sorted order"
            )

    @property
    def cutoff(self) -> float:
        return self.threshold

    @property
    def field_shares(self) -> list[float]:
        return self.pairs.scorer.profile.shares[self._shown].tolist()

    def widened(self) -> "AutoComparer":
        wider = copy(self)
        wider.threshold, wider.warnings = min(self.threshold, NEAR_MISS), []
        return wider

    def learn_from(self, left_rows: Ints, right_rows: Ints, is_match: Bools) -> None:
        left, right = self.key_of_row[left_rows], self.key_of_row[right_rows]
        telling = (left >= 0) & (right >= 0) & (left != right)
        self.threshold = informed_threshold(
            self.threshold, self.score(left[telling], right[telling]), is_match[telling]
        )

    def scored_edges(self) -> Edges:
        return self.pairs.edges()

    def score(self, left: Ints, right: Ints) -> Floats:
        return self.pairs.chances(left, right)

    closeness = score

    def cluster(self, nodes: Nodes, edges: Edges) -> Dendrogram:
        def logits_of(left: Ints, right: Ints) -> Floats:
            return nodes.by_key(partial(self.pairs.logits, workers=self._workers), left, right, blank=WEAKEST)

        def judge(pairs: ClusterPairs, _: Ints) -> Floats:
            return networks.chance(networks.log_odds(self._weights, "clusters", pairs.features))

        edges = nodes.edges_from(edges, self.closeness)
        logits = self.pairs.alone if nodes.are_keys else logits_of(edges.left, edges.right)
        scored = ScoredEdges(edges, logits, np.append(self.pairs.copy_chances, 1)[nodes.keys])
        constraints = NodeConstraints(nodes.tied_to, nodes.labels, nodes.apart)
        return merge(scored, nodes.weights, logits_of, judge, self.threshold, self.pairs.table_traits, constraints)

    def reasons(self, left: Ints, right: Ints) -> pl.Series:
        def explain(part: slice) -> Ints:
            return phrase_numbers(self._column_evidence(left[part], right[part]))

        numbers = run_chunks(explain, self.pairs.scorer.chunks(len(left)), self._workers, "Explaining")
        return reasons([field.name for field in self.fields], np.concatenate(list(numbers)))

    def shares(self, left: Ints, right: Ints) -> Floats:
        return self._column_evidence(left, right).shares

    def commonest_objection(self, left: Ints, right: Ints) -> str | None:
        """The column, of several, that differs in most of these pairs and counts most against them."""
        evidence = self._column_evidence(left, right)
        differs = (evidence.features["similarity"] < DIFFERENT) & (evidence.features["both_filled"] > 0)
        differs = (differs & (evidence.votes <= evidence.votes.min(axis=1, keepdims=True)))[:, self._shown].sum(axis=0)
        return self.fields[differs.argmax()].name if len(self.fields) > 1 and 2 * differs.max() > len(left) else None

    def sole_differences(self, left: Ints, right: Ints) -> dict[str, int]:
        """For each column of codes that never repeat: how many of these pairs differ in it and in nothing else."""
        cells, found = self.pairs.scorer.extractor.side.cells, {}
        for field, place in zip(self.fields, self._shown, strict=True):
            if field.kind == "code" and len(self.fields) > 1 and len(distinct(cells[:, place])) == len(self.key_of_row):
                found[field.name] = int(((cells[left] != cells[right]).sum(axis=1) == 1).sum())
        return {name: pairs for name, pairs in found.items() if pairs}

    def _column_evidence(self, left: Ints, right: Ints) -> ColumnEvidence:
        return self.pairs.scorer.column_evidence(np.minimum(left, right), np.maximum(left, right), self._shown)
