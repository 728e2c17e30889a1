"""Exact distances for listed pairs. Runs of pairs with the same left string share its bit masks.

Each kernel fills `out`. A distance above the pair's limit may be reported as any larger number.
"""

from typing import Any

import numpy as np

from strsim.runtime.arrays import Ints
from strsim.runtime.jit import inlined, kernel, no_alloc_kernel
from strsim.runtime.simd import popcount, prefetch

WORD = 64
ZERO, ONE, ONES = np.uint64(0), np.uint64(1), np.uint64(2**64 - 1)
FAR = 1 << 30


@no_alloc_kernel
def toggle(masks: Ints, symbols: Ints, start: int, stop: int) -> None:
    """Mark where each symbol stands among up to 64. A second call clears the marks."""
    for at in range(start, min(stop, start + WORD)):
        masks[symbols[np.uint64(at)]] ^= ONE << np.uint64(at - start)


@inlined
def _look_ahead(symbols: Ints, offsets: Ints, rows: Ints, pair: int) -> None:
    prefetch(offsets, rows[min(pair + 8, len(rows) - 1)])
    prefetch(symbols, offsets[np.uint32(rows[min(pair + 4, len(rows) - 1)])])


@inlined
def _lcs_step(state: Any, mask: Any) -> Any:
    matched = state & mask
    return (state + matched) | (state - matched)


@kernel
def _long_indels(a: Ints, b: Ints, limit: int, masks: Ints) -> int:
    """64 symbols of `a` at a time, each against only the band of `b` that an alignment within the limit can reach."""
    carries = np.zeros(len(b), np.uint8)
    common = 0
    for start in range(0, len(a), WORD):
        toggle(masks, a, start, len(a))
        state = ONES
        for at in range(max(start - limit, 0), min(start + WORD + limit, len(b))):
            matched = state & masks[b[at]]
            partial = state + matched
            total = partial + np.uint64(carries[at])
            carries[at] = (partial < state) | (total < partial)
            state = total | (state - matched)
        toggle(masks, a, start, len(a))
        common += popcount(~state)
        if 2 * (min(start + WORD, len(a)) - common) + len(b) - len(a) > limit:
            return FAR
    return len(a) + len(b) - 2 * common


@kernel
def indels(
    a: Ints, a_offsets: Ints, b: Ints, b_offsets: Ints, left: Ints, right: Ints, limits: Ints, masks: Ints, out: Ints
) -> None:
    """By the bit-parallel longest common subsequence."""
    pair = 0
    while pair < len(left):
        row = left[pair]
        start, stop = a_offsets[row], a_offsets[row + 1]
        if stop - start > WORD:
            text = b[b_offsets[right[pair]] : b_offsets[right[pair] + 1]]
            out[pair] = _long_indels(a[start:stop], text, limits[pair], masks)
            pair += 1
            continue
        toggle(masks, a, start, stop)
        while pair < len(left) and left[pair] == row:
            _look_ahead(a, a_offsets, left, pair)
            _look_ahead(b, b_offsets, right, pair)
            first, last = b_offsets[right[pair]], b_offsets[right[pair] + 1]
            state = ONES
            for at in range(first, last):
                state = _lcs_step(state, masks[b[np.uint64(at)]])
            out[pair] = stop - start + last - first - 2 * popcount(~state)
            pair += 1
        toggle(masks, a, start, stop)


@inlined
def _myers_step(up: Any, down: Any, mask: Any, carry_up: Any, carry_down: Any) -> tuple[Any, Any, Any, Any]:
    """One column of the table. `up` and `down` mark the cells that are one more or one less than the cell above."""
    mask |= carry_down
    diagonal = (((mask & up) + up) ^ up) | mask | down
    rises, falls = down | ~(diagonal | up), up & diagonal
    shifted = (rises << ONE) | carry_up
    top = np.uint64(WORD - 1)
    return (falls << ONE) | carry_down | ~(diagonal | shifted), shifted & diagonal, rises >> top, falls >> top


