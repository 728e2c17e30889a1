"""A data frame as a word list, or as queries."""

import pandas as pd
import polars as pl
import pytest

import strsim


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pl.LazyFrame])
def test_its_cells_are_the_words_and_its_counts_are_used(frame):
    words = strsim.WordList(frame({"term": ["receive", None, "recipe"]}))
    assert (len(words), "term" in words, "recipe" in words) == (2, False, True)
    for counts, best in (([1000, 1], "cart"), ([1, 1000], "card")):
        assert strsim.WordList(frame({"Count": counts, "term": ["cart", "card"]})).suggest("carx")[0].word == best
    with pytest.raises(strsim.InputError, match='choose from "term", "meaning"'):
        strsim.WordList(frame({"term": ["cart"], "meaning": ["a wagon"]}))


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_queries_are_its_one_column(frame):
    words = strsim.WordList(["receive"])
    assert words.suggest_many(frame({"typed": ["recieve"]}))["query"].to_list() == ["recieve"]
    with pytest.raises(strsim.InputError, match="not a table"):
        words.suggest_many(frame({"typed": ["recieve"], "by": ["me"]}))


@pytest.mark.parametrize("series", [pd.Series, pl.Series])
def test_counted_values(series):
    assert strsim.WordList(series(["cart"] + ["card"] * 999).value_counts()).suggest("carx")[0].word == "card"
