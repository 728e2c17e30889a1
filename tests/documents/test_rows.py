"""Each row of a table as a document."""

import gzip
import json
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest

from strsim import compare_documents, compare_tables, read_table, write_table
from strsim.documents.rows.screen import Screen
from tests.support import prose


@pytest.fixture
def tables(save):
    """Every fifth row holds an item, and every tenth with some words changed."""
    rng = random.Random(0)
    items = [prose(rng, rng.randint(25, 60)) for _ in range(20)]
    held = [
        " ".join("x" if at % 7 == 6 and row % 10 else word for at, word in enumerate(items[row // 5].split()))
        for row in range(60)
    ]
    texts = [f'{prose(rng, 40)}\n"so" {held[row] * (row % 5 == 0)} {prose(rng, 40)}' for row in range(60)]
    train = pl.DataFrame({"id": [f"r{row}" for row in range(60)], "text": texts, "zip": "007"})
    test = pl.DataFrame({"id": [f"t{row}" for row in range(20)], "text": items})
    write_table(test, "test.jsonl")
    return train, test


@pytest.fixture
def small_parts(monkeypatch):
    for name, size in {"PART_BYTES": 2000, "PARQUET_ROWS": 7}.items():
        monkeypatch.setattr(f"strsim.files.tables.parts.{name}", size)
    monkeypatch.setattr("strsim.documents.rows.job.CHARACTERS_PER_BATCH", 1)


EXPECTED = sorted((f"r{row}", f"t{row // 5}") for row in range(0, 60, 5))


@pytest.mark.parametrize("name", ["train.jsonl", "train.jsonl.gz", "train.csv", "train.parquet", "train.xlsx"])
def test_a_table_is_streamed_and_written_without_what_was_found(cli, tables, small_parts, name):
    write_table(tables[0], name)
    options = ("--against", "test.jsonl", "--only-against", "-c", "text", "--id", "id", "--save-clean", f"clean-{name}")
    done = cli("docs", name, *options)
    assert sorted((row["left"], row["right"]) for row in done.rows) == EXPECTED
    assert "12 pairs with shared text, among 60 documents and 20 sources" in done.err
    assert read_table(f"clean-{name}").equals(tables[0].filter(pl.int_range(60) % 5 != 0))


@pytest.mark.parametrize("is_turned", [False, True])
def test_streaming_finds_what_comparing_in_memory_does(tables, small_parts, is_turned):
    write_table(tables[0], "train.jsonl")
    step = -1 if is_turned else 1
    own, sources = [dict(table.select("id", "text").rows()) for table in tables][::step]
    plain = compare_documents(own, against=sources, only_against=True)
    first, second = ["train.jsonl", "test.jsonl"][::step]
    streamed = compare_tables(first, "text", against=second, id="id", only_against=True)
    assert sorted(streamed.table.rows()) == sorted(plain.table.rows())
    assert sorted(streamed.passages.rows()) == sorted(plain.passages.rows())
    assert sorted(streamed.totals.filter(pl.col("share") > 0).rows()) == sorted(
        plain.totals.filter(pl.col("share") > 0).rows()
    )


def test_a_template_of_the_items_finds_nothing_but_each_item_is_found():
    rng = random.Random(1)
    template, short = prose(rng, 30), prose(rng, 11)
    items = [f"{template} {number}" for number in range(100)] + [short] * 40
    rows, fixed = Screen(items, 120).pairs([f"{template} {prose(rng, 30)}", f"see {items[17]} here", f"a {short} b"])
    assert list(zip(rows, fixed, strict=True)) == [(1, 17), *((2, item) for item in range(100, 140))]


def test_names_blanks_chats_and_nothing_found(cli, save):
    rng = random.Random(2)
    item = prose(rng, 12)
    rows = [{"chat": None}, {"chat": [{"role": "user", "content": "Solve:\n" + item.replace(" ", "\n")}]}]
    Path("a.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    options = ("-c", "chat", "--against-columns", "question", "--only-against", "--report", "r.html")
    (pair,) = cli("docs", "a.jsonl.gz", "--against", save("b.csv", f"question\n{item}\n"), *options).rows
    assert (pair["left"], pair["right"], float(pair["right_share"])) == ("a.jsonl.gz:2", "b.csv:1", 1)
    done = cli("docs", "a.jsonl.gz", "--against", save("c.csv", f"question\n{prose(rng, 12)}\n"), *options)
    assert (done.code, done.rows) == (0, [])


def test_rows_with_each_other_and_against_files(cli, save):
    essay = prose(random.Random(3), 40)
    save("forms.csv", f"name,answer\nsame,{essay}\nsame,{essay}\n")
    save("sources/book.txt", essay)
    done = cli("docs", "forms.csv", "-c", "answer", "--id", "name", "--against", "sources")
    assert sorted(Path(row["right"]).name for row in done.rows) == ["book.txt", "book.txt", "same"]


def test_a_table_is_never_one_silent_document(cli, tables, save):
    assert "-c COLUMN" in cli("docs", "test.jsonl", save("a.txt", "words")).err
    assert "-c COLUMN" in cli("docs", save("b.csv", "text\nwords"), "a.txt").err
    assert (
        "is also an input" in cli("docs", "b.csv", "--against", "test.jsonl", "-c", "text", "--save-clean", "b.csv").err
    )


def test_a_database_and_stdin(cli, tables):
    with closing(sqlite3.connect("train.db")) as database, database:
        database.execute("create table posts (id, text, zip)")
        database.executemany("insert into posts values (?, ?, ?)", tables[0].rows())
    options = ("--against", "test.jsonl", "--only-against", "-c", "text", "--id", "id", "--save-clean", "clean.csv")
    for source in ("train.db", "-"):
        rows = cli("docs", source, *options, stdin=tables[0].write_csv()).rows
        assert sorted((row["left"], row["right"]) for row in rows) == EXPECTED
        assert read_table("clean.csv").height == 48
