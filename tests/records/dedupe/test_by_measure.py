import random
from datetime import date

import polars as pl
import pytest

import strsim
from tests.support import groups, near_copies

RATIO = {"measure": "ratio", "threshold": 0.9}


def test_likeness_does_not_chain():
    names = ["Marlon Teague", "Marlin Teague", "Martin Teague", "Martin League"]
    ids = strsim.dedupe(names, **RATIO).table["cluster_id"]
    assert ids[0] == ids[1] != ids[3]


def test_the_commonest_spelling_is_canonical_and_the_first_copy_stands_for_it():
    table = strsim.dedupe(["Birch Suply", "Birch Supply", "Birch Supply", "Elm"], **RATIO).table
    assert table["canonical_value"].to_list() == ["Birch Supply"] * 3 + ["Elm"]
    assert table["is_canonical"].to_list() == [False, True, False, True]
    assert table["score"].to_list() == [0.9565, 0.9783, 0.9783, None]
    assert table["reason"][0] == "ratio 0.95"


def test_blanks_and_placeholders_match_nothing():
    assert groups(strsim.dedupe(["", "", None, "N/A", "N/A", "!!!", "???"], **RATIO).table["cluster_id"]) == []


def test_memberships_depend_on_neither_row_order_nor_workers():
    values = near_copies(random.Random(0), 200, (4, 7), 2, "abc")

    def memberships(values, workers):
        table = strsim.dedupe(values, measure="ratio", threshold=0.75, workers=workers).table
        return sorted(sorted(values[row] for row in group) for group in groups(table["cluster_id"]))

    assert memberships(values, 1) == memberships(random.Random(1).sample(values, len(values)), 2) != []


def test_cells_and_types_come_back_and_a_taken_name_gets_a_number():
    table = pl.DataFrame(
        {"*": ["Oak Farm", "oak farm"], "score": [1, 2], "day": [date(2020, 3, 3), None], "v": [[1], [2]]}
    )
    result = strsim.dedupe(table, "*", **RATIO).table
    assert result[:, :4].equals(table)
    assert result["score_2"].to_list() == [1, 1]


@pytest.mark.parametrize(("keep", "kept"), [("all", 3), ("canonical", 2), ("duplicates", 2)])
def test_keep(keep, kept):
    result = strsim.dedupe(["Oak Farm", "Elm Mill", "Oak Farms"], keep=keep, **RATIO)
    assert result.table.height == kept
    assert result.summary == "3 rows, 2 clusters, 1 duplicate"


def test_a_distance_limits_the_mean_distance():
    result = strsim.dedupe(["abcd", "abcx", "abyz", "q"], measure="levenshtein", max_distance=1)
    assert groups(result.table["cluster_id"]) == [[0, 1]]


def test_several_columns_are_one_string_under_a_chosen_measure():
    table = {"first": ["Ada", "Ada Voss", "Ada"], "last": ["Voss", "", "Berg"]}
    assert groups(strsim.dedupe(table, measure="ratio", threshold=1).table["cluster_id"]) == [[0, 1]]


def test_a_chain_of_serial_numbers_is_cut_and_reported():
    result = strsim.dedupe([f"Invoice {number:06}" for number in range(3000)], **RATIO)
    assert "weakest" in result.warnings[0]
    assert result.table["cluster_size"].max() < 100
