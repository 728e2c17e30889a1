"""Kernels that narrow a list to a few candidates for each query: first by signature, then by counting edits."""

from typing import Any

import numpy as np
from llvmlite import ir

from strsim.runtime.arrays import Floats, Ints
from strsim.runtime.jit import inlined, instruction, kernel, no_alloc_kernel, types
from strsim.runtime.simd import BLOCK, as_mask, broadcast, lowest_bit, mask_of, prefetch, summed_bit_counts
from strsim.spelling._letter_kernels import SIGNATURE_WORDS
from strsim.spelling.letters import Spelled

FARTHEST = 1024
GAP_PER_LETTER = 4  # what each letter of difference in length nearly always adds to the gap
ROOM = 8
FEWEST_KEPT = 8
ONE = np.uint64(1)


def _plain_gaps_below(blocks: Ints, block: int, signature: Ints, weights: Ints, limit: int, gaps: Ints) -> int:
    differing = np.bitwise_count(blocks[block, :SIGNATURE_WORDS] ^ signature[:SIGNATURE_WORDS, None])
    gaps[:] = weights[:SIGNATURE_WORDS] @ differing + blocks[block, SIGNATURE_WORDS]
    return mask_of(gaps < limit)


@instruction(_plain_gaps_below)
def _gaps_below(_: Any, blocks: Any, block: Any, signature: Any, weights: Any, limit: Any, gaps: Any) -> Any:
    """Write the block's weighted bit differences, plus its last word, to `gaps`. Bit i is set if gap i is small."""

    def emit(context: Any, builder: Any, typed: Any, args: Any) -> Any:
        data = {at: context.make_array(typed.args[at])(context, builder, args[at]).data for at in (0, 2, 3, 5)}
        lanes, index = ir.VectorType(ir.IntType(32), BLOCK), ir.IntType(64)
        first = builder.gep(
            builder.bitcast(data[0], lanes.as_pointer()), [builder.mul(args[1], index(SIGNATURE_WORDS + 1))]
        )
        *theirs, rarity = (builder.load(builder.gep(first, [index(at)]), align=4) for at in range(SIGNATURE_WORDS + 1))
        ours, weights = (
            [broadcast(builder, builder.load(builder.gep(data[at], [index(word)]))) for word in range(SIGNATURE_WORDS)]
            for at in (2, 3)
        )
        total = builder.add(rarity, summed_bit_counts(builder, list(map(builder.xor, ours, theirs)), weights))
        builder.store(total, builder.bitcast(data[5], lanes.as_pointer()), align=4)
        most = broadcast(builder, builder.trunc(args[4], lanes.element))
        return as_mask(builder, builder.icmp_signed("<", total, most))

    return types.int64(blocks, types.int64, signature, weights, types.int64, gaps), emit


@no_alloc_kernel
def _compact(found: Ints, gaps: Ints, count: int, limit: int, ties: int) -> int:
    """Keep those nearer than the limit, and the first `ties` that are at it."""
    kept = 0
    for at in range(count):
        gap = gaps[at]
        found[np.uint64(kept)], gaps[np.uint64(kept)] = found[at], gap
        ties -= gap == limit
        kept += (gap < limit) | ((gap == limit) & (ties >= 0))
    return kept


