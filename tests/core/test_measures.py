import pytest

import strsim
from strsim.core.criterion import Criterion


def test_worked_examples():
    assert strsim.levenshtein("编辑距离", "汉明距离") == 2
    assert strsim.compare("kitten", "sitting") == (5, 8 / 13)
    assert strsim.jaccard("a", "a", n=3) == 1
    assert strsim.jaccard("ab", "abc", n=3) == 0
    assert strsim.ratio("", "") == 1


def test_hamming_needs_equal_lengths():
    with pytest.raises(ValueError, match="3 and 5"):
        strsim.hamming("abc", "abcde")


@pytest.mark.parametrize(
    ("options", "hint"),
    [
        ({"measure": "levenstein"}, '"levenshtein"'),
        ({"measure": "ratio", "threshold": 85}, "0.85"),
        ({"measure": "ratio", "threshold": float("nan")}, "0 to 1"),
        ({"measure": "ratio", "threshold": 0.9, "max_distance": 1}, "not both"),
        ({"measure": "levenshtein", "max_distance": 0.5}, "whole number"),
        ({"measure": "jaccard", "max_distance": 2}, "0 to 1"),
        ({"measure": "jaccard", "ngram": 0}, "1 or more"),
    ],
)
def test_a_wrong_option_gets_the_likely_fix(options, hint):
    with pytest.raises(strsim.OptionError, match=hint):
        Criterion.parse(**options)


def test_lists_of_numbers_are_vectors_however_the_measure_is_spelled():
    assert strsim.compare([1, 0], [3, 4], measure="Cosine").similarity == 0.6
