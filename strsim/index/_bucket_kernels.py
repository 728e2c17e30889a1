"""Kernels for the routes that scan only the targets sharing a hashed key with the query."""

import numpy as np

from strsim.runtime.arrays import Floats, Ints
from strsim.runtime.jit import inlined, kernel, no_alloc_kernel
from strsim.runtime.simd import prefetch

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
HALF = np.uint64(32)


@inlined
def _extend(state: np.uint64, value: int) -> np.uint64:
    return ((state ^ (state >> HALF)) + np.uint64(value + 1)) * MULTIPLIER


@inlined
def _bucket(state: np.uint64, buckets: int) -> np.uint64:
    return ((state >> HALF) * np.uint64(buckets)) >> HALF


@kernel
def sort_into_buckets(keys: Ints, rows: Ints, buckets: int) -> tuple[Ints, Ints]:
    """A stable counting sort: the rows in bucket order, and where each bucket starts."""
    edges = np.zeros(buckets + 2, np.int32)
    for key in keys:
        edges[key + 2] += 1
    for bucket in range(2, buckets + 2):
        edges[bucket] += edges[bucket - 1]
    ordered = np.empty(len(keys), np.int32)
    for at in range(len(keys)):
        ordered[edges[keys[at] + 1]] = rows[at]
        edges[keys[at] + 1] += 1
    return ordered, edges[:-1]


@kernel
def sort_range_into_buckets(keys: Ints, first_row: int, low: int, high: int) -> tuple[Ints, Ints]:
    """As `sort_into_buckets`, for consecutive rows, of which only those with a key in the range are wanted."""
    wanted, rows = np.empty(len(keys) + 1, np.uint32), np.empty(len(keys) + 1, np.int32)
    count = 0
    for at in range(len(keys)):
        wanted[count], rows[count] = keys[at] - low, first_row + at
        count += (low <= keys[at]) & (keys[at] < high)
    return sort_into_buckets(wanted[:count], rows[:count], high - low)


@kernel
def deal(weights: Floats, order: Ints, groups: int) -> Ints:
    """Give each item, in order, to the lightest group."""
    loads = np.zeros(groups, np.float64)
    group_of = np.empty(len(weights), np.uint32)
    for item in order:
        lightest = 0
        for group in range(groups):
            if loads[group] < loads[lightest]:
                lightest = group
        group_of[item] = lightest
        loads[lightest] += weights[item]
    return group_of


@kernel
def projection_keys(symbols: Ints, offsets: Ints, rows: Ints, group_of: Ints, buckets: int, keys: Ints) -> None:
    """For each row and group, the bucket of what is left when the other groups' symbols are struck out."""
    states = np.empty(len(keys), np.uint64)
    for at in range(len(rows)):
        for group in range(len(states)):
            states[group] = 0
        for place in range(offsets[rows[at]], offsets[rows[at] + 1]):
            symbol = symbols[np.uint64(place)]
            states[group_of[symbol]] = _extend(states[group_of[symbol]], symbol)
        for group in range(len(states)):
            keys[group, at] = _bucket(states[group], buckets)


@kernel
def bucket_probes(queries: Ints, query_edges: Ints, rows: Ints, edges: Ints, starts: Ints, stops: Ints) -> Ints:
    """Each query's length window within its bucket. Windows only move forward, so two pointers find them all."""
    probes = np.empty((3, len(queries)), np.int32)
    count = 0
    for bucket in range(len(edges) - 1):
        low = high = edges[bucket]
        end = edges[bucket + 1]
        for at in range(query_edges[bucket], query_edges[bucket + 1]):
            query, later = queries[at], queries[min(at + 16, len(queries) - 1)]
            prefetch(starts, later)
            prefetch(stops, later)
            start, stop = starts[query], stops[query]
            while low < end and rows[low] < start:
                low += 1
            while high < end and rows[high] < stop:
                high += 1
            probes[0, count], probes[1, count], probes[2, count] = query, low, high
            count += low < high and start < stop
    return probes[:, :count]


@no_alloc_kernel
def drop_met_before(found: Ints, query_keys: Ints, first_query: int, keys: Ints, first_target: int, group: int) -> int:
    """Move to the front the candidates that met in no earlier group, so that each is verified once; count them."""
    count = 0
    for at in range(found.shape[1]):
        query, target = found[0, at], found[1, at]
        met, later = False, min(at + 8, found.shape[1] - 1)
        for earlier in range(group):
            prefetch(query_keys[earlier], found[0, later] - first_query)
            prefetch(keys[earlier], found[1, later] - first_target)
            met |= query_keys[earlier, query - first_query] == keys[earlier, target - first_target]
        found[0, count], found[1, count], found[2, count] = query, target, found[2, at]
        count += not met
    return count


@no_alloc_kernel
def _segment_key(symbols: Ints, start: int, stop: int, length: int, segment: int, buckets: int) -> np.uint64:
    state = _extend(_extend(np.uint64(0), length), segment)
    for at in range(start, stop):
        state = _extend(state, symbols[np.uint64(at)])
    return _bucket(state, buckets)


@kernel
def segment_keys(symbols: Ints, offsets: Ints, rows: Ints, segments: int, buckets: int) -> Ints:
    keys = np.empty(len(rows) * segments, np.uint32)
    for at in range(len(rows)):
        first = offsets[rows[at]]
        length = offsets[rows[at] + 1] - first
        for segment in range(segments):
            start, stop = first + segment * length // segments, first + (segment + 1) * length // segments
            keys[at * segments + segment] = _segment_key(symbols, start, stop, length, segment, buckets)
    return keys


@inlined
def first_at_least(ordered: Ints, low: int, high: int, value: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if ordered[middle] < value else (low, middle)
    return low


@kernel
def segment_probes(
    symbols: Ints,
    offsets: Ints,
    queries: Ints,
    starts: Ints,
    stops: Ints,
    target_lengths: Ints,
    edits: int,
    reach: int,
    rows: Ints,
    edges: Ints,
) -> Ints:
    """Look up each substring of a query that could be an untouched segment of a target, moved by at most `reach`.

    Some segment i is untouched with at most i edits before it and at most `edits - i` after, which bounds its shift.
    """
    probes = np.empty((1024, 3), np.int32)
    count, segments = 0, edits + 1
    for query in queries:
        if starts[query] >= stops[query]:
            continue
        first = offsets[query]
        own = offsets[query + 1] - first
        for length in range(target_lengths[starts[query]], target_lengths[stops[query] - 1] + 1):
            for segment in range(segments):
                start, stop = segment * length // segments, (segment + 1) * length // segments
                earliest = max(max(-segment, own - length - (edits - segment)), -min(start, reach))
                latest = min(min(segment, own - length + (edits - segment)), min(own - stop, reach))
                for shift in range(first + earliest, first + latest + 1):
                    key = np.int64(_segment_key(symbols, start + shift, stop + shift, length, segment, len(edges) - 1))
                    low = first_at_least(rows, edges[key], edges[key + 1], starts[query])
                    high = first_at_least(rows, low, edges[key + 1], stops[query])
                    if low < high:
                        if count == len(probes):
                            probes = np.concatenate((probes, probes))
                        probes[count, 0], probes[count, 1], probes[count, 2] = query, low, high
                        count += 1
    return probes[:count]
