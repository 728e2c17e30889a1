"""Wall time and peak memory of small commands, from starting Python to the last byte written."""

import tempfile
from pathlib import Path

from benchmarks import workload
from benchmarks.timing import STRSIM, process


def main():
    with tempfile.TemporaryDirectory() as scratch:
        names, people = (workload.write(kind, 1000, Path(scratch, kind)) for kind in ("names", "people"))
        print("--help                         ", process(*STRSIM, "--help", runs=5))
        for name, job in (("1,000 names by ratio", (names, "-c", "name", "-m", "ratio")), ("1,000 people", (people,))):
            with tempfile.TemporaryDirectory() as cache:
                print(f"{name + ', first run':31}", process(*STRSIM, "dedupe", *job, NUMBA_CACHE_DIR=cache))
                print(f"{name:31}", process(*STRSIM, "dedupe", *job, runs=5, NUMBA_CACHE_DIR=cache))


if __name__ == "__main__":
    main()
