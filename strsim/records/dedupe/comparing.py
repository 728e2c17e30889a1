"""The first half of `dedupe`: choosing the columns, and scoring the candidate pairs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from strsim.errors import OptionError
from strsim.matcher.decide.clustering import Dendrogram
from strsim.matcher.decide.nodes import Nodes
from strsim.matcher.prepare.distinct_records import prepare
from strsim.matcher.prepare.measure_inputs import measured_values, with_vector_settings
from strsim.matcher.score.learning import Corrections
from strsim.matcher.within.automatic import AutoComparer
from strsim.matcher.within.by_measure import MeasureComparer
from strsim.matcher.within.comparer import Comparer
from strsim.matcher.within.corpus import DOCUMENT, LOOSEST, CorpusComparer, corpus_criterion, holds_documents
from strsim.records.dedupe.constraining import RuledRows
from strsim.records.inputs.columns import compared_columns
from strsim.records.inputs.rules import agreeing, without_tolerances
from strsim.records.inputs.spec import LOOSE, MatchSpec
from strsim.records.inputs.values import measured_columns, shown
from strsim.records.review.summaries import describe_fields, describe_threshold
from strsim.runtime.arrays import Floats, Ints
from strsim.text.column_names import find_column
from strsim.wording import listed


@dataclass(frozen=True)
class ComparedRows:
    """A table whose pairs are scored. It can be clustered again and again, under other decisions."""

    rows: RuledRows
    comparer: Comparer
    values: list[pl.Series]  # the compared columns, as text
    ignored: dict[str, str]  # each column that the automatic mode left out, and why
    preferred: Floats  # for each row; the lowest in a cluster becomes canonical

    @property
    def spec(self) -> MatchSpec:
        return self.rows.spec

    @property
    def columns(self) -> list[pl.Series]:
        """The compared columns, in their own types."""
        return [column for column in self.rows.columns if column.name not in self.ignored]

    @property
    def only_column(self) -> pl.Series | None:
        return self.columns[0] if len(self.columns) == 1 and self.spec.kind != "vectors" else None

    @cached_property
    def without_decisions(self) -> tuple[Nodes, Dendrogram]:
        nodes = Nodes(self.comparer.key_of_row, self.rows.with_decisions(None).constraints)
        return nodes, self.comparer.cluster(nodes, self.comparer.scored_edges())

    @cached_property
    def labels_without_decisions(self) -> Ints:
        nodes, dendrogram = self.without_decisions
        labels = np.append(dendrogram.labels(), -1)[nodes.of_row]
        return np.where(labels < 0, -1 - np.arange(len(labels)), labels)

    @property
    def notes(self) -> list[str]:
        if isinstance(auto := self.comparer, AutoComparer):
            return [*describe_fields(auto.fields, auto.field_shares, self.ignored), describe_threshold(auto.threshold)]
        assert isinstance(self.comparer, MeasureComparer)
        return [f"compared {listed(column.name for column in self.values)} by {self.comparer.criterion}"]


def for_table(spec: MatchSpec, table: pl.DataFrame) -> MatchSpec:
    if spec.criterion and not spec.criterion.symmetric:
        raise OptionError(f"{spec.criterion.measure.name} is one-sided, so it cannot form clusters; use pairs or join")
    return replace(spec, id=None if spec.id is None else find_column(spec.id, table.columns))


def chosen_columns(table: pl.DataFrame, spec: MatchSpec) -> list[str]:
    if spec.column_pairs:
        return without_tolerances([find_column(pair.left[0], table.columns) for pair in spec.column_pairs], spec)
    return without_tolerances(compared_columns(table, spec.columns, spec.exclude, spec.id, spec.kind), spec)


def for_columns(spec: MatchSpec, table: pl.DataFrame, names: list[str]) -> MatchSpec:
    """In the automatic mode, one column of documents is compared by its runs of words."""
    if spec.criterion or len(names) != 1:
        return spec
    kind = spec.cleaning.kinds.get(names[0])
    if not (kind == DOCUMENT if kind else holds_documents(table.get_column(names[0]))):
        return spec
    return replace(
        spec, criterion=corpus_criterion(LOOSEST if spec.threshold == LOOSE else spec.threshold), is_corpus=True
    )


def compare_rows(rows: RuledRows, preferred: Floats) -> ComparedRows:
    spec, values = rows.spec, measured_columns(rows.columns, rows.spec.criterion)
    seen = [agreeing(column, spec) for column in values]
    preferred = np.append(preferred, np.full(len(rows) - len(preferred), np.inf))
    if spec.criterion:
        criterion, (keys,) = with_vector_settings(
            spec.criterion, [measured_values(seen, spec.criterion, spec.cleaning)]
        )
        measured = (CorpusComparer if spec.is_corpus else MeasureComparer)(keys, criterion, spec.workers)
        return ComparedRows(rows, measured, list(map(shown, values)), {}, preferred)
    records = prepare(seen, spec.cleaning, bool(spec.columns or spec.column_pairs or rows.mapping), spec.workers)
    values = [column for column in values if column.name not in records.ignored]
    names = [column.name for column in values]
    comparer = AutoComparer(records, names, spec.threshold, spec.workers)
    if spec.learned:
        comparer = comparer.corrected(Corrections.from_json(spec.learned, names))
    return ComparedRows(rows, comparer, values, records.ignored, preferred)
