"""Kernels that set one query against 32 targets at a time."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from strsim.arrays import Ints
from strsim.compiling import inlined, instruction, kernel, lean
from strsim.lanes import BLOCK, as_mask, bit_counts, broadcast, lowest_bit


@instruction
def _near_mask(_: Any, blocks: Any, block: Any, signatures: Any, query: Any, words: Any, limit: Any) -> Any:
    """Bit i is set if signature i of the block differs from the query's in at most `limit` bits."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        targets = context.make_array(signature.args[0])(context, builder, args[0])
        queries = context.make_array(signature.args[2])(context, builder, args[2])
        lanes, count = ir.VectorType(ir.IntType(32), BLOCK), args[4]
        target_words = builder.gep(builder.bitcast(targets.data, lanes.as_pointer()), [builder.mul(args[1], count)])
        query_words = builder.gep(queries.data, [builder.mul(args[3], count)])
        total = cgutils.alloca_once_value(builder, ir.Constant(lanes, None))
        with cgutils.for_range(builder, count) as loop:
            theirs = builder.load(builder.gep(target_words, [loop.index]), align=4)
            ours = broadcast(builder, builder.load(builder.gep(query_words, [loop.index])))
            builder.store(builder.add(builder.load(total), bit_counts(builder, builder.xor(theirs, ours))), total)
        most = broadcast(builder, builder.trunc(args[5], lanes.element))
        return as_mask(builder, builder.icmp_signed("<=", builder.load(total), most))

    return types.int64(blocks, types.int64, signatures, types.int64, types.int64, types.int64), emit


