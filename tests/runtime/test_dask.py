"""Jobs on a real cluster of worker processes, all on the loopback address."""

import os
import random
import shutil
import signal
import socket

import polars as pl
import pytest
from distributed import Client, LocalCluster
from polars.testing import assert_frame_equal

import strsim
from strsim.runtime import threads
from tests.support import FIXTURES, ROOT, examples, invented_people, near_copies

pytestmark = pytest.mark.xdist_group("cluster")
NAMES = near_copies(random.Random(0), 700, (4, 30), 2)
PEOPLE = pl.DataFrame(invented_people(random.Random(0), 300, 150)[0])


@pytest.fixture(scope="module")
def client():
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    local["worker_dashboard_address"] = "127.0.0.1:0"
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster, Client(cluster) as client:
        yield client


def tasks_done(client):
    return client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)


@pytest.mark.parametrize(
    "job",
    [
        lambda **on: strsim.pairs(NAMES, threshold=0.8, **on),
        lambda **on: strsim.pairs(NAMES[::2], NAMES[1::2], measure="levenshtein", max_distance=2, **on),
        lambda **on: strsim.pairs(NAMES[:300], measure="jaro", **on),
        lambda **on: strsim.dedupe(NAMES, measure="ratio", threshold=0.8, **on).table,
        lambda **on: strsim.join(NAMES[::2], NAMES[1::2], measure="ratio", top=2, **on).table,
        lambda **on: strsim.dedupe(PEOPLE, **on).table,
        lambda **on: strsim.join(PEOPLE[300:], PEOPLE[:300], **on).table,
    ],
    ids=["pairs", "between", "scan", "dedupe", "join", "auto-dedupe", "auto-join"],
)
def test_the_output_is_identical(client, job):
    before, expected = tasks_done(client), job()
    assert_frame_equal(job(executor=client), expected, check_exact=True)
    assert expected.height
    assert tasks_done(client) > before


def test_a_worker_killed_in_the_middle(client):
    victims = [next(iter(client.run(os.getpid).values()))]

    def kill_one(_, done, total):
        if done == 1 and total > 3 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    expected, token = strsim.pairs(NAMES, threshold=0.5), threads.progress.set(kill_one)
    try:
        assert strsim.pairs(NAMES, threshold=0.5, executor=client).equals(expected)
    finally:
        threads.progress.reset(token)
    assert not victims


def test_from_the_command_line(client, cli, save):
    command = ("dedupe", save("t.csv", "name\n" + "\n".join(NAMES)), "-m", "ratio", "--report", "r.html")
    assert cli(*command, "--scheduler", client.scheduler.address).rows == cli(*command).rows


def test_a_scheduler_that_does_not_answer(cli, save, monkeypatch):
    monkeypatch.setattr("strsim.runtime.dask.CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert address in cli("pairs", save("t.csv", "name\na\n"), "--scheduler", address).refusal


def test_the_examples_in_the_docs(client, cli):
    shutil.copytree(FIXTURES, "fixtures")
    command, script = (
        code.replace("tcp://127.0.0.1:8786", client.scheduler.address) for _, code in examples(ROOT / "docs/dask.md")
    )
    assert cli(*command.split()[1:]).rows
    exec(script, {})
