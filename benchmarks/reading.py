"""Reading a clean seven-column CSV beside `polars.read_csv`, and how time and memory grow."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import polars as pl

import strsim
from benchmarks import workload
from benchmarks.timing import fastest, process


def main():
    with tempfile.TemporaryDirectory() as scratch:
        table = pl.read_csv(workload.write("people", 1_000_000, Path(scratch)), infer_schema=False).drop("id")
        for rows in (100_000, 300_000, 1_000_000):
            path = Path(scratch, f"{rows}.csv")
            table.head(rows).write_csv(path)
            ours, read = fastest(partial(strsim.read_table, path))
            theirs, expected = fastest(partial(pl.read_csv, path, infer_schema=False))
            if not read.equals(expected.fill_null("")):
                sys.exit("the tables differ")
            peak = process(sys.executable, "-c", "import strsim, sys; strsim.read_table(sys.argv[1])", path).gigabytes
            print(f"{rows:>9,} rows  {ours:5.2f} s  polars {theirs:5.2f} s  peak {peak:4.2f} GB")


if __name__ == "__main__":
    main()
