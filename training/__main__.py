"""Fits every weight that strsim ships, and prints the figures with each family of sets left out of the fit."""

import argparse
import multiprocessing
import os
import pickle
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from strsim.matcher.score import networks
from training import curriculum, judging, manifest, statistics
from training.cases import cases_of
from training.fitting import fit
from training.known_words import write_known_words
from training.probes import fingerprint

PARTS = ("words", "matcher", "left-out", "join", "spelling")


def fit_and_judge(data, cache, left_out):
    """With no family left out, the weights are saved, and every set is judged."""
    with (cache / "cases").open("rb") as file:
        weights = fit([case for case in pickle.load(file) if left_out is None or case.family != left_out])
    np.savez(cache / f"without-{left_out}.npz", **weights)
    if left_out is None:
        np.savez_compressed(
            Path(networks.__file__).with_name("weights.npz"), **weights, fingerprint=fingerprint(weights)
        )
    networks.on_trial.set(weights)
    found = {
        name: judging.judge_set(data, family, sort, name)
        for family, sort, name in manifest.SETS
        if left_out in (None, family)
    }
    return found, judging.judge_statistics() if left_out in (None, statistics.FAMILY) else {}


def fit_matcher(data, cache, folds):
    cases_file = cache / "cases"
    os.environ |= {"POLARS_MAX_THREADS": "1", "OMP_NUM_THREADS": "1"}  # each process has one core
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        if not cases_file.exists():
            with cases_file.open("wb") as file:
                pickle.dump([case for found in pool.map(cases_of, curriculum.jobs(data)) for case in found], file)
        results = dict(zip(folds, pool.map(partial(fit_and_judge, data, cache), folds), strict=True))
    if None in results:
        judging.report("Fitted on every set", *results.pop(None))
    if results:
        sets = {name: figures for found, _ in results.values() for name, figures in found.items()}
        judging.report("Each family left out of the fit", sets, results[statistics.FAMILY][1])


def main():
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of labelled data")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    parser.add_argument(
        "--cache",
        type=Path,
        help="a folder that keeps the prepared tables and each fit; empty it when `prepare`, `block` or a generator changes",
    )
    options = parser.parse_args()
    if "words" in options.only:
        write_known_words()
    folds = [None] * ("matcher" in options.only) + [*manifest.FAMILIES, statistics.FAMILY] * (
        "left-out" in options.only
    )
    with tempfile.TemporaryDirectory() as scratch:
        if folds:
            fit_matcher(options.data, options.cache or Path(scratch), folds)
    for part in ("join", "spelling"):
        if part in options.only:
            subprocess.run([sys.executable, "-m", f"training.{part}", "--data", options.data], check=True)


if __name__ == "__main__":
    main()
