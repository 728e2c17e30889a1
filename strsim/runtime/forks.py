"""Polars' threads do not survive a fork, and a child that hands them work waits for ever. Such a child is refused."""

import os
import sys

from strsim.errors import StrsimError

_THREADS = "/proc/self/task"
_had_threads = _is_stranded = False


def is_stranded() -> bool:
    return _is_stranded


def check_not_forked() -> None:
    """For each way in to code that uses Polars."""
    if _is_stranded:
        raise StrsimError(
            "this process was forked after Polars had started its threads, so it would hang; start it with "
            'multiprocessing.get_context("spawn"), or fork before the first call (in gunicorn, leave out --preload)'
        )


def _polars_has_threads() -> bool:
    """Only Linux names a process's threads. Elsewhere, an imported Polars is taken to have started them."""
    if "polars" not in sys.modules or not os.path.isdir(_THREADS):
        return "polars" in sys.modules
    return any(map(_is_polars_worker, os.listdir(_THREADS)))


def _is_polars_worker(thread: str) -> bool:
    try:
        with open(f"{_THREADS}/{thread}/comm", "rb") as file:
            name = file.read().strip()
    except OSError:  # it has just ended
        return False
    return name.removeprefix(b"polars-").isdigit() or name.startswith(b"async-executor")


def _before() -> None:
    global _had_threads
    _had_threads = _polars_has_threads()


def _in_child() -> None:
    global _is_stranded
    _is_stranded |= _had_threads


def watch_forks() -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=_before, after_in_child=_in_child)
