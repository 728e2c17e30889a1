"""The stages of a join: the values to compare, their candidates, and each left row's match."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from strsim.matcher.between.automatic import AutoFinder
from strsim.matcher.between.by_measure import MeasureFinder
from strsim.matcher.between.choosing import Matches, Targets
from strsim.matcher.between.finder import Finder, Hits, Request
from strsim.matcher.decide.constraints import JoinConstraints
from strsim.matcher.prepare.measure_inputs import with_vector_settings
from strsim.matcher.score.learning import Corrections, fit_corrections, logit
from strsim.records.inputs.columns import ColumnPair, on_either_side
from strsim.records.inputs.row_ids import row_ids
from strsim.records.inputs.rules import RuleValues, agreeing, row_name
from strsim.records.inputs.spec import MatchSpec
from strsim.records.inputs.values import measured_columns, shown
from strsim.records.join.column_pairs import values_of
from strsim.records.join.constraining import JoinRules, shared_with_copies, with_decisions
from strsim.records.review.decisions import Decisions, read_decisions
from strsim.records.review.fingerprints import NamedRows, Subject
from strsim.runtime.arrays import Ints, pair_codes


@dataclass(frozen=True)
class PairedTables:
    tables: tuple[pl.DataFrame, pl.DataFrame]
    spec: MatchSpec
    column_pairs: list[ColumnPair]
    asked: list[pl.Series]  # the left table's values, a column for each pair
    listed: list[pl.Series]  # the right table's

    @classmethod
    def of(cls, tables: tuple[pl.DataFrame, pl.DataFrame], pairs: list[ColumnPair], spec: MatchSpec) -> "PairedTables":
        sides = list(zip(tables, zip(*pairs, strict=True), strict=True))
        if spec.criterion is None or spec.kind == "text":
            return cls(tables, spec, pairs, *(values_of(table, groups) for table, groups in sides))
        columns = ([table.get_column(name) for group in groups for name in group] for table, groups in sides)
        asked, listed = (measured_columns(side, spec.criterion) for side in columns)
        criterion, (asked[0], listed[0]) = with_vector_settings(spec.criterion, [asked[0], listed[0]])
        return cls(tables, replace(spec, criterion=criterion), pairs, asked, listed)

    @cached_property
    def ids(self) -> tuple[pl.Series, pl.Series]:
        names = [next(iter(found), None) for found in on_either_side(self.spec.id, self.tables)]
        return row_ids(self.tables[0], names[0]), row_ids(self.tables[1], names[1])

    @cached_property
    def subject(self) -> Subject:
        names = ([name for pair in self.column_pairs for name in pair[side]] for side in (0, 1))
        left, right = map(NamedRows, self.ids, self.tables, names)
        return Subject("join", (left, right))

    @cached_property
    def rules(self) -> JoinRules:
        def name(side: int, row: int) -> str:
            has_id = on_either_side(self.spec.id, self.tables)[side]
            return row_name(row, (self.asked, self.listed)[side], self.ids[side] if has_id else None)

        right = RuleValues.of(self.tables[1], self.spec)
        return JoinRules(RuleValues.of(self.tables[0], self.spec, right.kinds), right, name)

    def with_decisions(self, source: Any, one_to_one: bool) -> "Answers":
        if source is None:
            return Answers(Decisions(), self.rules.constraints())
        decisions = read_decisions(source, self.subject)
        return Answers(decisions, with_decisions(self.rules, decisions, self.ids, one_to_one))


class Answers(NamedTuple):
    decisions: Decisions
    constraints: JoinConstraints


def finder_for(
    listed: list[pl.Series],
    spec: MatchSpec,
    workers: int | None,
    asked: list[pl.Series] | None = None,
    misses: bool = False,
) -> Finder:
    """The method is chosen here. `asked` are the queries, if all are known already."""
    if spec.criterion:
        return MeasureFinder.of(listed, spec.criterion, spec.cleaning, workers, misses)
    return AutoFinder.of(listed, asked, spec.cleaning, spec.threshold, workers)


@dataclass(frozen=True)
class Search:
    """The scored candidates. Matches can be chosen from them again and again, under other decisions."""

    paired: PairedTables
    request: Request
    targets: Targets
    hits: Hits

    @classmethod
    def of(cls, paired: PairedTables, request: Request) -> "Search":
        spec = paired.spec
        asked = [agreeing(column, spec) for column in paired.asked]
        listed = [
            agreeing(column.alias(own.name), spec).alias(column.name)
            for own, column in zip(asked, paired.listed, strict=True)
        ]
        finder = finder_for(listed, spec, spec.workers, asked, request.misses)
        return cls(paired, request, Targets(finder, list(map(shown, paired.listed))), finder.find(asked, request))

    def corrections(self, decisions: Decisions) -> Corrections | None:
        """What a saved model learnt, or else what these decisions teach."""
        spec, hits, (left, right, is_match) = self.paired.spec, self.hits, decisions.applied
        if spec.learned:
            return Corrections.from_json(spec.learned, [column.name for column in self.paired.asked])
        if spec.is_from_model or hits.differences is None or not len(left):
            return None
        answered = pair_codes(hits.key_of_query[left], self.targets.finder.key_of_row[right])
        _, at, answer = np.intersect1d(pair_codes(hits.left, hits.right), answered, return_indices=True)
        differ = hits.scores[at] < 1
        if not differ.any():
            return None
        return fit_corrections(hits.differences(at[differ]), logit(hits.scores[at[differ]]), is_match[answer[differ]])

    def matches(self, constraints: JoinConstraints, corrections: Corrections | None) -> Matches:
        hits = self.hits.corrected(corrections) if corrections else self.hits
        keys = hits.key_of_query, self.targets.finder.key_of_row
        constraints = shared_with_copies(constraints, self.paired.rules, keys, self.request.one_to_one)
        return Matches.of(hits, list(map(shown, self.paired.asked)), self.targets, self.request, constraints)

    @cached_property
    def rows_without_decisions(self) -> Ints:
        return self.matches(self.paired.rules.constraints(), self.corrections(Decisions())).right_rows
