"""Fits and judges on several processes: once with every set, and once without each family."""

import multiprocessing
import os
import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from strsim.matcher.score import networks
from training import curriculum, judging, manifest, statistics
from training.cases import cases_of
from training.fitting import fit
from training.probes import fingerprint

# Several families are left out at once, which is quicker and no kinder than one at a time.
FOLDS = [("people", "products", "places"), ("works", "organisations", "titles", statistics.FAMILY)]


def fit_and_judge(data, cache, left_out):
    """With no family left out, the weights are saved, and every set is judged."""
    with (cache / "cases").open("rb") as file:
        weights = fit([case for case in pickle.load(file) if case.family not in left_out])
    np.savez(cache / f"without-{'-'.join(left_out)}.npz", **weights)
    if not left_out:
        np.savez_compressed(
            Path(networks.__file__).with_name("weights.npz"), **weights, fingerprint=fingerprint(weights)
        )
    networks.on_trial.set(weights)
    found = {
        name: judging.judge_set(data, family, sort, name)
        for family, sort, name in manifest.SETS
        if family in left_out or not left_out
    }
    return found, judging.judge_statistics() if statistics.FAMILY in left_out or not left_out else {}


def fit_matcher(data, cache, folds):
    cases_file = cache / "cases"
    os.environ |= {"POLARS_MAX_THREADS": "1", "OMP_NUM_THREADS": "1"}  # each process has one core
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        if not cases_file.exists():
            with cases_file.open("wb") as file:
                pickle.dump([case for found in pool.map(cases_of, curriculum.jobs(data)) for case in found], file)
        results = dict(zip(folds, pool.map(partial(fit_and_judge, data, cache), folds), strict=True))
    if () in results:
        judging.report("Fitted on every set", *results.pop(()))
    if results:
        sets = {name: figures for found, _ in results.values() for name, figures in found.items()}
        judging.report("Each family left out of the fit", sets, results[FOLDS[-1]][1])
