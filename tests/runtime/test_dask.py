"""Jobs on a real cluster of worker processes, all on the loopback address."""

import os
import random
import re
import shlex
import shutil
import signal
import socket
import threading
import time
from importlib import import_module
from pathlib import Path

import polars as pl
import pytest
from distributed import Client, LocalCluster
from polars.testing import assert_frame_equal

import strsim
from strsim.runtime import threads
from strsim.runtime.coordinator import coordinated
from tests.support import FIXTURES, ROOT, examples, invented_people, near_copies
from training.generators import generate

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("cluster")]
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


@pytest.mark.parametrize("is_huge", [False, True])
def test_a_table_in_many_shards(client, monkeypatch, is_huge):
    monkeypatch.setattr("strsim.matcher.block.spread.RECORDS_PER_SHARD", 70)
    monkeypatch.setattr("strsim.matcher.block.spread.MOSTLY_NEEDED", 0.5)
    if is_huge:
        monkeypatch.setattr("strsim.matcher.block.neighbours.PAIRS_IN_ALL", 2000)
    names = pl.DataFrame({PEOPLE.columns[0]: ["Иван Жуковский", "Ivan Zhukovsky", "Ιωάννης", "Ioannis"]})
    table = pl.concat([PEOPLE, names], how="diagonal")
    assert_frame_equal(strsim.dedupe(table, executor=client).table, strsim.dedupe(table).table, check_exact=True)


@pytest.mark.parametrize("names", [[], [""], ["oak farm"], ["oak farm", "elm mill"], ["oak farm", "oak farm"]])
def test_fewer_records_than_workers(client, names):
    table = pl.DataFrame({"name": names}, {"name": pl.String})
    assert_frame_equal(strsim.dedupe(table, executor=client).table, strsim.dedupe(table).table)


def becomes_empty(client):
    deadline = time.monotonic() + 20
    while any(client.has_what().values()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not any(client.has_what().values())


def test_a_result_keeps_nothing_on_the_cluster(client):
    result = strsim.dedupe(PEOPLE, executor=client)
    assert becomes_empty(client)
    assert result.clusters < PEOPLE.height


@pytest.mark.parametrize(
    ("job", "fatal_stage"),
    [
        (lambda **on: strsim.pairs(NAMES, threshold=0.5, **on), "Finding pairs"),
        (lambda **on: strsim.dedupe(PEOPLE, **on).table, "Encoding records"),
        (lambda **on: strsim.dedupe(PEOPLE, **on).table, "Scoring pairs"),
    ],
)
def test_a_worker_killed_in_the_middle(client, job, fatal_stage):
    client.wait_for_workers(2)
    victims = [next(iter(client.run(os.getpid).values()))]

    def kill_one(stage, done, total):
        if stage == fatal_stage and 0 < done < total and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    expected, token = job(), threads.progress.set(kill_one)
    try:
        assert job(executor=client).equals(expected)
    finally:
        threads.progress.reset(token)
    assert not victims


@pytest.mark.parametrize("measure", ["ratio", "auto"])
def test_from_the_command_line(client, cli, save, measure):
    command = ("dedupe", save("t.csv", "name\n" + "\n".join(NAMES)), "-m", measure, "--report", "r.html")
    assert cli(*command, "--scheduler", client.scheduler.address).rows == cli(*command).rows


@pytest.fixture
def parts(save):
    """In a current folder that is not the workers'."""
    for number, part in enumerate(PEOPLE.with_columns(floor=pl.row_index() % 7).iter_slices(120)):
        part.write_parquet(save(f"parts/{number}.parquet", ""))
    return "parts/*.parquet"


def assert_same_folders(path, other):
    names = sorted(os.listdir(path))
    assert names == sorted(os.listdir(other))
    for name in names:
        assert_frame_equal(pl.read_parquet(Path(path, name)), pl.read_parquet(Path(other, name)), check_exact=True)


def assert_same_on_workers(cli, client, command, monkeypatch, cause=None):
    alone = cli(*command, "-o", "alone/")
    for reader in ("strsim.files.tables.reader.read_bytes", "polars.DataFrame.__setstate__"):
        monkeypatch.setattr(reader, None)  # no cell may reach this process, from a file or from a worker
    spread = cli(*command, "-o", "out/", "--scheduler", client.scheduler.address)
    warning = f"warning: because of {cause}, one worker held the whole table\n" if cause else ""
    assert spread.code == 0, spread.err
    assert spread.err == re.sub("compiling .*\n", "", alone.err).replace("alone/", "out/") + warning
    assert_same_folders("out", "alone")
    assert not list(Path().glob(".*"))
    assert not any(client.run(lambda: len(import_module("strsim.runtime.spilling")._mappings)).values())


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("dedupe", None),
        ("dedupe --keep canonical --exact town --synonyms words.csv --prefer last", None),
        ("dedupe --keep duplicates --within floor=2 --trust parts/2.parquet --loose", None),
        ("dedupe -c name --prefer complete", None),
        ("dedupe --keep merged", "--keep merged"),
        ("dedupe --same street", "--same"),
        ("dedupe -c name -m ratio", None),
        ("join parts/0.parquet", None),
        ("join parts/0.parquet --top 3 --within floor=2 --how inner", None),
        ("join parts/1.parquet -c name --how anti", None),
        ("join parts/0.parquet --how full", "--how full"),
    ],
)
def test_workers_read_and_write_the_parts(client, cli, save, parts, command, cause, monkeypatch):
    save("words.csv", "from,to\nroad,way\n")
    job, *options = command.split()
    assert_same_on_workers(cli, client, (job, parts, *options), monkeypatch, cause)


