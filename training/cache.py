"""Prepared tables and their features on disk, so that a fit need not make them again.

A file is named for its job and for the code that made it, so it is never stale.
"""

import hashlib
import pickle
from functools import cache
from pathlib import Path

import numpy as np

from training.examples import pair_examples

ROOT = Path(__file__).parent.parent
SOURCES = (
    *("strsim/text/**/*", "strsim/matcher/prepare/*", "strsim/matcher/block/*", "strsim/matcher/between/targets.py"),
    *(
        f"strsim/matcher/score/{name}.py"
        for name in ("features", "evidence", "profiles", "agreement", "across_scripts")
    ),
    *(f"strsim/matcher/score/_{name}_kernels.py" for name in ("cell", "pairing", "spelling", "difference")),
    *(f"training/{name}.py" for name in ("cases", "curriculum", "examples", "manifest", "statistics", "tables")),
    "training/generators/**/*",
)


@cache
def source_digest():
    paths = sorted(path for pattern in SOURCES for path in ROOT.glob(pattern) if path.is_file())
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths if path.suffix != ".pyc")).hexdigest()


def _path(folder, job):
    function, *arguments = job
    key = f"{source_digest()} {function.__name__} {[value for value in arguments if not isinstance(value, Path)]}"
    return folder / f"{hashlib.sha256(key.encode()).hexdigest()[:20]}.shard"


def save(path, value):
    unfinished = path.with_suffix(".part")
    unfinished.write_bytes(pickle.dumps(value, 5))
    unfinished.replace(path)


def load(path):
    with path.open("rb") as file:
        return pickle.load(file)


def _build(path, job):
    function, *arguments = job
    cases = [case for case in function(*arguments) if case]
    examples = (pair_examples(case, np.random.default_rng(len(case.labels))) for case in cases)
    save(path.with_suffix(".pairs"), list(examples))
    save(path, cases)


def shards(folder, jobs, pool):
    """A file of cases for each job. Beside it, NAME.pairs has their examples for the first network."""
    paths = [_path(folder, job) for job in jobs]
    for stale in {*folder.glob("*.shard"), *folder.glob("*.pairs")}:
        if stale.with_suffix(".shard") not in paths:
            stale.unlink()
    missing = [(path, job) for path, job in zip(paths, jobs, strict=True) if not path.exists()]
    list(pool.map(_build, *zip(*missing, strict=True)) if missing else ())
    return paths
