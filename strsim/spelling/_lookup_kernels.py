"""Kernels that look a query, its start or its parts up in the sorted entries."""

import numpy as np

from strsim.runtime.arrays import Floats, Ints
from strsim.runtime.jit import kernel, no_alloc_kernel
from strsim.spelling.letters import Spelled

STRAY = -2
MOST_COMPLETIONS = 3
COMPLETIONS_READ = 500


@no_alloc_kernel
def _narrow(entries: Spelled, low: int, high: int, depth: int, point: int) -> int:
    """Among entries that share `depth` letters, the first whose next letter is at least `point`."""
    while low < high:
        middle = (low + high) >> 1
        at = entries.offsets[np.uint64(middle)] + depth
        if at < entries.offsets[np.uint64(middle + 1)] and entries.points[np.uint64(at)] >= point:
            high = middle
        else:
            low = middle + 1
    return low


@no_alloc_kernel
def _walk(entries: Spelled, word: Ints, ends: Ints) -> tuple[int, int]:
    """The range of entries that start with the word. `ends[i]` gets the entry that ends at letter i, or -1."""
    low, high = 0, len(entries.offsets) - 1
    for depth in range(len(word)):
        low = _narrow(entries, low, high, depth, word[depth])
        high = _narrow(entries, low, high, depth, word[depth] + 1)
        if low == high:
            break
        ends[depth] = low if entries.offsets[low + 1] - entries.offsets[low] == depth + 1 else -1
    return low, high


@kernel
def completions(queries: Spelled, entries: Spelled, priors: Floats) -> tuple[Ints, Ints, Ints]:
    """For each query: the entry that it is, or -1; the likeliest that start with it; and how many do."""
    count = len(queries.offsets) - 1
    known, sizes = np.full(count, -1, np.int32), np.zeros(count, np.int32)
    likeliest, ends = np.full((count, MOST_COMPLETIONS), -1, np.int32), np.empty(len(queries.points), np.int32)
    for query in range(count):
        word = queries.points[queries.offsets[query] : queries.offsets[query + 1]]
        if len(word):
            low, high = _walk(entries, word, ends)
            known[query], sizes[query] = ends[len(word) - 1] if low < high else -1, high - low
            for entry in range(low, min(high, low + COMPLETIONS_READ)):
                for place in range(MOST_COMPLETIONS):
                    if likeliest[query, place] < 0 or priors[entry] > priors[likeliest[query, place]]:
                        entry, likeliest[query, place] = likeliest[query, place], entry
                    if entry < 0:
                        break
    return known, likeliest, sizes


@kernel
def splits(queries: Spelled, entries: Spelled, worths: Floats, stray: float) -> tuple[Floats, Ints]:
    """Each query as entries run together, with the greatest sum of worths. A letter in no entry is worth `stray`.

    Returns the sums; and for each letter, the entry that ends there, -1 if none does, or STRAY.
    """
    totals, pieces = np.empty(len(queries.offsets) - 1, np.float64), np.full(len(queries.points), -1, np.int32)
    best, last = np.empty(len(pieces) + 1, np.float64), np.empty(len(pieces) + 1, np.int32)
    ends, longest = np.empty(len(pieces), np.int32), 40
    for query in range(len(totals)):
        first = queries.offsets[query]
        word = queries.points[first : queries.offsets[query + 1]]
        best[: len(word) + 1], best[0] = -np.inf, 0
        for start in range(len(word)):
            if best[start] == -np.inf:
                continue
            if best[start] + stray > best[start + 1]:
                best[start + 1], last[start + 1] = best[start] + stray, STRAY
            rest = word[start : start + longest]
            ends[: len(rest)] = -1
            _walk(entries, rest, ends)
            for depth in range(len(rest)):
                if ends[depth] >= 0 and best[start] + worths[ends[depth]] > best[start + depth + 1]:
                    best[start + depth + 1], last[start + depth + 1] = best[start] + worths[ends[depth]], ends[depth]
        totals[query], at = best[len(word)], len(word)
        while at and totals[query] > -np.inf:
            entry = pieces[first + at - 1] = last[at]
            at -= 1 if entry < 0 else entries.offsets[entry + 1] - entries.offsets[entry]
    return totals, pieces
