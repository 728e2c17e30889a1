"""Runs chunks of work on threads, in order, with progress and cancellation."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from typing import TypeVar

from strsim.errors import OptionError
from strsim.runtime.machine import usable_cores

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")

QUEUED_PER_WORKER = 4  # enough to keep threads busy when chunks are uneven, and few enough to bound memory

# Called with a stage's name, the chunks done and the chunks in all. The library itself prints nothing.
progress: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("progress", default=None)
notices: ContextVar[Callable[[str], None] | None] = ContextVar("notices", default=None)


def notify(message: str) -> None:
    """Say something that should not wait for the end of the job."""
    if listener := notices.get():
        listener(message)


def worker_count(workers: int | None) -> int:
    """`None` and -1 mean every core that this process may use."""
    if workers is None or workers == -1:
        return usable_cores()
    if workers < 1:
        raise OptionError(f"workers must be 1 or more, not {workers}; leave it out to use every core")
    return workers


def run_chunks(
    work: Callable[[Chunk], Result], chunks: Sequence[Chunk], workers: int | None, stage: str = ""
) -> Iterator[Result]:
    """Yield `work(chunk)` for each chunk. The caller only waits, so Ctrl-C reaches it at once."""
    threads = worker_count(1 if workers is None and len(chunks) == 1 else workers)
    if 1 in (len(chunks), threads) and not (stage and progress.get()):
        yield from map(work, chunks)  # a new thread would have to compile Polars' patterns again
        return
    pool = ThreadPoolExecutor(threads)
    try:
        yield from in_order(lambda chunk: pool.submit(work, chunk), chunks, threads, stage)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def in_order(
    submit: Callable[[Chunk], Future[Result]], chunks: Sequence[Chunk], threads: int, stage: str
) -> Iterator[Result]:
    """Submit a few chunks ahead for each thread, and yield their results in order, with progress."""
    report = progress.get() if stage else None
    running: deque[Future[Result]] = deque()
    try:
        for done in range(len(chunks)):
            running.extend(map(submit, chunks[done + len(running) : done + threads * QUEUED_PER_WORKER]))
            if report:
                report(stage, done, len(chunks))
            yield running.popleft().result()
    finally:
        if report:
            report(stage, len(chunks), len(chunks))


def run_all(work: Callable[[Chunk], object], chunks: Sequence[Chunk], workers: int | None, stage: str = "") -> None:
    """For work that fills its own part of a shared array."""
    deque(run_chunks(work, chunks, workers, stage), maxlen=0)
