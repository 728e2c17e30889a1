"""The automatic mode of `dedupe` on a table that is stored on a cluster. No process holds the whole of it.

The stages are those of one machine, up to the scores. Each bundle of connected rows is then clustered on a worker, as
a table of its own, and sends its rows' results to the workers that write them.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Unpack, cast

import numpy as np
import polars as pl

from strsim.declaring import takes
from strsim.matcher.decide.constraints import no_pairs
from strsim.matcher.within import bundles
from strsim.matcher.within.bundles import Bundle, BundledComparer
from strsim.records.dedupe.canonical_rows import preference
from strsim.records.dedupe.clusters import cluster_rows
from strsim.records.dedupe.comparing import ComparedRows
from strsim.records.dedupe.confidence import confidence_remarks, estimates_of
from strsim.records.dedupe.constraining import RuledRows
from strsim.records.dedupe.findings import Chances, Findings
from strsim.records.dedupe.job import checked_spec
from strsim.records.dedupe.planning import planned
from strsim.records.dedupe.result import added_columns, final_plan, rows_kept, summary_line
from strsim.records.dedupe.sources import overlap_notes, trusting
from strsim.records.inputs.columns import with_added
from strsim.records.inputs.long_texts import criterion_for_documents
from strsim.records.inputs.options import DedupeOptions
from strsim.records.inputs.parts import NeedsWholeTable, Part, PartsResult, check_options
from strsim.records.inputs.rules import agreeing
from strsim.records.inputs.spec import MatchSpec
from strsim.records.inputs.tables import as_text_column
from strsim.records.plan.lining_up import sources_differ
from strsim.records.review.summaries import describe_rules
from strsim.runtime.arrays import Floats, Groups, Ints
from strsim.runtime.dask import Cluster
from strsim.runtime.spilling import release_pages, spilled
from strsim.runtime.stored_columns import StoredTable, as_frame, derived, rows_from, stored_rows, table_of
from strsim.text.column_names import Names

ROWS_PER_BUNDLE = 250_000
# These tie rows together wherever they lie, or read a column of the result as a whole.
NEED_WHOLE_TABLE = ("decisions", "mapping", "previous", "same", "same_column", "one_per_file", "merge")


class _Clustered(NamedTuple):
    """One bundle."""

    first_rows: Ints  # of each row's cluster, in the whole table
    added: list[pl.Series]  # for each part of the table: the result's columns, with row numbers for the cluster ids
    kept: Ints  # rows, in each part
    chances: Chances
    blocked: dict[str, int]


@takes(DedupeOptions)
def dedupe_parts(
    table: pl.DataFrame, cluster: Cluster, columns: Names, **options: Unpack[DedupeOptions]
) -> PartsResult:
    rows, preferred = _ruled(table, columns, options)
    spec, keep = rows.spec, options["keep"]
    seen = [
        derived(column.name, table.height, partial(_as_seen, spec, column), column.estimated_size())
        for column in rows.columns
    ]
    are_named = bool(spec.columns or spec.column_pairs)
    comparer = BundledComparer(seen, spec.cleaning, are_named, spec.threshold, spec.workers)
    if not len(comparer.pairs.records):
        raise NeedsWholeTable
    bundle_of_row = spilled(comparer.bundle_of_row(min(ROWS_PER_BUNDLE, -(-table.height // cluster.threads))))
    members = spilled(Groups(bundle_of_row))
    parts, starts = cast(StoredTable, table).parts, cast(StoredTable, table).starts
    compared = cast(StoredTable, table_of(rows.columns)).parts
    deals = [
        (partial(_dealt, part, own, len(members.sizes)),)
        for part, own in zip(compared, np.split(bundle_of_row, starts[1:-1]), strict=True)
    ]
    cells = zip(*cluster.run(deals, bundles.STAGE), strict=True)
    tasks = [
        (spilled(partial(_clustered, bundle, rows.rules_of(own), pieces, preferred[own], own, starts, keep)),)
        for bundle, own, pieces in zip(comparer.bundles(members), members.each(), cells, strict=True)
    ]
    done = list(cluster.run(tasks, "Clustering"))
    found = _findings(rows, comparer, members, done)
    ids, sizes = np.split(found.cluster_of_row, starts[1:-1]), np.sum([own.kept for own in done], axis=0)
    made = map(partial(partial, _with_results, keep), parts, ids, zip(*(own.added for own in done), strict=True))
    remarks = confidence_remarks(found, estimates_of(found))
    release_pages()
    notes = [*final_plan(found).lines, *comparer.notes, *describe_rules(spec, found.blocked), *remarks.notes]
    notes += [
        *overlap_notes(table, found.cluster_of_row),
        summary_line(table.height, int(found.cluster_of_row.max()) + 1),
    ]
    return PartsResult(list(map(Part, sizes.tolist(), made)), notes, comparer.warnings + remarks.warnings)


def _ruled(table: pl.DataFrame, columns: Names, options: DedupeOptions) -> tuple[RuledRows, Floats]:
    """Also says how much each row is preferred."""
    spec = checked_spec(table, columns, options)
    check_options(options, spec, NEED_WHOLE_TABLE)
    if options["keep"] == "merged":
        raise NeedsWholeTable("--keep merged")
    if sources_differ(table, [*filter(None, [spec.id])]):
        raise NeedsWholeTable("a column that only some files fill")
    _, spec = planned(table, spec)
    rows = RuledRows.of(table, spec.plan.compared, spec, None)
    if criterion_for_documents([rows.columns], spec):
        raise NeedsWholeTable("a column of documents")
    preferred = preference(table, spec.plan.compared, options["prefer"], spec.cleaning.missing)
    return spilled((rows, trusting(table, options["trust"], preferred)))


def _as_seen(spec: MatchSpec, column: pl.Series) -> pl.Series:
    return agreeing(as_text_column(column[:]), spec)


def _dealt(part: Sequence[pl.Series], bundle_of_row: Ints, count: int) -> list[pl.Series]:
    groups = Groups(bundle_of_row, count)
    return stored_rows(as_frame(part)[groups.members], groups.sizes)


def _clustered(
    bundle: Bundle,
    rules: RuledRows,
    pieces: Sequence[pl.Series],
    preferred: Floats,
    numbers: Ints,
    starts: Ints,
    keep: str,
) -> _Clustered:
    """`numbers` are the bundle's rows in the whole table, and `starts` the first row of each part."""
    table, comparer = rows_from(pieces), bundle.opened()
    rows = replace(rules, table=table, columns=table.get_columns())
    values = [as_text_column(column) for column in table if column.name not in comparer.ignored]
    clusters = cluster_rows(ComparedRows(rows, comparer, values, preferred), rows.with_decisions(None))
    found, cuts = Findings.of(clusters), numbers.searchsorted(starts)
    assert found.chances
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(clusters.of_row), prepend=-1))
    kept = np.diff(np.flatnonzero(rows_kept(keep, clusters.sizes, clusters.is_canonical)).searchsorted(cuts))
    by_part = stored_rows(pl.DataFrame(added_columns(clusters, numbers)), np.diff(cuts))
    return _Clustered(numbers[firsts][clusters.of_row], by_part, kept, found.chances, found.blocked)


def _findings(rows: RuledRows, comparer: BundledComparer, members: Groups, done: Sequence[_Clustered]) -> Findings:
    first_rows, blocked = np.empty(len(rows), np.int32), Counter[str]()
    for own, clustered in zip(members.each(), done, strict=True):
        first_rows[own] = clustered.first_rows
        blocked.update(clustered.blocked)
    cluster_of_row = spilled(np.cumsum(first_rows == np.arange(len(rows))).take(first_rows) - 1)
    chances = Chances._make(map(np.concatenate, zip(*(own.chances for own in done), strict=True)))
    return Findings(rows, comparer, cluster_of_row, comparer.key_of_row, no_pairs(), chances, blocked)


def _with_results(
    keep: str, part: Sequence[pl.Series], cluster_of_row: Ints, pieces: Sequence[pl.Series]
) -> pl.DataFrame:
    added = rows_from(pieces).sort("cluster_id").with_columns(cluster_id=cluster_of_row + 1)
    kept = rows_kept(keep, added["cluster_size"].to_numpy(), added["is_canonical"].to_numpy())
    return with_added(as_frame(part), added.to_dict()).filter(kept)
