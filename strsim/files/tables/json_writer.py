"""A table as JSON objects, one a row."""

import json

import polars as pl

from strsim.files.tables.cells import CELL, Kind, exact_digits, kinds_of, text_of
from strsim.files.tables.nested import as_json


def json_objects(table: pl.DataFrame) -> pl.Series:
    members = pl.DataFrame([_members(column).alias(str(place)) for place, column in enumerate(table)])
    return "{" + members.select(pl.concat_str(pl.all(), separator=",", ignore_nulls=True)).to_series() + "}"


def _members(column: pl.Series) -> pl.Series:
    """Each `"name":value`, or null where the input lacked the key."""
    members = f"{json.dumps(column.name, ensure_ascii=False)}:" + _values(column).fill_null("null")
    return members.set(kinds_of(column) == int(Kind.ABSENT), None) if column.dtype == CELL else members


def _values(column: pl.Series) -> pl.Series:
    if column.dtype == pl.Decimal:
        return column.cast(pl.String)
    if column.dtype.is_float():  # JSON has no infinity
        return as_json(column.cast(pl.String)).zip_with(column.is_infinite().fill_null(False), as_json(column))
    if column.dtype != CELL:
        return as_json(column)
    kinds, text = kinds_of(column), text_of(column)
    values = exact_digits(column).zip_with(
        kinds.is_in([Kind.NUMBER.value, Kind.DIGITS.value, Kind.NESTED.value]), as_json(text)
    )
    return text.str.to_lowercase().zip_with(kinds == int(Kind.BOOLEAN), values).set(kinds == int(Kind.BLANK), None)
