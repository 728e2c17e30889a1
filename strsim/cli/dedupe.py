"""`strsim dedupe`."""

from collections.abc import Sequence
from dataclasses import astuple
from typing import TYPE_CHECKING, Any

import click

from strsim.cli import console
from strsim.cli.master import check_master
from strsim.cli.options import PATH, Sectioned, flags, in_section, save_mapping_option
from strsim.cli.reading import Reading, reading_options
from strsim.cli.references import for_output
from strsim.cli.review_options import ReviewOptions, review_options, write_mapping
from strsim.cli.writing import Writing, writing_options
from strsim.records.inputs.options import OUTPUT, Columns, DedupeOptions

if TYPE_CHECKING:
    from strsim.files.tables.loaded import Loaded
    from strsim.records.dedupe.result import DedupeResult
    from strsim.records.inputs.parts import PartsResult
    from strsim.runtime.dask import Cluster

SEQUENCE_THRESHOLD = 0.95  # allows for the errors of a sequencer


@click.command("dedupe", cls=Sectioned, first=["output", "columns", "keep", "report", "strict"])
@click.argument("files", type=PATH, nargs=-1, required=True)
@flags(Columns, DedupeOptions)
@in_section(
    OUTPUT, click.option("--dupes-output", type=PATH, metavar="FILE", help="Save the rows that do not survive.")
)
@save_mapping_option
@review_options
@reading_options
@writing_options
def dedupe_command(
    files: tuple[str, ...],
    dupes_output: str | None,
    save_mapping: str | None,
    reviewing: ReviewOptions,
    reading: Reading,
    writing: Writing,
    **options: Any,
) -> None:
    """Group the rows that describe the same thing.

    Writes every row back as it was, with its cluster. Several FILES, or those that match a pattern,
    are lined up by their headers and cells, and - is stdin.

    \b
    Example:
      strsim dedupe customers.csv -o deduped.csv --report report.html
    """
    from strsim.cli.on_workers import Jobs, Source, run_on_workers, suits_workers
    from strsim.files.sources import expanded

    files = tuple(expanded(files))
    reviewing.check(writing, files, options, [dupes_output], save_mapping)
    check_master(options, files, reading, writing, [dupes_output, save_mapping, *astuple(reviewing)])
    options = for_output(options, writing)
    other_outputs = {"dupes_output": dupes_output, "save_mapping": save_mapping, "master": options["master"]}
    if suits_workers(files, options, writing, other_outputs | vars(reviewing)):
        sources = [Source(files, reading.options(options["columns"]))]
        run_on_workers(Jobs(_in_parts, _deduped), sources, options, str(writing.output))
        return
    loaded = reading.load(files, options["columns"])
    result = _deduped([loaded], options)
    write_mapping(result, save_mapping)
    if dupes_output:  # first, so that --in-place cannot lose them
        writing.write_file(result.dropped, dupes_output, loaded.dialect)
    reviewing.write(result, files)
    writing.write(result.table, loaded.dialect)
    console.tell([*result.notes, result.summary], result.warnings)


def _in_parts(tables: "Sequence[Loaded]", options: dict[str, Any], cluster: "Cluster") -> "PartsResult":
    from strsim.records.dedupe.in_parts import dedupe_parts

    return dedupe_parts(tables[0].typed, cluster, **options)


def _deduped(tables: "Sequence[Loaded]", options: dict[str, Any]) -> "DedupeResult[Any]":
    from strsim.records.dedupe.job import dedupe

    (loaded,) = tables
    if loaded.sequences and not options["columns"]:
        options["columns"] = ("sequence",)
        if options["measure"] == "auto":  # the automatic mode compares words, and a sequence has none
            options["measure"] = "levenshtein"
            options["threshold"] = options["threshold"] or (
                SEQUENCE_THRESHOLD if options["max_distance"] is None else None
            )
    return dedupe(loaded.typed, **options)
