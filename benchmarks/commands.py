"""Wall time and peak memory of whole commands, from starting Python to the last byte written."""

import tempfile
from pathlib import Path

from benchmarks import workload
from benchmarks.timing import STRSIM, process

RATIO = ("-c", "name", "-m", "ratio", "-t", "0.9")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        small = workload.write("names", 1000, folder / "small")
        large = workload.write("names", 1_000_000, folder / "large")
        print("--help                         ", process(*STRSIM, "--help", runs=5))
        print("1,000 names by ratio, first run", process(*STRSIM, "dedupe", small, *RATIO, NUMBA_CACHE_DIR=scratch))
        print("1,000 names by ratio           ", process(*STRSIM, "dedupe", small, *RATIO, runs=5))
        print("a million names by ratio       ", process(*STRSIM, "dedupe", large, *RATIO, runs=2))


if __name__ == "__main__":
    main()
