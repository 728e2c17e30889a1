"""Which index and which space serve a measure."""

import polars as pl

from strsim.core.criterion import Criterion
from strsim.index.base import Index
from strsim.index.scanning import ScanIndex, Space
from strsim.index.shingle_sets import ShingleSpace
from strsim.index.shingles import ShingleIndex
from strsim.index.strings import StringIndex
from strsim.index.text_spaces import KeySpace, PointSpace, RapidFuzzSpace, SetSpace
from strsim.index.vector_spaces import BitSpace, MoleculeSpace, VectorSpace


def space_for(criterion: Criterion, values: pl.Series) -> Space:
    measure = criterion.measure
    if measure.kind == "molecules":
        return MoleculeSpace(criterion)
    if measure.kind == "vectors":
        return BitSpace(criterion) if values.dtype.inner == pl.UInt8 else VectorSpace(criterion)  # type: ignore[attr-defined]
    if measure.is_for_documents:
        return ShingleSpace(criterion)
    if measure.counter or measure.scorer:
        return RapidFuzzSpace(criterion)
    if measure.scale:
        return SetSpace(criterion)
    return KeySpace(criterion) if measure.key else PointSpace(criterion)


def local_index(values: pl.Series, criterion: Criterion, workers: int | None = None) -> Index:
    if criterion.measure.is_for_documents:
        return ShingleIndex(values, criterion, workers)
    if criterion.measure.edits:
        return StringIndex(values, criterion, workers)
    return ScanIndex(values, criterion, space_for(criterion, values), workers)
