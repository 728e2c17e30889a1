"""Romanising, known words and runs of starts as evidence; and the pairs that blocking must always find."""

import random
import re
import subprocess
import sys
import unicodedata

import numpy as np
import polars as pl
import pytest

import strsim
from strsim.matcher.between.targets import AutoTargets
from strsim.matcher.block import _typo_kernels
from strsim.matcher.block.candidates import block
from strsim.matcher.block.neighbours import Effort
from strsim.matcher.prepare.distinct_records import keyed, prepare
from strsim.matcher.prepare.fields import Cleaning, Field
from strsim.matcher.score.evidence import FeatureExtractor
from strsim.text.lexicon import lines_of

ROMANISED = [
    ("Юрий Хрущёв", "Juri Chruschtschow"),
    ("Наталья Жукова", "Zhukova Natalia"),
    ("Пётр Чайковский", "Pyotr Tchaikovsky"),
    ("Ευάγγελος Χατζής", "Evangelos Hatzis"),
    ("राजेश शर्मा", "Rajesh Sharma"),
    ("やまだたろう", "Taro Yamada"),
    ("김민수", "Min-su Kim"),
]
LEAST_EFFORT = Effort(120, 1)


def records_of(*columns):
    fields = [Field(str(place), "name") for place in range(len(columns))]
    return keyed([pl.Series(column) for column in columns], fields, Cleaning(), {})


def features(lefts, rights):
    records = records_of([*lefts, *rights])
    left, right = np.split(records.of_row, 2)
    return FeatureExtractor(records, block(records, 1).vectors).evidence(left, right).features[:, 0]


def pairs_within(records):
    near = block(records, 1, LEAST_EFFORT).near
    return {*zip(near.left, near.right, strict=True), *zip(near.right, near.left, strict=True)}


def pairs_between(queries, records):
    targets = AutoTargets(records, None, 1)
    near = targets.candidates(targets.asking(queries))[0]
    return set(zip(near.left, near.right, strict=True))


@pytest.mark.parametrize("step", [1, -1])
def test_a_usual_romanisation_matches_every_word_but_is_not_equal(step):
    found = features(*[*zip(*ROMANISED, strict=True)][::step])
    assert found["romanised"].all()
    assert found["related"][:, 1] == pytest.approx(1)
    assert not found["equal"].any()


def test_another_name_is_no_romanisation():
    found = features(["Анна Иванова", "Марина", "김민수"], ["Anna Ivanov", "Maria", "Kim Min-seo"])
    assert (found["related"][:, 1] < 0.8).all()


@pytest.mark.parametrize("alphabet", ["щсхийяь", "ουγιμπ", "キャッウン", "कािं", "김이어"])
def test_a_word_is_respelt_just_when_the_table_allows_it(alphabet):
    table = {letters: [own.strip("-") for own in spellings] for letters, *spellings in lines_of("latin_spellings")}

    def spellings(word):
        heads = [word[:size] for size in (1, 2) if size <= len(word) and word[:size] in table]
        return {own + rest for head in heads for own in table[head] for rest in spellings(word[len(head) :])} or {""}

    rng, lefts, rights, expected = random.Random(alphabet), [], [], []
    for _ in range(40):
        word = "".join(rng.choices(alphabet, k=2 if alphabet == "김이어" else 3))
        allowed = sorted(spellings(unicodedata.normalize("NFD", word) if alphabet == "김이어" else word))
        latin = rng.choice(allowed)
        latin = latin if rng.random() < 0.5 else re.sub(rng.choice(latin or "a"), "q", latin, count=1)
        if len(latin) > 2 and records_of([latin]).texts[0][0] == latin:
            lefts.append(word), rights.append(latin), expected.append(latin in allowed)
    assert 5 < sum(expected) < len(expected) - 5
    assert (features(lefts, rights)["spelling"] == 1).tolist() == expected


