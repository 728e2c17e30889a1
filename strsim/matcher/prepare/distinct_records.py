"""The prepare stage: from columns to `Records`, in which identical rows are one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np
import polars as pl

from strsim.matcher.prepare.encoding import UNSEEN_RECORDS
from strsim.matcher.prepare.facts import facts_of
from strsim.matcher.prepare.fields import (
    MOST_FIELDS,
    Cleaning,
    Column,
    Field,
    information,
    reason_to_ignore,
    unit_columns,
    weighed,
    with_units,
)
from strsim.matcher.prepare.keys import Keys
from strsim.runtime.arrays import Bools, Floats, Ints, Structs
from strsim.runtime.dask import cluster_for
from strsim.runtime.spilling import spilled
from strsim.runtime.stored_columns import StoredColumn, stored
from strsim.runtime.threads import run_chunks
from strsim.text import lexicon
from strsim.text.dates import has_times
from strsim.text.kinds import WORDY_KINDS, Subkind, subkind_of

Raw = TypeVar("Raw")
Clean = TypeVar("Clean")

STAGE = "Cleaning columns"
MOST_CLEANED = 3 * MOST_FIELDS
PAIRS_OF_ROWS = 2  # n rows make about n² pairs, so an agreement is evidence only if it is rarer than 1 in n²


@dataclass(frozen=True)
class Records:
    """The distinct records, in sorted order."""

    fields: list[Field]
    texts: list[pl.Series]  # each field's distinct values, sorted
    cells: Ints  # [record, field]: a position in those, or -1
    of_row: Ints  # -1 for a blank row
    ignored: dict[str, str] = field(default_factory=dict)  # each column that is no evidence, and why
    facts_in_whole: Structs | None = None  # if these are only some of a table's records

    def __len__(self) -> int:
        return len(self.cells)

    @classmethod
    def of(cls, fields: Sequence[Field], columns: Sequence[Keys], left_out: Bools | None = None) -> "Records":
        if left_out is not None and left_out.any():
            columns = [Keys(keys.values, np.where(left_out, np.int32(-1), keys.of_row)) for keys in columns]
        return cls(list(fields), [column.values for column in columns], *spilled(_distinct_rows(columns)))

    @cached_property
    def rows(self) -> Ints:
        """How many rows stand behind each record."""
        return spilled(np.bincount(self.of_row[self.of_row >= 0], minlength=len(self)))

    @cached_property
    def facts(self) -> Structs:
        if self.facts_in_whole is not None:
            return self.facts_in_whole
        return spilled(facts_of(self.fields, self.texts, self.cells, self.rows))

    @property
    def weights(self) -> Floats:
        return np.array([field.weight for field in self.fields])


def _distinct_rows(columns: Sequence[Keys]) -> tuple[Ints, Ints]:
    if len(columns) == 1:
        return np.arange(len(columns[0]), dtype=np.int32).reshape(-1, 1), columns[0].of_row
    table = pl.DataFrame([column.of_row for column in columns], orient="col")
    ordered = table.with_row_index("row").filter(pl.max_horizontal(table.columns) >= 0).sort(table.columns)
    cells = ordered.drop("row").to_numpy(order="c")
    is_first = np.ones(len(cells), np.bool_)
    is_first[1:] = (cells[1:] != cells[:-1]).any(axis=1)
    of_row = np.full(table.height, -1, np.int32)
    of_row[ordered["row"].to_numpy()] = np.cumsum(is_first) - 1
    return cells[is_first], of_row


def umlaut_forms(columns: Iterable[pl.Series]) -> Mapping[str, str]:
    return {spelled: plain for column in columns for spelled, plain in lexicon.umlaut_forms(column).items()}


def _classed(cleaning: Cleaning, forms: Mapping[str, str], values: pl.Series) -> tuple[Field, Keys, Bools]:
    column = Column(values[:], cleaning)
    found = column.field()
    keys, stand_ins = column.keys(found.kind, forms, found.subkind)
    return found, _stored_like(values, keys), stand_ins


def _stored_like(values: pl.Series, keys: Keys) -> Keys:
    return Keys(stored([keys.values])[0], keys.of_row) if isinstance(values, StoredColumn) else keys


def _cleaned(clean: Callable[[Raw], Clean], columns: Sequence[Raw], workers: int | None) -> Iterator[Clean]:
    if cluster := cluster_for(STAGE):
        return cluster.run_each(lambda column: partial(clean, column), columns, STAGE)
    return run_chunks(clean, columns, workers, STAGE)


def prepare(values: Sequence[pl.Series], cleaning: Cleaning, named: bool, workers: int | None) -> Records:
    """If the user `named` the columns, or gave a column's kind, none of those is left out."""
    chosen = _worth_cleaning(values, cleaning)
    chosen = sorted(
        with_units(chosen, unit_columns(chosen)), key=lambda column: -column.estimated_size()
    )  # slowest first
    classed = partial(_classed, cleaning, umlaut_forms(sorted(chosen, key=lambda column: column.name)))
    places = {column.name: place for place, column in enumerate(values)}
    classes = sorted(_cleaned(classed, chosen, workers), key=lambda entry: places[entry[0].name])
    found = [(field, keys) for field, keys, _ in classes]
    ignored = {} if named else {name: why for name, why in _ignored(found).items() if name not in cleaning.kinds}
    useful = sorted((pair for pair in found if pair[0].name not in ignored), key=lambda pair: -information(pair[1]))
    judged = {*ignored, *(field.name for field, _ in useful[:MOST_FIELDS])}
    ignored |= {
        column.name: f"not among the {MOST_FIELDS} most telling" for column in values if column.name not in judged
    }
    # The order of the table's columns must change nothing, so they are put in an order of their own.
    kept = sorted(useful[:MOST_FIELDS], key=_place)
    stand_ins = np.logical_or.reduce([marks for field, _, marks in classes if field.name not in ignored])
    kept_fields, kept_keys = zip(*kept, strict=True)
    records = Records.of(kept_fields, kept_keys, _too_vague(kept_keys, stand_ins))
    return replace(with_weights(records), ignored=ignored)


