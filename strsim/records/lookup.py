"""A table that is indexed once and asked often."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from threading import Lock
from typing import Any, NamedTuple

import polars as pl

from strsim.errors import InputError, OptionError
from strsim.matcher.decide.constraints import Constraints
from strsim.matcher.finders import AutoFinder, Finder, MeasureFinder, Request
from strsim.records.choosing import Targets, choose, offers_from
from strsim.records.column_pairs import telling_columns
from strsim.records.join_table import join_table
from strsim.records.joining import check_top
from strsim.records.selection import compared_columns
from strsim.records.settings import Settings
from strsim.records.tables import as_column, as_table, as_text_column
from strsim.text.names import Names, as_list
from strsim.wording import listed

ROWS_ADDED_CHEAPLY = 0.05  # past this share of the table, the whole index is built again
SMALL_TABLE = 2000


@dataclass(frozen=True)
class Match:
    row: int  # its position in the table, from 0
    record: dict[str, Any]
    score: float
    ambiguous: bool  # another row is as good, or nearly


class _State(NamedTuple):
    """Replaced whole, so that a query sees the table either before an addition or after it."""

    table: pl.DataFrame
    targets: Targets
    base: Finder
    base_rows: int


class Lookup:
    """Answers single queries and batches from any number of threads. Its options mean what they do in `join`.

    >>> Lookup(["Elm Mill", "Oak Farm Ltd"]).match("OAK FARMS").record
    {'value': 'Oak Farm Ltd'}
    """

    def __init__(
        self,
        table: Any,
        columns: Names = None,
        *,
        exclude: Names = None,
        id: str | None = None,
        measure: str = "auto",
        threshold: float | None = None,
        max_distance: float | None = None,
        ngram: int = 2,
        normalize: str = "standard",
        missing: Iterable[str] | None = None,
        strict: bool = False,
        loose: bool = False,
        synonyms: Any = None,
        ignore_words: Iterable[str] | None = None,
        workers: int | None = None,
    ) -> None:
        self._settings = Settings.parse(
            measure, threshold, max_distance, ngram, normalize, missing, strict, loose, synonyms, ignore_words
        )
        if self._settings.kind != "text":
            raise OptionError(f"a Lookup compares text; for {self._settings.kind} use join")
        table = as_table(table)
        self.columns = compared_columns(table, columns, exclude, id)
        if not as_list(columns):
            self.columns = telling_columns(table, [name for name in table.columns if name not in self.columns])
        self._workers, self._adding = workers, Lock()
        self._state = self._built(table)

    def __len__(self) -> int:
        return self._state.table.height

    def match(self, query: str | Mapping[str, Any]) -> Match | None:
        """The best match, if there is one. With several compared columns, the query maps their names to values."""
        state = self._state
        if isinstance(query, str) and len(self.columns) == 1:
            asked = [as_text_column(as_column([query]))]
        else:
            asked = self._compared(as_table([query]))
        hits = state.targets.finder.find(asked, Request(misses=False))
        if not len(hits.left):
            return None
        offers = offers_from(hits, asked, state.targets, 1, Constraints(), rotate=False)
        best, _, tied = (column[0] for column in choose(offers, state.targets.finder, 1))
        if best < 0:
            return None
        row = int(offers.right[best])
        return Match(row, state.table.row(row, named=True), float(offers.scores[best]), bool(tied))

    def match_many(self, queries: Any, *, top: int = 1, runner_up: bool = True) -> pl.DataFrame:
        """A table like that of `join`. No query affects another's answer."""
        check_top(top)
        state, queries = self._state, as_table(queries)
        asked = self._compared(queries)
        hits = state.targets.finder.find(asked, Request(top, runner_up))
        offers = offers_from(hits, asked, state.targets, top, Constraints(), rotate=False)
        choice = choose(offers, state.targets.finder, queries.height)
        return join_table((queries, state.table), state.targets, hits, offers, choice, top=top)[0]

    def add(self, rows: Any) -> None:
        """Append rows, given as the table was. Queries go on meanwhile."""
        rows = as_table([rows] if isinstance(rows, str | Mapping) else rows)
        if not rows.height:
            return
        rows = rows.with_columns(self._named(rows)).drop(rows.columns if self._is_bare(rows) else [])
        with self._adding:
            state = self._state
            table = pl.concat([state.table, rows], how="diagonal_relaxed")
            if state.base_rows < SMALL_TABLE or table.height > state.base_rows * (1 + ROWS_ADDED_CHEAPLY):
                self._state = self._built(table)
            else:
                finder = state.base.extended(self._compared(table[state.base_rows :]))
                self._state = state._replace(table=table, targets=Targets(finder, self._compared(table)))

    def _built(self, table: pl.DataFrame) -> _State:
        settings, values = self._settings, self._compared(table)
        finder: Finder
        if settings.criterion:
            finder = MeasureFinder.of(values, settings.criterion, settings.cleaning, self._workers)
        else:
            finder = AutoFinder.of(values, None, settings.cleaning, settings.threshold, self._workers)
        return _State(table, Targets(finder, values), finder, table.height)

    def _is_bare(self, table: pl.DataFrame) -> bool:
        """A plain list of values stands for the one compared column."""
        return table.width == len(self.columns) == 1 and table.columns != self.columns

    def _named(self, table: pl.DataFrame) -> list[pl.Series]:
        if self._is_bare(table):
            return [table.to_series().alias(self.columns[0])]
        if not set(self.columns) & set(table.columns):
            raise InputError(f"give values for {listed(self.columns)} by name, or choose one column to look in")
        return [
            table.get_column(name, default=pl.Series(name, [None] * table.height, pl.Null)) for name in self.columns
        ]

    def _compared(self, table: pl.DataFrame) -> list[pl.Series]:
        return list(map(as_text_column, self._named(table)))
