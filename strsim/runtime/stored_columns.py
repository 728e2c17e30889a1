"""Columns and tables that stay in a cluster's shared folder, and are read each time that they are used."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, cast

import numpy as np
import polars as pl

from strsim.runtime.arrays import Ints, offsets_of
from strsim.runtime.spilling import Span, saved, shared_folder


@dataclass(frozen=True)
class StoredColumn:
    """Stands in for a `pl.Series`. `column[:]` gives the real one."""

    name: str
    dtype: pl.DataType
    length: int
    read: Callable[[], pl.Series]
    may_have_nulls: bool = True
    size: float = 0  # in bytes
    pieces: Sequence[pl.Series] = ()  # one in each part of a table

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, at: Any) -> Any:
        return self.read()[at]

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        return getattr(self.read(), attribute)

    def has_nulls(self) -> bool:
        return self.may_have_nulls and self.read().has_nulls()

    def estimated_size(self) -> float:
        return self.size


def _column(*fields: Any) -> pl.Series:
    return cast(pl.Series, StoredColumn(*fields))


def stored(columns: Iterable[pl.Series]) -> list[pl.Series]:
    """The same columns, but on disk if the job has a shared folder. Each is let go before the next is taken."""
    if (folder := shared_folder.get()) is None:
        return list(columns)
    outlines = []

    def written(column: pl.Series) -> memoryview:
        outlines.append((column.name, column.dtype, len(column), column.has_nulls()))
        # In the newer form, a few rows of a column can bring all of its text along.
        return column.to_frame().write_ipc(None, compat_level=pl.CompatLevel.oldest()).getbuffer()

    spans = saved(map(written, columns), folder)
    return [
        _column(name, dtype, length, partial(_read, span), has_nulls, span.size)
        for (name, dtype, length, has_nulls), span in zip(outlines, spans, strict=True)
    ]


def _read(span: Span) -> pl.Series:
    return pl.read_ipc(span.read()).to_series()


def derived(name: str, length: int, made: Callable[[], pl.Series], size: float = 0) -> pl.Series:
    """A column of text that is made whenever it is read."""
    return _column(name, pl.String(), length, made, True, size)


def end_to_end(pieces: Sequence[pl.Series]) -> pl.Series:
    """One stored column, from its piece in each part of a table."""
    has_nulls, size = any(piece.has_nulls() for piece in pieces), sum(piece.estimated_size() for piece in pieces)
    read = partial(_joined, pieces)
    return _column(pieces[0].name, pieces[0].dtype, sum(map(len, pieces)), read, has_nulls, size, pieces)


def _joined(pieces: Sequence[pl.Series]) -> pl.Series:
    return pl.concat(piece[:] for piece in pieces)


class StoredTable:
    """Stands in for a `pl.DataFrame`, as far as the plan and the summary use one."""

    def __init__(self, columns: Sequence[StoredColumn]) -> None:
        self._by_name = {column.name: cast(pl.Series, column) for column in columns}
        self.columns, self.height, self.width = list(self._by_name), len(columns[0]), len(columns)
        self.parts = list(zip(*(column.pieces for column in columns), strict=True))
        self.starts = offsets_of(np.array([len(part[0]) for part in self.parts]))

    def __iter__(self) -> Iterator[pl.Series]:
        return iter(self._by_name.values())

    def __getitem__(self, at: str | Ints) -> Any:
        """A column, or some rows."""
        if isinstance(at, str):
            return self.get_column(at)
        order = np.argsort(at, kind="stable")
        wanted = zip(self.parts, self.in_each_part(at[order]), strict=True)
        return pl.concat(as_frame(part)[rows] for part, rows in wanted)[np.argsort(order)]

    def in_each_part(self, rows: Ints) -> list[Ints]:
        """From sorted rows of the table."""
        found = np.split(rows, rows.searchsorted(self.starts[1:-1]))
        return [own - own.dtype.type(start) for own, start in zip(found, self.starts, strict=False)]

    def get_column(self, name: str) -> pl.Series:
        return self._by_name[name][:]

    def hash_rows(self) -> pl.Series:
        return pl.concat(as_frame(part).hash_rows() for part in self.parts)


def stored_rows(table: pl.DataFrame, sizes: Ints) -> list[pl.Series]:
    """Runs of the table's rows, each as one column. `rows_from` puts such runs together."""
    rows = table.to_struct()
    return stored(rows[start:stop] for start, stop in pairwise(offsets_of(sizes).tolist()))


def rows_from(runs: Sequence[pl.Series]) -> pl.DataFrame:
    return _joined(runs).struct.unnest()


def as_frame(columns: Iterable[pl.Series]) -> pl.DataFrame:
    return pl.DataFrame([column[:] for column in columns])


def table_of(columns: Sequence[Any]) -> pl.DataFrame:
    """A stored table, if the columns are stored."""
    is_stored = bool(columns) and isinstance(columns[0], StoredColumn)
    return cast(pl.DataFrame, StoredTable(columns)) if is_stored else pl.DataFrame(columns)


def columns_of(table: pl.DataFrame, names: Iterable[str]) -> list[pl.Series]:
    """Unlike `get_column`, this reads no stored column."""
    by_name = {column.name: column for column in table}
    return [by_name[name] for name in names]
