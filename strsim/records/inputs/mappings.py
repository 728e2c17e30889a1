"""Mappings: for one column, the canonical spelling of each value. People edit them and use them again."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from strsim.errors import InputError, OptionError
from strsim.files.sources import PathLike, suffix_of
from strsim.files.tables.cells import CELL, as_cells
from strsim.files.tables.loaded import Dialect, Loaded, ReadOptions
from strsim.files.tables.reader import load_table
from strsim.files.tables.writer import FORMATS, format_of, write_parts
from strsim.records.inputs.row_ids import as_typed, text_safe
from strsim.records.inputs.tables import as_table, as_text_column, named_columns, table_or_file
from strsim.runtime.arrays import Ints
from strsim.runtime.threads import notify
from strsim.text.column_names import folded
from strsim.wording import counted, listed, quoted

COLUMNS = ("value", "canonical_value")
VERSION, VERSION_COLUMN = 1, "format_version"  # version 1 has no such column; any later version will

# For each file, the lines that this process chose. Nobody typed them, so a later save, as in a review, may change them.
_written: dict[str, pl.DataFrame] = {}


@dataclass(frozen=True)
class AppliedMapping:
    """Listed values that the table lacks are added as rows after its own, so that new values can match them."""

    lines: pl.DataFrame  # value, canonical_value
    values: pl.Series  # the table's column, and then the added rows
    spellings: pl.Series  # for each of those, its canonical value, or null if it is not listed

    @classmethod
    def of(cls, source: Any, column: pl.Series) -> "AppliedMapping":
        lines, cells = read_mapping(source), as_text_column(column)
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


def read_mapping(source: Any) -> pl.DataFrame:
    if isinstance(source, Mapping) and all(isinstance(value, str) for value in source.values()):
        source = pl.DataFrame([list(source), list(source.values())], dict.fromkeys(COLUMNS, pl.String), orient="col")
    table = table_or_file(source, COLUMNS)
    _check_version(table)
    lines = _pairs(table, isinstance(source, str | os.PathLike) and FORMATS.get(suffix_of(source)) in ("csv", "tsv"))
    lines = lines.filter(pl.all_horizontal(pl.all().str.strip_chars() != "")).unique(maintain_order=True)
    for value in lines["value"].filter(lines["value"].is_duplicated()).head(1):
        first, second = lines.filter(value=value)["canonical_value"][:2]
        raise InputError(f"the mapping sends {quoted(value)} to both {quoted(first)} and {quoted(second)}; keep one")
    return lines


def _check_version(table: pl.DataFrame) -> None:
    if VERSION_COLUMN in map(folded, table.columns):
        (versions,) = named_columns(table, "mapping's lines", VERSION_COLUMN)
        for version in set(versions.drop_nulls()) - {"", str(VERSION)}:
            raise InputError(
                f"the mapping has format version {version}, and this strsim reads up to {VERSION}; upgrade"
            )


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
        found.sort(pl.col("canonical_value") == "", "count", "canonical_value", descending=[False, True, False])
        .group_by("value")
        .agg(pl.first("canonical_value"), pl.sum("count"))
    )
    return found.sort(-pl.col("count").sum().over("canonical_value"), "canonical_value", -pl.col("count"), "value")


def save_mapping(mapping: Any, path: PathLike, *, applied: Any = None) -> None:
    """Write a result's `mapping` so that it can be edited in a spreadsheet.

    A mapping that is there already gets the new values and counts, and keeps all else. Its canonical values stand,
    except in lines that are also in `applied`, the mapping that the result was made with.
    """
    if mapping is None:
        raise OptionError("a mapping is for one column of text; name it with -c")
    table, key = as_table(mapping), os.path.realpath(path)
    is_csv = format_of(path) in ("csv", "tsv")
    spelled, dialect, kept = text_safe if is_csv else pl.Series.clone, Dialect(bom=True), _pairs(table).clear()
    if earlier := earlier_mapping(path):
        lines = _pairs(earlier.table, is_csv)
        own = pl.concat([_written.get(key, kept), kept if applied is None else read_mapping(applied)])
        kept = lines.filter(pl.col("canonical_value").str.strip_chars() != "").join(own, COLUMNS, "anti")
        table = _following(table, kept, path)
        written, dialect = _updated(earlier, lines, table, spelled), earlier.dialect
    else:
        written = table.with_columns(spelled(table[name]).alias(name) for name in COLUMNS)
    write_parts([written], written.clear(), path, replace(dialect, bom=True), escape=False)
    _written[key] = _pairs(table).join(kept, "value", "anti")


def earlier_mapping(path: PathLike) -> Loaded | None:
    """The file that is there already, if any. Fails if it is no mapping."""
    if not os.path.isfile(path) or not os.path.getsize(path):
        return None
    loaded = load_table(path, ReadOptions(expected=COLUMNS))
    if not set(COLUMNS) <= set(map(folded, loaded.typed.columns)):
        raise InputError(f"{path} is already there and is not a mapping; name another")
    _check_version(loaded.table)
    return loaded


def _pairs(table: pl.DataFrame, is_csv: bool = False) -> pl.DataFrame:
    columns = named_columns(table, "mapping's lines", *COLUMNS)
    return pl.DataFrame(dict(zip(COLUMNS, map(as_typed, columns) if is_csv else columns, strict=True))).fill_null("")


def _following(found: pl.DataFrame, kept: pl.DataFrame, path: PathLike) -> pl.DataFrame:
    """A kept line stands, and a new value goes where the kept lines send the rest of its cluster."""
    kept = kept.unique("value", keep="first", maintain_order=True)
    own = found["value"].replace_strict(*kept, default=None, return_dtype=pl.String)
    if differing := int((own != found["canonical_value"]).sum()):
        notify(
            f"{path} keeps its own canonical value for {counted(differing, 'value')}, unlike this result; "
            "give it as --mapping to apply it, or delete it to start again"
        )
    of_cluster = (
        pl.col("listed").sort_by(pl.col("value") != pl.col("canonical_value"), maintain_order=True).drop_nulls()
    )
    # A join's values are no clusters: its canonical values come from another table, and some are blank.
    are_clusters = found["canonical_value"].is_in(found["value"].implode()).all()
    spelling = pl.coalesce("listed", *[of_cluster.first().over("canonical_value")] * are_clusters, "canonical_value")
    return found.with_columns(listed=own).with_columns(canonical_value=spelling).drop("listed")


def _updated(
    earlier: Loaded, lines: pl.DataFrame, found: pl.DataFrame, spelled: Callable[[pl.Series], pl.Series]
) -> pl.DataFrame:
    """The file's table with this run's canonical values and counts, and a row for each new value."""
    old, names = earlier.typed, {folded(name): name for name in earlier.typed.columns}
    added = found.join(lines, "value", "anti", maintain_order="left")
    lines = pl.concat([lines, _pairs(added).with_columns(canonical_value=pl.lit(""))])
    now = lines.select("value").join(found, "value", "left", maintain_order="left")
    is_new = pl.int_range(lines.height, eager=True) >= old.height
    changes = {
        "value": (spelled(now["value"]), is_new),
        "canonical_value": (spelled(now["canonical_value"]), now["canonical_value"] != lines["canonical_value"]),
        **({"count": (now["count"].fill_null(0), lines["value"] != "")} if "count" in now and "count" in names else {}),
    }
    table = pl.concat([old, old.clear(added.height)])
    for name, (new, is_changed) in changes.items():
        column = table.get_column(names[name])
        new = as_cells(new) if column.dtype == CELL else new.cast(column.dtype)
        table = table.with_columns(new.zip_with(is_changed.fill_null(False), column).alias(column.name))
    earlier.origin.edited = tuple(names[name] for name in changes)
    return table
