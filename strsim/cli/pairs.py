"""`strsim pairs`."""

from typing import TYPE_CHECKING, Any

import click

from strsim.cli import console
from strsim.cli.options import column_options, match_options
from strsim.cli.reading import Reading, reading_options
from strsim.cli.writing import Writing, writing_options
from strsim.errors import OptionError
from strsim.wording import counted, listed

if TYPE_CHECKING:
    import polars as pl


@click.command("pairs")
@click.argument("file")
@click.argument("other", required=False)
@column_options
@match_options(measure="ratio", normalize="none")
@reading_options
@writing_options
def pairs_command(
    file: str,
    other: str | None,
    columns: tuple[str, ...],
    exclude: tuple[str, ...],
    id: str | None,
    reading: Reading,
    writing: Writing,
    **options: Any,
) -> None:
    """List every pair of values within a threshold.

    Looks within FILE, or between FILE and OTHER. No pair is missed. Rows count from 1.

    \b
    Example:
      strsim pairs customers.csv -c name -m ratio -t 0.9
    """
    from strsim.files.sources import naming
    from strsim.records.pairing import pairs

    writing.check([file, other])
    paths = [file] if other is None else [file, other]
    loaded = [reading.load([path], columns) for path in paths]
    values = []
    for path, source in zip(paths, loaded, strict=True):
        with naming(path):
            values.append(_compared(source.table, columns, exclude, id))
    options["missing"] = options["missing"] or ()
    found = pairs(*values, **options)
    writing.write(_as_rows(found, values[0], values[-1]), loaded[0].dialect)
    console.say(f"{counted(found.height, 'pair')} among {' and '.join(counted(len(side), 'row') for side in values)}")


def _compared(table: "pl.DataFrame", columns: tuple[str, ...], exclude: tuple[str, ...], id: str | None) -> "pl.Series":
    from strsim.matcher.keys import joined
    from strsim.records.selection import compared_columns
    from strsim.records.tables import as_text_column

    names = compared_columns(table, columns, exclude, id)
    if len(names) > 1 and not (columns or exclude):
        raise OptionError(f"say which column to compare with -c; choose from {listed(names)}")
    return joined([as_text_column(table.get_column(name)).replace("", None) for name in names])


def _as_rows(found: "pl.DataFrame", left: "pl.Series", right: "pl.Series") -> "pl.DataFrame":
    import polars as pl

    places = {"left_row": found["left"] + 1, "right_row": found["right"] + 1}
    values = {"left_value": left.gather(found["left"]), "right_value": right.gather(found["right"])}
    return pl.DataFrame(places | values).hstack(found.drop("left", "right"))
