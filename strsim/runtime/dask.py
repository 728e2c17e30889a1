"""Runs a job's chunks on a Dask cluster, which does all the scheduling and reruns whatever a lost worker held."""

import ctypes
import math
import os
import pickle
import platform
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, SupportsIndex, TypeVar
from uuid import uuid4
from weakref import WeakSet

import numpy as np

from strsim.errors import OptionError, StrsimError, missing_extra
from strsim.runtime import jit
from strsim.runtime.spilling import Span, Spilled, release_pages, saved, shared_folder
from strsim.runtime.threads import in_order, run_chunks

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")

CONNECT_SECONDS, WORKER_SECONDS = 4, 30
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from malloc.h
LARGEST_THROUGH_SCHEDULER = 20_000  # bytes of a task, if there is a shared folder


class _Parcel:
    """Pickles a value whole. Dask would pickle its parts separately, and so copy any object that they share."""

    def __init__(self, data: Any) -> None:
        self.data = data

    def opened(self) -> Any:
        return self.data.opened() if isinstance(self.data, Spilled) else self.data

    def _pickled(self) -> tuple[bytes | pickle.PickleBuffer, ...]:
        arrays: list[pickle.PickleBuffer] = []
        return pickle.dumps(self.data, 5, buffer_callback=arrays.append), *arrays

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        """Between workers, arrays go without being copied. The scheduler uses an older protocol, which cannot."""
        return _opened, self._pickled() if int(protocol) >= 5 else (pickle.dumps(self.data, 5),)

    def __sizeof__(self) -> int:
        return self._size

    @cached_property
    def _size(self) -> int:
        """Dask asks several times, and pickling a Polars table copies it."""
        return sum(memoryview(part).nbytes for part in self._pickled())


def _opened(pickled: bytes, *arrays: Any) -> _Parcel:
    """Arrays are copied, since those that Dask receives may be read-only or unaligned."""
    return _Parcel(pickle.loads(pickled, buffers=[np.frombuffer(array, np.uint8).copy() for array in arrays]))


@cache
def _reuse_freed_memory() -> None:
    """Dask sets a variable that makes glibc give back every array of over 128 kB, so the next one faults in again.

    A stage makes and frees thousands of arrays of a few MB, so those are kept for use again.
    """
    if "MALLOC_TRIM_THRESHOLD_" in os.environ and platform.libc_ver()[0] == "glibc":
        set_option = ctypes.CDLL(None).mallopt
        set_option(M_MMAP_THRESHOLD, 8 << 20)
        set_option(M_TRIM_THRESHOLD, 16 << 20)


def _call(work: Spilled | Span, folder: Path | None, *parcels: _Parcel | None) -> _Parcel:
    """With a shared folder, the large arrays of the result are saved there, and Dask holds only their names."""
    jit.always_compile()
    _reuse_freed_memory()
    if folder and not (os.path.isdir(folder) and os.access(folder, os.R_OK | os.W_OK)):
        raise StrsimError(
            f"a worker cannot use {folder.parent}; every worker must run as you, and see the input and the output "
            "at the same paths. Otherwise name a file with -o, and this machine does the reading and writing"
        )
    token = shared_folder.set(folder)
    try:
        function = (pickle.loads(work.read()) if isinstance(work, Span) else work).opened()
        result = function(*(parcel and parcel.opened() for parcel in parcels))
        return _Parcel(Spilled.of(result, folder) if folder else result)
    finally:
        shared_folder.reset(token)


def _packed(work: Callable[..., Any], folder: Path | None) -> Spilled | Span:
    """The scheduler keeps each task for as long as its result is in use, so a large one is saved instead."""
    if folder is None:
        return Spilled(pickle.dumps(work, 5), [])
    packed = Spilled.of(work, folder)
    return packed if len(packed.pickled) <= LARGEST_THROUGH_SCHEDULER else saved([pickle.dumps(packed)], folder)[0]


def _itself(data: Result) -> Result:
    return data


