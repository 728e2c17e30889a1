"""Adding rows to a table without changing the cells that are there."""

import polars as pl

from strsim.errors import InputError
from strsim.records.inputs.tables import as_text_column, is_comparable
from strsim.wording import quoted


def appended(table: pl.DataFrame, rows: pl.DataFrame, id: str | None) -> pl.DataFrame:
    """A new value takes its column's type if that loses nothing. Numbers other than ids may widen their column."""
    typed = [
        _like(table.get_column(column.name), column, column.name == id) if column.name in table.columns else column
        for column in rows
    ]
    return pl.concat([table, pl.DataFrame(typed)], how="diagonal_relaxed")


def _like(old: pl.Series, new: pl.Series, is_id: bool) -> pl.Series:
    if old.dtype == new.dtype:
        return new
    if (cast := _without_loss(new, old.dtype)) is not None:
        return cast
    are_numbers = all(own.dtype.is_integer() if is_id else own.dtype.is_numeric() for own in (old, new))
    if are_numbers or not old.count():
        return new
    value = next(
        value for row, value in enumerate(new.to_list()) if _without_loss(new[row : row + 1], old.dtype) is None
    )
    raise InputError(
        f"{quoted(old.name)} holds {old.dtype} values, and {quoted(str(value))} is not one, so nothing was added; "
        "give it that type, or make the Lookup with that column as text"
    )


def _without_loss(column: pl.Series, dtype: pl.DataType) -> pl.Series | None:
    try:
        cast = column.cast(dtype)
        if is_comparable(column) and is_comparable(cast) and as_text_column(cast).equals(as_text_column(column)):
            return cast
        return cast if not column.count() or cast.cast(column.dtype).equals(column) else None
    except (pl.exceptions.PolarsError, TypeError):
        return None
