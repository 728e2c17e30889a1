"""Shortens the first run. Two kernels take as long to compile as all the others, so a second process compiles them."""

import os
import subprocess
import sys
from contextlib import suppress
from typing import cast

import polars as pl

from strsim.matcher.block.candidates import block
from strsim.matcher.decide import _linkage_kernels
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

# In characters, with four more for each cell. Interpreting a larger table would run out of time, and be wasted.
LARGE_TABLE = 6_000


def compile_for(records: Records, workers: int | None) -> None:
    """If the other process fails, its kernels are compiled here when they are needed."""
    if (size := 4 * records.cells.size) <= LARGE_TABLE and size + characters_in(records.texts) <= LARGE_TABLE:
        return
    jit.always_compile()
    if (
        cast(jit.Kernel, compare).saved_in()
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
        _rehearse(is_second_process=False)


def _rehearse(*, is_second_process: bool) -> None:
    token = jit.is_compiled.set(lambda kernel: (kernel in (compare, _linkage_kernels.link)) == is_second_process)
    try:
        records = Records.of([Field("name", "name")], [distinct_keys(pl.Series(["oak farm", "oak farms"]))])
        link(score(records, block(records, 1), networks.current(), 1).edges(), records.rows, 0.5).labels()
    finally:
        jit.is_compiled.reset(token)


if __name__ == "__main__":
    _rehearse(is_second_process=True)
