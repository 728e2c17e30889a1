"""Columns in which each cell has its own type, as in a workbook or in JSON.

Such a column has the dtype CELL. The matcher and CSV see only its text, and the other formats get its types back.
"""

import json
from enum import IntEnum

import polars as pl

from strsim.files.tables.nested import as_json
from strsim.runtime.threads import notify
from strsim.wording import quoted


class Kind(IntEnum):
    TEXT = 0
    BLANK = 1
    ABSENT = 2  # a JSON object without this key
    NUMBER = 3
    DIGITS = 4  # a number whose exact value is its text, since a float may not hold it
    PADDED = 5  # a number shown with leading zeros. Only a workbook can say that, so elsewhere it is text
    BOOLEAN = 6
    DATE = 7
    DATETIME = 8
    TIME = 9
    DURATION = 10
    ERROR = 11  # such as #N/A
    NESTED = 12  # the text is a JSON list or object
    BYTES = 13  # the text is hexadecimal


# A date or a time has Excel's serial number, which counts days. The format is Excel's number format.
SCHEMA = {"cell_text": pl.String, "kind": pl.UInt8, "number": pl.Float64, "format": pl.String}
CELL = pl.Struct(SCHEMA)
DAYS_BEFORE_1970, DAY_MILLISECONDS = 25_569, 86_400_000
EXCEL_DIGITS = 15
_DATETIME = "%Y-%m-%d %H:%M:%S%.f"


def cells_of(
    text: pl.Series, kind: pl.Series | Kind, number: pl.Series | None = None, pattern: pl.Series | str | None = None
) -> pl.Series:
    """A cell with no text is blank, unless it is absent."""
    kinds = pl.lit(kind if isinstance(kind, pl.Series) else int(kind))
    fields = text.to_frame("cell_text").with_columns(kind=kinds, number=pl.lit(number), format=pl.lit(pattern))
    is_blank = pl.col("cell_text").is_null() & (pl.col("kind") != int(Kind.ABSENT))
    fields = fields.with_columns(kind=pl.when(is_blank).then(int(Kind.BLANK)).otherwise("kind"))
    return fields.cast(SCHEMA).to_struct(text.name)  # type: ignore[arg-type]


def text_of(column: pl.Series) -> pl.Series:
    return column.struct.field("cell_text").alias(column.name) if column.dtype == CELL else column


