"""Fits and judges on several processes: once with every set, and once without each of two groups of families."""

import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from strsim.matcher.score import networks
from training import cases, curriculum, fitting, joining, judging, manifest, probes, statistics

# Several families are left out at once, which is quicker and no kinder than one at a time.
FOLDS = [("people", "products", "places"), ("works", "organisations", "titles", statistics.FAMILY)]
SHIPPED = Path(networks.__file__).parent


def _cases_without(path, families):
    with path.open("rb") as file:
        return [case for case in pickle.load(file) if case.family not in families]


def fit_dedupe(data, cache, left_out):
    """With no family left out, the weights are shipped, and every set is judged."""
    weights = fitting.fit(_cases_without(cache / "dedupe-cases", left_out))
    np.savez(cache / f"without-{'-'.join(left_out)}.npz", **weights)
    if not left_out:
        np.savez_compressed(SHIPPED / "weights.npz", **weights, fingerprint=probes.fingerprint(weights))
    networks.trial_weights.set(weights)
    sets = [entry for entry in manifest.SETS if entry[0] in left_out or not left_out]
    found = {name: judging.judge_set(data, family, sort, name) for family, sort, name in sets}
    return found, judging.judge_statistics() if statistics.FAMILY in left_out or not left_out else {}


def fit_join(data, cache, left_out):
    """It starts from the weights of `dedupe` that were fitted without the same family."""
    start = dict(np.load(cache / f"without-{'-'.join(left_out)}.npz" if left_out else SHIPPED / "weights.npz"))
    weights = joining.fit(_cases_without(cache / "join-cases", left_out), start)
    networks.trial_weights.set(weights)
    if not left_out:
        np.savez_compressed(SHIPPED / "join_weights.npz", **weights, join_fingerprint=probes.join_fingerprint(weights))
    sets = [entry for entry in (*manifest.SETS, *manifest.JOINS_ONLY) if entry[0] in left_out or not left_out]
    return {name: judging.judge_join(data, family, name) for family, sort, name in sets if sort == "link"}, {}


def run(job, options, cache):
    jobs, cases_of, fit = {
        "dedupe": (curriculum.jobs, cases.cases_of, fit_dedupe),
        "join": (joining.jobs, joining.cases_of, fit_join),
    }[job]
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        if not (path := cache / f"{job}-cases").exists():
            path.write_bytes(pickle.dumps([case for found in pool.map(cases_of, jobs(options.data)) for case in found]))
        whole, *folds = pool.map(partial(fit, options.data, cache), [(), *([] if options.no_folds else FOLDS)])
    judging.report(f"{job}, fitted on every set", *whole)
    if folds:
        sets = {name: figures for found, _ in folds for name, figures in found.items()}
        judging.report(f"{job}, with each family left out of the fit", sets, folds[-1][1])
