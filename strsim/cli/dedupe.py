"""`strsim dedupe`."""

from typing import Any

import click

from strsim.cli import console
from strsim.cli.options import auto_options, column_options, match_options
from strsim.cli.reading import Reading, reading_options
from strsim.cli.writing import Writing, writing_options


@click.command("dedupe")
@click.argument("files", nargs=-1, required=True)
@column_options
@match_options(measure="auto", normalize="standard")
@auto_options
@click.option("--keep", default="all", show_default=True, metavar="ROWS", help="all, canonical or duplicates.")
@reading_options
@writing_options
def dedupe_command(files: tuple[str, ...], reading: Reading, writing: Writing, **options: Any) -> None:
    """Group the rows that describe the same thing.

    Writes every row back as it was, with its cluster. Several FILES are lined up by column name, and - is stdin.

    \b
    Example:
      strsim dedupe customers.csv -o deduped.csv
    """
    from strsim.records.deduplication import dedupe

    writing.check([*files, options["synonyms"]])
    loaded = reading.load(files, options["columns"])
    if len(files) > 1:
        options["exclude"] += (loaded.table.columns[-1],)
    result = dedupe(loaded.table, **options)
    writing.write(result.table, loaded.dialect)
    console.tell([*result.notes, result.summary], result.warnings)
