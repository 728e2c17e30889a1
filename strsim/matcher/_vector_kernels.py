"""Kernels on records as sparse vectors: cosines, posting lists, and each record's nearest neighbours.

A record is the sum of its values' features, each value times its scale. `spread` is a zeroed scratch table.
"""

import numpy as np

from strsim.arrays import Floats, Ints
from strsim.compiling import inlined, kernel, lean

LEVELS = 64


@inlined
def _lay(features: Ints, start: int, stop: int, scale: float, spread: Floats) -> None:
    for at in range(start, stop):
        feature = features[np.uint64(at)]
        spread[np.uint32((feature >> 8) & (len(spread) - 1))] += np.float32(scale) * np.float32(feature & 255)


@inlined
def _clear(features: Ints, start: int, stop: int, spread: Floats) -> None:
    for at in range(start, stop):
        spread[np.uint32((features[np.uint64(at)] >> 8) & (len(spread) - 1))] = 0


@inlined
def _dot(features: Ints, start: int, stop: int, spread: Floats) -> np.float32:
    total = np.float32(0)
    for at in range(start, stop):
        feature = features[np.uint64(at)]
        total += spread[np.uint32((feature >> 8) & (len(spread) - 1))] * np.float32(feature & 255)
    return total


@lean
def dots(
    a: tuple[Ints, Ints, Ints, Floats],
    b: tuple[Ints, Ints, Ints, Floats],
    left: Ints,
    right: Ints,
    spread: Floats,
    out: Floats,
) -> None:
    """Each side is its cells, features, their offsets, and its values' scales. Runs of one left record share work."""
    a_cells, a_features, a_offsets, a_scales = a
    b_cells, b_features, b_offsets, b_scales = b
    pair = 0
    while pair < len(left):
        row = left[pair]
        for value in a_cells[row]:
            if value >= 0:
                _lay(a_features, a_offsets[value], a_offsets[value + 1], a_scales[value], spread)
        while pair < len(left) and left[pair] == row:
            total = 0.0
            for value in b_cells[right[pair]]:
                if value >= 0:
                    total += b_scales[value] * _dot(b_features, b_offsets[value], b_offsets[value + 1], spread)
            out[pair] = total
            pair += 1
        for value in a_cells[row]:
            if value >= 0:
                _clear(a_features, a_offsets[value], a_offsets[value + 1], spread)


@lean
def post(cells: Ints, features: Ints, offsets: Ints, counts: Ints, longest: int, ends: Ints, rows: Ints) -> None:
    """List each record under its words, and under those other features that at most `longest` records have.

    With no room in `rows`, only counts into `ends`. Otherwise `ends` holds each list's start, and moves to its end.
    """
    for row in range(len(cells)):
        for value in cells[row]:
            if value >= 0:
                for at in range(offsets[value], offsets[value + 1]):
                    slot = np.uint32((features[np.uint64(at)] >> 8) & (len(counts) - 1))
                    if slot & 1 or counts[slot] <= longest:
                        if len(rows):
                            rows[ends[slot]] = row
                        ends[slot] += 1


@inlined
def _level(size: int) -> int:
    """Two levels for each doubling."""
    level = 0
    while size > 3:
        size >>= 1
        level += 2
    return level + size


@kernel
def neighbours(
    side: tuple[Ints, Ints, Ints, Floats],
    queries: Ints,
    places: Ints,
    edges: Ints,
    rows: Ints,
    inverse_norms: Floats,
    settings: tuple[int, int, int],
    totals: Floats,
    out: Ints,
) -> int:
    """For each query, the records with most weight in its shortest posting lists; -1 pads `out`.

    Lists are read, shortest first, up to a budget. Of a longer list of a word, only a window is read, around the
    query's place in the records' sorted order. Returns the queries for which even the shortest list was too long.
    """
    cells, features, offsets, scales = side
    budget, window, alone = settings  # a list no longer than `alone` holds only the query itself
    mask, capped = len(edges) - 2, 0
    touched = np.empty(2 * budget + 4 * window, np.int32)
    spent = np.zeros(LEVELS, np.int64)
    best = np.empty(out.shape[1], np.float32)
    for query in range(len(queries)):
        spent[:] = 0
        for value in cells[queries[query]]:
            for at in range(offsets[value], offsets[value + 1]) if value >= 0 else range(np.int64(0)):
                slot = (features[at] >> 8) & mask
                size = edges[slot + 1] - edges[slot]
                if size > alone:
                    spent[_level(size)] += size
        deepest, whole = 0, 0
        while deepest < LEVELS and whole + spent[deepest] <= budget:
            whole += spent[deepest]
            deepest += 1
        capped += whole == 0 and deepest < LEVELS
        spare, count = 2 * budget - whole, 0
        for value in cells[queries[query]]:
            for at in range(offsets[value], offsets[value + 1]) if value >= 0 else range(np.int64(0)):
                slot = (features[at] >> 8) & mask
                start, stop = edges[slot], edges[slot + 1]
                if stop - start <= alone:
                    continue
                if _level(stop - start) >= deepest:
                    if not slot & 1 or spare <= 0:
                        continue
                    middle = start + np.searchsorted(rows[start:stop], places[query])
                    start, stop = max(middle - window, start), min(middle + window + 1, stop)
                    spare -= stop - start
                weight = np.float32(scales[value] * (features[at] & 255) * (2.5 if slot & 3 == 3 else 1.0)) ** 2
                for posting in range(start, stop):
                    row = np.uint32(rows[np.uint64(posting)])
                    touched[count] = row
                    count += totals[row] == 0
                    totals[row] += weight
        kept, found = 0, out[query]
        for row in touched[:count]:
            total = totals[row] * inverse_norms[row]
            totals[row] = 0
            if (kept < len(best) or total > best[kept - 1]) and not (alone and row == queries[query]):
                kept = min(kept + 1, len(best))
                at = kept - 1
                while at and best[at - 1] < total:
                    best[at], found[at] = best[at - 1], found[at - 1]
                    at -= 1
                best[at], found[at] = total, row
        found[kept:] = -1
    return capped
