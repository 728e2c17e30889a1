"""The vector measures on two matrices, row by row. Where one is not defined, it is NaN."""

import numpy as np

from strsim.core.definition import Options
from strsim.runtime.arrays import Floats


def _over(top: Floats, bottom: Floats, otherwise: float) -> Floats:
    return np.divide(top, bottom, out=np.full(len(top), otherwise), where=bottom != 0)


def minkowski(a: Floats, b: Floats, options: Options) -> Floats:
    gaps = np.abs(a - b)
    if options.p in (1, 2, np.inf):
        return np.linalg.norm(gaps, options.p, axis=1)
    widest = np.maximum(gaps.max(axis=1), np.finfo(float).tiny)  # scaled, so that a large p cannot overflow
    return widest * np.linalg.norm(gaps / widest[:, None], options.p, axis=1)


def euclidean(a: Floats, b: Floats, _: Options) -> Floats:
    return minkowski(a, b, Options(p=2))


def manhattan(a: Floats, b: Floats, _: Options) -> Floats:
    return minkowski(a, b, Options(p=1))


def chebyshev(a: Floats, b: Floats, _: Options) -> Floats:
    return minkowski(a, b, Options(p=np.inf))


def hamming(a: Floats, b: Floats, _: Options) -> Floats:
    return (a != b).sum(axis=1)


def bray_curtis(a: Floats, b: Floats, _: Options) -> Floats:
    return _over(np.abs(a - b).sum(axis=1), (np.abs(a) + np.abs(b)).sum(axis=1), 0.0)


def inner_product(a: Floats, b: Floats, _: Options | None = None) -> Floats:
    return np.einsum("ij,ij->i", a, b)


def tanimoto(a: Floats, b: Floats, _: Options) -> Floats:
    product = inner_product(a, b)
    return _over(product, inner_product(a, a) + inner_product(b, b) - product, 1.0)


def direction(vectors: Floats, measure: str, options: Options) -> Floats:
    """Unit vectors whose inner product is the measure: cosine, adjusted-cosine, pearson or spearman."""
    if measure == "spearman":
        from scipy.stats import rankdata

        vectors = rankdata(vectors, axis=1)
    if measure in ("pearson", "spearman"):
        vectors = vectors - vectors[:, :1]  # so that a constant vector becomes exactly zero
        vectors = vectors - vectors.mean(axis=1, keepdims=True)
    elif measure == "adjusted-cosine":
        vectors = vectors - (options.center or 0)
    with np.errstate(invalid="ignore"):
        vectors = vectors / np.abs(vectors).max(axis=1, keepdims=True)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def angle(measure: str, a: Floats, b: Floats, options: Options) -> Floats:
    return inner_product(direction(a, measure, options), direction(b, measure, options)).round(14).clip(-1, 1)
