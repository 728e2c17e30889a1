"""Records as flat arrays of characters, tokens and terms, weighed by how rare they are."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from strsim.index.packing import code_points, runs_at
from strsim.matcher.prepare import _token_kernels as kernels
from strsim.runtime.arrays import Floats, Ints, Structs, batches, distinct, offsets_of, slices
from strsim.runtime.threads import run_all, run_chunks
from strsim.text import lexicon, quantities

CHARACTERS_PER_CHUNK = 1_000_000
VALUES_PER_CHUNK = 50_000
LONGEST_WHOLE, END = 2000, 400  # characters
UNSEEN_RECORDS = 30  # a small table is taken to be part of a larger one, so that no word in it counts as common
WORD_FILTER_SIZE = 1 << 19
FIRST_OTHER_SCRIPT = 0x370
MOST_LOGS = 1 << 20


class Values(NamedTuple):
    """The distinct values of all fields. Value v has `chars[offsets[v]:offsets[v + 1]]`, and likewise the rest."""

    chars: Ints
    offsets: Ints
    tokens: Structs
    token_offsets: Ints
    terms: Ints
    term_offsets: Ints
    information: Floats

    @classmethod
    def of_information(cls, information: Floats) -> "Values":
        """For values whose text is kept elsewhere."""
        none = np.zeros(0, np.int64)
        return cls(none, none, none, none, none, none, information)


@dataclass(frozen=True)
class Encoded:
    cells: Ints  # [record, field]: a value, or -1
    values: Values
    field_of_value: Ints

    def __len__(self) -> int:
        return len(self.cells)

    def only(self, rows: Ints) -> tuple["Encoded", Ints]:
        """These records with just the values that they use, and those values' old numbers."""
        cells, kept = renumbered(self.cells[rows], len(self.field_of_value))
        chars, offsets, tokens, token_offsets, terms, term_offsets, information = self.values
        runs = runs_at(chars, offsets, kept), runs_at(tokens, token_offsets, kept), runs_at(terms, term_offsets, kept)
        values = Values(*runs[0], *runs[1], *runs[2], information[kept])
        return Encoded(cells, values, self.field_of_value[kept]), kept

    @cached_property
    def uses(self) -> Ints:
        uses = np.zeros(len(self.field_of_value) + 1, np.int64)
        for part in slices(len(self), VALUES_PER_CHUNK):
            np.add.at(uses, self.cells[part].ravel(), 1)
        return uses[:-1]


def renumbered(cells: Ints, values: int) -> tuple[Ints, Ints]:
    """The cells with just the values that they use numbered from 0, and those values' old numbers."""
    kept, numbers = distinct(cells[cells >= 0]), np.empty(values + 1, np.int32)
    numbers[kept], numbers[-1] = np.arange(len(kept)), -1
    return numbers[cells], kept


def characters_in(texts: Sequence[pl.Series]) -> int:
    return sum(int(column.str.len_chars().sum()) for column in texts)


def encode(texts: Sequence[pl.Series], cells: Ints, workers: int | None = None) -> Encoded:
    """`texts` has each field's distinct values, and `cells` their positions. Nothing is weighed yet."""
    sizes = np.array([len(column) for column in texts])
    values = pl.concat([column.alias("") for column in texts])
    values = _abridged(values)
    lengths = values.str.len_chars().to_numpy()
    chunks = [values[part] for part in batches(lengths, CHARACTERS_PER_CHUNK)] or [values]
    parts = list(run_chunks(lambda chunk: _cut(*code_points(chunk)), chunks, workers))
    chars, tokens, terms, token_counts, term_counts = run_chunks(_end_to_end, list(zip(*parts, strict=True)), workers)
    information = np.zeros(len(values), np.float32)
    return Encoded(
        np.where(cells < 0, -1, cells + offsets_of(sizes)[:-1].astype(np.int32)).astype(np.int32, order="C"),
        Values(
            chars,
            offsets_of(lengths),
            tokens,
            offsets_of(token_counts),
            terms,
            offsets_of(term_counts),
            information,
        ),
        np.repeat(np.arange(len(texts), dtype=np.int32), sizes),
    )


