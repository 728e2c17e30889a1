"""Typed tables through every pair of formats, and through pandas and Polars."""

import json
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import strsim

pytestmark = pytest.mark.usefixtures("save")

FORMATS = ("xlsx", "parquet", "jsonl", "json", "csv")
VALUES = {
    "text": st.sampled_from(["007", "1e5", "true", "2024-03-01", "=1+1", "é"]),
    "whole": st.integers(-(10**15) + 1, 10**15 - 1),
    "long": st.integers(2**60, 2**63 - 1),
    "float": st.floats(allow_nan=False, allow_infinity=False).filter(lambda number: number % 1),
    "flag": st.booleans(),
    "day": st.dates(date(1901, 1, 1)),
    "moment": st.datetimes(datetime(1901, 1, 1)).map(lambda moment: moment.replace(microsecond=250_000)),
    "clock": st.times().map(lambda clock: clock.replace(microsecond=0)),
    "wait": st.integers(0, 10**7).map(lambda seconds: timedelta(seconds=seconds)),
    "list": st.lists(st.integers(0, 9), min_size=1, max_size=3),
}
# What a format has no type for, and so holds as text.
LACKS = {"xlsx": {"long", "list"}, "parquet": set(), "csv": set(VALUES)}
LACKS |= dict.fromkeys(("json", "jsonl"), frozenset({"day", "moment", "clock", "wait"}))
TABLES = st.tuples(
    st.fixed_dictionaries(VALUES), st.fixed_dictionaries({name: st.none() | own for name, own in VALUES.items()})
).map(lambda rows: pl.DataFrame(list(rows)).with_columns(name=pl.Series(["Oak Farm", "Elm Mill"])))
PARSERS = {
    **dict.fromkeys(("whole", "long"), int),
    **{"text": str, "float": float, "flag": lambda text: text.lower() == "true", "list": json.loads},
    **{"day": date.fromisoformat, "moment": datetime.fromisoformat, "clock": time.fromisoformat},
    "wait": lambda text: pd.Timedelta(text).to_pytimedelta(),
}


@pytest.mark.parametrize(("source", "target"), list(product(FORMATS, repeat=2)))
@settings(max_examples=4)
@given(table=TABLES)
def test_every_pair_of_formats(source, target, table, cli):
    strsim.write_table(table, f"in.{source}")
    assert cli("dedupe", f"in.{source}", "-c", "name", "-m", "ratio", "-o", f"out.{target}").code == 0
    written = strsim.read_table(f"out.{target}", typed=True)
    for name in VALUES:
        cells, expected = written[name].to_list(), table[name].to_list()
        if name in LACKS[source] | LACKS[target]:
            cells = [PARSERS[name](cell) if cell else None for cell in cells]
        if (name, source, target) == ("float", "xlsx", "csv"):
            assert cells == [cell and float(f"{cell:.15g}") for cell in expected]  # the digits that Excel shows
        else:
            assert [(type(cell), cell) for cell in cells] == [(type(cell), cell) for cell in expected], name


@settings(max_examples=10)
@given(table=TABLES, as_pandas=st.booleans())
def test_frames_come_back_as_they_were(table, as_pandas):
    frame = pd.DataFrame(table.to_dict(as_series=False), dtype=object).convert_dtypes() if as_pandas else table
    for keep in ("all", "merged"):
        assert strsim.dedupe(frame, "name", measure="ratio", keep=keep).table[list(frame.columns)].equals(frame)


def test_json_comes_back_as_it_was_written(cli, save):
    lines = ['{"name":"Oak Farm","n":1.50,"mix":1,"deep":{"a": [1e5, null]}', '{"name":"Elm Mill","n":null,"mix":"1"']
    cli("dedupe", save("t.jsonl", "}\n".join([*lines, ""])), "-c", "name", "-m", "ratio", "-o", "out.jsonl")
    assert [line.partition(',"cluster_id"')[0] for line in Path("out.jsonl").read_text().splitlines()] == lines


