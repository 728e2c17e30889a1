"""`strsim compare`."""

import click

from strsim.cli import console
from strsim.cli.options import ngram_option, normalize_option
from strsim.cli.writing import Writing, writing_options
from strsim.errors import InputError


@click.command("compare")
@click.argument("a")
@click.argument("b")
@click.option("-m", "--measure", metavar="NAME", help="Only this measure.  [default: all]")
@ngram_option
@normalize_option("none")
@writing_options
def compare_command(a: str, b: str, measure: str | None, ngram: int, normalize: str, writing: Writing) -> None:
    """Show how alike two values are, by each measure.

    \b
    Example:
      strsim compare kitten sitting
    """
    import polars as pl

    from strsim.core.measures import MEASURES, find_measure
    from strsim.records.tables import as_column
    from strsim.text import normalizing

    writing.check([])
    a, b = normalizing.normalize(as_column([a, b]), normalize)
    rows: list[tuple[str, str | None, str | None]] = []
    for chosen in [find_measure(measure)] if measure else MEASURES.values():
        try:
            distance, similarity = chosen.compare(a, b, ngram)
            rows.append((chosen.name, f"{distance:.10g}", f"{similarity:.10g}"))
        except InputError as error:
            if measure:
                raise
            console.say(str(error))
            rows.append((chosen.name, None, None))
    writing.write(
        pl.DataFrame(rows, schema=dict.fromkeys(["measure", "distance", "similarity"], pl.String), orient="row")
    )
