import sys

from strsim.core import molecules
from strsim.core.registry import ALL_MEASURES


def test_the_word_error_rate_of_two_files(cli, save):
    files = save("said.txt", "the cat\r\nsat down\r\n"), save("heard.txt", "the hat sat".encode("utf-16"))
    done = cli("compare", "--files", *files, "--as", "words", "-m", "error-rate")
    assert done.rows == [{"measure": "error-rate", "distance": "0.5", "similarity": ""}]
    assert "1 substitution, 0 insertions, 1 deletion, against 4 words" in done.err


def test_align(cli):
    assert cli("compare", "kitten", "sitting", "--align").out == "kitten-\nsitting\nS   S I\n"
    assert (
        cli("compare", "a big cat", "a cow", "--align", "--as", "words").out.splitlines()[1].split().count("---") == 1
    )


def test_negative_numbers_are_values(cli):
    (row,) = cli("compare", "-1,2", "-.5,4", "-m", "adjusted-cosine", "--center", "-2").rows
    assert row["similarity"] == "1"


def test_one_undefined_measure_leaves_a_gap_but_bad_vectors_are_an_error(cli):
    shown = {row["measure"]: row["similarity"] for row in cli("compare", "1,1", "1,2", "--as", "vectors").rows}
    assert (shown["pearson"], shown["inner-product"]) == ("", "3")
    assert "length" in cli("compare", "1", "1,2", "--as", "vectors").refusal
    assert "on vectors" in cli("compare", "a", "b", "--as", "sets", "-m", "pearson").refusal


def test_without_rdkit(cli, monkeypatch):
    molecules._rdkit.cache_clear()
    monkeypatch.setitem(sys.modules, "rdkit.Chem.rdFingerprintGenerator", None)
    assert '".[chem]"' in cli("compare", "C", "CC", "--as", "molecules").refusal
    assert len(cli("measures").rows) == len(ALL_MEASURES)
