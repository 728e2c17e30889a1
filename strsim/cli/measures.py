"""`strsim measures`."""

import click

from strsim.cli.options import flags_named
from strsim.cli.writing import Writing, writing_options


@click.command("measures")
@flags_named("as_")
@writing_options
def measures_command(as_: str | None, writing: Writing) -> None:
    """List the measures, with their formulas, ranges, edge cases and a worked example.

    For names with typos choose ratio or jaro-winkler, and for words in any order token-sort. For vectors choose
    euclidean if size matters and cosine if only direction does; adjusted-cosine for ratings on one scale, and pearson
    if each vector has a level of its own.

    \b
    Example:
      strsim measures --as vectors
    """
    import polars as pl

    from strsim.core.listing import described
    from strsim.core.registry import ALL_MEASURES

    writing.check([])
    table = pl.DataFrame([described(measure) for measure in ALL_MEASURES if as_ in (None, measure.kind)])
    writing.write(
        table.with_columns(pl.all().str.replace_all("`", "")), widest=110, brief=("measure", "as", "range", "formula")
    )
