"""A table as an xlsx workbook in which text stays text."""

import tempfile
from collections.abc import Callable
from typing import Any, BinaryIO

import polars as pl
import xlsxwriter

from strsim.errors import LimitError
from strsim.wording import quoted

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_575, 16_384, 32_767
LARGEST_EXACT_NUMBER = 10**15
WIDEST_COLUMN = 50


def check_fits(table: pl.DataFrame) -> None:
    instead = "write CSV or Parquet instead"
    if table.height > MOST_ROWS or table.width > MOST_COLUMNS:
        raise LimitError(
            f"{table.height:,} rows by {table.width:,} columns do not fit a sheet, which holds {MOST_ROWS:,} "
            f"by {MOST_COLUMNS:,}; {instead}"
        )
    for column in table:
        if len(column.name) > LONGEST_CELL:
            raise LimitError(f"a header has over {LONGEST_CELL:,} characters, more than Excel holds; {instead}")
        if column.dtype == pl.String:
            for row in (column.str.len_chars() > LONGEST_CELL).arg_true().head(1):
                raise LimitError(
                    f"row {row + 1} of {quoted(column.name)} has over {LONGEST_CELL:,} characters, "
                    f"more than Excel holds in a cell; {instead}"
                )


def write_xlsx(table: pl.DataFrame, file: BinaryIO) -> None:
    table = pl.DataFrame([column if _is_native(column) else column.cast(pl.String) for column in table])
    check_fits(table)
    with tempfile.TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        for place, column in enumerate(table):
            lengths = column.head(200).cast(pl.String).str.len_chars().drop_nulls()
            sheet.set_column(place, place, min(max([len(column.name), *lengths]) + 2, WIDEST_COLUMN))
            _write_text(sheet, 0, place, column.name, bold)
        writers = [_cell_writer(book, sheet, column.dtype) for column in table]
        for row, cells in enumerate(table.iter_rows(), 1):
            for place, cell in enumerate(cells):
                if cell is not None and cell != "":
                    writers[place](row, place, cell)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None


def _is_native(column: pl.Series) -> bool:
    """Whether Excel has a type that holds these values without change."""
    if column.dtype.is_integer() or column.dtype == pl.Float64:
        return bool((column.cast(pl.Float64).abs() < LARGEST_EXACT_NUMBER).all())
    if column.dtype == pl.Date:
        return bool(column.dt.year().is_between(1901, 9999).all())
    return column.dtype == pl.Boolean


def _cell_writer(book: Any, sheet: Any, dtype: pl.DataType) -> Callable[[int, int, Any], object]:
    if dtype == pl.Date:
        day = book.add_format({"num_format": "yyyy-mm-dd"})
        return lambda row, place, cell: sheet.write_datetime(row, place, cell, day)
    if dtype == pl.Boolean:
        return lambda row, place, cell: sheet.write_string(row, place, "true" if cell else "false")
    if dtype == pl.String:
        return lambda row, place, cell: _write_text(sheet, row, place, cell)
    return lambda row, place, cell: sheet.write_number(row, place, cell)


def _write_text(sheet: Any, row: int, place: int, text: str, *style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for ready-made markup. In pieces, it is escaped like any other.
        sheet.write_rich_string(row, place, text[:1], text[1:2], text[2:], *style)
    else:
        sheet.write_string(row, place, text, *style)
