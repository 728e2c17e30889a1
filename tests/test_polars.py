import polars as pl
import pytest

import strsim
import strsim.polars
from strsim.core.registry import MEASURES

FRAME = pl.DataFrame({"a": ["kitten", "Ann Lee", None, "", "é😀"], "b": ["sitten", "Lee Ann", "x", "", None]})


@pytest.mark.parametrize("name", [name.replace("-", "_") for name in MEASURES["text"]])
def test_each_text_measure_gives_what_its_function_gives(name):
    function = getattr(strsim, name)

    def expected(a, b):
        if a is None or b is None:
            return None
        return float(function(a) == function(b)) if name in ("soundex", "metaphone") else function(a, b)

    expr = getattr(pl.col("a").strsim, name)("b")
    for frame in (FRAME.select(expr), FRAME.lazy().select(expr).collect()):
        assert frame["a"].to_list() == pytest.approx([expected(*row) for row in FRAME.rows()])
    assert FRAME.clear().select(expr).is_empty()


def test_a_literal_options_and_an_undefined_pair():
    found = FRAME.select(x=pl.col("a").strsim.hamming(pl.lit("mitten")), y=pl.col("a").strsim.jaccard("b", n=1))
    assert found.rows()[:2] == [(1, pytest.approx(4 / 6)), (None, 1)]


def test_keys_and_clusters():
    frame = pl.LazyFrame({"name": ["Oak Farm", None, "Elm Mill", "OAK FARMS"]})
    name = pl.col("name").strsim
    found = frame.select(key=name.normalize(), sound=name.soundex(), id=name.cluster_id()).collect()
    assert found.rows() == [
        ("oak farm", "O200 F650", 1),
        (None,) * 3,
        ("elm mill", "E450 M400", 3),
        ("oak farms", "O200 F652", 1),
    ]


@pytest.mark.parametrize("measure", ["adjusted-cosine", "adjusted_cosine"])
def test_adjusted_cosine_centers_on_the_whole_column(measure):
    a, b = [[1, 2], [7, 9]], [[2, 1], [9, 8]]
    frame = pl.concat(pl.LazyFrame({"a": [x], "b": [y]}) for x, y in zip(a, b, strict=True))
    found = frame.select(pl.col("a").strsim.similarity("b", measure)).collect(engine="streaming")
    assert found["a"].to_list() == pytest.approx(strsim.rowwise(a, b, measure=measure))
