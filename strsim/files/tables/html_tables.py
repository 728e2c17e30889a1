"""The tables of a web page, which many systems export as .xls. Every cell is text, as a browser shows it."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

import polars as pl

from strsim import limits

WIDEST_SPAN = 1000  # as in a browser
_SPACES = re.compile(r"[ \t\r\n\f]+")
_BREAKS = ("br", "p", "div", "li")


@dataclass
class _Table:
    rows: list[list[str]] = field(default_factory=list)
    covered: dict[int, int] = field(default_factory=dict)  # for a column, the rows that a cell from above reaches
    pieces: list[str] | None = None  # of the open cell
    place: int = 0  # of the open cell in its row
    width: int = 0

    def open_cell(self, columns: int, rows: int) -> None:
        self.close_cell()
        if not self.rows:
            self.rows.append([])
        row = self.rows[-1]
        while self.covered.get(len(row), 0) >= len(self.rows):
            row.append("")
        self.pieces, self.place = [], len(row)
        row += [""] * columns
        self.width = max(self.width, len(row))
        if rows > 1:
            self.covered |= dict.fromkeys(range(self.place, len(row)), len(self.rows) + rows - 1)

    def close_cell(self) -> None:
        if self.pieces is not None:
            lines = (re.sub(" +", " ", line).strip(" ") for line in "".join(self.pieces).split("\n"))
            text = "\n".join(filter(None, lines))
            self.rows[-1][self.place], self.pieces = "" if text.isspace() else text, None


class HtmlBook(HTMLParser):
    """Its sheets are the tables. The one that is read by default is the largest, since others are titles or layout."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._tables: list[_Table] = []
        self._open: list[_Table] = []
        self._size, self._in_code = len(text), False
        self.feed(text)
        self.close()
        for table in self._open:
            table.close_cell()
        filled = (table for table in self._tables if any(map(any, table.rows)))
        self._named = {f"table {number}": table for number, table in enumerate(filled, 1)}
        self.sheet_names = list(self._named)
        sizes = {name: sum(len(row) - row.count("") for row in table.rows) for name, table in self._named.items()}
        self._largest = max(sizes, key=sizes.__getitem__, default=None)
        self.warnings: list[str] = []

    def is_visible(self, name: str) -> bool:
        return name == self._largest

    def cells(self, name: str) -> pl.DataFrame:
        table = self._named[name]
        rows = pl.Series(table.rows, dtype=pl.List(pl.String))
        return pl.DataFrame(
            {f"c{at}": rows.list.get(at, null_on_oob=True).replace("", None) for at in range(table.width)}
        )

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_code = tag in ("script", "style")
        if tag == "table":
            self._tables.append(_Table())
            self._open.append(self._tables[-1])
        elif self._open and tag == "tr":
            self._open[-1].close_cell()
            self._open[-1].rows.append([])
        elif self._open and tag in ("td", "th"):
            table, given = self._open[-1], dict(attrs)
            table.open_cell(min(_span(given.get("colspan")), WIDEST_SPAN), _span(given.get("rowspan")))
            limits.check_shape(len(table.rows), table.width, self._size)
        elif tag in _BREAKS:
            self._add("\n")

    def handle_endtag(self, tag: str) -> None:
        self._in_code = False
        if self._open and tag in ("td", "th", "tr", "table"):
            (self._open.pop() if tag == "table" else self._open[-1]).close_cell()
        elif tag in _BREAKS:
            self._add("\n")

    def handle_data(self, data: str) -> None:
        if not self._in_code:
            self._add(_SPACES.sub(" ", data))

    def _add(self, text: str) -> None:
        if self._open and (pieces := self._open[-1].pieces) is not None:
            pieces.append(text)


def _span(given: str | None) -> int:
    return int(found[1]) if (found := re.match(r"\s*0*([1-9]\d{0,5})", given or "")) else 1
