"""Right English words in the wrong place, such as `form` for `from`. `python -m training.typos` fits the weights."""

from typing import NamedTuple

import numpy as np
import polars as pl

from strsim.runtime.arrays import Bools, Floats, Ints, joined_ranges
from strsim.spelling.english import around, english, key_of

WELL_KNOWN = 2.5  # a word is not questioned if it is seen so often between the same two neighbours: 11 times
LEAST_PROMISE = -18  # how much better the other word's class fits, plus the log odds of the slip


class Rivals(NamedTuple):
    """A row for each word that may have been meant at a place."""

    places: Ints
    meant: Ints
    features: Floats


class OwnCounts:
    """The words and pairs of the text itself. What an author writes twice is seldom a slip."""

    def __init__(self, numbers: Ints) -> None:
        self.size, self.uses = len(numbers), np.bincount(numbers, minlength=len(english().words))
        self._pairs, self._counts = np.unique(key_of(0, numbers[:-1], numbers[1:]), return_counts=True)

    def pairs(self, first: Ints, second: Ints) -> Ints:
        keys = key_of(0, first, second)
        places = self._pairs[:-1].searchsorted(keys)
        return self._counts[places] * (self._pairs[places] == keys)


def may_be_questioned(tokens: pl.DataFrame) -> Bools:
    """Not names, and not words in quotation marks or with a hyphen."""
    typed, opens = (
        pl.col("typed"),
        pl.col("key").shift().is_in([".", "|"]) & pl.col("typed").shift(-1).str.contains("^[a-z]"),
    )
    is_plain = typed.str.contains(r"^[a-z'’]+$") | (typed.str.contains(r"^[A-Z][a-z'’]+$") & opens)
    return tokens.select((pl.col("is_free") & is_plain).fill_null(False)).to_series().to_numpy()


def rivals(numbers: Ints, places: Ints, own: OwnCounts) -> Rivals:
    """Two quick tests settle most of the places, so that the network sees few."""
    model = english()
    places = places[model.offsets[numbers[places] + 1] > model.offsets[numbers[places]]]
    before, after = numbers[places - 1], numbers[places + 1]
    places = places[(model.count(before, numbers[places], after) < WELL_KNOWN) | (before == 0)]
    sizes = model.offsets[numbers[places] + 1] - model.offsets[numbers[places]]
    slips = joined_ranges(model.offsets[numbers[places]], sizes)
    places = np.repeat(places, sizes)
    typed, meant, left, right = numbers[places], model.meant[slips], numbers[places - 1], numbers[places + 1]

    def liking(words: Ints) -> Floats:
        classes, affinities = model.classes[words], model.class_affinities
        return affinities[model.classes[left], classes] + affinities[classes, model.classes[right]]

    promise = liking(meant) - liking(typed) + model.slip_odds[slips] - model.uses[typed]
    kept = promise > LEAST_PROMISE
    places, typed, meant, left, right, slips = (rows[kept] for rows in (places, typed, meant, left, right, slips))
    near = around(numbers, places)
    in_text = [own.uses[typed] - 1, own.pairs(left, typed) - 1, own.pairs(typed, right) - 1]
    in_text += [own.uses[meant], own.pairs(left, meant), own.pairs(meant, right), own.uses[left], own.uses[right]]
    words = [model.words.gather(side) for side in (typed, meant)]
    others = [
        *np.log1p(in_text),
        np.full(len(places), np.log(own.size)),
        promise[kept],
        model.slip_odds[slips],
        *model.in_general_use[np.stack([typed, meant])],
        *(side.str.len_chars().log() for side in words),
        *(words[at] == words[1 - at] + ending for at in (0, 1) for ending in "sd"),
        *model.is_word[near],
    ]
    features = [model.fit(near, typed), model.fit(near, meant), model.setting(near), np.stack(others, axis=1)]
    return Rivals(places, meant, np.hstack(features, dtype=np.float32))
