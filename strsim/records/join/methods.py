"""The method of a join or a `Lookup` is chosen here. Later stages know only that they have a `Finder`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from strsim.matcher.between.automatic import AutoFinder
from strsim.matcher.between.by_measure import MeasureFinder
from strsim.matcher.between.finder import Finder
from strsim.matcher.prepare.fields import Field
from strsim.matcher.within.corpus import DOCUMENT
from strsim.records.inputs.long_texts import criterion_for_documents
from strsim.records.inputs.spec import MatchSpec


@dataclass(frozen=True)
class _CorpusFinder(MeasureFinder):
    name: str = ""  # of the column

    @property
    def model_fields(self) -> Sequence[Field]:
        return [Field(self.name, DOCUMENT)]


def finder_for(
    listed: list[pl.Series],
    spec: MatchSpec,
    workers: int | None,
    asked: list[pl.Series] | None = None,
    misses: bool = False,
) -> Finder:
    """`asked` are the queries, if all are known already."""
    if spec.criterion:
        return MeasureFinder.of(listed, spec.criterion, spec.cleaning, workers, misses)
    if criterion := criterion_for_documents([asked or listed, listed], spec):
        finder = _CorpusFinder.of(listed, criterion, spec.cleaning, workers, misses)
        return replace(finder, name=(asked or listed)[0].name)
    return AutoFinder.of(listed, asked, spec.cleaning, spec.threshold, workers)
