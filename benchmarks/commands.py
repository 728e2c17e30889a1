"""Wall time and peak memory of small commands, from starting Python to the last byte written."""

import sys
import tempfile
from pathlib import Path

from benchmarks import workload
from benchmarks.timing import STRSIM, process

README_JOBS = (
    "dedupe fixtures/customers.csv -o {}/out.csv --report {}/report.html",
    "join fixtures/invoices.csv fixtures/suppliers.csv -o {}/out.xlsx",
    "suggest -w fixtures/words.txt recieve adress",
    "suggest -w fixtures/words.txt --text fixtures/letter.txt --fix",
    "docs fixtures/essays --template fixtures/prompt.txt --report {}/report.html",
)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        names, people = (workload.write(kind, 1000, Path(scratch, kind)) for kind in ("names", "people"))
        print("--help", process(*STRSIM, "--help", runs=5))
        print("importing Polars and numba", process(sys.executable, "-c", "import numba, polars", runs=5))
        ready = {"NUMBA_CACHE_DIR": str(Path(scratch, "ready"))}
        print("compile", process(*STRSIM, "compile", **ready))
        for job in (*README_JOBS, f"dedupe {names} -c name -m ratio", f"dedupe {people}"):
            command = (*STRSIM, *job.replace("{}", scratch).split())
            with tempfile.TemporaryDirectory() as empty:
                first = process(*command, NUMBA_CACHE_DIR=empty)
            print(f"{job[:60]:60} empty cache {first}  compiled {process(*command, runs=3, **ready)}")


if __name__ == "__main__":
    main()
