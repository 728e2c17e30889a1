"""The table of measures, which the command line, the index and the tests all read."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from strsim.core import edit, ngram
from strsim.errors import check_choice


class Edits(Enum):
    """What a measure counts."""

    INDELS = auto()
    LEVENSHTEIN = auto()
    SUBSTITUTIONS = auto()
    UNSHARED_GRAMS = auto()


class Scale(Enum):
    """How a count d between values of sizes a and b becomes a similarity."""

    SUM = auto()  # (a + b - d) / (a + b)
    LONGER = auto()  # (max(a, b) - d) / max(a, b)
    UNION = auto()  # (a + b - d) / (a + b + d)


class Comparison(NamedTuple):
    distance: float
    similarity: float


@dataclass(frozen=True)
class Measure:
    name: str
    summary: str
    compare: Callable[[str, str, int], Comparison]  # two values and the n-gram size
    edits: Edits
    scale: Scale

    @property
    def counts_edits(self) -> bool:
        return self.edits is not Edits.UNSHARED_GRAMS


def _over_longer(distance: int, a: str, b: str) -> Comparison:
    longer = max(len(a), len(b))
    return Comparison(distance, (longer - distance) / longer if longer else 1.0)


def _with_complement(similarity: float) -> Comparison:
    return Comparison(1 - similarity, similarity)


MEASURES = {
    measure.name: measure
    for measure in (
        Measure(
            "levenshtein",
            "insertions, deletions and substitutions",
            lambda a, b, _: _over_longer(edit.levenshtein(a, b), a, b),
            Edits.LEVENSHTEIN,
            Scale.LONGER,
        ),
        Measure(
            "ratio",
            "(sum - ldist) / sum, where a substitution costs 2",
            lambda a, b, _: Comparison(edit.indel(a, b), edit.ratio(a, b)),
            Edits.INDELS,
            Scale.SUM,
        ),
        Measure(
            "hamming",
            "positions that differ, in strings of one length",
            lambda a, b, _: _over_longer(edit.hamming(a, b), a, b),
            Edits.SUBSTITUTIONS,
            Scale.LONGER,
        ),
        Measure(
            "jaccard",
            "shared character n-grams over all n-grams",
            lambda a, b, n: _with_complement(ngram.jaccard(a, b, n=n)),
            Edits.UNSHARED_GRAMS,
            Scale.UNION,
        ),
    )
}


def find_measure(name: str) -> Measure:
    name = name.strip().lower().replace("_", "-")
    check_choice("measure", name, MEASURES)
    return MEASURES[name]


def compare(a: str, b: str, *, measure: str = "ratio", ngram: int = 2) -> Comparison:
    """The distance and the similarity of two strings under any measure.

    >>> compare("0110", "1100", measure="hamming")
    Comparison(distance=2, similarity=0.5)
    """
    return find_measure(measure).compare(a, b, ngram)