def _abridged(values: pl.Series) -> pl.Series:
    """A very long value becomes its two ends, and a sample of its words that a like value would have too."""

    def abridge(text: str) -> str:
        sample = sorted(set(text.split()), key=lambda word: (zlib.crc32(word.encode()), word))
        return f"{text[:END]} {' '.join(sample)[: LONGEST_WHOLE - 2 * END]} {text[-END:]}"

    long = (values.str.len_chars() > LONGEST_WHOLE).arg_true()
    return values.clone().scatter(long, [*map(abridge, values.gather(long))]) if len(long) else values


def _end_to_end(parts: Sequence[Structs]) -> Structs:
    """As bytes, since NumPy copies records field by field."""
    return np.concatenate([part.view(np.uint8) for part in parts]).view(parts[0].dtype)


def encode_one(text: str) -> Encoded:
    """One record of one value."""
    if len(text) > LONGEST_WHOLE:
        text = _abridged(pl.Series([text])).item()
    points, offsets = np.frombuffer(text.encode("utf-32-le"), np.uint32), np.array([0, len(text)])
    chars, tokens, terms, _, _ = _cut(points, offsets)
    ends = np.array([0, len(tokens)]), terms, np.array([0, len(terms)])
    values = Values(chars, offsets, tokens, *ends, np.zeros(1, np.float32))
    return Encoded(np.zeros((1, 1), np.int32), values, np.zeros(1, np.int32))


def _tokens(points: Ints, offsets: Ints) -> tuple[Ints, Ints, Structs, Ints]:
    chars = points.astype(np.uint16)
    if len(astral := np.flatnonzero(points > 0xFFFF)):
        chars[astral] = 0xD800 + points[astral] % 2039  # into the surrogates' range, which no text uses
    token_offsets = np.zeros(len(offsets), np.int64)
    kernels.cut_tokens(chars, offsets, token_offsets, np.zeros(0, kernels.TOKEN))
    tokens = np.zeros(token_offsets[-1], kernels.TOKEN)
    kernels.cut_tokens(chars, offsets, token_offsets, tokens)
    return chars, offsets, tokens, token_offsets


def _cut(points: Ints, offsets: Ints) -> tuple[Ints, Structs, Ints, Ints, Ints]:
    chars, offsets, tokens, token_offsets = _tokens(points, offsets)
    kernels.mark_words(tokens, _known_words())
    kernels.mark_known(tokens, _known_tokens())
    cut = chars, offsets, tokens, token_offsets
    if chars.max(initial=0) >= FIRST_OTHER_SCRIPT:  # terms are in Latin letters, so that a name finds its romanisation
        from strsim.matcher.prepare.romanising import romanised

        cut = _tokens(*romanised(chars, offsets))
    terms, term_offsets = np.empty(len(cut[0]) + 3 * len(cut[2]), np.uint32), np.zeros(len(offsets), np.int64)
    kernels.cut_terms(*cut, term_offsets, terms)
    return chars, tokens, terms[: term_offsets[-1]], np.diff(token_offsets), np.diff(term_offsets)


def word_filter(lists: Sequence[pl.Series]) -> Ints:
    """A Bloom filter of normalised words, with a list for `KNOWN_WORD` and for each mark after it."""
    bits = np.zeros(WORD_FILTER_SIZE, np.uint32)
    for number, words in enumerate(lists):
        kernels.add_words(_tokens(*code_points(words))[2], number, bits)
    return bits


@cache
def _known_words() -> Ints:
    return np.frombuffer(files("strsim.matcher.prepare").joinpath("known_words.bin").read_bytes(), "<u4")


