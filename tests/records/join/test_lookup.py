"""`Lookup` as a service uses it: changed, saved and opened."""

import json
import pickle
import random
import zipfile

import polars as pl
import pytest

import strsim
from strsim.matcher.between import snapshots
from strsim.records.join import lookup
from tests.support import FIXTURES, invented_people, mistyped

NAMES = [person["name"] for person in invented_people(random.Random(5), 300, 0)[0]]
TABLE = pl.DataFrame({"code": range(100, 400), "name": NAMES})
QUERIES = [mistyped(name, random.Random(place), 1) for place, name in enumerate(NAMES[:20])] + ["zzyx", "Elm Mills"]
pytestmark = pytest.mark.usefixtures("save")
BOTH_MODES = pytest.mark.parametrize("options", [{}, {"measure": "ratio", "threshold": 0.85}])


def answers(index):
    return [index.match(query, top=2) for query in QUERIES]


@BOTH_MODES
@pytest.mark.parametrize("small", [0, 1000], ids=["in place", "rebuilt"])
def test_removed_rows_are_gone_and_later_rows_move_up(options, small, monkeypatch):
    monkeypatch.setattr(lookup, "SMALL_TABLE", small)
    index = strsim.Lookup(TABLE, "name", id="code", **options)
    index.add({"code": 7, "name": NAMES[1] + "x"})
    index.remove([100, "101"])
    assert (len(index), index.match(NAMES[0])) == (299, None)
    assert index.match(NAMES[1]).id == 7
    assert (index.match(NAMES[2]).row, index.match(NAMES[2]).id) == (0, 102)
    index.remove(7)
    assert index.match(NAMES[1]) is None


def test_removing_needs_known_ids():
    with pytest.raises(strsim.OptionError, match="id="):
        strsim.Lookup(NAMES).remove(3)
    index = strsim.Lookup(TABLE, "name", id="code")
    with pytest.raises(strsim.InputError, match='no row has the id "9"'):
        index.remove([100, 9])
    assert len(index) == 300
    index.remove(TABLE["code"])
    assert index.match(NAMES[0]) is None


@BOTH_MODES
def test_a_saved_or_pickled_lookup_answers_alike(options, monkeypatch):
    monkeypatch.setattr(lookup, "SMALL_TABLE", 0)
    index = strsim.Lookup(TABLE, "name", id="code", synonyms={"Ulme": "Elm"}, **options)
    index.add({"code": 7, "name": "Ulme Mill"})
    index.remove(103)
    index.save("names.strsim")
    for copy in (strsim.Lookup.load("names.strsim"), pickle.loads(pickle.dumps(index))):
        assert answers(copy) == answers(index)
        assert copy.match("Elm Mills").id == 7
        copy.add({"code": 8, "name": "Ash Yard"})
        assert copy.match("Ash Yards").id == 8


def test_only_a_file_of_another_release_is_indexed_again(monkeypatch):
    monkeypatch.setattr(lookup, "SMALL_TABLE", 0)
    index = strsim.Lookup(TABLE, "name")
    index.save("names.strsim")
    with monkeypatch.context() as patch:
        patch.delattr(lookup.Lookup, "_built")
        assert answers(strsim.Lookup.load("names.strsim")) == answers(index)
    monkeypatch.setattr(snapshots, "stamp", lambda: "another")
    monkeypatch.delattr(snapshots, "put_together")
    assert answers(strsim.Lookup.load("names.strsim")) == answers(index)


def test_the_stored_sample_opens():
    assert (
        strsim.Lookup.load(FIXTURES / "stored/lookup-v1/suppliers.strsim").match("Tidewater Marine Suply").id == "0102"
    )


def test_a_faulty_file(tmp_path):
    strsim.Lookup(NAMES).save(good := tmp_path / "good")
    whole = good.read_bytes()
    middle = len(whole) // 2
    for content in (b"", pickle.dumps(NAMES), whole[:middle], whole[:middle] + b"x" * 400 + whole[middle + 400 :]):
        (bad := tmp_path / "bad").write_bytes(content)
        with pytest.raises(strsim.InputError, match="not a saved Lookup, or it is damaged"):
            strsim.Lookup.load(bad)
    with zipfile.ZipFile(bad, "w") as archive:
        archive.writestr("lookup.json", json.dumps({"format": "strsim-lookup", "version": 99}))
    with pytest.raises(strsim.InputError, match="upgrade"):
        strsim.Lookup.load(bad)
    with pytest.raises(strsim.InputError, match="cannot read"):
        strsim.Lookup.load(tmp_path / "absent")


def test_the_best_few():
    index = strsim.Lookup(["card", "carts", "lamp", "cars"], measure="ratio", threshold=0.7)
    found = index.match("cart", top=2)
    assert [(match.record["value"], match.accepted) for match in found] == [("carts", True), ("card", False)]
    assert index.match("zzz", top=2) == []
