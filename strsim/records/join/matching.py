"""The stages of a join: the values to compare, their candidates, and each left row's match."""

from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from strsim.matcher.between.automatic import AutoFinder
from strsim.matcher.between.by_measure import MeasureFinder
from strsim.matcher.between.choosing import Matches, Targets
from strsim.matcher.between.finder import Finder, Hits, Request
from strsim.matcher.decide.calibration import informed_threshold
from strsim.matcher.decide.constraints import Constraints
from strsim.matcher.prepare.measure_inputs import with_vector_settings
from strsim.records.inputs.columns import ColumnPair, exact_labels, on_either_side
from strsim.records.inputs.row_ids import row_ids
from strsim.records.inputs.spec import MatchSpec
from strsim.records.inputs.tables import as_text_column
from strsim.records.inputs.values import measured_columns, shown
from strsim.records.join.column_pairs import values_of
from strsim.records.review.decisions import Decisions, between_tables, read_decisions
from strsim.runtime.arrays import pair_codes
from strsim.text.column_names import find_columns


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


def decisions_between(paired: PairedTables, one_to_one: bool) -> tuple[Decisions, Constraints]:
    """The decisions of a join, and the constraints that they and the `exact` columns make."""
    spec = paired.spec
    sides = (
        [as_text_column(table.get_column(name)).alias("") for name in find_columns(spec.exact, table.columns)]
        for table in paired.tables
    )
    exact = [exact_labels(pl.concat(both), spec.cleaning) for both in zip(*sides, strict=True)]
    if spec.decisions is None:
        return Decisions(), Constraints(exact)
    decisions = read_decisions(spec.decisions, *paired.ids)
    return decisions, between_tables(decisions, *paired.ids, exact, one_to_one)


def index_right_table(paired: PairedTables, request: Request) -> Finder:
    spec = paired.spec
    if spec.criterion:
        return MeasureFinder.of(paired.listed, spec.criterion, spec.cleaning, spec.workers, request.misses)
    return AutoFinder.of(paired.listed, paired.asked, spec.cleaning, spec.threshold, spec.workers, spec.fields)


def choose_matches(
    paired: PairedTables, finder: Finder, hits: Hits, request: Request, decisions: Decisions, constraints: Constraints
) -> Matches:
    if isinstance(finder, AutoFinder) and paired.spec.threshold is None:
        finder = _informed(finder, hits, decisions)
    targets = Targets(finder, list(map(shown, paired.listed)))
    return Matches.of(hits, list(map(shown, paired.asked)), targets, request, constraints)


def _informed(finder: AutoFinder, hits: Hits, decided: Decisions) -> AutoFinder:
    left, right, same = decided.applied
    answers = pl.DataFrame({"pair": pair_codes(hits.key_of_query[left], finder.key_of_row[right]), "same": same})
    if not answers.height:
        return finder
    known = answers.join(pl.DataFrame({"pair": pair_codes(hits.left, hits.right), "chance": hits.scores}), "pair")
    return replace(
        finder, cutoff=informed_threshold(finder.cutoff, known["chance"].to_numpy(), known["same"].to_numpy())
    )