@inlined
def _column_change(up: Any, down: Any, rows: int) -> Any:
    used = ONES if rows >= WORD else (ONE << np.uint64(rows)) - ONE
    return popcount(up & used) - popcount(down & used)


@kernel
def _long_levenshtein(a: Ints, b: Ints, limit: int, masks: Ints) -> int:
    """As `_long_indels`. Cells outside the band are taken to rise, which can only overstate a distance."""
    carries = np.ones(len(b), np.int8)
    corner = 0  # the table's value above the band's first column
    distance = 0
    for start in range(0, len(a), WORD):
        rows = min(WORD, len(a) - start)
        first, last = max(start - limit, 0), min(start + WORD + limit, len(b))
        distance = corner
        toggle(masks, a, start, len(a))
        up, down = ONES, ZERO
        for at in range(first, last):
            distance += carries[at]
            up, down, rise, fall = _myers_step(
                up, down, masks[b[at]], np.uint64(carries[at] > 0), np.uint64(carries[at] < 0)
            )
            carries[at] = np.int8(rise) - np.int8(fall)
        toggle(masks, a, start, len(a))
        distance += _column_change(up, down, rows)
        corner += rows
        for at in range(first, min(start + WORD - limit, last)):
            corner += carries[at]
    return distance


@kernel
def levenshtein(
    a: Ints, a_offsets: Ints, b: Ints, b_offsets: Ints, left: Ints, right: Ints, limits: Ints, masks: Ints, out: Ints
) -> None:
    """By Myers' bit-vector algorithm."""
    pair = 0
    while pair < len(left):
        row = left[pair]
        start, stop = a_offsets[row], a_offsets[row + 1]
        if stop - start > WORD:
            text = b[b_offsets[right[pair]] : b_offsets[right[pair] + 1]]
            reachable = abs(stop - start - len(text)) <= limits[pair]
            out[pair] = _long_levenshtein(a[start:stop], text, limits[pair], masks) if reachable else FAR
            pair += 1
            continue
        toggle(masks, a, start, stop)
        while pair < len(left) and left[pair] == row:
            _look_ahead(a, a_offsets, left, pair)
            _look_ahead(b, b_offsets, right, pair)
            first, last = b_offsets[right[pair]], b_offsets[right[pair] + 1]
            up, down = ONES, ZERO
            for at in range(first, last):
                up, down, _, _ = _myers_step(up, down, masks[b[np.uint64(at)]], ONE, ZERO)
            out[pair] = last - first + _column_change(up, down, stop - start)
            pair += 1
        toggle(masks, a, start, stop)


@no_alloc_kernel
def substitutions(
    a: Ints, a_offsets: Ints, b: Ints, b_offsets: Ints, left: Ints, right: Ints, limits: Ints, masks: Ints, out: Ints
) -> None:
    for pair in range(len(left)):
        first = a[a_offsets[left[pair]] : a_offsets[left[pair] + 1]]
        second = b[b_offsets[right[pair]] : b_offsets[right[pair] + 1]]
        distance = FAR
        if len(first) == len(second):
            distance = 0
            for at in range(len(first)):
                distance += first[at] != second[at]
        out[pair] = distance


@no_alloc_kernel
def unshared(
    a: Ints, a_offsets: Ints, b: Ints, b_offsets: Ints, left: Ints, right: Ints, limits: Ints, masks: Ints, out: Ints
) -> None:
    """The size of the symmetric difference of two sets."""
    pair = 0
    while pair < len(left):
        row = left[pair]
        own = a[a_offsets[row] : a_offsets[row + 1]]
        for symbol in own:
            masks[symbol] = ONE
        while pair < len(left) and left[pair] == row:
            _look_ahead(a, a_offsets, left, pair)
            _look_ahead(b, b_offsets, right, pair)
            first, last = b_offsets[right[pair]], b_offsets[right[pair] + 1]
            shared = ZERO
            for at in range(first, last):
                shared += masks[b[np.uint64(at)]]
            out[pair] = len(own) + last - first - 2 * np.int64(shared)
            pair += 1
        for symbol in own:
            masks[symbol] = ZERO
