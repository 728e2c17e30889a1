"""Edit measures on two values. Lengths count code points, and nothing is cleaned first."""

from rapidfuzz.distance import Hamming, Indel, Levenshtein

from strsim.errors import InputError


def levenshtein(a: str, b: str) -> int:
    """The fewest insertions, deletions and substitutions that turn one string into the other.

    >>> levenshtein("kitten", "sitting")
    3
    """
    return Levenshtein.distance(a, b)


def indel(a: str, b: str) -> int:
    """The Levenshtein distance when a substitution costs 2: the ratio's `ldist`."""
    return Indel.distance(a, b)


def ratio(a: str, b: str) -> float:
    """(sum - ldist) / sum, where sum is the two lengths added. Two empty strings score 1.

    >>> ratio("kitten", "sitting") == 8 / 13
    True
    """
    total = len(a) + len(b)
    return (total - indel(a, b)) / total if total else 1.0


def hamming(a: str, b: str) -> int:
    """The number of positions at which two strings of one length differ.

    >>> hamming("0110", "1100")
    2
    """
    if len(a) != len(b):
        raise InputError(f"hamming needs equal lengths, not {len(a)} and {len(b)}; try levenshtein")
    return Hamming.distance(a, b)
