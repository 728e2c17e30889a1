"""Edit measures on two strings, or any sequences of hashables. Lengths count code points; nothing is cleaned."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeAlias

from rapidfuzz.distance import OSA, DamerauLevenshtein, Hamming, Indel, LCSseq, Levenshtein

from strsim.core.columns import refuse_columns
from strsim.core.definition import Options
from strsim.errors import InputError

Items: TypeAlias = Sequence[Hashable]


class Step(NamedTuple):
    edit: str  # equal, replace, insert or delete
    old: Items
    new: Items


def numbered(a: Items, b: Items) -> tuple[Items, Items]:
    """RapidFuzz compares hashes, which would confuse -1 with -2, and "a" with 97."""
    if isinstance(a, str) and isinstance(b, str):
        return a, b
    refuse_columns(a, b)
    numbers: dict[Hashable, int] = {}
    try:
        first, second = ([numbers.setdefault(item, len(numbers)) for item in side] for side in (a, b))
    except TypeError:
        raise InputError("an edit measure needs two strings, or two sequences of hashable items") from None
    return first, second


def levenshtein(a: Items, b: Items) -> int:
    """The fewest insertions, deletions and substitutions that turn one string into the other.

    >>> levenshtein("kitten", "sitting")
    3
    """
    return Levenshtein.distance(*numbered(a, b))


def indel(a: Items, b: Items) -> int:
    """The Levenshtein distance when a substitution costs 2: the ratio's `ldist`."""
    return Indel.distance(*numbered(a, b))


def ratio(a: Items, b: Items) -> float:
    """(sum - ldist) / sum, where sum is the two lengths added. Two empty strings score 1.

    >>> ratio("kitten", "sitting") == 8 / 13
    True
    """
    edits, total = indel(a, b), len(a) + len(b)
    return (total - edits) / total if total else 1.0


def hamming(a: Items, b: Items) -> int:
    """The number of positions at which two strings of one length differ.

    >>> hamming("0110", "1100")
    2
    """
    _check_equal_lengths("hamming", a, b)
    return Hamming.distance(*numbered(a, b))


def osa(a: Items, b: Items) -> int:
    """As `levenshtein`, but a swap of neighbours is one edit, so long as no item is edited twice.

    >>> osa("form", "from"), osa("ca", "abc")
    (1, 3)
    """
    return OSA.distance(*numbered(a, b))


def damerau_levenshtein(a: Items, b: Items) -> int:
    """As `osa`, but swapped items may be edited again.

    >>> damerau_levenshtein("ca", "abc")
    2
    """
    return DamerauLevenshtein.distance(*numbered(a, b))


def weighted_levenshtein(a: Items, b: Items, *, weights: Sequence[int] = (1, 1, 2)) -> int:
    """The least cost of turning `a` into `b`, given the costs of an insertion, a deletion and a substitution.

    >>> weighted_levenshtein("cat", "cart", weights=(3, 1, 1))
    3
    """
    return Levenshtein.distance(*numbered(a, b), weights=Options.parse(weights=weights).weights)


def lcs(a: Items, b: Items) -> int:
    """The length of the longest common subsequence.

    >>> lcs("kitten", "sitting")
    4
    """
    return LCSseq.similarity(*numbered(a, b))


def error_rate(reference: Items, transcript: Items) -> float:
    """The edits, over the length of the reference. On lists of words, that is the word error rate.

    >>> error_rate("the cat sat down".split(), "the hat sat".split())
    0.5
    """
    if len(transcript) and not len(reference):
        raise InputError("error-rate needs a reference that is not empty; the reference comes first")
    return levenshtein(reference, transcript) / max(len(reference), 1)


def align(a: Items, b: Items) -> list[Step]:
    """A shortest way to edit `a` into `b`, in runs.

    >>> [tuple(step) for step in align("cat", "cart")]
    [('equal', 'ca', 'ca'), ('insert', '', 'r'), ('equal', 't', 't')]
    """
    return [Step(tag, a[i:j], b[k:m]) for tag, i, j, k, m in Levenshtein.opcodes(*numbered(a, b)).as_list()]


def point_distance(a: str, b: str) -> int:
    """The Manhattan distance of two strings, read as vectors of code points."""
    _check_equal_lengths("manhattan", a, b)
    return sum(abs(ord(x) - ord(y)) for x, y in zip(a, b, strict=True))


def _check_equal_lengths(name: str, a: Items, b: Items) -> None:
    refuse_columns(a, b)
    if len(a) != len(b):
        raise InputError(f"{name} needs equal lengths, not {len(a)} and {len(b)}; try levenshtein")