class Cluster:
    def __init__(self, client: Any, folder: Path | None = None) -> None:
        self._client, self._folder, self.is_open = client, folder, True
        self._futures: WeakSet[Any] = WeakSet()
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise StrsimError("the cluster has no workers; start one with: dask worker ADDRESS") from None
        self.threads = sum(client.nthreads().values())

    def keep(self, work: Callable[..., Any], *kept: Any) -> Any:
        """Start a task whose result stays on the cluster. It is called with the results of other such tasks."""
        import dask

        # Dask times tasks by name, to judge whether one is worth moving to another worker.
        name = getattr(work, "func", work).__name__.strip("_").replace("_", "-")
        packed = _packed(work, self._folder)
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
            future = self._client.submit(_call, packed, self._folder, *kept, key=f"strsim-{name}-{uuid4().hex}")
        self._futures.add(future)
        return future

    def close(self) -> None:
        """Frees what the job has on the cluster. After a failure, the error's traceback would keep it all there."""
        self.is_open = False
        for future in list(self._futures):
            future.release()

    def run_on_largest(self, work: Callable[[], Result]) -> Result:
        """On the worker with the most memory, or on another if that one is gone."""
        from dask.base import annotate

        workers = self._client.scheduler_info(n_workers=-1)["workers"]
        largest = sorted(workers, key=lambda address: workers[address]["memory_limit"] or math.inf)[-1:]
        with annotate(workers=largest, allow_other_workers=True):
            [result] = self.run([(work,)], "")
        return result

    def ship(self, data: object) -> Any:
        """Send data to the cluster as a task, because Dask cannot recover scattered data from a lost worker."""
        return self.keep(partial(_itself, data))

    def run_each(
        self, task: Callable[[Chunk], Callable[..., Result]], chunks: Sequence[Chunk], stage: str, shared: Any = None
    ) -> Iterator[Result]:
        """Each task is made shortly before it is sent, carries its own data, and is called with `shared` if given."""
        extra = () if shared is None else (self.ship(shared),)
        return self.run(chunks, stage, lambda chunk: (task(chunk), *extra))

    def run(
        self, tasks: Sequence[Any], stage: str, made: Callable[[Any], tuple[Any, ...]] = tuple, ahead: int = 0
    ) -> Iterator[Any]:
        """Yield each task's result, in order. A task is the arguments of `keep`. At least `ahead` are sent at once."""
        from distributed import KilledWorker
        from distributed.client import ClosedClientError, FutureCancelledError

        release_pages()
        try:
            for parcel in in_order(lambda task: self.keep(*made(task)), tasks, max(self.threads, ahead), stage):
                yield parcel.opened()
        except KilledWorker:
            raise StrsimError("one task killed each worker that tried it; give the workers more memory") from None
        except ImportError as error:
            raise StrsimError(f"a worker lacks {error.name}; install this version of strsim on every worker") from None
        except (OSError, ClosedClientError, FutureCancelledError) as error:
            raise StrsimError(f"lost the scheduler ({type(error).__name__}); check it, and run again") from None


current_cluster: ContextVar[Cluster | None] = ContextVar("cluster", default=None)


@contextmanager
def running_on(executor: Any) -> Iterator[Cluster | None]:
    """`executor` is a Dask client, or None for this machine alone."""
    if executor is None:
        yield None
        return
    if not hasattr(executor, "nthreads"):
        raise OptionError(f"the executor must be a dask.distributed.Client, not {type(executor).__name__}")
    cluster = Cluster(executor, shared_folder.get())
    token = current_cluster.set(cluster)
    try:
        yield cluster
    finally:
        cluster.close()
        current_cluster.reset(token)


@contextmanager
def connected(address: str | None) -> Iterator[Any]:
    """A client of the scheduler at that address, or None if there is no address."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("a cluster needs Dask", "dask") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        raise StrsimError(
            f"no Dask scheduler answers at {address}; give the address that it printed, such as tcp://HOST:8786"
        ) from None
    with client:
        yield client


def cluster_for(stage: str) -> Cluster | None:
    """Only a named stage is long enough to be worth sending to the job's cluster."""
    return current_cluster.get() if stage else None


def run_anywhere(
    work: Callable[[Chunk], Result], chunks: Sequence[Chunk], workers: int | None, stage: str = ""
) -> Iterator[Result]:
    """On the job's cluster if it has a shared folder, through which the arrays of `work` pass. Otherwise on threads."""
    if (cluster := current_cluster.get()) and shared_folder.get():
        return cluster.run_each(lambda chunk: partial(_called_with, chunk), chunks, stage, work)
    return run_chunks(work, chunks, workers, stage)


def _called_with(chunk: Chunk, work: Callable[[Chunk], Result]) -> Result:
    return work(chunk)
