"""`strsim evaluate`."""

import click

from strsim.cli import console
from strsim.cli.options import PATH
from strsim.cli.reading import Reading, reading_options
from strsim.cli.writing import Writing, writing_options


@click.command("evaluate")
@click.argument("result", type=PATH)
@click.option("--truth", required=True, type=PATH, metavar="FILE", help="id,entity; or for a join, left_id,right_id.")
@click.option("--id", default="id", show_default=True, metavar="COLUMN", help="The column that names rows.")
@click.option("--errors", type=PATH, metavar="FILE", help="Write the false merges and misses, worst first.")
@reading_options
@writing_options
def evaluate_command(result: str, truth: str, id: str, errors: str | None, reading: Reading, writing: Writing) -> None:
    """Score the output of dedupe or join against the truth.

    \b
    Example:
      strsim evaluate deduped.csv --truth truth.csv --errors errors.csv
    """
    import polars as pl

    from strsim.records.review.evaluation import evaluate

    writing.check([result, truth], [errors])
    found = evaluate(reading.load([result]).table, truth, id=id)
    if errors:
        writing.write_file(found.errors, errors)
    values = [str(round(value, 6)) for value in found.metrics.values()]
    writing.write(pl.DataFrame({"metric": list(found.metrics), "value": values}))
    console.say(*found.notes)
