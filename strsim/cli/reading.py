"""The options that say how a table is read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from strsim.cli import console
from strsim.cli.options import bundled

if TYPE_CHECKING:
    from strsim.files.tables.loaded import Loaded, ReadOptions


@dataclass(frozen=True)
class Reading:
    delimiter: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    skip_rows: int | None = None
    no_header: bool = False

    def options(self, expected: Sequence[str] = ()) -> "ReadOptions":
        from strsim.files.tables.loaded import ReadOptions

        return ReadOptions(
            self.delimiter, self.encoding, self.sheet, self.skip_rows, not self.no_header, tuple(expected)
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
)
