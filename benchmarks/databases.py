"""Reading a million rows from each database beside Parquet: the call alone, and a whole command."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

import strsim
from benchmarks.timing import STRSIM, fastest, process
from tests.postgres import PASSWORD, running_server

ROWS = 1_000_000


def customers():
    numbers = pl.Series(np.random.default_rng(0).permutation(ROWS))
    return pl.DataFrame(
        {
            "id": np.arange(ROWS),
            "name": "Oak Farm " + (numbers // 2).cast(pl.String),
            "address": numbers.cast(pl.String) + " Mill Lane",
            "owed": numbers * 0.37,
            "since": (numbers % 9000 + 11_000).cast(pl.Date),
        }
    )


def main():
    table = customers()
    with tempfile.TemporaryDirectory() as scratch, running_server() as port:
        sources = {
            "Parquet": Path(scratch, "t.parquet"),
            "DuckDB": Path(scratch, "t.duckdb"),
            "PostgreSQL": f"postgresql://ann:{PASSWORD}@127.0.0.1:{port}/postgres",
            "SQLite": Path(scratch, "t.sqlite"),
        }
        job = ("-c", "name", "-m", "levenshtein", "--max-distance", "0", "-q", "-o", Path(scratch, "out.parquet"))
        first = None
        for name, source in sources.items():
            strsim.write_table(table, source, output_table=None if name == "Parquet" else "customers")
            read, found = fastest(partial(strsim.read_table, source))
            if not found.cast(pl.String).equals(table.cast(pl.String)):
                sys.exit("the tables differ")
            whole = process(*STRSIM, "dedupe", source, *job, runs=2).seconds
            first = first or (read, whole)
            print(
                f"{name:11} read {read:5.2f} s {read / first[0]:5.1f}x  dedupe {whole:5.2f} s {whole / first[1]:4.1f}x"
            )


if __name__ == "__main__":
    main()
