"""`Measure`, the entry that describes one measure, and the options that some measures take."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from strsim.errors import OptionError

KINDS = ("text", "words", "sets", "vectors", "molecules")


class Edits(Enum):
    """What the index counts for a measure."""

    INDELS = auto()
    LEVENSHTEIN = auto()
    SUBSTITUTIONS = auto()
    UNSHARED_GRAMS = auto()
    OTHER = auto()  # any edit that two indels can make, so indels filter and the measure then counts


class Scale(Enum):
    """How a count d between values of sizes a and b becomes a similarity. Two sets share s = (a + b - d) / 2."""

    SUM = auto()  # (a + b - d) / (a + b)
    LONGER = auto()  # (max(a, b) - d) / max(a, b)
    UNION = auto()  # s / (a + b - s)
    GEOMETRIC = auto()  # s / sqrt(a * b)
    SMALLER = auto()  # s / min(a, b)
    INSIDE = auto()  # 1 if s is a
    AROUND = auto()  # 1 if s is b


class Comparison(NamedTuple):
    """Either is None where the measure does not define it."""

    distance: float | None
    similarity: float | None


@dataclass(frozen=True)
class Options:
    """The settings that some measures have."""

    ngram: int = 2
    weights: tuple[int, int, int] = (1, 1, 2)
    p: float = 2
    center: float | None = None
    word_gram: int = 1  # what `ngram` means for sets of words, where its default is another

    @classmethod
    def parse(
        cls,
        ngram: int | None = None,
        weights: Sequence[int] | str | None = None,
        p: float = 2,
        center: float | None = None,
    ) -> "Options":
        if ngram is not None and ngram < 1:
            raise OptionError(f"the n-gram size must be 1 or more, not {ngram}; 2 suits names and 3 longer text")
        if not p >= 1:
            raise OptionError(f"p must be 1 or more, or inf, not {p:g}")
        if center is not None and not abs(center) < float("inf"):
            raise OptionError(f"the center must be a finite number, not {center:g}")
        costs = [
            str(cost).strip() for cost in (weights.split(",") if isinstance(weights, str) else weights or cls.weights)
        ]
        if len(costs) != 3 or not all(cost.isdecimal() and 0 < int(cost) <= 1000 for cost in costs):
            raise OptionError(
                "the weights of an insertion, a deletion and a substitution are whole numbers, such as 1,1,2"
            )
        return cls(ngram or cls.ngram, (int(costs[0]), int(costs[1]), int(costs[2])), p, center, ngram or cls.word_gram)


@dataclass(frozen=True)
class Measure:
    name: str
    kind: str
    compare: Callable[[Any, Any, Options], Comparison]
    formula: str
    edge_cases: str
    example: tuple[str, str]
    span: tuple[float, float] | None = (0, 1)  # of its similarity, if it has one
    counts_edits: bool = False  # its distance is a whole number
    symmetric: bool = True
    is_metric: bool = False  # its distance obeys the triangle inequality
    # The rest say how to compare many values at once. With `edits` the index filters; otherwise every pair is scored.
    edits: Edits | None = None
    scale: Scale | None = None
    counter: Any = None  # RapidFuzz's distance
    scorer: Any = None  # RapidFuzz's similarity
    key: Callable[[Any], Any] | None = None  # turns a Polars column into what is compared
    rows: Callable[[Any, Any, Options], Any] | None = None  # on two matrices of vectors, row by row

    @property
    def is_for_documents(self) -> bool:
        """Such a measure cleans its text itself, and takes any length."""
        return self.name == "shingles"

    @property
    def shows_distance(self) -> bool:
        return self.counts_edits or self.span is None or self.name == "bray-curtis"


def with_complement(similarity: float) -> Comparison:
    return Comparison(1 - similarity, similarity)


def scored(kind: str, name: str, score: Callable[[Any, Any], float], *about: Any, **traits: Any) -> Measure:
    """The entry for a similarity that has no options."""
    return Measure(name, kind, lambda a, b, _: with_complement(float(score(a, b))), *about, **traits)
