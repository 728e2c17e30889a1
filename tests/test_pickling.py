"""Whatever strsim returns can go to another process, or into a cache."""

import pickle

import pandas as pd
import pytest

import strsim
from tests.support import FIXTURES

NAMES = {"id": ["a", "b", "c", "d"], "name": ["Oak Farm", "OAK FARMS", "Elm Mill", "Quux"], "town": ["x", "x", "y", ""]}
DECISIONS = "left_id,right_id,decision\na,c,yes\n"
JOBS = {
    "dedupe": lambda **options: strsim.dedupe(pd.DataFrame(NAMES), "name", **options),
    "by measure": lambda **options: strsim.dedupe(NAMES, "name", measure="ratio", **options),
    "join": lambda **options: strsim.join(NAMES, NAMES, "name", exact="town" if not options else None, **options),
}


def copied(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("steered", [False, True])
def test_a_result_keeps_its_tables_and_its_report(job, steered, save, tmp_path):
    options = {"id": "id", "mapping": {"Quux": "Elm Mill"}, "decisions": save("decisions.csv", DECISIONS)}
    result = JOBS[job](**options | {"ignore_words": iter(["the"])} if steered else {})
    strsim.write_review(result, "first.csv")
    copy = copied(result)
    (tmp_path / "decisions.csv").unlink()
    strsim.write_review(copy, "second.csv")
    assert (tmp_path / "first.csv").read_bytes() == (tmp_path / "second.csv").read_bytes()
    again = copied(copy)
    assert (again.summary, again.notes, again.model) == (result.summary, result.notes, result.model)
    for name in ("table", "mapping", "dropped")[: 2 if job == "join" else 3]:
        assert getattr(again, name).equals(getattr(result, name))


def test_documents(tmp_path):
    result = strsim.compare_documents(strsim.read_documents(FIXTURES / "essays"))
    for name, own in (("first", result), ("second", copied(result))):
        strsim.write_report(own, tmp_path / name)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    assert result.table.height


def test_small_values_and_errors():
    lookup, truth = strsim.Lookup(NAMES, "name"), {"id": NAMES["id"], "entity": [1, 1, 2, 3]}
    for value in (lookup.match("Quux"), strsim.best_match("oak", ["Oak"]), strsim.compare("a", "b")):
        assert copied(value) == value
    scores = strsim.evaluate(strsim.dedupe(NAMES, "name").table, truth)
    assert repr(copied(scores)) == repr(scores)
    assert str(copied(strsim.InputError("no such row"))) == "no such row"


@pytest.mark.parametrize("options", [{}, {"measure": "levenshtein"}], ids=["fitted", "exact"])
def test_a_used_word_list(options, save):
    save("own.aff", "SFX S Y 1\nSFX S 0 s .\n")
    for words in (
        strsim.WordList({"receive": 9, "relieve": 1}, **options),
        strsim.WordList.read(save("own.dic", "1\nreceive/S\n"), **options),
    ):
        expected, copy = words.suggest("recieves"), copied(words)
        assert copy.suggest("recieves") == expected != []
        copy.add(["zebra"])
        assert ("zebra" in copy, "zebra" in words) == (True, False)
