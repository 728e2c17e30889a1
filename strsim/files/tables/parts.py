"""A table a part at a time, so that one larger than memory can be read."""

import lzma
import os
import sys
import zlib
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from typing import BinaryIO

import polars as pl

from strsim import limits
from strsim.errors import InputError, LimitError
from strsim.files.guard import will_read
from strsim.files.sources import PACKED_SUFFIX, STDIN, PathLike, decode, name_of, naming, suffix_of
from strsim.files.tables.delimited import read_delimited
from strsim.files.tables.json_tables import read_json
from strsim.files.tables.loaded import Loaded, ReadOptions
from strsim.files.tables.reader import load_table

PART_BYTES = 1 << 24
PARQUET_ROWS = 10_000
_BY_LINE, _DELIMITED = (".jsonl", ".ndjson"), (".csv", ".tsv")


def table_parts(path: PathLike, options: ReadOptions) -> Iterator[Loaded]:
    """A small table, or one in a format that cannot be cut, is one part. Parts of JSON Lines may differ in columns."""
    suffix, is_packed = suffix_of(path), PACKED_SUFFIX.search(os.fspath(path))
    is_large = path != STDIN and os.path.isfile(path) and os.path.getsize(path) > PART_BYTES
    if is_large and suffix == ".parquet" and not is_packed:
        yield from _parquet_parts(path)
    elif is_large and suffix in (*_BY_LINE, *_DELIMITED):
        yield from _text_parts(path, options)
    else:
        yield load_table(path, options)


def _parquet_parts(path: PathLike) -> Iterator[Loaded]:
    will_read(path)
    try:
        scan = pl.scan_parquet(os.fspath(path), glob=False)
        rows = scan.select(pl.len()).collect().item()
        size = max(rows * 4 * PART_BYTES // os.path.getsize(path), PARQUET_ROWS)
        for start in range(0, rows, size):
            yield Loaded(scan.slice(start, size).collect())
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise InputError(f"{name_of(path)}: the Parquet data is damaged or cut short; fetch the file again") from None


def _blocks(path: PathLike, quoted: bool) -> Iterator[bytes]:
    """Each ends with a whole line, which if cells are `quoted` is outside them."""
    packed = PACKED_SUFFIX.search(os.fspath(path))
    zstd = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    module = import_module(
        {"gz": "gzip", "bz2": "bz2", "xz": "lzma", "zst": zstd}[packed[1].lower()] if packed else "io"
    )
    try:
        file: BinaryIO
        with module.open(path, "rb") as file:
            while block := file.read(PART_BYTES):
                lines, room, quotes = [block], 4 * limits.LONGEST_CELL, block.count(b'"')
                while (not lines[-1].endswith(b"\n") or (quoted and quotes % 2)) and (line := file.readline(room)):
                    lines.append(line)
                    quotes, room = quotes + line.count(b'"'), room - len(line)
                    if not room:
                        raise LimitError("a row or a quotation mark in it never ends; save it as JSON Lines or Parquet")
                yield b"".join(lines)
    except (OSError, EOFError, zlib.error, lzma.LZMAError, getattr(module, "ZstdError", OSError)):
        raise InputError("it cannot be read, or is damaged or cut short; fetch the file again") from None


def _text_parts(path: PathLike, options: ReadOptions) -> Iterator[Loaded]:
    will_read(path)
    suffix, first, rows, encoding = suffix_of(path), None, 0, options.encoding
    with naming(path):
        for block in _blocks(path, quoted=suffix == ".csv"):
            if b"\0" in block[:1000]:  # UTF-16, whose lines do not end where these blocks do
                break
            try:
                text, encoding, had_bom, doubt = decode(block, encoding)
                if suffix in _BY_LINE:
                    part = read_json(text, by_line=True) if not text.isspace() else Loaded(pl.DataFrame())
                elif first is None:
                    part = first = read_delimited(text, options)
                    part.dialect = replace(part.dialect, bom=had_bom or encoding is not None)
                else:
                    header = first.typed.clear().write_csv(separator=first.dialect.separator)
                    part = read_delimited(header + text, ReadOptions(first.dialect.separator, skip_rows=0))
            except InputError as error:
                raise InputError(
                    f"after row {rows:,}, counting on from there: {error}" if rows else str(error)
                ) from None
            part.warnings = [f"{name_of(path)}: {said}" for said in (*part.warnings, doubt) if said]
            part.notes = [f"{name_of(path)}: {said}" for said in part.notes]
            rows += part.typed.height
            yield part
        else:
            return
    if rows:
        raise InputError(f"{name_of(path)}: it holds NUL bytes after row {rows:,}, so it may be damaged")
    yield load_table(path, options)
