"""Fits every weight that strsim ships, and prints the figures with each family of sets left out of the fit."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from training.known_words import write_known_words
from training.letter_tables import write_letter_tables
from training.runs import run

PARTS = ("words", "dedupe", "join", "spelling", "typos")


def main():
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of labelled data")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to fit")
    parser.add_argument("--no-folds", action="store_true", help="skip the fits that leave a family out")
    parser.add_argument(
        "--cache", type=Path, help="a folder that keeps the prepared tables and the fits, for the next run"
    )
    parser.add_argument("--prose", nargs="+", default=[], help="well-edited English, for the typos")
    options = parser.parse_args()
    if "dedupe" not in options.only and "join" in options.only and not (options.cache or options.no_folds):
        parser.error("the join's folds start from those of dedupe; give --cache or --no-folds")
    os.environ |= {"POLARS_MAX_THREADS": "1", "OMP_NUM_THREADS": "1"}  # each process that is started has one core
    if "words" in options.only:
        write_letter_tables()
        write_known_words()
    with tempfile.TemporaryDirectory() as scratch:
        (cache := options.cache or Path(scratch)).mkdir(exist_ok=True)
        for job in ("dedupe", "join"):
            if job in options.only:
                run(job, options, cache)
    if "spelling" in options.only:
        subprocess.run([sys.executable, "-m", "training.spelling", "--data", options.data], check=True)
    if "typos" in options.only and options.prose:
        subprocess.run([sys.executable, "-m", "training.typos", "--data", options.data, *options.prose], check=True)


if __name__ == "__main__":
    main()
