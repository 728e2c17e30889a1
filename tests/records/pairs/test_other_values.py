"""Vectors, bits, sets, reads and pandas frames, as people have them."""

import random
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import strsim
from tests.support import groups, near_copies

VECTORS = [[1, 0, 0], [0, 1, 0], [0.99, 0.1, 0]]


@pytest.mark.parametrize("name", ["v.npy", "v.parquet", "columns.csv", "typed.csv"])
def test_vectors_from_each_kind_of_file(cli, save, name):
    save("columns.csv", "name,x,y,z\na,1,0,0\nb,0,1,0\nc,0.99,.1,0\nd,1,,0\n")
    save("typed.csv", 'v\n"[1, 0, 0]"\n"0,1,0"\n0.99 0.1 0\n')
    np.save("v.npy", np.array([*VECTORS, [np.nan, 0, 0]], np.float16))
    pl.DataFrame({"name": list("abcd"), "v": [*VECTORS, None]}, strict=False).write_parquet("v.parquet")
    assert [(row["left_row"], row["right_row"]) for row in cli("pairs", name, "--as", "vectors").rows] == [("1", "3")]
    rows = cli("dedupe", name, "--as", "vectors", "-m", "euclidean", "--max-distance", 0.2, "--report", "r.html").rows
    assert groups(row["cluster_id"] for row in rows) == [[0, 2]]
    rows = cli("join", name, name, "--as", "vectors", "--report", "r.html").rows
    assert [row["score"] for row in rows[:3]] == ["1.0"] * 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [('v\n"1,2"\n"1,2,3"\n', "row 2"), ("x,y\n1,2\n3,4\n5,six\n", '"six"'), ("x,y\n1,2\n3,4\n5,inf\n", "infinity")],
)
def test_bad_vectors(cli, save, content, cause):
    assert cause in cli("pairs", save("v.csv", content), "--as", "vectors").refusal


@pytest.mark.parametrize(
    "options", [{"measure": "hamming", "max_distance": 9}, {"measure": "tanimoto", "threshold": 0.5}]
)
def test_packed_bits_give_what_plain_ones_do(options):
    bits = np.random.default_rng(0).integers(0, 2, (60, 24))
    packed = strsim.pairs(np.packbits(bits, axis=1), **options)
    assert packed.height
    assert packed.equals(strsim.pairs(bits, **options))


def test_a_tie_survives_single_precision():
    vectors = np.random.default_rng(0).normal(size=(300, 384))
    assert strsim.pairs(np.vstack([vectors, 3 * vectors]), measure="cosine", threshold=1).height == 300


def test_python_sets_and_frames():
    assert strsim.pairs(pd.DataFrame(VECTORS), measure="cosine")[:, :2].rows() == [(0, 2)]
    assert strsim.pairs([{1, 2, 3}, {9}, {2, 3, 4}], measure="jaccard", threshold=0.5).rows() == [(0, 2, 0.5)]


def test_fasta(cli, save):
    reads = near_copies(random.Random(0), 10, (150, 150), 2, "ACGT")
    text = "".join(f">r{at} lane 1\r\n{read[:70]}\r\n{read[70:]}\r\n" for at, read in enumerate(reads))
    rows = cli("pairs", save("reads.fa", text), "-m", "levenshtein", "--max-distance", 5).rows
    assert (len(rows), rows[0]["left_id"], rows[0]["left_value"]) == (30, "r0", reads[0])
    cli("dedupe", save("reads.txt", text), "--keep", "canonical", "--prefer", "first", "-o", "out.fasta")
    assert Path("out.fasta").read_text().splitlines()[:3] == [">r0 lane 1", reads[0], ">r3 lane 1"]


def test_a_scan_of_a_large_input_says_so(cli, save, monkeypatch):
    monkeypatch.setattr("strsim.index.scanning.PAIRS_WORTH_A_NOTICE", 1)
    source = save("t.csv", "name\noak\noat\nelm\n")
    assert "no safe filter" in cli("pairs", source, "-m", "jaro").err
    assert "no safe filter" not in cli("pairs", source, "-m", "osa").err


def test_pandas_users_get_their_index_and_types_back(tmp_path):
    columns = {
        "name": ["Oak Farm", "Elm Mill", "OAK FARMS"],
        7: pd.array([None, 2, 3], "Int8"),
        "kind": pd.Categorical("a b a".split()),
    }
    frame = pd.DataFrame(columns, index=pd.Index([30, 10, 10], name="key"))
    result = strsim.dedupe(frame, "name", prefer="first")
    pd.testing.assert_frame_equal(result.table[frame.columns], frame, check_column_type=False)
    assert (result.table["cluster_id"].tolist(), result.dropped.index.tolist()) == ([1, 2, 1], [10])
    strsim.write_table(result.table, tmp_path / "out.csv")
    assert strsim.read_table(tmp_path / "out.csv")["7"].to_list() == ["", "2", "3"]
    merged = strsim.dedupe(frame, "name", keep="merged", prefer="first").table
    assert (merged[7].tolist(), merged[7].dtype, merged.index.tolist()) == ([3, 2], "Int8", [30, 10])
    joined = strsim.join(
        frame, pd.DataFrame({"name": ["Elm Mill", "Ash Yard"], "code": [5, 6]}), "name", how="full"
    ).table
    assert (joined.index.tolist(), joined["code"].fillna(0).tolist()) == ([30, 10, 10, None], [0, 5, 0, 6])
