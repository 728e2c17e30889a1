"""Kernels that set one query against 32 targets at a time."""

from typing import Any

import numpy as np
from llvmlite import ir

from strsim.runtime.arrays import Ints
from strsim.runtime.jit import cgutils, instruction, no_alloc_kernel, types
from strsim.runtime.simd import (
    BLOCK,
    as_mask,
    bit_counts,
    broadcast,
    halves,
    lowest_bit,
    mask_of,
    prefetch,
    summed_bit_counts,
)

LANES, INDEX = ir.VectorType(ir.IntType(32), BLOCK), ir.IntType(64)


def _plain_near_mask(blocks: Ints, block: int, signatures: Ints, query: int, words: int, limit: int) -> int:
    return mask_of(np.bitwise_count(blocks[block] ^ signatures[query, :, None]).sum(axis=0) <= limit)


def _plain_common_mask(places: Ints, symbols: Ints, start: int, length: int, needed: int) -> int:
    state = ~np.zeros_like(places[0])
    for mask in places[symbols[start : start + length]]:
        state = (state + (state & mask)) | (state & ~mask)
    return mask_of(np.bitwise_count(~state) >= needed)


def _plain_passing(blocks: Ints, block: int, signatures: Ints, first: int, stop: int, limit: int, kept: Ints) -> int:
    differing = np.bitwise_count(blocks[block] ^ signatures[first:stop, :, None]).sum(axis=1)
    near = first + np.flatnonzero((differing <= limit).any(axis=1))
    kept[: len(near)] = near
    return len(near)


def _plain_skipping(blocks: Ints, first: int, stop: int, signatures: Ints, query: int, limit: int) -> int:
    differing = np.bitwise_count(blocks[first:stop] ^ signatures[query, :, None]).sum(axis=1)
    return first + int(np.append((differing <= limit).any(axis=1), True).argmax())


@instruction(_plain_near_mask)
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


@instruction(_plain_common_mask)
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


def _row(builder: Any, data: Any, row: Any, words: int, kind: Any) -> list[Any]:
    """The words of a block, if `kind` is a vector; or of one signature, each in every lane."""
    first = builder.gep(builder.bitcast(data, kind.as_pointer()), [builder.mul(row, INDEX(words))])
    loaded = [builder.load(builder.gep(first, [INDEX(word)]), align=4) for word in range(words)]
    return loaded if kind is LANES else [broadcast(builder, word) for word in loaded]


def _any_near(builder: Any, ours: list[Any], theirs: list[Any], limit: Any) -> Any:
    total = summed_bit_counts(builder, [builder.xor(a, b) for a, b in zip(ours, theirs, strict=True)])
    (low, high), most = halves(builder, total), halves(builder, broadcast(builder, builder.trunc(limit, LANES.element)))
    near = builder.icmp_signed("<=", builder.select(builder.icmp_signed("<", low, high), low, high), most[0])
    return builder.icmp_unsigned("!=", builder.bitcast(near, ir.IntType(BLOCK // 2)), ir.IntType(BLOCK // 2)(0))


def _passing(words: int) -> Any:
    """Lists the queries of a range that are near any target of one block, which stays in registers."""

    @instruction(_plain_passing)
    def passing(_: Any, blocks: Any, block: Any, signatures: Any, first: Any, stop: Any, limit: Any, kept: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            data = {at: context.make_array(signature.args[at])(context, builder, args[at]).data for at in (0, 2, 6)}
            theirs, count = _row(builder, data[0], args[1], words, LANES), cgutils.alloca_once_value(builder, INDEX(0))
            with cgutils.for_range(builder, args[4], start=args[3]) as loop:
                near = _any_near(builder, _row(builder, data[2], loop.index, words, LANES.element), theirs, args[5])
                builder.store(builder.trunc(loop.index, LANES.element), builder.gep(data[6], [builder.load(count)]))
                builder.store(builder.add(builder.load(count), builder.zext(near, INDEX)), count)
            return builder.load(count)

        return types.int64(blocks, types.int64, signatures, types.int64, types.int64, types.int64, kept), emit

    return passing


def _skipping(words: int) -> Any:
    """Finds the first block of a range with a target near one query, which stays in registers."""

    @instruction(_plain_skipping)
    def skipping(_: Any, blocks: Any, first: Any, stop: Any, signatures: Any, query: Any, limit: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            data = {at: context.make_array(signature.args[at])(context, builder, args[at]).data for at in (0, 3)}
            ours, found = (
                _row(builder, data[3], args[4], words, LANES.element),
                cgutils.alloca_once_value(builder, args[2]),
            )
            with cgutils.for_range(builder, args[2], start=args[1]) as loop:
                near = _any_near(builder, ours, _row(builder, data[0], loop.index, words, LANES), args[5])
                with builder.if_then(near, likely=False):
                    builder.store(loop.index, found)
                    loop.do_break()
            return builder.load(found)

        return types.int64(blocks, types.int64, types.int64, signatures, types.int64, types.int64), emit

    return skipping


_passing_two, _passing_three = _passing(2), _passing(3)
_skipping_two, _skipping_three = _skipping(2), _skipping(3)


@no_alloc_kernel
def gather_blocks(rows: Ints, signatures: Ints, blocks: Ints) -> None:
    """Lay signatures out as [block, word, lane], so that one word of 32 targets is one load."""
    for at in range(len(rows)):
        prefetch(signatures, rows[min(at + 24, len(rows) - 1)])
        for word in range(signatures.shape[1]):
            blocks[at // BLOCK, word, at % BLOCK] = signatures[rows[at], word]


@no_alloc_kernel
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
        prefetch(signatures, queries[min(probe + 8, len(queries) - 1)])
        prefetch(query_lengths, queries[min(probe + 8, len(queries) - 1)])
        if start >= stop:
            continue
        if count + stop - start > out.shape[1]:
            return probe, count
        own, longest, limit = query_lengths[query], -1, 0
        length = lengths[np.uint32(stop - 1)]
        widest = bits_per_edit * int(fixed + per_sum * (own + length) + per_longer * max(own, length))
        block, end = start // BLOCK, (stop - 1) // BLOCK + 1
        while block < end:
            if signatures.shape[1] == 2:
                block = _skipping_two(blocks, block, end, signatures, query, widest)
            elif signatures.shape[1] == 3:
                block = _skipping_three(blocks, block, end, signatures, query, widest)
            if block == end:
                break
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
            block += 1
    return len(queries), count


@no_alloc_kernel
def _shortlist(blocks: Ints, block: int, signatures: Ints, first: int, stop: int, limit: int, kept: Ints) -> int:
    """The queries that are near any target of the block. At the usual widths, the block stays in registers."""
    if signatures.shape[1] == 2:
        return _passing_two(blocks, block, signatures, first, stop, limit, kept)
    if signatures.shape[1] == 3:
        return _passing_three(blocks, block, signatures, first, stop, limit, kept)
    count = 0
    for query in range(first, stop):
        kept[np.uint64(count)] = query
        count += _near_mask(blocks, block, signatures, query, signatures.shape[1], limit) != 0
    return count


@no_alloc_kernel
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