def test_types_follow_their_cells_through_a_join_a_merge_and_several_files(cli, save):
    def written(*arguments):
        assert cli(*arguments, "-c", "name", "-m", "ratio", "-o", "out.json").code == 0
        return json.loads(Path("out.json").read_text())

    save("a.json", json.dumps([{"name": "Oak", "n": None}, {"name": "Oak", "n": 2}, {"name": "Elm", "n": "3"}]))
    pl.DataFrame({"name": ["Elm"], "n": [True]}).write_parquet("b.parquet")
    assert [row["n"] for row in written("dedupe", "a.json", "--keep", "merged")] == [2, "3"]
    assert [row["n"] for row in written("dedupe", "a.json", "b.parquet")] == [None, 2, "3", True]
    joined = written("join", "b.parquet", "a.json", "--how", "full")
    assert [(row["n"], row["n_right"]) for row in joined] == [(True, "3"), (None, None), (None, 2)]


@pytest.mark.parametrize("values", [[1, "1"], [[1, "a"], []], [2**53 + 1, 0.5], [{"a": 1}, {"b": 1}], [{}, {}]])
def test_parquet_gets_text_and_a_warning_where_no_type_fits(values, cli, save):
    save("t.json", json.dumps([{"name": "Oak", "v": value} for value in values]))
    assert '"v", so that column is text' in cli("dedupe", "t.json", "-c", "name", "-m", "ratio", "-o", "t.parquet").err
    assert strsim.read_table("t.parquet")["v"].equals(strsim.read_table("t.json")["v"])


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx", "t.jsonl"])
def test_nested_bytes_and_other_rare_types(name):
    cells = {"deep": [[{"b": b"\xff"}]], "price": [Decimal("1.25")], "far": [np.inf], "none": [None]}
    strsim.write_table(pl.DataFrame(cells), name)
    deep, *others = strsim.read_table(name).fill_null("").row(0)
    assert (json.loads(deep), others) == ([{"b": "ff"}], ["1.25", "inf", ""])


class Orders(pd.DataFrame):
    @property
    def _constructor(self):
        return Orders


PANDAS_COLUMNS = {
    "long": pd.Series([1234567890123456789, 2]),
    "flag": pd.Series([True, False]),
    "seconds": pd.Series(["2020-01-01", None], dtype="datetime64[s]"),
    "wait": pd.Series([1, 2], dtype="timedelta64[s]"),
    "zoned": pd.Series(pd.to_datetime(["2020-01-01", None], utc=True)),
    "nullable": pd.Series([pd.NA, 2], dtype="Int64"),
    "string": pd.Series([pd.NA, "b"], dtype="string"),
    "category": pd.Series(pd.Categorical([None, 7], categories=[9, 7], ordered=True)),
    "objects": pd.Series([1, pd.NA], dtype=object),
    "mixed": pd.Series([[1], 5], dtype=object),
    "period": pd.Series(pd.period_range("2020-01", periods=2, freq="M")),
    "small": pd.Series([0.5, np.nan], dtype="float32"),
}


@pytest.mark.parametrize("name", PANDAS_COLUMNS)
def test_pandas_types(name):
    frame = Orders({"name": ["Oak Farm", "Elm Mill"], "cell": PANDAS_COLUMNS[name]}).set_axis([5, 3])
    for keep in ("all", "merged"):
        result = strsim.dedupe(frame, measure="ratio", keep=keep).table
        pd.testing.assert_frame_equal(result[["name", "cell"]], frame)
        assert type(result) is Orders
    joined = strsim.join(pd.Series(["Oak Farm", "Elm Mill", "Zzyx"], name="name"), frame, "name", measure="ratio").table
    assert list(map(str, joined["cell"][:2])) == list(map(str, frame["cell"]))
    assert pd.isna(joined["cell"][2])


def test_pandas_gaps_in_a_plain_list():
    assert strsim.dedupe([pd.NA, "Oak", "Oak", pd.NaT], measure="ratio").table["cluster_id"].to_list() == [1, 2, 2, 3]
