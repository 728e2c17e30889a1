"""Comparing the rows of one table with nothing to go on but the table."""

from collections.abc import Sequence
from copy import copy

import numpy as np
import polars as pl

from strsim.arrays import Bools, Floats, Ints, distinct
from strsim.matcher.block.candidates import block
from strsim.matcher.calibration import informed_threshold
from strsim.matcher.decide.cluster_pairs import ClusterPairs
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.records import Records
from strsim.matcher.score import networks
from strsim.matcher.score.reasons import DIFFERENT, Verdicts, phrase_numbers, reasons
from strsim.matcher.score.scoring import score
from strsim.parallel import run_chunks
from strsim.wording import counted

THRESHOLD = 0.5
NEAR_MISS = 0.02  # a chance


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
    def cut(self) -> float:
        return self.threshold

    @property
    def field_shares(self) -> list[float]:
        return self.pairs.rater.profile.shares[self._shown].tolist()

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

    def block(self) -> Edges:
        return self.pairs.edges()

    def score(self, left: Ints, right: Ints) -> Floats:
        return self.pairs.chances(left, right)

    closeness = score

    def judge(self, pairs: ClusterPairs, _: Ints) -> Floats:
        """The chance that each pair of clusters is one thing."""
        return networks.chance(networks.log_odds(self._weights, "clusters", pairs.features))

    def reasons(self, left: Ints, right: Ints) -> pl.Series:
        def explain(part: slice) -> Ints:
            return phrase_numbers(self._verdicts(left[part], right[part]))

        numbers = run_chunks(explain, self.pairs.rater.chunks(len(left)), self._workers, "Explaining")
        return reasons([field.name for field in self.fields], np.concatenate(list(numbers)))

    def shares(self, left: Ints, right: Ints) -> Floats:
        return self._verdicts(left, right).shares

    def commonest_objection(self, left: Ints, right: Ints) -> str | None:
        """The column, of several, that differs in most of these pairs and counts most against them."""
        verdicts = self._verdicts(left, right)
        differs = (verdicts.features["likeness"] < DIFFERENT) & (verdicts.features["both_filled"] > 0)
        differs = (differs & (verdicts.votes <= verdicts.votes.min(axis=1, keepdims=True)))[:, self._shown].sum(axis=0)
        return self.fields[differs.argmax()].name if len(self.fields) > 1 and 2 * differs.max() > len(left) else None

    def sole_differences(self, left: Ints, right: Ints) -> dict[str, int]:
        """For each column of codes that never repeat: how many of these pairs differ in it and in nothing else."""
        cells, found = self.pairs.rater.comparable.side.cells, {}
        for field, place in zip(self.fields, self._shown, strict=True):
            if field.kind == "code" and len(self.fields) > 1 and len(distinct(cells[:, place])) == len(self.key_of_row):
                found[field.name] = int(((cells[left] != cells[right]).sum(axis=1) == 1).sum())
        return {name: pairs for name, pairs in found.items() if pairs}

    def _verdicts(self, left: Ints, right: Ints) -> Verdicts:
        rater = self.pairs.rater
        evidence = rater.comparable.evidence(np.minimum(left, right), np.maximum(left, right))
        return Verdicts(evidence.features, rater.pooled(evidence)[1], self._shown)
