"""The automatic mode of `join`, for a left table that is stored on a cluster. No process holds the whole of that.

The stages are those of one machine, up to the scores. The matches of each part are then chosen on a worker.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple, Unpack, cast

import polars as pl

from strsim.declaring import takes
from strsim.files.tables.cells import CELL
from strsim.matcher.between.automatic import AutoFinder
from strsim.matcher.between.choosing import Targets
from strsim.matcher.between.finder import Request
from strsim.matcher.between.spread import SomeHits, SpreadFinder
from strsim.records.inputs.columns import ColumnPair
from strsim.records.inputs.long_texts import criterion_for_documents
from strsim.records.inputs.options import JoinOptions
from strsim.records.inputs.parts import NeedsWholeTable, Part, PartsResult, check_options
from strsim.records.inputs.rules import RuleValues, agreeing
from strsim.records.inputs.spec import MatchSpec
from strsim.records.inputs.tables import as_table
from strsim.records.join.column_pairs import values_of
from strsim.records.join.counts import MATCH, Counts, summary_line
from strsim.records.join.job import planned
from strsim.records.join.matching import PairedTables, Search, listed_as_seen
from strsim.records.join.output import join_table, reasons_for
from strsim.records.review.summaries import describe_rules
from strsim.runtime.dask import Cluster
from strsim.runtime.spilling import spilled
from strsim.runtime.stored_columns import StoredTable, as_frame, columns_of, derived, stored
from strsim.text.column_names import Names

NEED_WHOLE_TABLE = ("decisions", "mapping", "same", "one_to_one")


class _Job(NamedTuple):
    """What all the parts share."""

    right: pl.DataFrame
    pairs: list[ColumnPair]
    spec: MatchSpec
    request: Request
    how: str
    finder: AutoFinder


@takes(JoinOptions)
def join_parts(
    left: pl.DataFrame, right: pl.DataFrame, cluster: Cluster, columns: Names, **options: Unpack[JoinOptions]
) -> PartsResult:
    tables = left, as_table(right)
    pairs, spec = planned(tables, columns, options)
    check_options(options, spec, NEED_WHOLE_TABLE)
    if options["how"] == "full" or CELL in right.dtypes:
        raise NeedsWholeTable("--how full" if options["how"] == "full" else "the right table's types")
    ours, theirs = zip(*pairs, strict=True)
    if criterion_for_documents([columns_of(left, chain(*ours)), columns_of(tables[1], chain(*theirs))], spec):
        raise NeedsWholeTable("a column of documents")
    asked = [derived(" + ".join(names), left.height, partial(_as_seen, left, names, spec)) for names in ours]
    listed = values_of(tables[1], theirs, False)
    rules = spilled(PairedTables(tables, spec, pairs, asked, listed).rules.left)
    finder = SpreadFinder.of(listed_as_seen(listed, asked, spec), asked, spec.cleaning, spec.threshold, spec.workers)
    request = Request(options["top"], options["runner_up"], is_constrained=bool(spec.rule_columns))
    hits, parts, starts = finder.find(asked, request), cast(StoredTable, left).parts, cast(StoredTable, left).starts
    job = cluster.ship(_Job(right, pairs, spec, request, options["how"], finder.for_workers()))
    of_parts = (replace(rules, bounds=rules.bounds[start:stop]) for start, stop in pairwise(starts))
    tasks = [(partial(_joined, *own), job) for own in zip(parts, finder.dealt(hits, starts), of_parts, strict=True)]
    made, counted = zip(*cluster.run(tasks, "Choosing matches"), strict=True)
    counts = Counts.joined(counted)
    notes = [*counts.plan(spec, finder).lines, *finder.notes, *describe_rules(spec, counts.blocked)]
    totals = len(counts.made) - counts.tied, counts.tied, left.height - len(counts.made)
    return PartsResult(
        list(made), [*notes, *counts.estimates.notes(MATCH, MATCH), summary_line(*totals)], [*hits.warnings]
    )


def _as_seen(table: pl.DataFrame, names: Sequence[str], spec: MatchSpec) -> pl.Series:
    return agreeing(values_of(table, [names], False)[0], spec)


def _joined(part: Sequence[pl.Series], hits: SomeHits, rules: RuleValues, job: _Job) -> tuple[Part, Counts]:
    """`rules` were read from the whole left table, since a part might read its dates in another way."""
    tables = as_frame(part), job.right
    sides = (
        values_of(table, groups, False) for table, groups in zip(tables, zip(*job.pairs, strict=True), strict=True)
    )
    paired = PairedTables(tables, job.spec, job.pairs, next(sides), next(sides), left_rules=rules)
    search = Search(paired, job.request, Targets(job.finder, paired.listed), hits.opened(job.finder))
    matches = search.matches(paired.rules.constraints(), None)
    reasons = partial(reasons_for, matches, paired.rules, job.spec)
    table = join_table(tables, matches, reasons, job.how, job.request.listed)[0]
    return Part(table.height, partial(as_frame, stored(table))), Counts.of(search, matches)