def _worth_cleaning(columns: Sequence[pl.Series], cleaning: Cleaning) -> Sequence[pl.Series]:
    """Cleaning has a fixed cost for each column, so a wide table is first cut to its most varied ones."""
    if len(columns) <= MOST_CLEANED:
        return columns
    ranked = sorted(columns, key=lambda column: (column.name not in cleaning.kinds, -column.n_unique(), column.name))
    return ranked[:MOST_CLEANED]


def _place(column: tuple[Field, Keys]) -> tuple[bool, float, str]:
    field, keys = column
    return field.kind not in WORDY_KINDS, -round(information(keys), 6), field.name


def _too_vague(columns: Sequence[Keys], stand_ins: Bools) -> Bools:
    """Marks rows that hold a stand-in and little else. Two donors called Anonymous in one town are no match."""
    rows = np.flatnonzero(stand_ins)
    told, everyone = np.zeros(len(rows)), np.log(len(stand_ins) + UNSEEN_RECORDS)
    for keys in columns if len(rows) else ():
        counts, cells = np.bincount(keys.of_row + 1), keys.of_row[rows]
        told += (everyone - np.log(counts[cells + 1])) * (cells >= 0)
    vague = np.zeros_like(stand_ins)
    vague[rows] = told < PAIRS_OF_ROWS * everyone
    return vague


def _ignored(found: Sequence[tuple[Field, Keys]]) -> dict[str, str]:
    """The columns to leave out, and why. One stays if it is all that some row has, so that identical rows match."""
    reasons = {field.name: why for field, keys in found if (why := reason_to_ignore(keys))}
    if len(reasons) == len(found):
        return {}
    blank = np.logical_and.reduce([keys.of_row < 0 for field, keys in found if field.name not in reasons])
    needed = {field.name for field, keys in found if (keys.of_row[blank] >= 0).any()}
    return {name: why for name, why in reasons.items() if name not in needed}


def keyed(
    values: Sequence[pl.Series], fields: Sequence[Field], cleaning: Cleaning, forms: Mapping[str, str]
) -> Records:
    """Records under fields that are already chosen."""
    columns = (
        Column(column, cleaning).keys(field.kind, forms, field.subkind)[0]
        for column, field in zip(values, fields, strict=True)
    )
    return Records.of(fields, list(columns))


def prepare_sides(
    sides: Sequence[Sequence[pl.Series]], cleaning: Cleaning, workers: int | None
) -> tuple[list[Records], Mapping[str, str]]:
    """The records of each side of a join, and the spellings that stand for umlauts. The last side is looked up."""
    forms = umlaut_forms(column for side in sides for column in side)
    classed = _cleaned(partial(_classed_alike, cleaning, forms), list(zip(*sides, strict=True)), workers)
    fields, keys = zip(*classed, strict=True)
    *asked, listed = zip(*keys, strict=True)
    records = with_weights(Records.of(fields, listed))
    return [*(Records.of(records.fields, side) for side in asked), records], forms


def _classed_alike(
    cleaning: Cleaning, forms: Mapping[str, str], values: Sequence[pl.Series]
) -> tuple[Field, list[Keys]]:
    """One field, from its column on each side."""
    alike = [Column(own[:], cleaning) for own in values]
    kinds = [column.kind() for column in alike if len(column.sample())] or ["name"]
    mixed = "code" if set(kinds) <= {"code", "number", "phone"} else "name"
    given = next((cleaning.kinds[column.name] for column in alike if column.name in cleaning.kinds), None)
    kind = given or (kinds[-1] if len(set(kinds)) == 1 or "address" in kinds[-1:] else mixed)
    found = Field(alike[0].name, kind, subkind=_shared_subkind(alike, kind))
    keys = (column.keys(kind, forms, found.subkind)[0] for column in alike)
    return found, list(map(_stored_like, values, keys))


def _shared_subkind(columns: Sequence[Column], kind: str) -> Subkind:
    if kind == "date" and len(columns) > 1 and not all(has_times(column.typed.values) for column in columns):
        return Subkind("day")  # a day agrees with any time in it
    sample = pl.concat(column.sample().alias(" ".join(other.name for other in columns)) for column in columns)
    return subkind_of(sample, pl.concat(column.typed.values for column in columns), kind)


def with_weights(records: Records) -> Records:
    return replace(records, fields=weighed(records.fields, records.texts, records.cells))
