"""How a caller hears of slow work: `strsim.progress`, and word that a kernel is being compiled."""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from strsim.runtime import threads

BAR_WIDTH = 24
PATIENCE, REDRAW = 0.5, 0.1  # seconds
NOT_SAVED = "compiled code cannot be saved, so every run compiles again; set NUMBA_CACHE_DIR to a writable folder"

compile_watchers: list[Callable[[str | None], None]] = []


class SlowCompilingWarning(RuntimeWarning):
    pass


def compiling(problem: str | None) -> None:
    """Called on any thread. With no watcher, only a problem is told."""
    for watcher in compile_watchers:
        watcher(problem)
    if problem and not compile_watchers:
        warnings.warn(problem, SlowCompilingWarning, stacklevel=1)


def bar(stage: str, done: int, total: int) -> str:
    return f"{stage} [{'#' * (BAR_WIDTH * done // total):-<{BAR_WIDTH}}] {done / total:4.0%}"


@contextmanager
def progress(report: Callable[[str, int, int], None] | None = None) -> Iterator[None]:
    """Within this `with` block, long calls show a progress bar on stderr, in a terminal or a notebook.

    `report` is called instead, if given, with a stage's name, the parts done and the parts in all.
    """
    next_draw, width = time.monotonic() + PATIENCE, 0

    def write(line: str) -> None:
        nonlocal width
        print(f"\r{line:{width}}", end="" if line else "\r", file=sys.stderr, flush=True)
        width = len(line)

    def draw(stage: str, done: int, total: int) -> None:
        nonlocal next_draw
        if done < total and time.monotonic() >= next_draw:
            write(bar(stage, done, total))
            next_draw = time.monotonic() + REDRAW

    token = threads.progress.set(report or draw)
    try:
        yield
    finally:
        threads.progress.reset(token)
        if width:
            write("")
