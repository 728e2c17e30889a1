from pathlib import Path

import pytest

from tests.support import FIXTURES

RATIO = ("-m", "ratio", "-t", "0.9")
FARMS = "name\nOak Farm\nElm Mill\nOak Farms\n"


def test_compare_says_why_a_measure_does_not_apply(cli):
    done = cli("compare", "kitten", "sitting")
    shown = {row["measure"]: row["distance"] for row in done.rows}
    assert (shown["levenshtein"], shown["ratio"], shown["hamming"]) == ("3", "5", "")
    assert "equal lengths" in done.err
    assert "equal lengths" in cli("compare", "kitten", "sitting", "-m", "hamming").refusal


def test_pairs_within_a_file_and_between_two(cli, save):
    (row,) = cli("pairs", save("a.csv", FARMS)).rows
    assert [*row.values()][:4] == ["1", "3", "Oak Farm", "Oak Farms"]
    (row,) = cli("pairs", "a.csv", save("b.csv", "town\nElm Mills\n"), "-m", "levenshtein", "--max-distance", 1).rows
    assert (row["left_row"], row["right_row"], row["distance"]) == ("2", "1", "1")


def test_dedupe_through_pipes(cli):
    done = cli("dedupe", "-", *RATIO, "--keep", "canonical", stdin=FARMS)
    assert [row["name"] for row in done.rows] == ["Oak Farm", "Elm Mill"]
    assert "3 rows, 2 clusters, 1 duplicate" in done.err
    assert cli("dedupe", "-", *RATIO, "-q", stdin=FARMS).err == ""


def test_several_files_are_not_compared_by_their_names(cli, save):
    rows = cli("dedupe", save("march.csv", FARMS), save("z.csv", "Name\nElm Mill\n"), *RATIO).rows
    assert [(row["source_file"], row["cluster_id"]) for row in rows[1::2]] == [("march.csv", "2"), ("z.csv", "2")]


@pytest.mark.parametrize(
    ("options", "code", "hint"),
    [
        (("-c", "nmae"), 2, '"name"'),
        (("-m", "ration"), 2, '"ratio"'),
        (("-t", "90"), 2, "0.9"),
        (("--treshold", "1"), 2, "--threshold"),
        (("-o", "out.docx"), 2, ".xlsx"),
        (("-o", "absent/out.csv"), 1, "no folder"),
        (("--encoding", "ascii"), 1, "line 7"),
    ],
)
def test_a_mistake_gets_one_line(cli, options, code, hint):
    done = cli("dedupe", FIXTURES / "customers.csv", *options)
    assert hint in done.refusal
    assert (done.code, len(done.err.splitlines())) == (code, 1)


def test_a_csv_file_opens_in_the_same_excel_as_its_source(cli, save):
    source = save("t.csv", "name;town\r\nCafé;Besançon\r\n".encode("cp1252"))
    cli("dedupe", source, *RATIO, "--encoding", "cp1252", "-o", "out.csv")
    assert Path("out.csv").read_bytes().startswith("\ufeffname;town;cluster_id".encode())
    assert cli("dedupe", source, *RATIO, "--encoding", "cp1252").out.startswith("name,town,cluster_id")


def test_writing_over_an_input_must_be_asked_for(cli, save):
    assert "--in-place" in cli("dedupe", save("t.csv", FARMS), *RATIO, "-o", "./t.csv").refusal
    assert Path("t.csv").read_text() == FARMS
    assert cli("dedupe", "t.csv", *RATIO, "--in-place").code == 0
    assert "cluster_id" in Path("t.csv").read_text()


def test_formulas_pass_through_with_a_warning_unless_escaped(cli, save):
    done = cli("dedupe", save("t.csv", "name\n=1+A1\n=B2\n"), *RATIO)
    assert (done.rows[0]["name"], done.err.count("--escape-formulas")) == ("=1+A1", 1)
    assert cli("dedupe", "t.csv", *RATIO, "--escape-formulas").rows[0]["name"] == "'=1+A1"


def test_a_stream_has_the_same_pairs_in_a_fixed_order(cli, save, monkeypatch):
    monkeypatch.setattr("strsim.records.pairs.job.PAIRS_PER_BATCH", 5)
    source = save("t.csv", FARMS + "Oak Farm\nOak Farms\nElm Mills\n" * 6)
    lines = cli("pairs", source, "--stream", "-j", 1).out.splitlines()
    assert sorted(lines) == sorted(cli("pairs", source).out.splitlines())
    cli("pairs", source, "--stream", "-j", 2, "-o", "out.csv")
    assert Path("out.csv").read_text().splitlines() == lines
    assert ".csv" in cli("pairs", source, "--stream", "-o", "out.xlsx").refusal
