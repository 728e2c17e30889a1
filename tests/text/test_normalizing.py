import polars as pl
import pytest

from strsim.text.column_names import find_columns
from strsim.text.normalizing import keys_of


def keys(*values, **options):
    return keys_of(pl.Series(values), **options).to_list()


@pytest.mark.parametrize(
    "spellings",
    [
        ("Café Nord", "CAFE\u00a0NORD", "Cafe\u0301 No\u200brd", " café \t nord ", "Ｃａｆｅ Ｎｏｒｄ", "Cafe-Nord!"),
        ("Straße", "STRASSE"),
        ("O'Neil", "O’Neil", "ONeil"),
        ("U.S.A.", "USA"),
        ("ΟΔΟΣ", "οδός"),
        ("ｶﾞｽ", "ガス"),
    ],
)
def test_spellings_share_a_key(spellings):
    assert len(set(keys(*spellings))) == 1


@pytest.mark.parametrize(
    "values",
    [("C", "C#", "C++"), ("かき", "がき"), ("कम", "काम", "किम"), ("ปา", "ป่า", "ปี"), ("мои", "мой"), ("5", "-5")],
)
def test_meaningful_marks_stay(values):
    assert len(set(keys(*values))) == len(values)


def test_placeholders_have_no_key_unless_the_list_is_changed():
    assert keys("", " N/A ", "-", "NULL", "???", None, "Mina Null") == [None] * 6 + ["mina null"]
    assert keys("NA", "tba", placeholders=["TBA"]) == ["na", None]


@pytest.mark.parametrize(("typed", "hint"), [("nmae", 'mean "Name"'), ("9", "1 to 3"), ("name", "could be")])
def test_a_column_that_cannot_be_found(typed, hint):
    with pytest.raises(ValueError, match=hint):
        find_columns(typed, ["NAME", "Name", "town"])