def test_blocking_finds_romanisations_among_nearer_names():
    crowd = [f"{name} {number}" for pair in ROMANISED for name in pair for number in range(20)]
    native, latin = zip(*ROMANISED, strict=True)
    records = records_of([*native, *latin, *crowd])
    assert set(zip(*records.of_row[: 2 * len(native)].reshape(2, -1), strict=True)) <= pairs_within(records)
    for asked, listed in ((native, latin), (latin, native)):
        queries, records = records_of(asked), records_of([*listed, *crowd])
        assert set(zip(queries.of_row, records.of_row, strict=False)) <= pairs_between(queries, records)


def test_values_that_differ_only_in_spaces_are_always_paired():
    rng = random.Random(0)
    wholes = ["".join(rng.choices("jqz", k=20)) for _ in range(100)]
    values = [" ".join(re.findall(f".{{1,{size}}}", whole)) for size in (2, 20) for whole in wholes]
    records = records_of(values)
    assert set(zip(*records.of_row.reshape(2, -1), strict=True)) <= pairs_within(records)


@pytest.mark.parametrize("width", [1, 3])
def test_an_identical_row_is_always_a_candidate(width):
    rng = random.Random(width)
    columns = [[" ".join(rng.choices(["ka", "kb"], k=rng.randint(1, 9))) for _ in range(150)] for _ in range(width)]
    records = records_of(*columns)
    assert {(record, record) for record in range(len(records))} <= pairs_between(records, records)


def test_a_word_repeated_in_another_cell_does_not_hide_a_near_copy():
    names = [f"{word} Norland University" for word in map("".join, zip("bcdfg" * 8, "aeiouyhw" * 5, strict=True))]
    fillers = [f"School {number}" for number in range(60)]
    places = ["Norland"] * 42 + [f"Town {number}" for number in range(60)]
    table = [[*names, "Norland University", "University Norland", *fillers], places]
    records = prepare([pl.Series(str(at), column) for at, column in enumerate(table)], Cleaning(), True, 1)
    assert tuple(records.of_row[40:42]) in pairs_within(records)


def test_sharing_a_hash_is_a_capped_join():
    rng = np.random.default_rng(0)
    codes, index = (rng.integers(12, size=40) << 32 | np.arange(40) for _ in range(2))
    index.sort()
    expected = [(code & 255) << 32 | entry & 255 for code in codes for entry in index[index >> 32 == code >> 32][:3]]
    assert _typo_kernels.sharing_a_hash(codes, index, 3).tolist() == expected


@pytest.mark.parametrize(("typed", "meant"), [("lgo", "log"), ("lag", "log"), ("tokio", "Tokyo")])
def test_a_short_word_with_a_slip_is_a_candidate(typed, meant):
    lookup = strsim.Lookup(["log", "tag", "pull", "Tokyo", "Kyoto"])
    assert meant in [match.record["value"] for match in lookup.candidates([typed])[0]]


def test_real_words_of_other_languages_are_told_from_slips():
    found = features(
        ["Schreiber", "Lindenweg 1", "حسن", "Schreiber"], ["Schneider", "Lilienweg 1", "حسين", "Schrieber"]
    )
    assert found["typo_known"][:, 0].tolist() == [1, 1, 1, 0]
    assert found["typo_names"][:, 0].tolist() == [1, 0, 1, 0]


def test_runs_of_starts_quantities_and_versions():
    handles = ["jquillfeather", "quillfeatherj", "jasquil", "kquillfeather"]
    assert features(["Jasper Quillfeather"] * 4, handles)["run_of_starts"].tolist() == [1, 1, 1, 0]
    found = features(["Tea 10000 lb", "Tea 10000", "Rain"], ["Tea 1000 lb", "Tea 1000", "Rain (Live)"])
    assert found["other_quantity"].tolist() == [1, 0, 0]
    assert found["unmatched_version"].max(axis=1).tolist() == [0, 0, 1]


def test_ascii_loads_nothing_for_other_scripts():
    script = (
        "import sys, strsim; strsim.dedupe(['Oak Farm 1L', 'Oak Frm']); strsim.Lookup(['Oak Farm']).match('oak');"
        "assert not strsim.text.folding.letter_folds.cache_info().currsize;"
        "assert not [name for name in sys.modules if name.endswith(('.scripts', 'across_scripts', 'romanising'))]"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
