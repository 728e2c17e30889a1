"""What `dedupe` returns, and how its table and summary are put together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any, Generic

import numpy as np
import polars as pl

from strsim import notebooks
from strsim.matcher.decide.clustering import LARGEST_GROUP
from strsim.records.dedupe.clusters import Clusters, cluster_rows
from strsim.records.dedupe.comparing import compare_rows
from strsim.records.dedupe.confidence import Remarks, confidence_remarks, estimates_of
from strsim.records.dedupe.constraining import Answers, RuledRows
from strsim.records.dedupe.findings import Findings
from strsim.records.dedupe.inspecting import inspect_clusters
from strsim.records.dedupe.lasting_ids import Earlier, lasting_ids
from strsim.records.dedupe.merged_rows import merged_table
from strsim.records.dedupe.sources import overlap_notes
from strsim.records.inputs.columns import ColumnPair, with_added
from strsim.records.inputs.frame_types import Table
from strsim.records.inputs.mappings import mapping_table
from strsim.records.inputs.outputs import like_input
from strsim.records.inputs.plan import Plan
from strsim.records.inputs.tables import as_text_column, is_comparable
from strsim.records.plan.wording import blank_rows_line, compared_line, left_out_lines
from strsim.records.review.changes import change_notes, moved_rows
from strsim.records.review.estimates import Estimates, rounded
from strsim.records.review.inspection import Reviewable, least_certain
from strsim.records.review.pickling import Repeatable
from strsim.records.review.saved_models import SavedModel
from strsim.records.review.summaries import describe_rules
from strsim.runtime.arrays import Bools, Floats, Ints
from strsim.runtime.forks import check_not_forked
from strsim.wording import counted


@dataclass(frozen=True)
class DedupeResult(Repeatable, Generic[Table]):
    """What `dedupe` returns. `table` is its output, and `summary` says what it found."""

    table: Table  # a Polars frame, or a pandas one if that is what came in
    rows: int
    clusters: int  # a row that is alone counts as one
    probably_wrong: int | None  # merges, as the automatic mode estimates them
    probably_missed: int | None  # duplicates
    plan: Plan  # what a row was taken to be, and which columns were compared
    notes: list[str]  # that in words, and how far to believe the result
    warnings: list[str]  # what was given up
    model: dict[str, Any] | None  # what the automatic mode chose, as it is saved
    changes: pl.DataFrame | None  # the merges and splits since `previous`
    _dropped: Callable[[], Any] = field(repr=False)
    _mapping: Callable[[], pl.DataFrame | None] = field(repr=False)
    _review: Reviewable = field(repr=False)
    _applied: pl.DataFrame | None = field(repr=False)  # the lines of the mapping that was given
    _repeat: Callable[[], Any] = field(repr=False)

    @property
    def mapping(self) -> pl.DataFrame | None:
        """If one column of text is compared: `value`, `canonical_value` and `count` for each distinct value."""
        return self._mapping()

    @property
    def duplicates(self) -> int:
        """The number of rows that go if each cluster keeps one."""
        return self.rows - self.clusters

    @property
    def dropped(self) -> Table:
        """Those rows."""
        check_not_forked()
        return self._dropped()

    @property
    def summary(self) -> str:
        """One line, as the command prints it."""
        return summary_line(self.rows, self.clusters)

    def __repr__(self) -> str:
        return f"<DedupeResult: {self.summary}>"

    def _repr_html_(self) -> str:
        return notebooks.as_html(
            self.summary, self.warnings, "The least certain clusters:", *least_certain(self._review.inspect())
        )


def summary_line(rows: int, clusters: int) -> str:
    return f"{counted(rows, 'row')}, {counted(clusters, 'cluster')}, {counted(rows - clusters, 'duplicate')}"


def rows_kept(keep: str, sizes: Ints, is_canonical: Bools) -> Bools:
    return {"all": sizes > 0, "duplicates": sizes > 1}.get(keep, is_canonical)


def dedupe_result(given: Any, clusters: Clusters, earlier: Earlier, keep: str) -> DedupeResult[Any]:
    """`given` is the table as the caller passed it, and `earlier` an output whose cluster ids are to be kept."""
    compared, table = clusters.compared, clusters.compared.rows.table
    own = slice(table.height)
    of_row, is_canonical, sizes = clusters.of_row[own], clusters.is_canonical[own], clusters.sizes[own]
    names = [column.name for column in compared.columns]
    lineage = (
        lasting_ids(earlier, table, of_row, compared.spec.id, names) if isinstance(earlier, pl.DataFrame) else earlier
    )
    cluster_ids = lineage.ids[of_row] if lineage else of_row + 1
    added = added_columns(clusters, cluster_ids)
    whole = with_added(table, lineage.completing(added) if lineage else added)

    def as_given(marks: Bools, donors: Sequence[Ints] = ()) -> Any:
        rows = np.flatnonzero(marks)
        origins, part = [own[rows] for own in donors], whole if marks.all() else whole.filter(marks)
        part = part.with_columns(column.gather(own) for column, own in zip(table, origins, strict=False))
        return like_input(part, [(given, origins or [rows] * table.width)], rows)

    def again(decisions: Any) -> DedupeResult[Any]:
        return dedupe_result(given, cluster_rows(compared, compared.rows.with_decisions(decisions)), earlier, keep)

    estimates = estimates_of(found := Findings.of(clusters))
    plan = final_plan(found)
    notes, warnings = _remarks(clusters, found, estimates)
    notes = plan.lines + notes + overlap_notes(table, of_row)
    notes += lineage.notes if lineage else ()
    return DedupeResult(
        merged_table(given, table, compared.spec, of_row, is_canonical, compared.preferred, as_given)
        if keep == "merged"
        else as_given(rows_kept(keep, sizes, is_canonical)),
        table.height,
        int(is_canonical.sum()),
        *rounded(estimates),
        plan,
        notes,
        warnings,
        _model(clusters),
        lineage.changes if lineage else None,
        lambda: as_given(~is_canonical),
        lambda: _mapping(clusters),
        Reviewable(
            cache(lambda: inspect_clusters(clusters, cluster_ids, notes + warnings)),
            again,
            compared.rows.with_decisions,
        ),
        compared.rows.mapping.lines if compared.rows.mapping else None,
        partial(_repeated, given, replace(compared.rows), compared.preferred, clusters.answers, earlier, keep),
    )


def _repeated(
    given: Any, rows: RuledRows, preferred: Floats, answers: Answers, earlier: Earlier, keep: str
) -> DedupeResult[Any]:
    return dedupe_result(given, cluster_rows(compare_rows(replace(rows), preferred), answers), earlier, keep)


def final_plan(found: Findings) -> Plan:
    """The matcher leaves out some more columns, such as constant ones."""
    comparer, own = found.comparer, slice(found.rows.table.height)
    plan, of_row = found.rows.spec.plan.without(comparer.ignored), found.cluster_of_row[own]
    compared = [compared_line(comparer.fields)] if comparer.scores_are_chances else []
    is_blank = (comparer.key_of_row[own] < 0) & (np.bincount(of_row) == 1)[of_row]
    lines = [*plan.lines, *compared, *left_out_lines(plan.left_out), *blank_rows_line(is_blank, "stayed alone")]
    return replace(plan, lines=lines)


def _model(clusters: Clusters) -> dict[str, Any] | None:
    comparer, spec = clusters.comparer, clusters.compared.spec
    columns = [ColumnPair((field.name,), (field.name,)) for field in comparer.fields]
    model = SavedModel("dedupe", comparer.fields, comparer.cutoff, columns, spec, comparer.corrections)
    return model.as_json() if comparer.fields else None


def _mapping(clusters: Clusters) -> pl.DataFrame | None:
    column, spellings = clusters.compared.only_column, clusters.spellings
    if column is None or spellings is None or not is_comparable(column):
        return None
    return mapping_table(
        as_text_column(column, any_length=True), as_text_column(spellings, any_length=True), clusters.rows
    )


def _remarks(clusters: Clusters, findings: Findings, estimates: Estimates | None) -> Remarks:
    comparer, decisions, compared = clusters.comparer, clusters.decisions, clusters.compared
    rules = describe_rules(compared.spec, findings.blocked)
    notes, warnings = comparer.notes + rules, [*comparer.warnings, *decisions.warnings]
    if mapping := compared.rows.mapping:
        is_new = mapping.spellings[: clusters.rows].is_null().to_numpy()
        joined = int((is_new & np.isin(clusters.of_row[: clusters.rows], clusters.of_row[mapping.labels >= 0])).sum())
        notes.append(
            f"the mapping lists the values of {counted(int((~is_new).sum()), 'row')}, and {joined:,} more matched one"
        )
        warnings += mapping.warnings
    found = confidence_remarks(findings, estimates)
    notes, warnings = notes + found.notes, warnings + found.warnings
    if clusters.dendrogram.cut_edges:
        warnings.append(f"more than {LARGEST_GROUP:,} values chain together, so the weakest links were cut first")
    if len(named := np.append(*decisions.applied[:2])):
        moved = moved_rows(compared.labels_without_decisions, clusters.of_row, named)
        return Remarks(
            notes + change_notes(decisions, moved & (np.arange(len(moved)) < clusters.rows), named), warnings
        )
    return Remarks(notes + decisions.notes, warnings)


def added_columns(clusters: Clusters, cluster_ids: Ints) -> dict[str, pl.Series]:
    own = slice(clusters.rows)
    members, is_grouped, scores = (
        np.flatnonzero(~clusters.is_canonical[own]),
        clusters.sizes[own] > 1,
        clusters.scores[own],
    )
    reasons = pl.Series([None, "canonical row"], dtype=pl.String).gather(is_grouped.astype(np.int32))
    if mapping := clusters.compared.rows.mapping:
        # A new value that matched only a line of the mapping has been respelled, so it shows a score too.
        is_matched = ~is_grouped & ~np.isnan(scores) & (mapping.labels[own] < 0)
        reasons = reasons.scatter(np.flatnonzero(is_matched), "like a value in the mapping")
        scores = np.where(is_grouped | is_matched, scores, np.nan)
    added = {
        "cluster_id": pl.Series(cluster_ids),
        "cluster_size": pl.Series(clusters.sizes[own]),
        "is_canonical": pl.Series(clusters.is_canonical[own]),
        "score": pl.Series(scores.round(4), nan_to_null=True),
        "reason": reasons.scatter(members, clusters.reasons(members, clusters.canonical[members])),
    }
    return added if clusters.spellings is None else added | {"canonical_value": clusters.spellings[own]}
