"""The generators of labelled tables."""

import os
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from training.generators import DOMAINS, generate, with_copies
from training.generators.assembly import plain


def assert_consistent(table):
    assert set(table.records.dtypes) == {pl.String}
    assert sorted(table.entities[table.originals]) == sorted(set(table.entities))
    owners = {}
    for row, entity in zip(table.records.iter_rows(), table.entities, strict=True):
        assert owners.setdefault(plain(row), entity) == entity or "" in row  # a blank may hide the difference


@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("rows", [2, 9, 200])
def test_sizes_and_labels(domain, rows):
    for seed in range(8):
        table = generate(seed, rows, domain)
        assert 0.9 * rows <= table.records.height <= rows
        assert 1 <= table.records.width <= 15
        assert_consistent(table)


@pytest.mark.parametrize("domain", DOMAINS)
def test_the_share_of_copies(domain):
    assert generate(1, 200, domain, duplicates=0).originals.all()
    assert (~generate(1, 200, domain, duplicates=0.3).originals).mean() == pytest.approx(0.3, abs=0.05)


def test_a_seed_gives_one_table_in_any_process():
    script = (
        "from training.generators import generate\nfor s in range(40): print(ascii(generate(s, 20).records.rows()))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=Path(__file__).parents[2], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second


def test_copies_of_a_real_list():
    reference = pl.DataFrame({"name": ["Basalt rock", "BASALT ROCK", "Гранит", "石灰岩"], "hardness": [6, 6, None, 3]})
    for seed in range(20):
        table = with_copies(reference, seed, "rocks", "geology")
        assert (table.family, table.originals.sum()) == ("geology", 3)
        assert_consistent(table)
