"""How often English words stand beside each other. `python -m training.english` writes the counts.

Every count is held as log(1 + count). Words are numbered from 1, commonest first, and 0 is a word that was never seen.
Each word also has a class, of words that keep the same company, so that a phrase that was never seen can be judged.
"""

from collections.abc import Mapping
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import numpy as np
import polars as pl

from strsim.runtime.arrays import Bools, Floats, Ints
from strsim.spelling import usage

BITS, STEPS = 20, 8  # for each word's number in a key; and the stored steps in a unit of log(1 + count)
CLASSES = 256  # class 0 is for the edge of a paragraph, and has no counts
FIRST_CLASS, BOOKS = 1 << 19, (1 << 20) - 1  # the number of class 0; and the first number of a pair counted in books
AROUND = np.array([-2, -1, 1, 2])


def key_of(first: Any, second: Any, third: Any) -> Ints:
    """A pair has 0 as its first number."""
    return (np.int64(first) << 2 * BITS) | (np.int64(second) << BITS) | third


class English:
    def __init__(self, stored: Mapping[str, Any]) -> None:
        self.words = pl.Series("key", stored["words"].tobytes().decode().split("\n"))
        self.uses: Floats = stored["uses"] / np.float32(STEPS)
        self.sources: Ints = stored["sources"]  # how many of the counted packages use each word
        self.classes: Ints = stored["classes"].astype(np.int64)
        self.jargon = self.words.filter(stored["is_jargon"])
        # The words that may have been meant by word n are `meant[offsets[n] : offsets[n + 1]]`.
        self.offsets: Ints = np.searchsorted(stored["typed"], np.arange(len(self.words) + 1))
        self.meant: Ints = stored["meant"].astype(np.int64)
        self.slip_odds: Floats = stored["slip_odds"].astype(np.float32)
        self._keys = np.ascontiguousarray(stored["key_steps"].T).view("<i8").ravel().cumsum()
        self._counts = stored["counts"]
        self._numbered = self.words.to_frame().with_row_index("number")

    def numbers(self, keys: pl.Series) -> Ints:
        found = keys.to_frame("key").join(self._numbered, "key", "left", maintain_order="left")
        return found["number"].fill_null(0).cast(pl.Int64).to_numpy()

    def count(self, first: Any, second: Any, third: Any) -> Floats:
        return self._look_up(np.atleast_1d(key_of(first, second, third)))

    def _look_up(self, keys: Ints) -> Floats:
        order = np.argsort(keys)  # a search for sorted keys stays in the processor's cache
        places = np.empty_like(order)
        places[order] = np.searchsorted(self._keys[:-1], keys[order])
        return (self._keys[places] == keys) * self._counts[places] / np.float32(STEPS)

    @cached_property
    def in_general_use(self) -> Floats:
        return usage.zipf(self.words, "en")

    @cached_property
    def is_word(self) -> Bools:
        return self.words.str.contains("^[a-z]").to_numpy()

    @cached_property
    def class_uses(self) -> Floats:
        return np.log1p(np.bincount(self.classes, np.expm1(self.uses), CLASSES)).astype(np.float32)

    @cached_property
    def class_affinities(self) -> Floats:
        """For two classes in a row, the log of how much more often they are seen than chance would have it."""
        first, second = np.divmod(np.arange(CLASSES**2), CLASSES)
        seen = self.count(0, first + FIRST_CLASS, second + FIRST_CLASS)
        expected = np.exp(self.class_uses[first] + self.class_uses[second]) / np.exp(self.class_uses).sum()
        return ((seen - np.log1p(expected)) * (first * second > 0)).reshape(CLASSES, CLASSES)

    def fit(self, around: Ints, words: Ints) -> Floats:
        """Features of each word among its four neighbours: the counts of the phrases that hold it."""
        classes, near = self.classes[words], self.classes[around]
        found = [self.uses[words], self.class_uses[classes]]
        found += [self.class_affinities[near[1], classes], self.class_affinities[classes, near[2]]]
        found += [self.count(first, *pair) for first in (0, BOOKS) for pair in ((around[1], words), (words, around[2]))]
        for (a, b, c, d), own in ((around, words), (near + FIRST_CLASS, classes + FIRST_CLASS)):
            # A triple that starts with 0 would be read as a pair.
            found += [self.count(*three) * (three[0] > 0) for three in ((a, b, own), (b, own, c), (own, c, d))]
        return np.stack(found, axis=1)

    def setting(self, around: Ints) -> Floats:
        """Features of the neighbours alone, which say how much the lack of a phrase means."""
        (a, b, c, d), near = around, self.classes[around]
        found = [*self.uses[around], *self.class_uses[near], self.count(0, a, b), self.count(0, c, d)]
        found += [self.class_affinities[near[first], near[first + 1]] for first in range(3)]
        return np.stack(found, axis=1)


def around(numbers: Ints, places: Ints) -> Ints:
    """The two tokens on each side of each place, in four rows."""
    return numbers.take(places + AROUND[:, None], mode="clip")


@cache
def english() -> English:
    with files("strsim.spelling").joinpath("english.npz").open("rb") as file, np.load(file) as stored:
        return English(stored)
