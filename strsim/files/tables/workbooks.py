"""One sheet of a workbook as a table."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import ParseError

import fastexcel
import polars as pl

from strsim import limits
from strsim.errors import InputError, OptionError, StrsimError, likely_fix
from strsim.files.tables.cells import as_text
from strsim.files.tables.grids import table_from
from strsim.files.tables.headers import OPENING_ROWS, filled, find_header
from strsim.files.tables.loaded import Dialect, Loaded, ReadOptions
from strsim.files.tables.other_workbooks import OtherBook
from strsim.files.tables.xlsx_reader import XlsxBook, is_xlsx
from strsim.text.column_names import folded
from strsim.wording import listed, quoted

ZIP_MAGIC = b"PK\x03\x04"
_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError)
_CONTENT_DAMAGE = (fastexcel.FastExcelError, ParseError, LookupError, ValueError, OverflowError, StopIteration)


def read_workbook(data: bytes, options: ReadOptions) -> Loaded:
    with _opened(data) as book:
        name, typed = _choose_sheet(book, options.sheet)
    cells, skip = as_text(typed), options.skip_rows or 0
    rows = cells.head(skip + OPENING_ROWS).fill_null("").rows()
    if options.header and options.skip_rows is None:
        margin = next(place for place, column in enumerate(cells) if column.is_not_null().any())
        top = find_header([row[margin:] for row in rows], options.expected, None)
    else:
        top = next((place for place in range(skip, len(rows)) if filled(rows[place])), skip)
    if top >= cells.height:
        raise InputError("--skip-rows leaves no rows")
    loaded = table_from(typed.slice(top + options.header), rows[top] if options.header else None, rows[:top])
    loaded.dialect = Dialect(sheet=name)
    loaded.warnings += book.warnings
    if others := [other for other in book.sheet_names if other != name]:
        loaded.notes.insert(0, f"read sheet {quoted(name)}; --sheet picks from {listed(others)}")
    return loaded


def sheet_count(data: bytes) -> int:
    """0 for a file that is no workbook."""
    try:
        with _opened(data) as book:
            return len(book.sheet_names)
    except InputError:
        return 0


@contextmanager
def _opened(data: bytes) -> Iterator[XlsxBook | OtherBook]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(ZIP_MAGIC) else None
        if archive:
            limits.check_unpacked_size(sum(member.file_size for member in archive.infolist()), len(data))
        yield XlsxBook(archive) if archive and is_xlsx(archive) else OtherBook(data)
    except StrsimError:
        raise
    except (*_ZIP_DAMAGE, *_CONTENT_DAMAGE):
        raise InputError("it is not a workbook, or it is damaged or locked; save it again as xlsx or CSV") from None


def _choose_sheet(book: XlsxBook | OtherBook, wanted: str | None) -> tuple[str, pl.DataFrame]:
    """The sheet asked for, or else the first visible one with anything in it."""
    names = book.sheet_names
    if wanted is not None:
        numbered = [name for number, name in enumerate(names, 1) if str(number) == wanted]
        if not (found := [name for name in names if folded(name) == folded(wanted)] or numbered):
            raise OptionError(f"no sheet {quoted(wanted)}; {likely_fix(wanted, names)}")
        names = found
    for name in names:
        if wanted is not None or book.is_visible(name):
            cells = book.cells(name)
            if any((column != "").any() for column in as_text(cells)):
                return name, cells
    raise InputError("it is empty" if wanted is None else f"sheet {quoted(names[0])} is empty")
