"""`ngram` with `as_="words"`."""

import random
from itertools import combinations

import pytest

import strsim


@pytest.mark.parametrize(
    ("flags", "expected"), [([], 1), (["--ngram", 1], 1), (["--ngram", 2], 1 / 3), (["--ngram", 9], 0)]
)
def test_word_order_counts_only_in_longer_grams(cli, save, flags, expected):
    options = ("--as", "words", "-m", "jaccard", *flags)
    assert float(cli("compare", "a b c", "c a b", *options).rows[0]["similarity"]) == pytest.approx(expected, abs=1e-4)
    found = cli("pairs", save("texts.csv", "text\na b c\nc a b\n"), "-t", 0.3, *options).rows
    assert [float(row["score"]) for row in found] == pytest.approx([expected] * (expected > 0), abs=1e-4)


@pytest.mark.parametrize("measure", ["jaccard", "overlap"])
@pytest.mark.parametrize("ngram", [2, 3])
def test_pairs_finds_what_single_comparisons_find(measure, ngram):
    rng, options = random.Random(ngram), {"measure": measure, "as_": "words", "ngram": ngram}
    texts = [" ".join(rng.choices(["a", "b", "ab"], k=rng.randint(1, 6))) for _ in range(30)]
    scores = {(a, b): strsim.compare(texts[a], texts[b], **options).similarity for a, b in combinations(range(30), 2)}
    expected = {pair: score for pair, score in scores.items() if score >= 0.5}
    found = strsim.pairs(texts, threshold=0.5, **options).select("left", "right", "score").rows()
    assert {(a, b): score for a, b, score in found} == pytest.approx(expected)