@no_alloc_kernel
def _nearest(
    index: tuple[Ints, Ints, Ints, Floats],
    signature: Ints,
    length: int,
    weights: Ints,
    wanted: int,
    space: tuple[Ints, ...],
) -> int:
    """Fill `found` with the places of up to `wanted` entries, the nearest by signature, and return their count."""
    (blocks, length_starts, entry_at, _), (found, found_gaps, tally, gaps) = index, space
    shorter, longer, margin = weights[-3], weights[-2], weights[-1]
    tally[:] = 0
    limit, below, count = FARTHEST, 0, 0  # `below` of those found are nearer than the limit
    for step in range(2 * max(length, len(length_starts))):  # lengths in order of nearness, so the limit falls early
        other = length + (step + 1) // 2 * (1 if step % 2 else -1)
        extra = (other - length) * longer if other > length else (length - other) * shorter
        if step // 2 * (min(shorter, longer) + GAP_PER_LETTER) >= limit:
            break
        if not 0 < other < len(length_starts) - 1 or extra >= limit:
            continue
        start, stop = length_starts[other], length_starts[other + 1]
        least = extra + GAP_PER_LETTER * abs(other - length)
        for block in range(start // BLOCK, (stop + BLOCK - 1) // BLOCK):
            if block * BLOCK > start and least + blocks[block, SIGNATURE_WORDS, 0] >= limit:
                break  # the later entries of this length are rarer, so they cannot qualify
            mask = _gaps_below(blocks, block, signature, weights, limit - extra, gaps)
            while mask:
                lane = lowest_bit(mask)
                mask &= mask - 1
                gap = gaps[lane] + extra
                if gap < limit and start <= block * BLOCK + lane < stop:
                    if count == len(found):
                        count = _compact(found, found_gaps, count, limit, wanted - below)
                    found[count], found_gaps[count] = block * BLOCK + lane, gap
                    prefetch(entry_at, block * BLOCK + lane)
                    count += 1
                    tally[gap] += 1
                    below += 1
                    while below >= wanted or limit > gap + margin:
                        limit -= 1
                        below -= tally[limit]
    return _compact(found, found_gaps, count, limit, wanted - below)


@inlined
def _mark(masks: Ints, codes: Ints, start: int, stop: int) -> None:
    """Where each code stands among the first 64. A second call clears the marks."""
    for at in range(start, min(stop, start + 64)):
        masks[codes[at]] ^= ONE << np.uint64(at - start)


@no_alloc_kernel
def _edits(masks: Ints, length: int, codes: Ints, start: int, stop: int) -> int:
    """Edits between the marked word and another, a swap counting one, over their first 64 codes (Hyyro 2003)."""
    up, down, diagonal, last = ~np.uint64(0), np.uint64(0), np.uint64(0), np.uint64(0)
    top, distance = np.uint64(max(min(length, 64) - 1, 0)), min(length, 64)
    for at in range(start, min(stop, start + 64)):
        mask = masks[codes[np.uint64(at)]]
        diagonal = (((mask & up) + up) ^ up) | mask | down | ((~diagonal & mask) << ONE) & last
        rises, falls = down | ~(diagonal | up), up & diagonal
        distance += int(np.int64(rises >> top & ONE) - np.int64(falls >> top & ONE))
        rises = rises << ONE | ONE
        up, down, last = falls << ONE | ~(diagonal | rises), rises & diagonal, mask
    return distance


@no_alloc_kernel
def _shortlist(
    masks: Ints, length: int, entries: Spelled, found: Ints, costs: Floats, margin: float, best: Ints
) -> None:
    """Add each entry's edits to its cost, and keep the cheapest in order. The kept costs overwrite the first ones."""
    kept, limit = 0, np.inf
    for at in range(found.shape[1]):
        entry, start, stop, cost = found[0, at], found[2, at], found[3, at], costs[at]
        if cost + abs(stop - start - length) >= limit:
            continue
        edits = _edits(masks, length, entries.codes, start, stop)
        cost += np.float32(edits)
        if cost < limit:
            kept = min(kept + 1, len(best))
            place = np.uint64(kept - 1)
            while place and cost < costs[place - ONE]:
                costs[place] = costs[place - ONE]
                for field in range(3):
                    best[place, field] = best[place - ONE, field]
                place -= ONE
            costs[place], best[place, 0], best[place, 1], best[place, 2] = cost, entry, edits, found[1, at]
            limit = min(costs[0] + margin, costs[kept - 1] if kept == len(best) else np.inf)
    for at in range(FEWEST_KEPT, kept):
        if costs[at] >= costs[0] + margin / 2:
            best[at, 0] = -1


@kernel
def candidates(
    queries: Spelled,
    signatures: Ints,
    entries: Spelled,
    index: tuple[Ints, Ints, Ints, Floats],
    effort: tuple[Ints, int, Floats],
    asked: Ints,
    out: Ints,
) -> None:
    """Fill `out[query]` with rows of (entry, edits, signature gap), best first, then -1."""
    blocks, _, entry_at, priors = index
    weights, wanted, (per_gap, per_prior, per_letter, margin) = effort
    found, costs = np.empty((4, ROOM * wanted), np.int32), np.empty(wanted, np.float32)
    space = found[0], found[1], np.empty(FARTHEST + 1, np.int32), np.empty(BLOCK, np.int32)
    masks = np.zeros(256, np.uint64)
    for query in asked:
        start, stop = queries.offsets[query], queries.offsets[query + 1]
        count = _nearest(index, signatures[query], stop - start, weights, wanted, space)
        for at in range(count):  # a loop of its own, so that its cache misses overlap
            entry = np.uint32(entry_at[np.uint32(found[0, at])])
            first, last = entries.offsets[entry], entries.offsets[entry + np.uint32(1)]
            prefetch(entries.codes, first)
            rarity = blocks[found[0, at] // BLOCK, SIGNATURE_WORDS, found[0, at] % BLOCK]
            found[0, at], found[1, at], found[2, at], found[3, at] = entry, found[1, at] - rarity, first, last
            costs[at] = (
                per_gap * found[1, at] - per_prior * priors[entry] - per_letter * min(last - first, stop - start + 4)
            )
        _mark(masks, queries.codes, start, stop)
        _shortlist(masks, stop - start, entries, found[:, :count], costs, margin, out[query])
        _mark(masks, queries.codes, start, stop)
