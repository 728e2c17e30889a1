"""`strsim join`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from strsim.cli import console
from strsim.cli.options import PATH, Sectioned, flags, save_mapping_option
from strsim.cli.reading import Reading, reading_options, right_options
from strsim.cli.review_options import ReviewOptions, review_options, write_mapping
from strsim.cli.writing import Writing, writing_options
from strsim.records.inputs.options import Columns, JoinOptions

if TYPE_CHECKING:
    from strsim.files.tables.loaded import Loaded
    from strsim.records.inputs.parts import PartsResult
    from strsim.records.join.result import JoinResult
    from strsim.runtime.dask import Cluster


@click.command("join", cls=Sectioned, first=["output", "columns", "left_on", "right_on", "report"])
@click.argument("left", type=PATH)
@click.argument("right", type=PATH)
@flags(Columns, JoinOptions)
@save_mapping_option
@review_options
@right_options
@reading_options
@writing_options
def join_command(
    left: str,
    right: str,
    save_mapping: str | None,
    reviewing: ReviewOptions,
    reading: Reading,
    writing: Writing,
    **options: Any,
) -> None:
    """Find each row of LEFT in RIGHT: a fuzzy VLOOKUP.

    Writes every row of LEFT once, in order, with its best match or none. LEFT may be a pattern,
    in quotes, for a table in several files.

    \b
    Example:
      strsim join invoices.csv suppliers.csv -o matched.csv
    """
    from strsim.cli.on_workers import Jobs, Source, run_on_workers, suits_workers
    from strsim.files.sources import expanded

    parts = expanded([left])
    reviewing.check(writing, [*parts, right], options, save_mapping=save_mapping)
    left_on, right_on = (options[side] or options["columns"] for side in ("left_on", "right_on"))
    if suits_workers([*parts, right], options, writing, {"save_mapping": save_mapping} | vars(reviewing)):
        sources = [Source(parts, reading.options(left_on)), Source([right], reading.right.options(right_on))]
        run_on_workers(Jobs(_in_parts, _joined), sources, options, str(writing.output))
        return
    asked, listed = reading.load(parts, left_on), reading.right.load([right], right_on)
    result = _joined([asked, listed], options)
    write_mapping(result, save_mapping)
    if save_mapping:
        console.say("to correct it, put the right value in canonical_value, or (none) for no match")
    reviewing.write(result, [left, right])
    writing.write(result.table, asked.dialect.joined(asked.typed.columns, listed.dialect))
    console.tell([*result.notes, result.summary], result.warnings)


def _in_parts(tables: "Sequence[Loaded]", options: dict[str, Any], cluster: "Cluster") -> "PartsResult":
    from strsim.records.join.in_parts import join_parts

    asked, listed = tables
    return join_parts(asked.typed, listed.typed, cluster, **_without_source(options, asked))


def _joined(tables: "Sequence[Loaded]", options: dict[str, Any]) -> "JoinResult[Any]":
    from strsim.records.join.job import join

    asked, listed = tables
    return join(asked.typed, listed.typed, **_without_source(options, asked))


def _without_source(options: dict[str, Any], asked: "Loaded") -> dict[str, Any]:
    return options | {"exclude": (*options["exclude"], *filter(None, [asked.dialect.source_column]))}
