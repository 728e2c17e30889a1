"""Jaccard over runs of words: the index against a loop over all pairs, and documents in the automatic mode."""

import bz2
import gzip
import json
import lzma
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import strsim
from strsim.files.tables import json_tables, reader
from tests.support import prose

TEXTS = st.lists(st.text("aAbé\u0301 .!語ß", min_size=1, max_size=14).filter(str.strip), max_size=20)


def edited(rng, text, changes):
    words = text.split()
    for _ in range(changes):
        words[rng.randrange(len(words))] = prose(rng, 1)
    return " ".join(words)


def check(values, others, threshold, n):
    found = strsim.pairs(values, others, measure="shingles", threshold=threshold, ngram=n).rows()
    every = (
        (a, b, strsim.shingles(x, y, n=n))
        for a, x in enumerate(values)
        for b, y in enumerate(values if others is None else others)
        if a < b or others is not None
    )
    assert found == [pair for pair in every if pair[2] >= threshold]
    return len(found)


@given(TEXTS, st.none() | TEXTS, st.sampled_from([0, 0.25, 0.5, 2 / 3, 1]), st.integers(1, 3))
def test_short_texts(values, others, threshold, n):
    check(values, others, threshold, n)


@pytest.mark.parametrize("threshold", [0.3, 0.6, 0.8])
def test_documents_with_boilerplate(threshold):
    rng = random.Random(0)
    footer = prose(rng, 40)
    originals = [f"{prose(rng, rng.randint(1, 200))} {footer}" for _ in range(12)]
    texts = [edited(rng, rng.choice(originals), rng.randrange(20)) for _ in range(60)]
    assert check(texts, None, threshold, 3)
    assert check(texts[::2], texts[1::2], threshold, 3)


def test_a_column_of_documents_needs_no_options():
    rng = random.Random(1)
    page, book, other = prose(rng, 200), prose(rng, 30_000), prose(rng, 200)
    half_shared = f"{page[:600]} {other[:600]}"
    result = strsim.dedupe(
        [book, edited(rng, book, 200), other, half_shared, *(edited(rng, page, 2) for _ in range(1500))]
    )
    assert result.table["cluster_id"].to_list() == [1, 1, 2, 3, *[4] * 1500]
    assert result.notes == ['compared "value" by shingles of 3 words at 0.7 or more']
    again = strsim.dedupe([page, edited(rng, page, 2), other], model=result.model)
    assert again.table["cluster_id"].to_list() == [1, 1, 2]


def test_a_pattern_of_compressed_files(cli, save):
    rng = random.Random(2)
    text = prose(rng, 100)
    for suffix, module in (("gz", gzip), ("bz2", bz2), ("xz", lzma)):
        save(f"parts/a.jsonl.{suffix}", module.compress(json.dumps({"text": edited(rng, text, 1)}).encode()))
    assert [row["cluster_size"] for row in cli("dedupe", "parts/*", "-c", "text").rows] == ["3"] * 3


def test_json_lines_in_blocks_are_read_as_whole(save, monkeypatch):
    records = [{"a": "x"}] * 5 + [{"a": 1, "b": [{}]}, {"b": "é"}] * 5
    path = save("t.jsonl", "\r\n".join(json.dumps(record, ensure_ascii=False) for record in records))
    whole = reader.load_table(path, reader.ReadOptions()).typed
    for module in (json_tables, reader):
        monkeypatch.setattr(module, "BLOCK_BYTES", 20)
    assert reader.load_table(path, reader.ReadOptions()).typed.equals(whole)
    with pytest.raises(strsim.InputError, match="line 4 "):
        strsim.read_table(save("bad.jsonl", '{"a": "a long enough line"}\n' * 3 + "{oops}"))
