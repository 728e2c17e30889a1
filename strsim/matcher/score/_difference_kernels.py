"""Kernels that reduce the features of a pair to a few figures, for the stages after the first network."""

from typing import Any

import numpy as np

from strsim.matcher.score import features as f
from strsim.runtime.arrays import Floats, Ints, Structs
from strsim.runtime.jit import inlined, no_alloc_kernel

# How two cells differ: the first of these that fits. Saved models use the names.
DIFFERENCES = (
    *("number", "given name", "designator", "variant", "numbers moved"),
    *("different", "other words", "extra words", "spelling", "form", "blank"),
)
NUMBER, GIVEN_NAME, DESIGNATOR, VARIANT, NUMBERS_MOVED, DIFFERENT, OTHER_WORDS, EXTRA_WORDS = range(8)
SPELLING, FORM, BLANK, NO_DIFFERENCE = range(8, 12)
# How alike they are. The last level is for a pair with a blank.
UNLIKE, PARTLY_ALIKE, NEAR, EQUAL, NOT_COMPARED, LEVELS = range(6)
LEAST_ALIKE, LEAST_NEAR = 0.35, 0.7  # similarities
MOST_SURPRISE = 2.2  # for one cell, since the words of a long cell repeat each other's evidence
SUMMARY_EXTRAS = 6
EQUAL_NAMES, EQUAL_WORDS = f.places("equal_names", "equal_words")


@inlined
def _difference(cell: Any) -> int:
    if cell["similarity"] < LEAST_ALIKE:
        return DIFFERENT
    if cell["other_number"]:
        return NUMBER
    if cell["other_given_name"]:
        return GIVEN_NAME
    if cell["other_designator"]:
        return DESIGNATOR
    if cell["other_variant"]:
        return VARIANT
    if cell["numbers_moved"]:
        return NUMBERS_MOVED
    matched = cell["all_matched"][0] + cell["all_matched"][1]
    return OTHER_WORDS if matched == 0 else EXTRA_WORDS if matched == 1 else SPELLING if cell["typos"] else FORM


@no_alloc_kernel
def grade(features: Structs, levels: Ints, differences: Ints, surprises: Floats) -> None:
    """Fill each [pair, field]. A surprise of s means that about one pair in rows ** s agrees so by chance."""
    for pair in range(features.shape[0]):
        for field in range(features.shape[1]):
            cell = features[pair, field]
            level, difference, surprise = NOT_COMPARED, BLANK if cell["one_blank"] else NO_DIFFERENCE, 0.0
            if cell["both_filled"]:
                similarity = np.float64(cell["similarity"])
                level = int(similarity >= LEAST_ALIKE) + int(similarity >= LEAST_NEAR) + int(cell["equal"] > 0)
                difference = NO_DIFFERENCE if cell["equal"] else _difference(cell)
                # The words that are equal, and those that are only related in proportion.
                exact = 1.0 if cell["equal"] else max(np.float64(cell["related"][f.EQUAL]), 0.4)
                surprise = np.float64(cell["equal_rarity"]) * MOST_SURPRISE * similarity / exact
                surprise = min(max(surprise, (level >= NEAR) * similarity * cell["rarity"][0]), MOST_SURPRISE)
            levels[pair, field], differences[pair, field], surprises[pair, field] = level, difference, surprise


@no_alloc_kernel
def summarise(matrix: Floats, levels: Ints, surprises: Floats, fields: Floats, picked: Ints, out: Floats) -> None:
    """Fill `out[pair]`, which starts zeroed. `fields` has each one's share of the record, and its independence.

    First come the whole surprise; the shares of the record that are equal, not compared and unlike; and those that
    are equal names and equal words. Then comes the mean of each picked feature over the cells that differ.
    """
    for pair in range(len(levels)):
        found, differing = out[pair], np.float32(0)
        for field in range(levels.shape[1]):
            share, level, cell = fields[0, field], levels[pair, field], matrix[pair, field]
            found[0] += surprises[pair, field] * fields[1, field]
            if level >= EQUAL:
                found[1 + level - EQUAL] += share
                found[4], found[5] = found[4] + share * cell[EQUAL_NAMES], found[5] + share * cell[EQUAL_WORDS]
                continue
            if level == UNLIKE:
                found[3] += share
            differing += share
            for at in range(len(picked)):
                found[SUMMARY_EXTRAS + at] += share * cell[picked[at]]
        for at in range(len(picked)):
            found[SUMMARY_EXTRAS + at] /= max(differing, np.float32(1e-6))
