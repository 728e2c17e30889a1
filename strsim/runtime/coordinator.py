"""Runs a whole job on one of a cluster's workers, the coordinator, which hands the job's stages to all of them.

To Dask the job is one task, so it starts again on another worker if the coordinator dies.
"""

import gc
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import closing
from contextvars import Context
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

from strsim.runtime import threads
from strsim.runtime.dask import Cluster
from strsim.runtime.spilling import shared_folder

Result = TypeVar("Result")


def coordinated(client: Any, job: Callable[[Any], Result], folder: Path) -> Result:
    """`job` is called with a client. Every worker must see the `folder`, through which large inputs of tasks pass."""
    topic, report = f"strsim-{uuid4().hex}", threads.progress.get()
    if report:
        client.subscribe_topic(topic, lambda event: report(*event[1]))
    task = partial(_coordinate, job, folder, topic if report else None)
    with closing(Cluster(client, folder)) as cluster:
        result, notices = cluster.run_on_largest(task)
    client.run(gc.collect, on_error="ignore")  # a file that is still mapped would keep its room on the disk
    for notice in notices:
        threads.notify(notice)
    return result


def _coordinate(job: Callable[[Any], Result], folder: Path, topic: str | None) -> tuple[Result, list[str]]:
    from distributed import get_worker, worker_client

    worker, notices = get_worker(), list[str]()
    task = worker.state.tasks[worker.get_current_task()]

    def report(stage: str, done: int, total: int) -> None:
        if task.state == "cancelled":  # Dask cannot stop a running task
            raise CancelledError
        if topic:
            worker.log_event(topic, (stage, done, total))

    def run(client: Any) -> Result:
        shared_folder.set(folder)
        threads.progress.set(report)
        threads.notices.set(notices.append)
        return job(client)

    with worker_client() as client:  # gives up this thread's place, so that the worker also takes the job's tasks
        return Context().run(run, client), notices