def as_text(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(text_of(column) for column in table if column.dtype == CELL)


def kinds_of(cells: pl.Series) -> pl.Series:
    return cells.struct.field("kind").fill_null(int(Kind.BLANK))


def as_cells(column: pl.Series) -> pl.Series:
    """Any column. Values that no workbook could hold unchanged, such as times with a zone, become text."""
    dtype = column.dtype
    if dtype == CELL:
        return column
    if dtype.is_nested():
        return cells_of(as_json(column), Kind.NESTED)
    if dtype == pl.Binary:
        return cells_of(column.bin.encode("hex"), Kind.BYTES)
    text = column.dt.to_string() if dtype == pl.Duration else column.cast(pl.String)
    if dtype.is_float():
        return cells_of(text, column.is_finite().cast(pl.UInt8) * int(Kind.NUMBER), text.cast(pl.Float64))
    if dtype.is_numeric():
        return cells_of(text, Kind.DIGITS)
    if dtype == pl.Boolean:
        return cells_of(text, Kind.BOOLEAN)
    return _temporal_cells(column, text) if dtype.is_temporal() else cells_of(text, Kind.TEXT)


def _temporal_cells(column: pl.Series, text: pl.Series) -> pl.Series:
    is_dated = column.dtype in (pl.Date, pl.Datetime)
    if getattr(column.dtype, "time_zone", None) or (is_dated and not column.dt.year().is_between(1901, 9999).all()):
        return cells_of(text, Kind.TEXT)
    if column.dtype == pl.Date:
        return cells_of(text, Kind.DATE, column.to_physical() + DAYS_BEFORE_1970, "yyyy-mm-dd")
    per_millisecond = {"ms": 1, "us": 10**3, "ns": 10**6}[getattr(column.dtype, "time_unit", "ns")]
    ticks = column.to_physical()
    if (ticks % per_millisecond).cast(pl.Boolean).any() or (not is_dated and (ticks < 0).any()):
        return cells_of(text, Kind.TEXT)
    milliseconds = ticks // per_millisecond
    seconds = "ss.000" if (milliseconds % 1000 != 0).any() else "ss"
    days = milliseconds / DAY_MILLISECONDS
    if is_dated:
        return cells_of(text, Kind.DATETIME, days + DAYS_BEFORE_1970, f"yyyy-mm-dd hh:mm:{seconds}")
    kind, hours = (Kind.TIME, "hh") if column.dtype == pl.Time else (Kind.DURATION, "[h]")
    return cells_of(text, kind, days, f"{hours}:mm:{seconds}")


def fits_a_float(digits: pl.Series) -> pl.Series:
    """
    >>> fits_a_float(pl.Series(["1.50", "1e5", "0.30000000000000004", "9007199254740993", "1e999"])).to_list()
    [True, True, True, False, False]
    """

    def significant(text: pl.Series) -> pl.Series:
        return text.str.replace_all(r"[eE].*|[-.]", "").str.strip_chars("0")

    numbers = digits.cast(pl.Float64, strict=False)
    return numbers.is_finite() & (significant(numbers.cast(pl.String)) == significant(digits))


def exact_digits(cells: pl.Series) -> pl.Series:
    """The cells of the kinds NUMBER and DIGITS, as JSON writes them."""
    number = cells.struct.field("number")
    spelled = number.cast(pl.String).str.strip_suffix(".0")
    return spelled.zip_with(kinds_of(cells) == int(Kind.NUMBER), text_of(cells))


def with_one_type(column: pl.Series) -> pl.Series:
    """The Polars type that holds every cell unchanged, or else text."""
    if column.dtype != CELL:
        return column
    is_filled = ~kinds_of(column).is_in([Kind.BLANK.value, Kind.ABSENT.value])
    kinds, text = set(kinds_of(column).filter(is_filled).unique()), text_of(column).set(~is_filled, None)
    if kinds <= {Kind.TEXT, Kind.PADDED, Kind.ERROR, Kind.BYTES} or Kind.PADDED in kinds:
        return text
    if (typed := _parsed(column, text, kinds)) is None or typed.null_count() > text.null_count():
        notify(f"no one type holds every value of {quoted(column.name)}, so that column is text")
        return text
    return typed.alias(column.name)


def _parsed(cells: pl.Series, text: pl.Series, kinds: set[int]) -> pl.Series | None:
    if kinds <= {Kind.NUMBER, Kind.DIGITS}:
        digits = exact_digits(cells).set(text.is_null(), None)
        for dtype in (pl.Int64, pl.UInt64):
            if (whole := digits.cast(dtype, strict=False)).null_count() == digits.null_count():
                return whole
        return digits.cast(pl.Float64) if fits_a_float(digits).all() else None
    if kinds == {Kind.BOOLEAN}:
        return text.str.to_lowercase() == "true"
    if kinds == {Kind.DATE}:
        return text.str.to_date("%Y-%m-%d", strict=False)
    if kinds <= {Kind.DATE, Kind.DATETIME}:
        return text.str.replace(r"^(\S+)$", "${1} 00:00:00").str.to_datetime(_DATETIME, time_unit="us", strict=False)
    if kinds == {Kind.TIME}:
        return text.str.to_time("%H:%M:%S%.f", strict=False)
    if kinds <= {Kind.TIME, Kind.DURATION}:
        return (cells.struct.field("number") * DAY_MILLISECONDS).round().cast(pl.Int64).cast(pl.Duration("ms"))
    return _decoded(text) if kinds == {Kind.NESTED} else None


def _decoded(text: pl.Series) -> pl.Series | None:
    """Polars makes a list such as [1, "a"] fit one type by changing it, so the result is checked."""
    distinct = text.drop_nulls().unique()
    try:
        decoded = distinct.str.json_decode(infer_schema_length=None)
        is_same = decoded.to_list() == list(map(json.loads, distinct)) and "Struct({})" not in str(decoded.dtype)
        return text.str.json_decode(decoded.dtype) if is_same else None
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return None
