"""Arrays and columns in a cluster's shared folder. No cluster is needed for them."""

import pickle
from datetime import UTC, date, datetime
from decimal import Decimal

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from strsim import StrsimError
from strsim.runtime.spilling import Spilled, release_pages, shared_folder, spilled
from strsim.runtime.stored_columns import as_frame, end_to_end, rows_from, stored, stored_rows, table_of


@pytest.fixture
def folder(tmp_path):
    token = shared_folder.set(tmp_path)
    yield tmp_path
    shared_folder.reset(token)


def bytes_in(folder):
    return sum(file.stat().st_size for file in folder.iterdir())


def test_an_array_is_written_once(folder):
    numbers = np.arange(100_000)
    kept, small = spilled((numbers, numbers[:5]))
    sent = Spilled.of({"whole": kept, "end": kept[60_000:], "odd": kept[1:40:2]}, folder)
    release_pages()
    assert bytes_in(folder) == numbers.nbytes
    assert len(pickle.dumps(sent)) < 1000
    found = pickle.loads(pickle.dumps(sent)).opened()
    assert small.tolist() == [0, 1, 2, 3, 4]
    assert [own.tolist() for own in found.values()] == [
        own.tolist() for own in (numbers, numbers[60_000:], numbers[1:40:2])
    ]


def test_without_a_folder_nothing_moves():
    assert spilled(numbers := np.arange(100_000)) is numbers


def test_a_folder_that_is_gone(folder):
    with pytest.raises(StrsimError, match="a worker cannot write in"):
        Spilled.of(np.arange(100_000), folder / "gone")


def test_cells_of_every_type_come_back_unchanged(folder):
    table = pl.DataFrame(
        {
            "^text$": [" a\0b ", None, "é" * 40],
            "*": [-0.0, float("nan"), None],
            "day": [date(1, 1, 1), None, date(2020, 2, 29)],
            "time": [datetime(2020, 1, 1, 0, 0, 0, 1, UTC)] * 3,
            "exact": [Decimal("1.50"), None, Decimal("-0.01")],
            "list": [["a"], [], None],
            "object": [{"a": "b"}, {"a": None}, None],
            "bytes": [b"\xff", b"", None],
            "nothing": [None] * 3,
            "category": pl.Series(["b", "a", None], dtype=pl.Categorical),
            "choice": pl.Series(["b", "a", None], dtype=pl.Enum(["b", "a", "c"])),
        }
    )
    assert_frame_equal(as_frame(pickle.loads(pickle.dumps(stored(table)))), table, check_exact=True)
    assert_frame_equal(rows_from(stored_rows(table, np.array([1, 0, 2]))), table, check_exact=True)


def test_a_run_of_rows_takes_only_its_own_room(folder):
    table = pl.DataFrame({"text": [f"a long cell, and number {row}" for row in range(20_000)]})
    stored_rows(table[np.random.default_rng(0).permutation(table.height)], np.full(20, 1000))
    assert bytes_in(folder) < 2 * table.estimated_size()


@pytest.mark.parametrize("seed", range(5))
def test_a_stored_table_answers_as_the_real_one(folder, seed):
    rng = np.random.default_rng(seed)
    real = pl.DataFrame(
        {"number": rng.permutation(50), "text": pl.Series(["a", None, "b"]).gather(rng.integers(3, size=50))}
    )
    parts = [stored(real[rows]) for rows in np.split(np.arange(50), np.sort(rng.integers(50, size=4)))]
    table, rows = table_of([end_to_end(pieces) for pieces in zip(*parts, strict=True)]), rng.integers(50, size=30)
    assert (table.columns, table.height, table.width) == (real.columns, 50, 2)
    assert table[rows].equals(real[rows])
    assert table["text"].equals(real["text"])
    assert table.hash_rows().equals(real.hash_rows())
    assert [column.has_nulls() for column in table] == [False, True]
