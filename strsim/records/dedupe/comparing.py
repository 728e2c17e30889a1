"""The first half of `dedupe`: choosing the columns, and scoring the candidate pairs."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import polars as pl

from strsim.errors import OptionError
from strsim.matcher.prepare.distinct_records import prepare
from strsim.matcher.prepare.measure_inputs import measured_values, with_vector_settings
from strsim.matcher.within.automatic import AutoComparer
from strsim.matcher.within.by_measure import MeasureComparer
from strsim.matcher.within.comparer import Comparer
from strsim.records.inputs.columns import ColumnPair, compared_columns
from strsim.records.inputs.row_ids import row_ids
from strsim.records.inputs.spec import MatchSpec
from strsim.records.inputs.values import measured_columns, shown
from strsim.records.review.saved_models import SavedModel
from strsim.records.review.summaries import describe_fields, describe_threshold
from strsim.text.column_names import find_column, find_columns
from strsim.wording import listed


@dataclass(frozen=True)
class ComparedRows:
    """A table whose pairs are scored. It can be clustered again and again, under other decisions."""

    table: pl.DataFrame
    spec: MatchSpec
    comparer: Comparer
    names: list[str]  # of the compared columns
    values: list[pl.Series]  # those columns as text
    ignored: dict[str, str]  # each column that the automatic mode left out, and why

    @cached_property
    def ids(self) -> pl.Series:
        return row_ids(self.table, self.spec.id)

    @property
    def only_column(self) -> pl.Series | None:
        return self.table.get_column(self.names[0]) if len(self.names) == 1 and self.spec.kind != "vectors" else None

    @property
    def notes(self) -> list[str]:
        if isinstance(auto := self.comparer, AutoComparer):
            return [*describe_fields(auto.fields, auto.field_shares, self.ignored), describe_threshold(auto.threshold)]
        assert isinstance(self.comparer, MeasureComparer)
        return [f"compared {listed(column.name for column in self.values)} by {self.comparer.criterion}"]

    @property
    def model(self) -> dict[str, Any] | None:
        if not isinstance(auto := self.comparer, AutoComparer):
            return None
        columns = [ColumnPair((field.name,), (field.name,)) for field in auto.fields]
        return SavedModel("dedupe", auto.fields, auto.threshold, columns, self.spec.cleaning, self.spec.exact).as_json()


def for_table(spec: MatchSpec, table: pl.DataFrame) -> MatchSpec:
    """Check the spec against the table, and spell its column names as the table does."""
    if spec.criterion and not spec.criterion.symmetric:
        raise OptionError(f"{spec.criterion.measure.name} is one-sided, so it cannot form clusters; use pairs or join")
    id = None if spec.id is None else find_column(spec.id, table.columns)
    return replace(spec, id=id, exact=find_columns(spec.exact, table.columns))


def chosen_columns(table: pl.DataFrame, spec: MatchSpec) -> list[str]:
    if spec.fields:
        return [find_column(field.name, table.columns) for field in spec.fields]
    return compared_columns(table, spec.columns, spec.exclude, spec.id, spec.kind)


def compare_rows(table: pl.DataFrame, names: list[str], spec: MatchSpec) -> ComparedRows:
    values = measured_columns([table.get_column(name) for name in names], spec.criterion)
    if spec.criterion:
        keys = measured_values(values, spec.criterion, spec.cleaning)
        criterion, (keys,) = with_vector_settings(spec.criterion, [keys])
        comparer = MeasureComparer(keys, criterion, spec.workers)
        return ComparedRows(table, spec, comparer, names, list(map(shown, values)), {})
    records = prepare(values, spec.cleaning, spec.fields, bool(spec.columns), spec.workers)
    values = [column for column in values if column.name not in records.ignored]
    names = [column.name for column in values]
    return ComparedRows(
        table, spec, AutoComparer(records, names, spec.threshold, spec.workers), names, values, records.ignored
    )
