"""Values against other libraries."""

import random

import jiwer
import numpy as np
import pytest
from rapidfuzz import fuzz
from scipy import stats
from scipy.spatial import distance

import strsim

VECTOR_PEERS = {
    strsim.euclidean: distance.euclidean,
    strsim.manhattan: distance.cityblock,
    strsim.chebyshev: distance.chebyshev,
    (lambda a, b: strsim.minkowski(a, b, p=3.5)): lambda a, b: distance.minkowski(a, b, 3.5),
    (lambda a, b: strsim.minkowski(a, b, p=np.inf)): distance.chebyshev,
    strsim.bray_curtis: distance.braycurtis,
    strsim.inner_product: np.dot,
    strsim.cosine: lambda a, b: 1 - distance.cosine(a, b),
    strsim.adjusted_cosine: lambda a, b: 1 - distance.cosine(a - np.mean([a, b]), b - np.mean([a, b])),
    strsim.pearson: lambda a, b: stats.pearsonr(a, b).statistic,
    strsim.spearman: lambda a, b: stats.spearmanr(a, b).statistic,
    strsim.hamming: lambda a, b: distance.hamming(a, b) * len(a),
    (lambda a, b: strsim.tanimoto(a > 1, b > 1)): lambda a, b: 1 - distance.jaccard(a > 1, b > 1),
}


@pytest.mark.parametrize(("ours", "theirs"), VECTOR_PEERS.items())
def test_vectors_against_scipy(ours, theirs):
    for a, b in np.random.default_rng(0).integers(0, 4, (20, 2, 12)):
        assert ours(a, b) == pytest.approx(theirs(a, b))


def test_text_against_jiwer_and_rapidfuzz():
    rng = random.Random(0)
    for _ in range(50):
        a, b = (" ".join(rng.choices(["oak", "elm", "a", "mill"], k=rng.randint(1, 7))) for _ in range(2))
        assert strsim.compare(a, b, measure="error-rate", as_="words").distance == pytest.approx(jiwer.wer(a, b))
        assert strsim.error_rate(a, b) == pytest.approx(jiwer.cer(a, b))
        assert strsim.token_sort(a, b) == pytest.approx(fuzz.token_sort_ratio(a, b) / 100)
        assert strsim.ratio(a, b) == pytest.approx(fuzz.ratio(a, b) / 100)


def test_items_with_equal_hashes_are_told_apart():
    assert strsim.levenshtein([-1, "a", (1, 2)], [-2, 97, (1, 2)]) == 2


@pytest.mark.parametrize(
    ("function", "a", "b", "cause"),
    [
        (strsim.euclidean, [1], [1, 2], "length"),
        (strsim.euclidean, [], [], "at least one"),
        (strsim.euclidean, [np.nan], [1], "NaN"),
        (strsim.euclidean, "1,x", "1,2", "not a vector"),
        (strsim.cosine, [0, 0], [1, 2], "zero"),
        (strsim.pearson, [0.1, 0.1, 0.1], [1, 2, 3], "constant"),
        (strsim.substructure, "C(", "CC", "SMILES"),
        (strsim.error_rate, "", "a", "reference"),
    ],
)
def test_stated_errors(function, a, b, cause):
    with pytest.raises(strsim.InputError, match=cause):
        function(a, b)


def test_extreme_numbers_do_not_overflow():
    assert strsim.minkowski([0, 0], [1e3, 1], p=500) == pytest.approx(1e3)
    assert strsim.cosine([1e200, 0], [1e-200, 0]) == 1
