"""The stages of a join: the values to compare, their candidates, and each left row's match."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from strsim.matcher.between.choosing import Matches, Targets
from strsim.matcher.between.finder import Hits, Request
from strsim.matcher.decide.constraints import JoinConstraints
from strsim.matcher.prepare.measure_inputs import with_vector_settings
from strsim.matcher.score.learning import Corrections, fit_under_yeses, logit
from strsim.records.inputs.columns import ColumnPair, on_either_side
from strsim.records.inputs.long_texts import criterion_for_documents
from strsim.records.inputs.row_ids import row_ids
from strsim.records.inputs.rules import RuleValues, agreeing, row_name, rule_column
from strsim.records.inputs.spec import MatchSpec
from strsim.records.inputs.values import measured_columns, shown
from strsim.records.join.column_pairs import values_of
from strsim.records.join.constraining import JoinRules, shared_with_copies, with_decisions
from strsim.records.join.mapped_values import MappedValues
from strsim.records.join.methods import finder_for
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
    mapped: MappedValues | None = None
    left_rules: RuleValues | None = None  # if the left table is a part of a larger one

    @classmethod
    def of(cls, tables: tuple[pl.DataFrame, pl.DataFrame], pairs: list[ColumnPair], spec: MatchSpec) -> "PairedTables":
        sides = list(zip(tables, zip(*pairs, strict=True), strict=True))
        columns = [[table.get_column(name) for group in groups for name in group] for table, groups in sides]
        if spec.criterion is None or spec.kind == "text":
            criterion = spec.criterion or criterion_for_documents(columns, spec)
            any_length = bool(criterion and criterion.measure.is_for_documents)
            asked, listed = (values_of(table, groups, any_length) for table, groups in sides)
            return cls(tables, spec, pairs, asked, listed)
        asked, listed = (measured_columns(side, spec.criterion) for side in columns)
        criterion, (asked[0], listed[0]) = with_vector_settings(spec.criterion, [asked[0], listed[0]])
        return cls(tables, replace(spec, criterion=criterion), pairs, asked, listed)

    def with_mapping(self, source: Any) -> "PairedTables":
        return (
            self
            if source is None
            else replace(self, mapped=MappedValues.of(source, self.asked, self.listed, self.spec))
        )

    @property
    def sought(self) -> list[pl.Series]:
        """What is looked for: the left table's values, after any mapping."""
        return [self.mapped.sought] if self.mapped else self.asked

    def rule_cells(self, side: int) -> pl.DataFrame:
        """The columns of the rules in one table, under the names that they have on the left."""
        table, names = self.tables[side], self.spec.right_names if side else {}
        cells = (
            rule_column(table, names.get(name, name), self.spec, name).alias(name) for name in self.spec.rule_columns
        )
        return pl.DataFrame(cells) if self.spec.rule_columns else table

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

        right = RuleValues.of(self.rule_cells(1), self.spec)
        left = self.left_rules or RuleValues.of(self.rule_cells(0), self.spec, right.kinds)
        return JoinRules(left, right, name, self.mapped)

    def with_decisions(self, source: Any, one_to_one: bool) -> "Answers":
        if source is None:
            return Answers(Decisions(), self.rules.constraints())
        decisions = read_decisions(source, self.subject)
        return Answers(decisions, with_decisions(self.rules, decisions, self.ids, one_to_one))


def listed_as_seen(listed: list[pl.Series], asked: list[pl.Series], spec: MatchSpec) -> list[pl.Series]:
    """A rule knows a column by its name on the left."""
    return [
        agreeing(column.alias(own.name), spec).alias(column.name) for own, column in zip(asked, listed, strict=True)
    ]


class Answers(NamedTuple):
    decisions: Decisions
    constraints: JoinConstraints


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
        asked = [agreeing(column, spec) for column in paired.sought]
        finder = finder_for(listed_as_seen(paired.listed, asked, spec), spec, spec.workers, asked, request.misses)
        return cls(paired, request, Targets(finder, list(map(shown, paired.listed))), finder.find(asked, request))

    def corrections(self, decisions: Decisions) -> Corrections | None:
        """What a saved model learnt, or else what these decisions teach."""
        spec, hits, (left, right, is_match) = self.paired.spec, self.hits, decisions.teaching
        if spec.learned:
            return Corrections.from_json(spec.learned, [column.name for column in self.paired.asked])
        if spec.is_from_model or hits.differences is None or not len(left):
            return None
        answered = pair_codes(hits.key_of_query[left], self.targets.finder.key_of_row[right])
        _, at, answer = np.intersect1d(pair_codes(hits.left, hits.right), answered, return_indices=True)
        differ = hits.scores[at] < 1
        if not differ.any():
            return None
        at, answer, matched = at[differ], answer[differ], hits.scores.sum() / (hits.key_of_query.max() + 1)
        return fit_under_yeses(hits.differences(at), logit(hits.scores[at]), is_match[answer], matched)

    def matches(self, constraints: JoinConstraints, corrections: Corrections | None) -> Matches:
        hits = self.hits.corrected(corrections) if corrections else self.hits
        keys = hits.key_of_query, self.targets.finder.key_of_row
        constraints = shared_with_copies(constraints, self.paired.rules, keys, self.request.one_to_one)
        matches = Matches.of(hits, list(map(shown, self.paired.sought)), self.targets, self.request, constraints)
        return self.paired.mapped.capped(matches) if self.paired.mapped else matches

    @cached_property
    def rows_without_decisions(self) -> Ints:
        return self.matches(self.paired.rules.constraints(), self.corrections(Decisions())).right_rows
