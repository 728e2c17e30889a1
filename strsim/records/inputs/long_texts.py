"""In the automatic mode, one column of documents is compared by its runs of words, in `dedupe` and `join` alike."""

from collections.abc import Sequence

import polars as pl

from strsim.core.criterion import Criterion
from strsim.matcher.within.corpus import DOCUMENT, LOOSEST, corpus_criterion, holds_documents
from strsim.records.inputs.spec import LOOSE, MatchSpec


def criterion_for_documents(sides: Sequence[Sequence[pl.Series]], spec: MatchSpec) -> Criterion | None:
    """`sides` has each table's compared columns. None unless each has one, and it holds documents."""
    if spec.criterion or any(len(columns) != 1 for columns in sides):
        return None
    kinds = [kind for (column,) in sides if (kind := spec.cleaning.kinds.get(column.name))]
    if kinds[0] == DOCUMENT if kinds else all(holds_documents(column) for (column,) in sides):
        return corpus_criterion(LOOSEST if spec.threshold == LOOSE else spec.threshold)
    return None
