"""Shortens the first run. One kernel takes as long to compile as all the others, so a second process compiles it."""

import os
import subprocess
import sys
from contextlib import suppress

import polars as pl

from strsim.matcher.block.candidates import block
from strsim.matcher.decide.clustering import link
from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.prepare.encoding import characters_in
from strsim.matcher.prepare.fields import Field
from strsim.matcher.prepare.keys import distinct_keys
from strsim.matcher.score import networks
from strsim.matcher.score._cell_kernels import compare
from strsim.matcher.score.scoring import score
from strsim.runtime import disk_cache, jit
from strsim.runtime.dask import current_cluster
from strsim.runtime.threads import worker_count


def compile_for(records: Records, workers: int | None) -> None:
    """If the other process fails, its kernel is compiled here when it is needed."""
    is_due = jit.would_compile(compare, record_characters=characters_in(records.texts), record_cells=records.cells.size)
    if (
        not is_due
        or current_cluster.get()
        or worker_count(workers) < 2
        or hasattr(sys, "frozen")
        or not disk_cache.writable_folder()
    ):
        return
    command, paths = [sys.executable, "-P", "-m", __name__], {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    silent = subprocess.DEVNULL
    with (
        suppress(OSError),
        subprocess.Popen(command, env=os.environ | paths, stdin=silent, stdout=silent, stderr=silent),
    ):
        _rehearse(compiles_cells=False)


def _rehearse(*, compiles_cells: bool) -> None:
    token = jit.is_compiled.set(lambda kernel: (kernel is compare) == compiles_cells)
    try:
        records = Records.of([Field("name", "name")], [distinct_keys(pl.Series(["oak farm", "oak farms"]))])
        link(score(records, block(records, 1), networks.current(), 1).edges(), records.rows, 0.5).labels()
    finally:
        jit.is_compiled.reset(token)


if __name__ == "__main__":
    _rehearse(compiles_cells=True)
