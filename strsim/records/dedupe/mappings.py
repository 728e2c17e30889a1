"""Mappings: for one column, the canonical spelling of each value. People edit them and use them again."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from strsim.errors import InputError, OptionError
from strsim.files.sources import PathLike, suffix_of
from strsim.files.tables.writer import FORMATS, format_of
from strsim.records.inputs.row_ids import as_typed, text_safe
from strsim.records.inputs.tables import as_table, as_text_column, named_columns, table_or_file, write_table
from strsim.runtime.arrays import Ints
from strsim.text.column_names import folded
from strsim.wording import listed, quoted

COLUMNS = ("value", "canonical_value")
VERSION, VERSION_COLUMN = 1, "format_version"  # version 1 has no such column; any later version will


@dataclass(frozen=True)
class AppliedMapping:
    """Listed values that the table lacks are added as rows after its own, so that new values can match them."""

    lines: pl.DataFrame  # value, canonical_value
    values: pl.Series  # the table's column, and then the added rows
    spellings: pl.Series  # for each of those, its canonical value, or null if it is not listed

    @classmethod
    def of(cls, source: Any, column: pl.Series) -> "AppliedMapping":
        lines, cells = _read(source), as_text_column(column)
        # A canonical value stands for itself, unless it has a line of its own.
        known = pl.concat([lines, lines.with_columns(value="canonical_value")]).unique(
            "value", keep="first", maintain_order=True
        )
        values = pl.concat([cells, known["value"].filter(~known["value"].is_in(cells.implode())).alias(cells.name)])
        return cls(lines, values, values.replace_strict(*known, default=None, return_dtype=pl.String))

    @property
    def labels(self) -> Ints:
        """A number for each canonical value, or -1."""
        return self.spellings.rank("dense").cast(pl.Int64).fill_null(-1).to_numpy()

    @property
    def warnings(self) -> list[str]:
        """A stray space is hard to see in a spreadsheet, and it makes a second cluster."""
        written = self.lines["canonical_value"].unique(maintain_order=True)
        spaced = written.str.replace_all(r"\s+", " ").str.strip_chars()
        return [
            f"the mapping's canonical values {listed(written.filter(spaced == alike))} differ only in spacing,"
            " and are kept apart"
            for alike in spaced.filter(spaced.is_duplicated()).head(1)
        ]


def _read(source: Any) -> pl.DataFrame:
    if isinstance(source, Mapping) and all(isinstance(value, str) for value in source.values()):
        source = pl.DataFrame([list(source), list(source.values())], dict.fromkeys(COLUMNS, pl.String), orient="col")
    table = table_or_file(source, COLUMNS)
    if VERSION_COLUMN in map(folded, table.columns):
        for version in set(named_columns(table, "mapping's lines", VERSION_COLUMN)[0].drop_nulls()) - {
            "",
            str(VERSION),
        }:
            raise InputError(
                f"the mapping has format version {version}, and this strsim reads up to {VERSION}; upgrade"
            )
    columns = named_columns(table, "mapping's lines", *COLUMNS)
    is_csv = isinstance(source, str | os.PathLike) and FORMATS.get(suffix_of(source)) in ("csv", "tsv")
    lines = pl.DataFrame(dict(zip(COLUMNS, map(as_typed, columns) if is_csv else columns, strict=True)))
    lines = lines.filter(pl.all_horizontal(pl.all().str.strip_chars() != "")).unique(maintain_order=True)
    for value in lines["value"].filter(lines["value"].is_duplicated()).head(1):
        first, second = lines.filter(value=value)["canonical_value"][:2]
        raise InputError(f"the mapping sends {quoted(value)} to both {quoted(first)} and {quoted(second)}; keep one")
    return lines


def mapping_table(values: pl.Series, spellings: pl.Series, rows: int) -> pl.DataFrame:
    """One line for each distinct value. Values past the first `rows` came from an earlier mapping, and count 0."""
    found = pl.DataFrame({"value": values, "canonical_value": spellings, "count": np.arange(len(values)) < rows})
    # Decisions can put identical rows in different clusters. The value then goes where most of them went.
    found = (
        found.filter(pl.col("value").str.strip_chars() != "")
        .group_by(COLUMNS)
        .agg(pl.col("count").sum().cast(pl.Int64))
    )
    found = (
        found.sort("count", "canonical_value", descending=[True, False])
        .group_by("value")
        .agg(pl.first("canonical_value"), pl.sum("count"))
    )
    return found.sort(-pl.col("count").sum().over("canonical_value"), "canonical_value", -pl.col("count"), "value")


def save_mapping(mapping: Any, path: PathLike) -> None:
    """Write a result's `mapping` so that it can be edited in a spreadsheet."""
    if mapping is None:
        raise OptionError("a mapping is for one column of text; name it with -c")
    table = as_table(mapping)
    is_csv = format_of(path) in ("csv", "tsv")
    table = table.with_columns(text_safe(table[name]).alias(name) for name in COLUMNS if is_csv)
    write_table(table, path, bom=True)