SMALL = {
    "matcher.block.spread.RECORDS_PER_SHARD": 250,
    "records.dedupe.in_parts.ROWS_PER_BUNDLE": 130,
    "runtime.spilling.SMALLEST_SPILLED": 64,
}


@pytest.fixture
def small_pieces(client):
    """So that a small table is cut up, and kept in files, as a large one is."""

    def swap(values):
        old = {}
        for path, value in values.items():
            module, _, name = f"strsim.{path}".rpartition(".")
            old[path] = vars(import_module(module))[name]
            vars(import_module(module))[name] = value
        return old

    client.wait_for_workers(2)
    usual = next(iter(client.run(swap, SMALL).values()))
    yield
    client.run(swap, usual)


@pytest.mark.parametrize("job", ["dedupe", "join"])
@pytest.mark.parametrize("domain", ["people", "products", "transactions", "places", "scripts", "many spellings"])
def test_each_kind_of_table_in_many_pieces(client, small_pieces, cli, save, monkeypatch, job, domain):
    table = generate(3, 900, domain, None if domain == "many spellings" else 0.3).records.fill_null("")
    table = pl.concat([table, table.clear(2).fill_null(""), table[::50]])
    for number, part in enumerate([table[:400], table[400:401], table[401:]]):
        part.write_parquet(save(f"parts/{number}.parquet", ""))
    table[::3].write_csv("right.csv")
    assert_same_on_workers(cli, client, (job, "parts/*.parquet", *["right.csv"] * (job == "join")), monkeypatch)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (["name\n"], None),
        (["name,town\n,\nn/a,-\n"], None),
        (["name\noak farm\n", "name\nOak Farms\n"], None),
        (["name\noak farm\n", "Firm\nOak Farms\n"], "the files' columns or their types"),
    ],
)
def test_tiny_and_unlike_files(client, cli, save, monkeypatch, files, cause):
    names = [str(save(f"{number}.csv", text)) for number, text in enumerate(files)]
    assert_same_on_workers(cli, client, ("dedupe", *names), monkeypatch, cause)


@pytest.mark.parametrize(
    ("kills_coordinator", "fatal_stage"), [(True, "Scoring pairs"), (False, "Encoding records"), (False, "Clustering")]
)
def test_a_worker_killed_in_a_job_on_parts(client, cli, parts, monkeypatch, kills_coordinator, fatal_stage):
    client.wait_for_workers(2)
    pids, killed = client.run(os.getpid), []

    def kill_one(stage, done, total):
        if stage == fatal_stage and not killed:
            killed.append(stage)
            threading.Thread(target=kill).start()  # this is the client's own thread, which must not wait

    def kill():
        for address, keys in client.processing().items():
            if any("coordinate" in key for key in keys) == kills_coordinator:
                os.kill(pids[address], signal.SIGKILL)

    cli("dedupe", parts, "-o", "alone/")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr("strsim.cli.console._draw_progress", kill_one)
    assert cli("dedupe", parts, "-o", "out/", "--scheduler", client.scheduler.address).code == 0
    assert_same_folders("out", "alone")
    assert set(client.run(os.getpid).values()) != set(pids.values())


def test_a_failed_job_leaves_no_folder(client, cli, save, parts):
    save("parts/0.parquet", b"PAR1 cut short")
    refusal = cli("dedupe", parts, "-o", "out/", "--scheduler", client.scheduler.address).refusal
    assert "0.parquet: the Parquet data is damaged" in refusal
    assert os.listdir() == ["parts"]
    assert becomes_empty(client)


def test_a_folder_that_the_workers_cannot_see(client, tmp_path):
    with pytest.raises(strsim.StrsimError, match="see the input and the output at the same paths"):
        coordinated(client, repr, tmp_path / "elsewhere")


def test_shards_that_were_spilled_to_disk(client):
    def set_target(target, dask_worker):
        dask_worker.data.fast.n = target
        return dask_worker.data.cumulative_metrics["disk-read", "count"]

    (usual,) = set(client.run(lambda dask_worker: dask_worker.data.fast.n).values())
    client.run(set_target, 0)
    try:
        assert strsim.dedupe(PEOPLE, executor=client).table.equals(strsim.dedupe(PEOPLE).table)
    finally:
        assert sum(client.run(set_target, usual).values())


def test_a_report_is_made_on_this_machine(client, cli, parts):
    done = cli("dedupe", parts, "-o", "out/", "--report", "r.html", "--scheduler", client.scheduler.address)
    assert "because of --report, this machine reads and writes the table" in done.err
    assert strsim.read_table("out").height == PEOPLE.height
    assert Path("r.html").exists()


def test_a_scheduler_that_does_not_answer(cli, save, monkeypatch):
    monkeypatch.setattr("strsim.runtime.dask.CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert address in cli("pairs", save("t.csv", "name\na\n"), "--scheduler", address).refusal


def test_the_examples_in_the_docs(client, cli):
    shutil.copytree(FIXTURES, "fixtures")
    commands, script = (
        code.replace("tcp://127.0.0.1:8786", client.scheduler.address) for _, code in examples(ROOT / "docs/dask.md")
    )
    assert {cli(*shlex.split(command)[1:]).code for command in commands.splitlines()} == {0}
    assert strsim.read_table("out").height
    exec(script, {})
