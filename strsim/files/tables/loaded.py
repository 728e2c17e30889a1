"""The options for reading a table, and the result."""

from dataclasses import dataclass, field

import polars as pl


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
    """What a CSV file needs in order to open in the same Excel as its source."""

    separator: str = ","
    bom: bool = False


@dataclass
class Loaded:
    table: pl.DataFrame
    dialect: Dialect = Dialect()
    notes: list[str] = field(default_factory=list)  # whatever was skipped, renamed or guessed
    warnings: list[str] = field(default_factory=list)
    sequences: bool = False  # from FASTA, so the column to compare is known
