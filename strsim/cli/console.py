"""Everything said on stderr: summaries, warnings, errors and progress."""

import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache

from strsim.runtime import threads
from strsim.runtime.watching import PATIENCE, REDRAW, bar, compile_watchers

_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass
class _State:
    quiet: bool = False
    next_draw: float = 0.0
    bar_shown: bool = False


_state = _State()


def printable(text: str) -> str:
    r"""Control characters as escapes, so that a cell cannot move the cursor or retitle the window.

    >>> print(printable("a\x1b[2J\n"))
    a\x1b[2J\n
    """
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def _write(text: str) -> None:
    with suppress(OSError):
        sys.stderr.write(("\r\x1b[K" if _state.bar_shown else "") + text)
        sys.stderr.flush()
    _state.bar_shown = False


def set_quiet(quiet: bool) -> None:
    _state.quiet = quiet


def say(*lines: str) -> None:
    insist(*(() if _state.quiet else lines))


def insist(*lines: str) -> None:
    """Said even under -q."""
    for line in lines:
        _write(f"{printable(line)}\n")


def warn(*lines: str) -> None:
    insist(*(f"warning: {line}" for line in lines))


def fail(message: str) -> None:
    insist(f"error: {message}")


def tell(notes: Iterable[str], warnings: Iterable[str]) -> None:
    say(*notes)
    warn(*warnings)


def _draw_progress(stage: str, done: int, total: int) -> None:
    if done >= total:
        _write("")
    elif not _state.quiet and (now := time.monotonic()) >= _state.next_draw:
        _write(bar(stage, done, total))
        _state.bar_shown, _state.next_draw = True, now + REDRAW


def _announce_compiling(problem: str | None) -> None:
    if problem:
        warn(problem)
    else:
        say("compiling for this machine; later runs start at once")


@contextmanager
def watching() -> Iterator[None]:
    """Report the library's progress for the length of one command."""
    global _state
    _state = _State(next_draw=time.monotonic() + PATIENCE)
    token = threads.progress.set(_draw_progress if sys.stderr.isatty() else None)
    listening = threads.notices.set(cache(warn))  # each is said once
    compile_watchers.append(announce := cache(_announce_compiling))
    try:
        yield
    finally:
        compile_watchers.remove(announce)
        threads.progress.reset(token)
        threads.notices.reset(listening)
