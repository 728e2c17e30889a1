"""Cells that a spreadsheet would run when it opens a CSV file."""

import polars as pl

from strsim.files.tables.cells import as_text

_OPENS_FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r])"
_PLAIN_NUMBER = r"^[+-]?\d*[.,]?\d*$"
_ONLY_ARITHMETIC = r"^\s*[+-][\d\s.,()/%+-]*$"  # such as a phone number: it can be garbled, but it calls nothing


def _text_columns(table: pl.DataFrame) -> list[pl.Series]:
    textual = (pl.String, pl.Categorical, pl.Enum)
    return [own if own.dtype == pl.String else own.cast(pl.String) for own in as_text(table) if own.dtype in textual]


def first_formula(table: pl.DataFrame) -> str | None:
    cells = pl.concat([pl.Series(table.columns, dtype=pl.String), *_text_columns(table)], rechunk=False)
    opening = cells.filter(cells.str.contains(_OPENS_FORMULA))
    return next(iter(opening.filter(~opening.str.contains(_ONLY_ARITHMETIC)).head(1)), None)


def _escaped(cells: pl.Series) -> pl.Series:
    runs = cells.str.contains(_OPENS_FORMULA) & ~cells.str.contains(_PLAIN_NUMBER)
    return ("'" + cells).zip_with(runs.fill_null(False), cells).alias(cells.name)


def escape_formulas(table: pl.DataFrame) -> pl.DataFrame:
    """Put an apostrophe before each cell and header that could start a formula."""
    table = table.with_columns(map(_escaped, _text_columns(table)))
    table.columns = _escaped(pl.Series(table.columns, dtype=pl.String)).to_list()
    return table
