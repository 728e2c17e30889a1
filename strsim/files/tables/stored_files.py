"""The files of one table, which a cluster's workers have read into its shared folder."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import polars as pl

from strsim.files.sources import name_of
from strsim.files.tables.cells import CELL
from strsim.files.tables.loaded import Dialect, Loaded, ReadOptions
from strsim.files.tables.reader import as_one_table, load_table
from strsim.runtime.dask import Cluster
from strsim.runtime.stored_columns import as_frame, derived, end_to_end, stored, table_of


@dataclass(frozen=True)
class StoredFiles:
    names: Sequence[str]  # as they were typed
    outlines: Sequence[Loaded]  # with no rows
    columns: Sequence[list[pl.Series]]

    @classmethod
    def read(cls, cluster: Cluster, names: Sequence[str], here: str, options: ReadOptions) -> "StoredFiles":
        """`here` is the folder in which the names were typed."""
        reads = [(partial(_read, name, here, options),) for name in names]
        return cls(names, *zip(*cluster.run(reads, "Reading"), strict=True))

    @cached_property
    def outline(self) -> Loaded:
        return as_one_table(self.names, self.outlines)

    def gathered(self) -> Loaded:
        """The whole table, in this process."""
        parts = zip(self.outlines, self.columns, strict=True)
        return as_one_table(self.names, [replace(outline, typed=as_frame(own)) for outline, own in parts])

    def in_parts(self) -> Loaded | None:
        """As a stored table. None unless the files are tables with the same columns, each of one type."""
        schema, sources = self.outlines[0].typed.schema, list(map(name_of, self.names))
        are_alike = all(outline.typed.schema == schema for outline in self.outlines)
        if (
            not (schema and are_alike)
            or CELL in schema.values()
            or self.outline.sequences
            or len({*sources}) < len(sources)
        ):
            return None
        parts = self.columns
        if name := self.outline.dialect.source_column:
            parts = [[*own, _repeated(name, source, len(own[0]))] for own, source in zip(parts, sources, strict=True)]
        return replace(self.outline, typed=table_of([end_to_end(pieces) for pieces in zip(*parts, strict=True)]))


def _repeated(name: str, text: str, length: int) -> pl.Series:
    return derived(name, length, partial(pl.Series(name, [text]).new_from_index, 0, length))


def _read(name: str, here: str, options: ReadOptions) -> tuple[Loaded, list[pl.Series]]:
    loaded = load_table(path := os.path.join(here, name), options)
    notes, warnings = (
        [name_of(name) + line.removeprefix(name_of(path)) for line in lines]
        for lines in (loaded.notes, loaded.warnings)
    )
    return Loaded(loaded.typed.clear(), Dialect(), notes, warnings, loaded.sequences), stored(loaded.typed)
