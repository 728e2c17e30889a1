"""Fields, which are the columns that get compared: their kind, their cleaning and their weight."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl

from strsim.matcher.prepare.keys import Keys, distinct_keys, joined
from strsim.runtime.arrays import Bools, Floats, Ints, distinct, even_sample, pair_codes
from strsim.text import details, lexicon
from strsim.text.editing import unless
from strsim.text.kinds import PLAIN, WORDY_KINDS, Subkind, kind_of, measures, standard_form, subkind_of
from strsim.text.normalizing import keys_of
from strsim.text.repairs import repaired
from strsim.text.word_forms import WordCleaner

SAMPLE_CELLS = 400
MOST_FIELDS = 40
ENOUGH_TO_JUDGE = 8  # rows; in fewer, a column that never varies may simply be one of duplicates
NEARLY_EMPTY = 0.02  # a column filled less often is filled in both rows of hardly any pair
SAMPLE_RECORDS = 4000
IMPLIED = 0.6  # a town column counts as this much a repeat of a postcode column, which determines it
LEAST_OVERLAP = 0.3  # two fields that share less of their words do not repeat each other
# One field determines another if its values are used this often, and each goes with about one of the other's.
LEAST_USES, MOST_PARTNERS = 8, 1.2
FEW_VALUES = 4  # a field with so few values is determined by almost any other, so it is no repeat


@dataclass(frozen=True)
class Field:
    name: str
    kind: str
    weight: float = 1.0  # less if it is often blank, or repeats another
    subkind: Subkind = field(default=PLAIN, compare=False)


@dataclass(frozen=True)
class Cleaning:
    """How cells become the text that is compared."""

    normalize: str = "standard"
    missing: tuple[str, ...] | None = None
    forms: Mapping[str, str] = field(default_factory=dict)  # the user's synonyms and ignored words
    patterns: Sequence[str] = ()  # regular expressions for text to ignore
    kinds: Mapping[str, str] = field(default_factory=dict)  # by column, where the user gave one

    def without_patterns(self, values: pl.Series) -> pl.Series:
        """A value that would be left with no letter or digit stays as it was."""
        for pattern in self.patterns:
            rest = values.str.strip_chars().str.replace_all(f"(?i){pattern}", " ").str.strip_chars()
            values = rest.zip_with(rest.str.contains(r"[\pL\d]"), values)
        return values

    def keys(self, values: pl.Series) -> pl.Series:
        return keys_of(values, self.normalize, self.missing)

    def joined_keys(self, columns: Sequence[pl.Series]) -> pl.Series:
        """Several columns as one string, with a space between those that are filled."""
        return lexicon.rewritten(joined([self.keys(self.without_patterns(column)) for column in columns]), self.forms)

    def of_words(self, kind: str, forms: Mapping[str, str]) -> WordCleaner:
        return WordCleaner(kind, self.forms, forms, self.missing, self.normalize)

    def comparable(
        self, values: pl.Series, kind: str, forms: Mapping[str, str], subkind: Subkind = PLAIN
    ) -> tuple[pl.Series, pl.Series]:
        """The form in which the automatic mode compares the values, and the marks of stand-ins such as 000-0000."""
        values = repaired(values)
        if kind in WORDY_KINDS and not subkind.has_own_form:
            keys, found = self.of_words(kind, forms).of_column(self.without_patterns(values))
        else:
            # A whole email address is compared as typed, and is neither a blank nor a stand-in.
            is_typed = kind == "email" and self.missing is None
            keys = unless(values, r"@\w.*\.\w", self._signed_keys) if is_typed else self._signed_keys(values)
            rewritten = keys if kind == "email" else lexicon.rewritten(keys, {**forms, **self.forms})
            found = standard_form(values, rewritten, kind, subkind)
        stands_in = details.is_stand_in(found, keys, kind) & (self.missing is None)
        return found.set(keys.is_null() | stands_in, None), stands_in

    def _signed_keys(self, values: pl.Series) -> pl.Series:
        return self.keys(details.with_signs_spelled(values) if self.normalize == "standard" else values)

    def exact_keys(self, values: pl.Series) -> pl.Series:
        """Equal where values differ only in case, accents, spacing or punctuation that carries no meaning."""
        spelled = details.with_symbols_spelled(values) if self.normalize == "standard" else values
        return self.keys(spelled).set(self.keys(values).is_null(), None).str.replace_all(" ", "", literal=True)


class Column:
    """One column's distinct cells, as typed."""

    def __init__(self, values: pl.Series, cleaning: Cleaning) -> None:
        self.name, self._cleaning = values.name, cleaning
        self.typed = distinct_keys(values.replace("", None))

    def sample(self) -> pl.Series:
        """A sample of the filled cells. It does not depend on the order of the rows."""
        return self._sample

    @cached_property
    def _sample(self) -> pl.Series:
        ordered = np.sort(self.typed.of_row[self.typed.of_row >= 0])
        cells = self.typed.values.gather(ordered[even_sample(0, len(ordered), SAMPLE_CELLS)])
        return cells.filter(self._cleaning.keys(cells).is_not_null())

    def kind(self) -> str:
        return self._cleaning.kinds.get(self.name) or kind_of(self.sample())

    def field(self, kind: str | None = None) -> Field:
        kind = kind or self.kind()
        return Field(self.name, kind, subkind=subkind_of(self.sample().alias(self.name), self.typed.values, kind))

    def keys(self, kind: str, forms: Mapping[str, str], subkind: Subkind = PLAIN) -> tuple[Keys, Bools]:
        """Also marks the rows that hold a stand-in."""
        found, stands_in = self._cleaning.comparable(self.typed.values, kind, forms, subkind)
        marks = np.append(stands_in.to_numpy(), False)[rows := self.typed.of_row]
        if found.equals(self.typed.values):
            return self.typed, marks
        keys = distinct_keys(found)
        return Keys(keys.values, np.append(keys.of_row, np.int32(-1))[rows]), marks


