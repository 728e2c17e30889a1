"""`strsim join`."""

from typing import Any

import click

from strsim.cli import console
from strsim.cli.options import PATH, Sectioned, flags, save_mapping_option
from strsim.cli.reading import Reading, reading_options, right_options
from strsim.cli.review_options import ReviewOptions, review_options, write_mapping
from strsim.cli.writing import Writing, writing_options
from strsim.records.inputs.options import Columns, JoinOptions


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

    Writes every row of LEFT once, in order, with its best match or none.

    \b
    Example:
      strsim join invoices.csv suppliers.csv -o matched.csv
    """
    from strsim.records.join.job import join

    reviewing.check(writing, [left, right], options, save_mapping=save_mapping)
    asked = reading.load([left], options["left_on"] or options["columns"])
    listed = reading.right.load([right], options["right_on"] or options["columns"])
    result = join(asked.typed, listed.typed, **options)
    write_mapping(result, save_mapping)
    if save_mapping:
        console.say("to correct it, put the right value in canonical_value, or (none) for no match")
    reviewing.write(result, [left, right])
    writing.write(result.table, asked.dialect.joined(asked.typed.columns, listed.dialect))
    console.tell([*result.notes, result.summary], result.warnings)
