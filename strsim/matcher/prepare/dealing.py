"""Deals a table's records out in sets, each with only the values that it uses. On a cluster, this is a shuffle."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.prepare.encoding import renumbered
from strsim.matcher.prepare.fields import Field
from strsim.runtime.arrays import Ints, Structs, offsets_of
from strsim.runtime.dask import run_anywhere
from strsim.runtime.stored_columns import stored


class Share(NamedTuple):
    """One field of a set of records."""

    texts: pl.Series
    cells: Ints
    facts: Structs
    numbers: Ints  # of its values in the whole table


class Hand(NamedTuple):
    fields: list[Field]
    shares: Sequence[Share]

    def records(self, of_row: Ints | None = None) -> Records:
        texts, cells, facts, _ = zip(*self.shares, strict=True)
        of_row = np.zeros(0, np.int32) if of_row is None else of_row
        return Records(
            self.fields, [own[:] for own in texts], np.column_stack(cells), of_row, {}, np.concatenate(facts)
        )

    @property
    def facts(self) -> Structs:
        return np.concatenate([share.facts for share in self.shares])

    @property
    def numbers(self) -> Ints:
        return np.concatenate([share.numbers for share in self.shares])


def dealt(records: Records, sets: Sequence[Ints | slice], stage: str) -> list[Hand]:
    deal = partial(_shares, records.texts, records.cells, records.facts, sets)
    by_field = list(run_anywhere(deal, range(len(records.fields)), None, stage))
    return [Hand(records.fields, shares) for shares in zip(*by_field, strict=True)]


def _shares(
    texts: Sequence[pl.Series], cells: Ints, facts: Structs, sets: Sequence[Ints | slice], place: int
) -> list[Share]:
    column, first = texts[place][:], np.int32(offsets_of(np.array(list(map(len, texts))))[place])
    found = [renumbered(cells[chosen, place], len(column)) for chosen in sets]
    pieces = stored(column.gather(kept) for _, kept in found)
    return [
        Share(piece, own, facts[kept + first], kept + first) for piece, (own, kept) in zip(pieces, found, strict=True)
    ]
