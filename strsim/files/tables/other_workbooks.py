"""The cells of an xls, xlsb or ods workbook, with their types. Their number formats are not read."""

from collections.abc import Callable
from functools import cache
from typing import Any

import fastexcel
import polars as pl

from strsim.files.tables.cells import DAY_MILLISECONDS, DAYS_BEFORE_1970, EXCEL_DIGITS, Kind, cells_of
from strsim.files.tables.number_formats import typed_number

_FORMATS = {Kind.DATE: "yyyy-mm-dd", Kind.DATETIME: "yyyy-mm-dd hh:mm:ss", Kind.TIME: "hh:mm:ss"}


class OtherBook:
    def __init__(self, data: bytes) -> None:
        self._book = fastexcel.read_excel(data)
        self.sheet_names = self._book.sheet_names
        self.warnings: list[str] = []

    def is_visible(self, name: str) -> bool:
        return self._book.load_sheet(name, n_rows=0).visible == "visible"

    def cells(self, name: str) -> pl.DataFrame:
        @cache
        def loaded_as(dtype: Any) -> pl.DataFrame:
            sheet = self._book.load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype)
            return sheet.to_polars() if sheet.height else pl.DataFrame()

        return pl.DataFrame([_typed(text, loaded_as) for text in loaded_as("string")])


def _typed(text: pl.Series, loaded_as: Callable[[str], pl.DataFrame]) -> pl.Series:
    """A text cell can look like a date or a number, so a cell has a type only if it also loads as that type."""

    def where(pattern: str, dtype: str) -> pl.Series:
        looks = text.str.contains(pattern).fill_null(False)
        return looks & loaded_as(dtype).get_column(text.name).is_not_null() if looks.any() else looks

    kinds, numbers = pl.zeros(len(text), pl.UInt8, eager=True), pl.repeat(None, len(text), dtype=pl.Float64, eager=True)
    is_date, is_boolean = where(r"^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d", "datetime"), where("^(true|false)$", "float")
    if (is_number := where(r"^-?\d+(\.\d+)?$", "boolean")).any():
        # fastexcel rounds to nine decimals, and spells out the binary noise of a long whole number.
        numbers = loaded_as("float").get_column(text.name)
        is_rounded = (text.cast(pl.Float64, strict=False) != numbers) | (numbers.abs() >= 10.0**EXCEL_DIGITS)
        if len(rows := (is_number & is_rounded).arg_true()):
            text = text.scatter(rows, [typed_number(number) for number in numbers.gather(rows)])
    if is_date.any():
        days = loaded_as("datetime").get_column(text.name).dt.epoch("ms") / DAY_MILLISECONDS + DAYS_BEFORE_1970
        text = text.str.replace(r"^1899-12-3[01] |[ T]00:00:00$", "").zip_with(is_date, text)
        has_day, has_time = is_date & text.str.contains("-"), is_date & text.str.contains(":")
        kinds = kinds.set(has_day, Kind.DATE.value).set(has_time, Kind.TIME.value)
        kinds = kinds.set(has_day & has_time, Kind.DATETIME.value)
        numbers = days.zip_with(has_day, days % 1).zip_with(is_date, numbers)
    kinds = kinds.set(is_number, Kind.NUMBER.value).set(is_boolean, Kind.BOOLEAN.value)
    patterns = kinds.replace_strict({kind.value: shown for kind, shown in _FORMATS.items()}, default=None)
    return cells_of(text.str.to_uppercase().zip_with(is_boolean, text), kinds, numbers, patterns)