@instruction
def _common_mask(_: Any, places: Any, symbols: Any, start: Any, length: Any, needed: Any) -> Any:
    """Bit i is set if target i has a common subsequence of `needed` symbols with the query.

    `places[symbol, i]` marks where target i has the symbol. Each lane runs the bit-parallel algorithm.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        table = context.make_array(signature.args[0])(context, builder, args[0])
        text = builder.gep(context.make_array(signature.args[1])(context, builder, args[1]).data, [args[2]])
        word = ir.IntType(signature.args[0].dtype.bitwidth)
        rows = builder.bitcast(table.data, ir.VectorType(word, BLOCK).as_pointer())
        state = cgutils.alloca_once_value(builder, broadcast(builder, word(-1)))
        with cgutils.for_range(builder, args[3]) as loop:
            symbol = builder.zext(builder.load(builder.gep(text, [loop.index])), ir.IntType(64))
            old, mask = builder.load(state), builder.load(builder.gep(rows, [symbol]), align=4)
            builder.store(
                builder.or_(builder.add(old, builder.and_(old, mask)), builder.and_(old, builder.not_(mask))), state
            )
        common = bit_counts(builder, builder.not_(builder.load(state)))
        return as_mask(builder, builder.icmp_signed(">=", common, broadcast(builder, builder.trunc(args[4], word))))

    return types.int64(places, symbols, types.int64, types.int64, types.int64), emit


@kernel
def gather_blocks(rows: Ints, signatures: Ints, blocks: Ints) -> None:
    """Lay signatures out as [block, word, lane], so that one word of 32 targets is one load."""
    for at in range(len(rows)):
        for word in range(signatures.shape[1]):
            blocks[at // BLOCK, word, at % BLOCK] = signatures[rows[at], word]


@kernel
def scan(
    queries: Ints,
    starts: Ints,
    stops: Ints,
    signatures: Ints,
    query_lengths: Ints,
    blocks: Ints,
    rows: Ints,
    lengths: Ints,
    terms: tuple[float, float, float],
    bits_per_edit: int,
    out: Ints,
) -> tuple[int, int]:
    """Write (query, target, edits allowed) for each target in a query's range whose signature is near enough.

    Lengths rise within a range. Stops before `out` could overflow; returns the ranges done and the pairs written.
    """
    fixed, per_sum, per_longer = terms
    count = 0
    for probe in range(len(queries)):
        query, start, stop = queries[probe], starts[probe], stops[probe]
        if start >= stop:
            continue
        if count + stop - start > out.shape[1]:
            return probe, count
        own, longest, limit = query_lengths[query], -1, 0
        for block in range(start // BLOCK, (stop - 1) // BLOCK + 1):
            first = block * BLOCK
            length = lengths[np.uint32(min(first + BLOCK, stop) - 1)]
            if length != longest:
                longest = length
                limit = bits_per_edit * int(fixed + per_sum * (own + length) + per_longer * max(own, length))
            mask = _near_mask(blocks, block, signatures, query, signatures.shape[1], limit)
            if mask:
                mask &= (-1 << max(start - first, 0)) & ((1 << min(stop - first, BLOCK)) - 1)
            while mask:
                at = np.uint32(first + lowest_bit(mask))
                mask &= mask - 1
                length = lengths[at]
                out[0, count] = query
                out[1, count] = rows[at]
                out[2, count] = int(fixed + per_sum * (own + length) + per_longer * max(own, length))
                count += 1
    return len(queries), count


@inlined
def _passing(
    blocks: Ints, block: int, signatures: Ints, first: int, stop: int, words: int, limit: int, kept: Ints
) -> int:
    count = 0
    for query in range(first, stop):
        kept[np.uint64(count)] = query
        count += _near_mask(blocks, block, signatures, query, words, limit) != 0
    return count


@lean
def _shortlist(blocks: Ints, block: int, signatures: Ints, first: int, stop: int, limit: int, kept: Ints) -> int:
    """The queries that are near any target of the block. A constant width lets the compiler unroll the loop."""
    if signatures.shape[1] == 2:
        return _passing(blocks, block, signatures, first, stop, 2, limit, kept)
    if signatures.shape[1] == 3:
        return _passing(blocks, block, signatures, first, stop, 3, limit, kept)
    if signatures.shape[1] == 4:
        return _passing(blocks, block, signatures, first, stop, 4, limit, kept)
    return _passing(blocks, block, signatures, first, stop, signatures.shape[1], limit, kept)


@lean
def sweep(
    queries: tuple[Ints, Ints, Ints, int, int],
    targets: tuple[Ints, Ints, Ints, int, int],
    within: bool,
    allowed: Ints,
    bits_per_edit: int,
    places: Ints,
    kept: Ints,
    out: Ints,
) -> tuple[int, int]:
    """As `scan`, but each block in turn meets every query, and is checked for a long enough common subsequence too.

    A side is its symbols, offsets, signatures and range of rows. The queries are of one length, and `allowed` has
    their edits by target length. Stops before `out` could overflow; returns the target reached and the pairs written.
    """
    symbols, offsets, signatures, first_query, last_query = queries
    target_symbols, target_offsets, blocks, start, stop = targets
    own, count = offsets[first_query + 1] - offsets[first_query], 0
    for block in range(start // BLOCK, (stop - 1) // BLOCK + 1):
        low, high = max(block * BLOCK, start), min(block * BLOCK + BLOCK, stop)
        if count + BLOCK * (last_query - first_query) > out.shape[1]:
            return low, count
        edits, needed = 0, own
        for length in range(
            target_offsets[low + 1] - target_offsets[low], target_offsets[high] - target_offsets[high - 1] + 1
        ):
            edits = max(edits, allowed[length])
            least = (
                (own + length - allowed[length] + 1) // 2 if bits_per_edit == 1 else max(own, length) - allowed[length]
            )
            needed = min(needed, max(least, 0)) if allowed[length] >= 0 else needed
        first = max(first_query, low + 1) if within else first_query
        shortlisted = _shortlist(blocks, block, signatures, first, last_query, edits * bits_per_edit, kept)
        if not shortlisted:
            continue
        for target in range(low, high):
            for at in range(target_offsets[target], target_offsets[target + 1]):
                places[target_symbols[np.uint64(at)], np.uint64(target % BLOCK)] |= np.uint64(1) << np.uint64(
                    at - target_offsets[target]
                )
        for query in kept[:shortlisted]:
            mask = _common_mask(places, symbols, offsets[np.uint32(query)], own, needed)
            while mask:
                target = block * BLOCK + lowest_bit(mask)
                mask &= mask - 1
                if low <= target < high and (target < query or not within):
                    out[0, count], out[1, count] = query, target
                    out[2, count] = allowed[target_offsets[target + 1] - target_offsets[target]]
                    count += 1
        for symbol in range(len(places)):
            for lane in range(BLOCK):
                places[symbol, lane] = 0
    return stop, count
