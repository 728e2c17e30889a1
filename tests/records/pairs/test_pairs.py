import random

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import strsim
from strsim import limits
from strsim.core.criterion import Criterion
from tests.reference import all_pairs

CELLS = st.lists(st.none() | st.text("ab ", max_size=4), max_size=14)


@given(values=CELLS, others=st.none() | CELLS)
def test_repeats_and_blanks_agree_with_a_full_scan(values, others):
    found = strsim.pairs(values, others, threshold=0.6).select("left", "right", pl.col("score").round(9))
    assert found.rows() == all_pairs(values, others, Criterion.parse("ratio", 0.6))


@pytest.mark.parametrize("wrap", [list, tuple, iter, pl.Series, pd.Series])
def test_any_column_will_do(wrap):
    assert strsim.pairs(wrap(["oak farm", None, "oak farms"])).select("left", "right").rows() == [(0, 2)]


def test_a_string_is_not_a_list():
    with pytest.raises(strsim.InputError, match="not str"):
        strsim.pairs("oak farm")


def test_pairs_that_cannot_fit_are_refused_from_an_estimate():
    rng = random.Random(0)
    with pytest.raises(strsim.LimitError, match="raise the threshold"):
        strsim.pairs([f"{rng.random():.12f}" for _ in range(300_000)], threshold=0.2)
    with pytest.raises(strsim.LimitError, match="use dedupe"):
        strsim.pairs(["oak"] * 1_000_000)


def test_a_value_too_long_to_compare_is_named():
    with pytest.raises(strsim.LimitError, match="row 2"):
        strsim.pairs(["a", "a" * (limits.LONGEST_COMPARED_VALUE + 1)])


def test_one_placeholder_may_be_given_as_a_string():
    assert strsim.pairs(["N/A", "N/A", "A", "A"], missing="N/A").select("left", "right").rows() == [(2, 3)]
