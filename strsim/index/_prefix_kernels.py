"""Kernels on sorted tails. A tail is a value from one of its words on, and ends at a 0 in `text`."""

import numpy as np

from strsim.runtime.arrays import Ints
from strsim.runtime.jit import inlined, kernel

# A swapped, dropped or doubled letter explains what was typed far better than a stray one, which could be any letter.
LIKELY_SLIP, ANY_SLIP = 2, 3
SECOND_SLIP_FROM = 4  # typed characters. Two slips before that would reach most of the index
NO_FIT = 100
LOW, HIGH, COST, WORD = range(4)  # the columns of a table of ranges


@inlined
def first_from(text: Ints, starts: Ints, low: int, high: int, depth: int, letter: int) -> int:
    """The first tail that has this letter or a later one at `depth`, among tails that are equal before it."""
    while low < high:
        middle = (low + high) >> 1
        if text[starts[middle] + depth] < letter:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def put(table: Ints, size: int, low: int, high: int, cost: int, depth: int, at: int) -> Ints:
    if size == len(table):
        table = np.concatenate((table, table))
    table[size, 0], table[size, 1], table[size, 2], table[size, 3], table[size, 4] = low, high, cost, depth, at
    return table


@kernel
def near_ranges(text: Ints, starts: Ints, typed: Ints, slips: int) -> Ints:
    """The ranges of tails that begin as typed but for so many slips, and what the slips cost. Ranges may overlap."""
    found: Ints = np.zeros((64, 5), np.int64)
    count = 0
    waiting, size = put(np.zeros((256, 5), np.int64), 0, 0, len(starts), 0, 0, 0), 1
    while size:
        size -= 1
        low, high, cost = waiting[size, 0], waiting[size, 1], waiting[size, 2]
        depth, at = waiting[size, 3], waiting[size, 4]
        while low < high and at < len(typed):
            if cost <= ANY_SLIP * (slips - 1) and (cost == 0 or at >= SECOND_SLIP_FROM):
                extra = LIKELY_SLIP if at and typed[at] == typed[at - 1] else ANY_SLIP
                waiting, size = put(waiting, size, low, high, cost + extra, depth, at + 1), size + 1
                start = first_from(text, starts, low, high, depth, 1)
                while start < high:
                    letter = text[starts[start] + depth]
                    stop = first_from(text, starts, start, high, depth, letter + 1)
                    if letter != typed[at]:
                        waiting, size = put(waiting, size, start, stop, cost + LIKELY_SLIP, depth + 1, at), size + 1
                        waiting, size = put(waiting, size, start, stop, cost + ANY_SLIP, depth + 1, at + 1), size + 1
                        if at + 1 < len(typed) and letter == typed[at + 1]:
                            first = first_from(text, starts, start, stop, depth + 1, typed[at])
                            last = first_from(text, starts, first, stop, depth + 1, typed[at] + 1)
                            waiting = put(waiting, size, first, last, cost + LIKELY_SLIP, depth + 2, at + 2)
                            size += 1
                    start = stop
            low = first_from(text, starts, low, high, depth, typed[at])
            if low < high and text[starts[low] + depth] != typed[at]:
                high = low
            high = first_from(text, starts, low, high, depth, typed[at] + 1)
            depth, at = depth + 1, at + 1
        if low < high:
            found, count = put(found, count, low, high, cost, 0, 0), count + 1
    return found[:count, :4].copy()


@kernel
def best_in(ranges: Ints, merits: Ints, rows: Ints, top: int) -> Ints:
    """The lowest `cost << 32 | later << 31 | value` of up to `top` values, in order, except those whose row is -1.

    A tail's merit is `value << 1 | later`, where `later` is 1 unless it starts at the value's first word.
    """
    best, count = np.zeros(top + 1, np.int64), 0
    for place in range(len(ranges)):
        for tail in range(ranges[place, LOW], ranges[place, HIGH]):
            value = merits[tail] >> 1
            code = ranges[place, COST] << 32 | (merits[tail] & 1) << 31 | value
            if (count == top and code >= best[top - 1]) or rows[value] < 0:
                continue
            at = 0
            while at < count and best[at] & 0x7FFFFFFF != value:
                at += 1
            if at < count and best[at] <= code:
                continue
            count = min(max(count, at + 1), top)
            while at and best[at - 1] > code:
                best[at], at = best[at - 1], at - 1
            best[at] = code
    return best[:count].copy()


@kernel
def word_costs(values: Ints, firsts: Ints, tails: Ints, ranges: Ints, words: int) -> Ints:
    """For each value, the cost of finding every typed word at the start of one of its words, or at least `NO_FIT`."""
    totals, costs = np.zeros(len(values), np.int64), np.zeros(words, np.int64)
    for place in range(len(values)):
        costs[:], used = NO_FIT, 0
        for word in range(firsts[values[place]], firsts[values[place] + 1]):
            tail, is_used = tails[word], 0
            for at in range(len(ranges)):
                if ranges[at, LOW] <= tail < ranges[at, HIGH]:
                    costs[ranges[at, WORD]], is_used = min(costs[ranges[at, WORD]], ranges[at, COST]), 1
            used += is_used
        for word in range(words):
            totals[place] += costs[word] if used >= words else NO_FIT
    return totals
