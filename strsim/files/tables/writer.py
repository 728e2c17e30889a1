"""The one way out for tables: picks a format from the file's name."""

import gzip
import os
from collections.abc import Iterable
from contextlib import nullcontext
from typing import BinaryIO, cast

import polars as pl

from strsim.errors import OptionError
from strsim.files.atomic import replacing
from strsim.files.sources import PathLike, suffix_of
from strsim.files.tables import fasta, formulas
from strsim.files.tables.loaded import Dialect

FORMATS = {
    **dict.fromkeys((".csv", ".txt", ""), "csv"),
    **dict.fromkeys((".tsv", ".tab"), "tsv"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys(fasta.SUFFIXES, "fasta"),
    ".json": "json",
    ".parquet": "parquet",
    ".xlsx": "xlsx",
}
STREAMED = ("csv", "tsv", "jsonl")
ROWS_PER_WRITE = 200_000


def format_of(path: PathLike) -> str:
    if (suffix := suffix_of(path)) not in FORMATS:
        raise OptionError(f"cannot write {suffix} files; end the name in .csv, .tsv, .xlsx, .parquet or .jsonl")
    return FORMATS[suffix]


def write_parts(
    parts: Iterable[pl.DataFrame], empty: pl.DataFrame, path: PathLike, dialect: Dialect, escape: bool
) -> None:
    """A table that comes in parts, whose columns `empty` has. Only the formats in STREAMED do not hold it all."""
    kind = format_of(path)
    packed = os.fspath(path).lower().endswith(".gz")
    with replacing(path) as raw, gzip.GzipFile("", "wb", 6, raw, 0) if packed else nullcontext(raw) as opened:
        file = cast(BinaryIO, opened)
        if kind == "jsonl":
            for part in parts:
                file.writelines(
                    rows.write_ndjson().encode() for rows in _without_bytes(part).iter_slices(ROWS_PER_WRITE)
                )
        elif kind in STREAMED:
            dialect = Dialect("\t", dialect.bom) if kind == "tsv" else dialect
            write_csv(empty, file, dialect, escape)
            for part in parts:
                write_csv(part, file, dialect, escape, header=False)
        else:
            _write_whole(pl.concat([empty, *parts], how="vertical_relaxed"), kind, file)


def _write_whole(table: pl.DataFrame, kind: str, file: BinaryIO) -> None:
    if kind == "parquet":
        table.write_parquet(_Sink(file))  # type: ignore[arg-type]
    elif kind == "fasta":
        fasta.write_fasta(table, file)
    elif kind == "json":
        file.write(_without_bytes(table).write_json().encode())
    else:
        from strsim.files.tables.xlsx_writer import write_xlsx

        write_xlsx(flattened(table), file)


class _Sink:
    """Hides the file's descriptor from Polars, which would otherwise write past any gzip layer."""

    def __init__(self, file: BinaryIO) -> None:
        self.write, self.flush = file.write, file.flush


def write_csv(table: pl.DataFrame, file: BinaryIO, dialect: Dialect, escape: bool = False, header: bool = True) -> None:
    table = formulas.escape_formulas(flattened(table)) if escape else flattened(table)
    if dialect.bom and header:
        file.write("\ufeff".encode())
    separator = dialect.separator if dialect.separator.isascii() else ","
    # Polars writes empty text as "". That is noise, except in a lone column, where it keeps the row from vanishing.
    blank = pl.col(pl.String).replace("", None) if table.width > 1 else pl.col(pl.String).fill_null("")
    for start in range(0, max(table.height, 1), ROWS_PER_WRITE):
        part = table.slice(start, ROWS_PER_WRITE).with_columns(blank)
        file.write(part.write_csv(separator=separator, include_header=header and not start).encode())


def _without_bytes(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(column.bin.encode("hex") for column in table if column.dtype == pl.Binary)


def flattened(table: pl.DataFrame) -> pl.DataFrame:
    """Lists and structs as JSON text, and durations in ISO 8601, for formats whose cells are flat."""

    def flat(column: pl.Series) -> pl.Series:
        if column.dtype == pl.Duration:
            return column.dt.to_string()
        wrapped = column.alias("v").to_frame().to_struct().struct.json_encode()
        return wrapped.str.strip_prefix('{"v":').str.strip_suffix("}").set(column.is_null(), None).alias(column.name)

    changed = [flat(column) for column in table if column.dtype.is_nested() or column.dtype == pl.Duration]
    return _without_bytes(table).with_columns(changed)
