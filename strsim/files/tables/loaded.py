"""The options for reading a table, and the result."""

from dataclasses import dataclass, field

import polars as pl

from strsim.files.tables.cells import as_text


@dataclass(frozen=True)
class ReadOptions:
    delimiter: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    skip_rows: int | None = None  # None: look for the header under any title
    header: bool = True
    expected: tuple[str, ...] = ()  # columns that the caller will ask for, which help to find the header


@dataclass(frozen=True)
class Dialect:
    """What an output needs in order to open as its source did."""

    separator: str = ","
    bom: bool = False
    sheet: str | None = None


@dataclass
class Loaded:
    typed: pl.DataFrame  # the columns of a workbook or of JSON have a type for each cell; see cells.py
    dialect: Dialect = Dialect()
    notes: list[str] = field(default_factory=list)  # whatever was skipped, renamed or guessed
    warnings: list[str] = field(default_factory=list)
    sequences: bool = False  # from FASTA, so the column to compare is known

    @property
    def table(self) -> pl.DataFrame:
        return as_text(self.typed)
