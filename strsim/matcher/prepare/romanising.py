"""Other scripts in Latin letters. It can make different names alike, so it gives only candidates and evidence."""

from functools import cache

import numpy as np

from strsim.matcher.prepare import _romanising_kernels as kernels
from strsim.runtime.arrays import Ints
from strsim.text import lexicon

LONGEST_SPELLING = 7


@cache
def spelling_table() -> tuple[Ints, Ints]:
    """As `_romanising_kernels` describes it."""
    lines = sorted(lexicon.lines_of("latin_spellings"), key=lambda line: (line[0][0], -len(line[0])))
    rows = [
        letters.ljust(2, "\0") + spelling.strip("-").ljust(LONGEST_SPELLING, "\0")
        for letters, *spellings in lines
        for spelling in spellings
    ]
    points = np.frombuffer("".join(rows).encode("utf-16-le"), np.uint16).reshape(len(rows), -1).astype(np.int32)
    return np.searchsorted(points[:, 0], np.arange(points[-1, 0] + 2)), points[:, 1:].copy()


def romanised(chars: Ints, offsets: Ints) -> tuple[Ints, Ints]:
    """Each value in its usual Latin spelling, and the new offsets."""
    out, ends = np.empty(kernels.MOST_GROWTH * (len(chars) + 1), np.uint16), np.zeros(len(offsets), np.int64)
    kernels.romanise(chars, offsets, spelling_table(), out, ends)
    return out[: ends[-1]], ends
