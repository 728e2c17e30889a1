"""One sheet of an xlsx, xls or ods workbook, with each cell as a person would type it."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import Any

import fastexcel
import polars as pl

from strsim import limits
from strsim.errors import InputError, OptionError, likely_fix
from strsim.files.tables.grids import table_from
from strsim.files.tables.headers import OPENING_ROWS, filled, find_header
from strsim.files.tables.loaded import Loaded, ReadOptions
from strsim.text.column_names import folded
from strsim.wording import listed, quoted

ZIP_MAGIC = b"PK\x03\x04"
EXCEL_DIGITS = 15
_DAMAGE = (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError)
_ZERO_PADDED = re.compile(r"0[0\\\- ]*0")


def read_workbook(data: bytes, options: ReadOptions) -> Loaded:
    try:
        hides_text = data.startswith(ZIP_MAGIC) and _inspect(data)
        book = fastexcel.read_excel(data)
        name, cells = _choose_sheet(book, options.sheet)
    except _DAMAGE:
        raise InputError("it is not a workbook, or it is damaged or locked; save it again as xlsx or CSV") from None
    if hides_text:
        cells = _with_displayed_text(cells, data, name)

    skip = options.skip_rows or 0
    rows = cells.head(skip + OPENING_ROWS).fill_null("").rows()
    if options.header and options.skip_rows is None:
        margin = next(place for place, column in enumerate(cells) if column.is_not_null().any())
        top = find_header([row[margin:] for row in rows], options.expected, None)
    else:
        top = next((place for place in range(skip, len(rows)) if filled(rows[place])), skip)
    if top >= cells.height:
        raise InputError("--skip-rows leaves no rows")
    loaded = table_from(cells.slice(top + options.header), rows[top] if options.header else None, rows[:top])
    if others := [other for other in book.sheet_names if other != name]:
        loaded.notes.insert(0, f"read sheet {quoted(name)}; --sheet picks from {listed(others)}")
    return loaded


def sheet_count(path: str) -> int:
    """0 for a file that is no workbook."""
    try:
        return len(fastexcel.read_excel(path).sheet_names)
    except _DAMAGE:
        return 0


def _inspect(data: bytes) -> bool:
    """Refuse a workbook too large to load. Say whether it has errors or padded numbers, which fastexcel drops."""
    from openpyxl.utils import column_index_from_string

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_unpacked_size(sum(member.file_size for member in archive.infolist()), len(data))
        hides_text = False
        for member in archive.namelist():
            if member == "xl/styles.xml":
                formats = re.findall(r'formatCode="([^"]*)"', archive.read(member).decode(errors="replace"))
                hides_text |= any(map(_ZERO_PADDED.fullmatch, formats))
            elif member.startswith("xl/worksheets/") and member.endswith(".xml"):
                sheet = archive.read(member)
                hides_text |= b' t="e"' in sheet
                # Formatting alone can reach the sheet's far corner, so only cells with content count.
                places = pl.Series([sheet.decode(errors="replace")]).str.extract_all(r' r="[A-Z]{1,3}\d+"[^>/]*>')
                parts = places.explode().str.extract_groups(r'"([A-Z]+)(\d{1,15})').struct
                if len(letters := parts[0].drop_nulls().unique()):
                    height = int(parts[1].cast(pl.Int64).to_numpy().max())
                    limits.check_shape(height, max(map(column_index_from_string, letters)), len(sheet))
    return hides_text


def _choose_sheet(book: fastexcel.ExcelReader, wanted: str | None) -> tuple[str, pl.DataFrame]:
    """The sheet asked for, or else the first visible one with anything in it."""
    names = book.sheet_names
    if wanted is not None:
        numbered = [name for number, name in enumerate(names, 1) if str(number) == wanted]
        if not (found := [name for name in names if folded(name) == folded(wanted)] or numbered):
            raise OptionError(f"no sheet {quoted(wanted)}; {likely_fix(wanted, names)}")
        names = found
    for name in names:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        if sheet.height and (wanted is not None or sheet.visible == "visible"):
            cells = sheet.to_polars()
            if any(column.is_not_null().any() for column in cells):
                return name, _as_typed(cells, book, name)
    raise InputError("it is empty" if wanted is None else f"sheet {quoted(names[0])} is empty")


def _as_typed(cells: pl.DataFrame, book: fastexcel.ExcelReader, name: str) -> pl.DataFrame:
    @cache
    def loaded_as(dtype: Any) -> pl.DataFrame:
        return book.load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype).to_polars()

    return pl.DataFrame([_column_as_typed(column, loaded_as) for column in cells])


def _column_as_typed(text: pl.Series, loaded_as: Callable[[str], pl.DataFrame]) -> pl.Series:
    """A text cell can look like a date or a number, so each is changed only if it loads as one too."""
    if (dates := text.str.contains(r"^\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d")).any():
        real = (dates & loaded_as("datetime").get_column(text.name).is_not_null()).fill_null(False)
        typed = text.str.replace(r"^1899-12-3[01] |[ T]00:00:00$", "")
        text = typed.zip_with(real, text)
    if (words := text.is_in(["true", "false"])).any():
        real = (words & loaded_as("float").get_column(text.name).is_not_null()).fill_null(False)
        text = text.str.to_uppercase().zip_with(real, text)
    if text.str.contains(r"^-?(0|\d+\.\d+|\d{16,})$").any():
        # fastexcel rounds to nine decimals, and spells out the binary noise of a long whole number.
        exact = loaded_as("float").get_column(text.name)
        numbers = loaded_as("boolean").get_column(text.name).is_not_null()
        rounded = numbers & ((text.cast(pl.Float64, strict=False) != exact) | (exact.abs() >= 10.0**EXCEL_DIGITS))
        if len(rows := rounded.arg_true()):
            text = text.scatter(rows, [_typed_number(number) for number in exact.gather(rows)])
    return text


def _typed_number(number: float) -> str:
    """
    >>> _typed_number(1.2e-10), _typed_number(0.1 + 0.2), _typed_number(1.234567890123456e19)
    ('1.2e-10', '0.3', '12345678901234560000')
    """
    if 10.0**EXCEL_DIGITS <= abs(number) < 1e21:
        return f"{Decimal(repr(number)):.0f}"
    return f"{number:.{EXCEL_DIGITS}g}"


def _with_displayed_text(cells: pl.DataFrame, data: bytes, name: str) -> pl.DataFrame:
    """Put back `#N/A`, and the zeros of a postcode that is stored as 2134 but shown as 02134."""
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):
        sheet: Any = load_workbook(io.BytesIO(data), read_only=True, data_only=True)[name]
        sheet.reset_dimensions()
        used = [cell for row in sheet.iter_rows() for cell in row if cell.value is not None]
    margin = min(cell.column for cell in used)  # fastexcel starts at the first column in use
    columns = [column.to_list() for column in cells]
    for cell in used:
        shown = cell.value if cell.data_type == "e" else _padded(cell.value, cell.number_format)
        if shown and cell.column - margin < cells.width and cell.row <= cells.height:
            columns[cell.column - margin][cell.row - 1] = shown
    return pl.DataFrame(columns, schema=cells.schema, orient="col")


def _padded(value: object, pattern: str) -> str | None:
    if type(value) is not int or value < 0 or not _ZERO_PADDED.fullmatch(pattern):
        return None
    digits = str(value).zfill(pattern.count("0"))
    extra = len(digits) - pattern.count("0")
    return digits[:extra] + pattern.replace("\\", "").replace("0", "{}").format(*digits[extra:])
