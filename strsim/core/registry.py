"""The table of measures, which the command line, the index, Polars, the docs and the tests all read."""

from collections.abc import Sequence, Set
from typing import Any

from strsim.core.columns import refuse_columns
from strsim.core.definition import KINDS, Comparison, Measure, Options
from strsim.core.other_measures import MOLECULES, SETS, VECTORS, WORD_SETS
from strsim.core.text_measures import TEXT, WORDS
from strsim.errors import OptionError, check_choice
from strsim.wording import listed

ALL_MEASURES = (*TEXT, *WORDS, *WORD_SETS, *SETS, *VECTORS, *MOLECULES)
MEASURES = {kind: {measure.name: measure for measure in ALL_MEASURES if measure.kind == kind} for kind in KINDS}
USUAL = {"text": "ratio", "words": "ratio", "sets": "jaccard", "vectors": "cosine", "molecules": "tanimoto"}
_OTHER_NAMES = {
    "damerau": "damerau-levenshtein",
    "longest-common-subsequence": "lcs",
    "wratio": "weighted-ratio",
    "partial": "partial-ratio",
    "token-sort-ratio": "token-sort",
    "token-set-ratio": "token-set",
    "dot": "inner-product",
}


def find_measure(name: str, kind: str | None = None) -> Measure:
    """With no kind, takes the first kind that has this name. With one, "auto" and "ratio" mean its usual measure."""
    name = name.strip().lower().replace("_", "-")
    name = _OTHER_NAMES.get(name, name)
    if kind is not None:
        check_choice("kind of value", kind, KINDS)
        name = USUAL[kind] if name in ("auto", "ratio") else name
    check_choice("measure", name, dict.fromkeys(measure.name for measure in ALL_MEASURES))
    kinds = [other for other in KINDS if name in MEASURES[other]]
    if kind is not None and kind not in kinds:
        raise OptionError(
            f"{name} is a measure on {' or '.join(kinds)}; for {kind}, choose from {listed(MEASURES[kind])}"
        )
    return MEASURES[kind or next((other for other in kinds if other != "words"), "words")][name]


def parsed(value: Any, kind: str) -> Any:
    """Words and sets may be typed as text."""
    if isinstance(value, str) and kind == "words":
        return value.split()
    if isinstance(value, str) and kind == "sets":
        return {item.strip() for item in value.split(",")} - {""}
    return value


def compare(
    a: Any,
    b: Any,
    *,
    measure: str = "ratio",
    as_: str | None = None,
    ngram: int | None = None,
    weights: Sequence[int] | None = None,
    p: float = 2,
    center: float | None = None,
) -> Comparison:
    """The distance and the similarity of two values under any measure.

    `as_` is text, words, sets, vectors or molecules. Left out, it follows from the measure and the values.

    >>> compare("0110", "1100", measure="hamming")
    Comparison(distance=2, similarity=0.5)
    """
    refuse_columns(a, b)
    if as_ is None and not isinstance(a, str):
        is_vector = measure.strip().lower() in ("cosine", "manhattan")
        as_ = "sets" if isinstance(a, Set) else "vectors" if is_vector else None
    found = find_measure(measure, as_)
    return found.compare(parsed(a, found.kind), parsed(b, found.kind), Options.parse(ngram, weights, p, center))
