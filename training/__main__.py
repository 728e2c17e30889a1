"""Fits every weight that strsim ships, and prints the figures with each family of sets left out of the fit."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from training.known_words import write_known_words
from training.runs import FOLDS, fit_matcher

PARTS = ("words", "matcher", "left-out", "join", "spelling")


def main():
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of labelled data")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    parser.add_argument(
        "--cache",
        type=Path,
        help="a folder that keeps the prepared tables and each fit",
    )
    options = parser.parse_args()
    if "words" in options.only:
        write_known_words()
    folds = [()] * ("matcher" in options.only) + FOLDS * ("left-out" in options.only)
    with tempfile.TemporaryDirectory() as scratch:
        if folds:
            fit_matcher(options.data, options.cache or Path(scratch), folds)
    for part in ("join", "spelling"):
        if part in options.only:
            subprocess.run([sys.executable, "-m", f"training.{part}", "--data", options.data], check=True)


if __name__ == "__main__":
    main()
