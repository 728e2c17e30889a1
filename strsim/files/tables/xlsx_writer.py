"""A table as an xlsx workbook. Each cell keeps its type and number format, and text is never a formula."""

import re
from functools import cache
from typing import Any, BinaryIO

import polars as pl
import xlsxwriter
from wcwidth import width

from strsim.errors import LimitError
from strsim.files.atomic import scratch_folder
from strsim.files.tables.cells import Kind, as_cells, as_text, fits_a_float, kinds_of, text_of
from strsim.files.tables.number_formats import BUILT_IN
from strsim.wording import quoted

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_575, 16_384, 32_767
ERRORS = ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")  # those that every spreadsheet has
SAMPLED_ROWS = 1000
WIDEST_COLUMN, FORMAT_ROOM, FILTER_BUTTON = 50, 6, 2  # in characters
_SHEET_NAME = re.compile(r"(?!')[^][:*?/\\]{1,31}(?<!')")


def check_fits(table: pl.DataFrame, end: tuple[int, int] | None = None) -> None:
    """`end` is the sheet's last row and column, if the table does not start in its first cell."""
    instead = "write CSV or Parquet instead"
    rows, columns = (end[0] - 1, end[1]) if end else table.shape
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise LimitError(
            f"{rows:,} rows by {columns:,} columns do not fit a sheet, which holds {MOST_ROWS:,} "
            f"by {MOST_COLUMNS:,}; {instead}"
        )
    too_long = f"is longer than Excel holds in a cell: {LONGEST_CELL:,} characters, with an emoji counting as two"
    if len(_too_long(pl.Series(table.columns, dtype=pl.String))):
        raise LimitError(f"a header {too_long}; {instead}")
    for column in table:
        for row in _too_long(column).head(1) if column.dtype == pl.String else ():
            raise LimitError(f"row {row + 1} of {quoted(column.name)} {too_long}; {instead}")


def _too_long(text: pl.Series) -> pl.Series:
    """Excel counts UTF-16 units."""
    rows = (text.str.len_bytes() > LONGEST_CELL).arg_true()
    if rows.is_empty():
        return rows
    long = text.gather(rows)
    return rows.filter(long.str.len_chars() + long.str.count_matches("[\U00010000-\U0010ffff]") > LONGEST_CELL)


def write_xlsx(table: pl.DataFrame, file: BinaryIO, sheet_name: str | None) -> None:
    table = pl.DataFrame(list(map(as_excel_holds, table)))
    check_fits(as_text(table))
    with scratch_folder() as scratch:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = book.add_worksheet(sheet_name if _SHEET_NAME.fullmatch(sheet_name or "") else None)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, table.height, max(table.width - 1, 0))
        bold = book.add_format({"bold": True})
        for place, column in enumerate(table):
            sheet.set_column(place, place, _width(column))
            _write_text(sheet, 0, place, column.name, bold)
        style = cache(lambda pattern: pattern and book.add_format({"num_format": _number_format(pattern)}))
        try:
            for row, cells in enumerate(zip(*(column.struct.unnest().iter_rows() for column in table), strict=True), 1):
                for place, (text, kind, number, pattern) in enumerate(cells):
                    if text:
                        _write_cell(sheet, (row, place), text, kind, number, style(pattern))
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def as_excel_holds(column: pl.Series) -> pl.Series:
    """If Excel would round any number, as it does a long id, the column's numbers are text."""
    is_flag = column.dtype == pl.Boolean and re.fullmatch(r"is_canonical(_\d+)?", column.name)
    cells = as_cells(column.cast(pl.String) if is_flag else column)  # that column is promised as true or false
    is_digits = kinds_of(cells) == int(Kind.DIGITS)
    digits = text_of(cells).filter(is_digits)
    if digits.is_empty() or not fits_a_float(digits).all() or digits.str.contains(r"^-?\d{16,}$").any():
        return cells
    numbers = text_of(cells).cast(pl.Float64, strict=False).zip_with(is_digits, cells.struct.field("number"))
    return cells.struct.unnest().with_columns(number=numbers).to_struct(column.name)


def _number_format(pattern: str) -> str | int:
    return int(pattern.removeprefix(BUILT_IN)) if pattern.startswith(BUILT_IN) else pattern


def _width(cells: pl.Series) -> int:
    """A number that does not fit shows as ###, so there is room for the separators and words of its format."""
    sample = cells.head(SAMPLED_ROWS).struct.unnest().rows()
    needs = (
        width(text[:WIDEST_COLUMN]) + (min(len(pattern), FORMAT_ROOM) if pattern and number is not None else 0)
        for text, _, number, pattern in sample
        if text
    )
    return min(max([width(cells.name) + FILTER_BUTTON, *needs]) + 2, WIDEST_COLUMN)


class _AllDigits(float):
    """XlsxWriter formats a number to 16 digits, and some need 17."""

    def __format__(self, _: str) -> str:
        return repr(float(self)).removesuffix(".0")


def _write_cell(sheet: Any, at: tuple[int, int], text: str, kind: int, number: float | None, style: Any) -> None:
    if kind == Kind.BOOLEAN:
        sheet.write_boolean(*at, text.lower() == "true", style)
    elif kind == Kind.ERROR and text in ERRORS:
        sheet.write_formula(*at, text, style, text)
    elif kind != Kind.TEXT and number is not None:
        sheet.write_number(*at, _AllDigits(number), style)
    else:
        _write_text(sheet, *at, text, *([style] if style else []))


def _write_text(sheet: Any, row: int, place: int, text: str, *style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for ready-made markup. In pieces, it is escaped like any other.
        sheet.write_rich_string(row, place, text[:1], text[1:2], text[2:], *style)
    else:
        sheet.write_string(row, place, text, *style)
