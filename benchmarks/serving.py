"""`strsim serve` beside datasette-reconcile with a full-text index, from eight clients in batches of ten."""

import json
import random
import socket
import sqlite3
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import polars as pl

from benchmarks import workload
from benchmarks.timing import STRSIM

ROWS, QUERIES, BATCH, CLIENTS = 100_000, 6000, 10, 8
KINDS = ("as listed", "with a slip", "not listed")
fetch = build_opener(ProxyHandler({})).open


@contextmanager
def running(*command, stdout=subprocess.DEVNULL):
    with subprocess.Popen(list(map(str, command)), stdout=stdout, stderr=subprocess.DEVNULL, text=True) as own:
        try:
            yield own
        finally:
            own.terminate()


@contextmanager
def ours(table, folder):
    table.write_csv(folder / "names.csv")
    with running(*STRSIM, "serve", folder / "names.csv", "-c", "name", "--id", "id", stdout=subprocess.PIPE) as server:
        yield server.stdout.readline().strip()


@contextmanager
def peer(table, folder):
    with closing(sqlite3.connect(folder / "peer.db")) as db, db:
        db.execute("create table names (id text primary key, name text)")
        db.executemany("insert into names values (?, ?)", table.rows())
        db.execute('create virtual table names_fts using fts5 (name, content="names")')
        db.execute("insert into names_fts (names_fts) values ('rebuild')")
    settings = {"plugins": {"datasette-reconcile": {"id_field": "id", "name_field": "name", "fts_table": "names_fts"}}}
    (folder / "peer.json").write_text(json.dumps({"databases": {"peer": {"tables": {"names": settings}}}}))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ("-m", folder / "peer.json", "-p", port, "--setting", "sql_time_limit_ms", 60_000)
    with running("datasette", "-i", folder / "peer.db", *options) as server:
        address = f"http://127.0.0.1:{port}/peer/names/-/reconcile"
        while server.poll() is None:
            with suppress(OSError), fetch(address):
                break
            time.sleep(0.2)
        yield address


def ask(address, batch):
    form = urlencode({"queries": json.dumps({f"q{at}": {"query": text} for at, text in enumerate(batch)})})
    with fetch(address, form.encode()) as reply:
        found = json.load(reply)
    return [next((own["id"] for own in found[f"q{at}"]["result"] if own["match"]), None) for at in range(len(batch))]


def measure(address, queries):
    batches = [queries[start : start + BATCH] for start in range(0, len(queries), BATCH)]
    for batch in batches[:20]:
        ask(address, batch)
    with ThreadPoolExecutor(CLIENTS) as clients:
        started = time.perf_counter()
        answers = [id for ids in clients.map(ask, [address] * len(batches), batches) for id in ids]
        return len(queries) / (time.perf_counter() - started), answers


if __name__ == "__main__":
    rng = random.Random(0)
    make = workload.row_makers(rng)["names"]
    names = list(dict.fromkeys(make()["name"] for _ in range(ROWS + 2 * QUERIES)))
    table = pl.DataFrame({"id": list(map(str, range(ROWS))), "name": names[:ROWS]})
    cases = [
        case
        for place, row in enumerate(rng.sample(range(ROWS), QUERIES // 3))
        for case in ((names[row], str(row)), (workload.mistype(names[row], rng), str(row)), (names[ROWS + place], None))
    ]
    rates = []
    for side in (ours, peer):
        with tempfile.TemporaryDirectory() as folder, side(table, Path(folder)) as address:
            rate, answers = measure(address, [text for text, _ in cases])
        right = [answer == id for answer, (_, id) in zip(answers, cases, strict=True)]
        shares = ", ".join(f"{kind} {3 * sum(right[at::3]) / QUERIES:.1%}" for at, kind in enumerate(KINDS))
        print(f"{side.__name__}: {rate:,.0f} queries a second; right {sum(right) / QUERIES:.1%} ({shares})", flush=True)
        rates.append(rate)
    print(f"ratio {rates[0] / rates[1]:.2f}")