@cache
def _known_tokens() -> Structs:
    units = [name for _, _, name in quantities.written_units()]
    words = list(dict.fromkeys([*lexicon.words_of("designators", "nicknames", "given_names", "variants"), *units]))
    tokens = _tokens(*code_points(pl.Series(words)))[2]
    place = {word: at for at, word in enumerate(words)}
    marks, aliases = tokens["marks"], tokens["aliases"]
    for bit, line in enumerate(lexicon.lines_of("designators")):
        marks[[place[word] for word in line]] |= 1 << bit
    for number, line in enumerate(lexicon.lines_of("nicknames"), 1):
        for word in line:
            aliases[place[word], int(aliases[place[word], 0] > 0)] = number
    given = [place[word] for word in lexicon.words_of("nicknames", "given_names")]
    marks[given] = np.where(marks[given] & ~np.uint32(kernels.LATIN), marks[given], kernels.GIVEN_NAME)
    for bit, line in enumerate(lexicon.lines_of("variants")):
        marks[[place[word] for word in line]] |= kernels.FIRST_VARIANT << bit
    marks[[place[unit] for unit in units]] |= kernels.UNIT
    slots: dict[int, int] = {}
    size = 8 * len(words)
    for at, slot in enumerate((tokens["hash"] % size).tolist()):
        while slot in slots:
            slot = (slot + 1) % size
        slots[slot] = at
    table = np.zeros(size, kernels.TOKEN)
    table[list(slots)] = tokens[list(slots.values())]
    return table


def table_size(entries: int, largest: int = 1 << 24) -> int:
    """A power of two, roomy enough that few hashes collide."""
    return min(1 << max(8 * entries, 1 << 16).bit_length(), largest)


@cache
def _logs(size: int) -> Floats:
    """Looking a logarithm up is several times faster than computing it."""
    return np.log(np.maximum(np.arange(size), 1))


class Tally(NamedTuple):
    """The counts of a `Frequencies` that are not 0, to send to another machine."""

    slots: Ints
    counts: Ints
    records: int
    filled: Ints


class Frequencies:
    """How many records use each value, token and term."""

    def __init__(self, sides: Sequence[Encoded], tokens: int | None = None) -> None:
        """`tokens` sets the size. It is the number in the whole table, if the sides are only a part of that."""
        tokens = sum(len(side.values.tokens) for side in sides) if tokens is None else tokens
        self._first_term = table_size(2 * tokens)
        self._counts = np.zeros(self._first_term + table_size(6 * tokens), np.int32)
        for side in sides:
            counts = self._counts[: self._first_term], self.term_counts
            kernels.count(*side.values[2:6], side.field_of_value, side.uses, *counts)
        self.records: int = sum(map(len, sides))
        self._filled: Any = sum((side.cells >= 0).sum(axis=0) for side in sides)

    @property
    def term_counts(self) -> Ints:
        return self._counts[self._first_term :]

    def tally(self) -> Tally:
        slots = np.flatnonzero(self._counts != 0).astype(np.int32)
        return Tally(slots, self._counts.take(slots), self.records, self._filled)

    def add(self, tally: Tally) -> None:
        np.add.at(self._counts, tally.slots, tally.counts)
        self.records, self._filled = self.records + tally.records, self._filled + tally.filled

    def weigh(self, side: Encoded, workers: int | None = None, *, is_counted: bool = True) -> Encoded:
        """A side that was not counted is weighed as if each of its records had been added alone."""
        values = side.values
        totals = np.log(self._filled + UNSEEN_RECORDS), float(np.log(self.records + UNSEEN_RECORDS))
        logs = _logs(table_size(self.records, MOST_LOGS))

        def fill(part: slice) -> None:
            ends = slice(part.start, part.stop + 1)
            items = values.tokens, values.token_offsets[ends], values.terms, values.term_offsets[ends]
            counts = self._counts[: self._first_term], self.term_counts, int(not is_counted)
            kernels.weigh(*items, side.field_of_value[part], *counts, *totals, logs, values.information[part])

        run_all(fill, slices(len(values.information), VALUES_PER_CHUNK), workers)
        return side