def unit_columns(columns: Sequence[pl.Series]) -> list[tuple[int, int]]:
    """The places of each column of numbers whose units are in another column, and of that one."""
    if len(columns) < 2:
        return []
    rows = even_sample(0, len(columns[0]), SAMPLE_RECORDS)
    return measures.unit_columns([column.gather(rows).replace("", None).drop_nulls() for column in columns])


def with_units(columns: Sequence[pl.Series], places: Sequence[tuple[int, int]]) -> list[pl.Series]:
    changed = list(columns)
    for number, unit in places:
        changed[number], changed[unit] = measures.with_units(columns[number][:], columns[unit][:])
    return changed


def reason_to_ignore(keys: Keys) -> str | None:
    rows, filled = len(keys.of_row), int((keys.of_row >= 0).sum())
    if filled < 2 or filled < NEARLY_EMPTY * rows:
        return "nearly empty"
    return "constant" if len(keys) == 1 and filled >= ENOUGH_TO_JUDGE else None


def information(keys: Keys) -> float:
    """The entropy of the column in nats, times the share of rows that are filled."""
    counts = np.bincount(keys.of_row[keys.of_row >= 0])
    return float(counts @ np.log(counts.sum() / counts)) / max(len(keys.of_row), 1) if len(counts) else 0.0


def weighed(fields: Sequence[Field], texts: Sequence[pl.Series], cells: Ints) -> list[Field]:
    """A field's weight is the share of rows that have it, divided among the fields that repeat each other."""
    if len(fields) == 1 or not len(cells):
        return list(fields)
    filled = (cells >= 0).mean(axis=0)
    overlaps = _shared_words(texts, cells[even_sample(0, len(cells), SAMPLE_CELLS)])
    repeats = np.maximum(overlaps, _implied(cells[even_sample(0, len(cells), SAMPLE_RECORDS)]))
    weights = filled / np.maximum(np.where(repeats > LEAST_OVERLAP, repeats, 0).sum(axis=1), 1)
    return [
        replace(field, weight=max(round(float(weight), 4), 1e-4)) for field, weight in zip(fields, weights, strict=True)
    ]


def _shared_words(texts: Sequence[pl.Series], cells: Ints) -> Floats:
    """For each two fields, the share of their words that both have in the same row."""
    parts = []
    for place, column in enumerate(texts):
        rows = np.flatnonzero(cells[:, place] >= 0)
        split = column.gather(cells[rows, place]).str.split(" ").list.head(100)
        parts.append(pl.DataFrame({"row": rows, "field": np.full(len(rows), place), "word": split}))
    words = pl.concat(parts).explode("word").unique()
    met = words.join(words, on=["row", "word"])
    shared = np.zeros((len(texts), len(texts)))
    np.add.at(shared, (met["field"].to_numpy(), met["field_right"].to_numpy()), 1)
    return 2 * shared / np.maximum(shared.diagonal()[:, None] + shared.diagonal(), 1)


def _implied(cells: Ints) -> Floats:
    """[field, other]: IMPLIED if the other's value nearly always determines the field's, or else 0."""
    implied = np.zeros((cells.shape[1], cells.shape[1]))
    for other, theirs in enumerate(cells.T):
        if 1 < len(distinct(theirs[theirs >= 0])) * LEAST_USES <= (theirs >= 0).sum():
            for place, ours in enumerate(cells.T):
                both = (ours >= 0) & (theirs >= 0)
                combined, alone = len(distinct(pair_codes(ours[both], theirs[both]))), len(distinct(theirs[both]))
                implied[place, other] = IMPLIED * (
                    both.sum() * 2 > (ours >= 0).sum() and combined <= MOST_PARTNERS * alone and ours.max() > FEW_VALUES
                )
    return implied
