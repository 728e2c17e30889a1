"""Strings as dense symbol ids in one flat array."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from strsim.core.criterion import Criterion
from strsim.core.fuzzy import WORD
from strsim.index import _pack_kernels as kernels
from strsim.runtime.arrays import Ints, Structs, distinct, joined_ranges, offsets_of, pair_codes, split_codes
from strsim.text.editing import sorted_items

BETWEEN_ITEMS = "\x1f"  # a set travels as one string
MANY_VALUES = 10_000  # below this, a second form of the kernels is not worth compiling
PAST_UNICODE = 0x110000  # pads a string that is shorter than a gram


@dataclass(frozen=True)
class Packed:
    symbols: Ints
    offsets: Ints
    alphabet: int  # every symbol is below this

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets).astype(np.int32)

    def take(self, rows: Ints) -> "Packed":
        return Packed(*runs_at(self.symbols, self.offsets, rows), self.alphabet)


def runs_at(items: Structs, offsets: Ints, rows: Ints) -> tuple[Structs, Ints]:
    """Some of the runs that lie end to end in `items`, and their new offsets."""
    starts = offsets[rows]
    ends = offsets_of(offsets[1:][rows] - starts)
    taken = np.empty(ends[-1], items.dtype)
    kernels.take(items, starts, ends, taken)
    return taken, ends


def code_points(values: pl.Series, narrow: bool = False) -> tuple[Ints, Ints]:
    """All the values' code points, and the offset at which each value starts. If `narrow`, ASCII is bytes."""
    data = values.str.join("").cast(pl.Binary).item() if len(values) else b""
    if data.isascii():
        points, offsets = np.frombuffer(data, np.uint8), offsets_of(values.str.len_bytes().to_numpy())
        points = points if narrow else points.astype(np.uint32)
        points.flags.writeable = False  # as the other is, or each kernel would be compiled for both
        return points, offsets
    return np.frombuffer(data.decode().encode("utf-32-le"), np.uint32), offsets_of(values.str.len_chars().to_numpy())


def _symbol_type(alphabet: int) -> type[np.uint8] | type[np.uint32]:
    return np.uint8 if alphabet <= 256 else np.uint32


class CharacterPacker:
    """One symbol a character. The first values packed fix the alphabet; later new characters share one symbol."""

    def __init__(self) -> None:
        self._table: Ints | None = None

    def pack(self, values: pl.Series) -> Packed:
        points, offsets = code_points(values, narrow=len(values) > MANY_VALUES)
        if self._table is None:
            present = np.zeros(int(points.max(initial=0)) + 2, np.bool_)
            kernels.mark_present(points, present)
            self._table = np.where(present, np.cumsum(present) - 1, present.sum()).astype(np.uint32)
        alphabet = int(self._table[-1]) + 1
        symbols = np.empty(len(points), _symbol_type(alphabet))
        kernels.translate(points, self._table, symbols)
        return Packed(symbols, offsets, alphabet)


class GramPacker:
    """A string becomes its sorted set of n-grams. The indel distance of two such lists counts the unshared grams."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._known: list[Ints] = []  # for each prefix length, the sorted codes of the prefixes first packed

    def pack(self, values: pl.Series) -> Packed:
        points, offsets = code_points(values)
        counts = np.maximum(np.diff(offsets) - self._size + 1, 1)
        starts, ends = joined_ranges(offsets[:-1], counts), np.repeat(offsets[1:], counts)
        padded = np.append(points, np.uint32(PAST_UNICODE))
        grams: Ints = np.zeros(len(starts), np.int64)
        for place in range(self._size):
            following = padded[np.where(starts + place < ends, starts + place, -1)]
            grams = self._number(place, pair_codes(grams, following))
        rows, grams = split_codes(distinct(pair_codes(np.repeat(np.arange(len(values)), counts), grams)))
        unseen = len(self._known[-1])
        symbols: Ints = np.minimum(grams, unseen).astype(_symbol_type(unseen + 1))
        return Packed(symbols, offsets_of(np.bincount(rows, minlength=len(values))), unseen + 1)

    def _number(self, place: int, codes: Ints) -> Ints:
        """Dense ids. Grams that the first values lacked get ids of their own, so that each still counts once."""
        if place == len(self._known):
            self._known.append(distinct(codes))
            return np.searchsorted(self._known[place], codes)
        known = self._known[place]
        ids = np.searchsorted(known, codes)
        is_unseen = np.append(known, -1)[ids] != codes
        ids[is_unseen] = len(known) + np.unique(codes[is_unseen], return_inverse=True)[1]
        return ids


class ItemPacker:
    """One symbol for each word or run of `size` words, or for each item of a set."""

    def __init__(self, pattern: str, as_set: bool, size: int = 1) -> None:
        self._pattern, self._as_set, self._size = pattern, as_set, size
        self._known: pl.Series | None = None

    def pack(self, values: pl.Series) -> Packed:
        lists = values.str.extract_all(self._pattern)
        if (size := min(self._size, int(lists.list.len().to_numpy().max(initial=0)))) > 1:
            word = pl.element()
            runs = pl.concat_str([word.shift(-later) for later in range(size)], separator=" ", ignore_nulls=True)
            lists = lists.list.eval(runs.filter(word.shift(1 - size).is_not_null() | word.shift(1).is_null()))
        lists = sorted_items(lists.list.unique()) if self._as_set else lists
        items = lists.explode().drop_nulls()  # Polars 1 makes a null of an empty list
        if self._known is None:
            self._known = items.unique().sort()
        unseen = len(self._known)
        symbols = items.replace_strict(self._known, np.arange(unseen), default=unseen, return_dtype=pl.UInt32)
        return Packed(
            symbols.to_numpy().astype(_symbol_type(unseen + 1)), offsets_of(lists.list.len().to_numpy()), unseen + 1
        )


def packer_for(criterion: Criterion) -> CharacterPacker | GramPacker | ItemPacker:
    measure = criterion.measure
    if measure.kind == "text":
        return CharacterPacker() if measure.counter else GramPacker(criterion.options.ngram)
    if measure.kind == "words":
        return ItemPacker(WORD, as_set=not measure.counter, size=1 if measure.counter else criterion.options.word_gram)
    return ItemPacker(f"[^{BETWEEN_ITEMS}]+", as_set=not measure.counter)
