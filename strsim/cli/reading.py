"""The options that say how a table is read."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import click

from strsim.cli import console
from strsim.cli.options import PATH, READING, bundled, in_section
from strsim.errors import OptionError
from strsim.files.addresses import engine_of

if TYPE_CHECKING:
    from strsim.files.tables.loaded import Loaded, ReadOptions


@dataclass(frozen=True)
class Reading:
    delimiter: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    skip_rows: int | None = None
    no_header: bool = False
    table: str | None = None
    query: str | None = None
    right_table: str | None = None
    right_query: str | None = None

    def __post_init__(self) -> None:
        """To ignore a query would be to compare other rows than were meant."""
        context = click.get_current_context(silent=True)
        if context and any((self.table, self.query, self.right_table, self.right_query)):
            given = (
                context.params.get(str(own.name))
                for own in context.command.params
                if own.type is PATH and own.name != "output"
            )
            paths = [path for own in given for path in (own if isinstance(own, tuple) else [own]) if path]
            if all(path == "-" or os.path.exists(path) for path in paths) and not any(map(engine_of, paths)):
                raise OptionError(
                    "--table and --query are for a database, and no input is one; for a workbook, give --sheet"
                )

    @property
    def right(self) -> "Reading":
        """For the second of two tables."""
        if self.right_table is None and self.right_query is None:
            return self
        return replace(self, table=self.right_table, query=self.right_query)

    def options(self, expected: Sequence[str] = ()) -> "ReadOptions":
        from strsim.files.tables.loaded import ReadOptions

        return ReadOptions(
            self.delimiter,
            self.encoding,
            self.sheet,
            self.skip_rows,
            not self.no_header,
            tuple(expected),
            self.table,
            self.query,
        )

    def load(self, paths: Sequence[str], expected: Sequence[str] = ()) -> "Loaded":
        """Read the files as one table, and say whatever was skipped or guessed."""
        from strsim.files.tables.reader import load_tables

        loaded = load_tables(paths, self.options(expected))
        console.tell(loaded.notes, loaded.warnings)
        return loaded


def read_plain_text(path: str, encoding: str | None) -> str:
    """The text, with a warning if its encoding is unclear."""
    from strsim.files.sources import name_of, read_text

    decoded = read_text(path, encoding)
    if decoded.doubt:
        console.warn(f"{name_of(path)}: {decoded.doubt}")
    return decoded.text


encoding_option = click.option("--encoding", metavar="NAME", help="Such as cp1252 or gbk.  [default: detected]")

reading_options = bundled(
    "reading",
    Reading,
    click.option("-d", "--delimiter", metavar="CHAR", help="A character, tab, or none.  [default: detected]"),
    encoding_option,
    click.option("--sheet", metavar="NAME", help="A workbook's sheet, by name or number.  [default: the first]"),
    click.option("--skip-rows", type=click.IntRange(min=0), metavar="N", help="Rows above the header."),
    click.option("--no-header", is_flag=True, help="The first row is data."),
    click.option("--table", metavar="NAME", help="A database's table.  [default: its only one]"),
    click.option("--query", metavar="SQL", help="A SELECT to read from a database."),
)
right_options = in_section(
    READING,
    click.option("--right-table", metavar="NAME", help="If both inputs are databases: the second one's table."),
    click.option("--right-query", metavar="SQL", help="Or its query."),
)
