"""The table's entries for sets, vectors and molecules."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any

from strsim.core import molecules, sets, vector_rows
from strsim.core.definition import Comparison, Edits, Measure, Options, Scale, scored
from strsim.core.vectors import as_vector, on_two

EMPTY_SETS = "Two empty sets score 1"
NO_SIMILARITY = "No similarity; in tables, `score` is 1 / (1 + distance)"
PHENOL, BENZENE = "Oc1ccccc1", "c1ccccc1"


def _sets(name: str, score: Callable[[Any, Any], float], scale: Scale, *about: str, **traits: Any) -> Measure:
    edits = Edits.UNSHARED_GRAMS if scale in (Scale.UNION, Scale.SUM, Scale.GEOMETRIC) else None
    return scored("sets", name, score, *about, ("1,2", "1,2,3"), edits=edits, scale=scale, **traits)


def _vectors(name: str, formula: Callable[..., Any], *about: str, **traits: Any) -> Measure:
    def compare(a: Any, b: Any, options: Options) -> Comparison:
        return Comparison(*both_ways(measure, on_two(formula, a, b, options), len(as_vector(a))))

    measure = Measure(name, "vectors", compare, about[0], about[1], ("1,2,3", "1,5,4"), rows=formula, **traits)
    return measure


def both_ways(measure: Measure, value: Any, length: int) -> tuple[Any, Any]:
    """The distance and the similarity, from what a vector formula gives. It may be one number or an array."""
    if measure.span is None:
        return value, None
    if measure.counts_edits:
        return value, (length - value) / length
    if measure.shows_distance:
        return value, 1 - value
    return None if measure.span[1] == inf else 1 - value, value


def _distance(name: str, formula: Callable[..., Any], about: str) -> Measure:
    return _vectors(name, formula, about, NO_SIMILARITY, span=None, is_metric=True)


def _angle(name: str, about: str, undefined: str) -> Measure:
    return _vectors(
        name, partial(vector_rows.angle, name), about, f"{undefined} is an error, and never a pair", span=(-1, 1)
    )


SETS = (
    _sets("jaccard", sets.jaccard, Scale.UNION, "Shared / all; distance is 1 - that", EMPTY_SETS, is_metric=True),
    _sets("dice", sets.dice, Scale.SUM, "Twice the shared / the sum of the sizes", EMPTY_SETS),
    _sets("overlap", sets.overlap, Scale.SMALLER, "Shared / the smaller size", EMPTY_SETS),
    _sets("cosine", sets.set_cosine, Scale.GEOMETRIC, "Shared / the root of the product of the sizes", EMPTY_SETS),
    _sets(
        "subset", sets.subset, Scale.INSIDE, "1 if the first is in the second", "Equal sets score 1", symmetric=False
    ),
    _sets(
        "superset",
        sets.superset,
        Scale.AROUND,
        "1 if the second is in the first",
        "Equal sets score 1",
        symmetric=False,
    ),
)

VECTORS = (
    _distance("euclidean", vector_rows.euclidean, "Root of the sum of squared differences"),
    _distance("manhattan", vector_rows.manhattan, "Sum of absolute differences"),
    _distance("chebyshev", vector_rows.chebyshev, "Greatest absolute difference"),
    _distance(
        "minkowski", vector_rows.minkowski, "p-th root of the sum of differences to the power `--p` (1 to `inf`)"
    ),
    _vectors("inner-product", vector_rows.inner_product, "Sum of products", "No distance", span=(-inf, inf)),
    _angle("cosine", "Inner product / the product of the lengths", "A zero vector"),
    _angle(
        "adjusted-cosine", "Cosine after subtracting `--center`, or the mean of all values", "A vector at the center"
    ),
    _angle("pearson", "Cosine after subtracting each vector's own mean", "A constant vector"),
    _angle("spearman", "Pearson on ranks; ties share their mean rank", "A constant vector"),
    _vectors("tanimoto", vector_rows.tanimoto, "a.b / (a.a + b.b - a.b)", "Two zero vectors score 1", span=(-1 / 3, 1)),
    _vectors(
        "hamming",
        vector_rows.hamming,
        "Positions that differ",
        "Numbers must be exactly equal",
        counts_edits=True,
        is_metric=True,
    ),
    _vectors(
        "bray-curtis",
        vector_rows.bray_curtis,
        "Sum of absolute differences / sum of absolute values",
        "Two zero vectors are 0 apart",
    ),
)

MOLECULES = (
    scored(
        "molecules",
        "tanimoto",
        molecules.molecule_tanimoto,
        "Shared bits / all bits of Morgan fingerprints (radius 2, 2,048 bits)",
        "Different molecules can score 1",
        (BENZENE, PHENOL),
        is_metric=True,
        scale=Scale.UNION,
    ),
    scored(
        "molecules",
        "substructure",
        molecules.substructure,
        "1 if the first's graph is found in the second",
        "Stereochemistry is ignored",
        (BENZENE, PHENOL),
        symmetric=False,
        scale=Scale.INSIDE,
    ),
    scored(
        "molecules",
        "superstructure",
        molecules.superstructure,
        "1 if the second's graph is found in the first",
        "Stereochemistry is ignored",
        (BENZENE, PHENOL),
        symmetric=False,
        scale=Scale.AROUND,
    ),
)


def _on_word_grams(measure: Measure) -> Measure:
    def compare(a: Sequence[Hashable], b: Sequence[Hashable], options: Options) -> Comparison:
        return measure.compare(sets.word_grams(a, options.word_gram), sets.word_grams(b, options.word_gram), options)

    return replace(measure, kind="words", compare=compare, example=("the cat sat down", "the hat sat up"))


WORD_SETS = tuple(map(_on_word_grams, SETS))
