"""The signature scan: one query against 32 targets at a time, in vector instructions."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from strsim.arrays import Ints
from strsim.compiling import instruction, kernel

BLOCK = 32


@instruction
def _near_mask(_: Any, blocks: Any, block: Any, signatures: Any, query: Any, limit: Any) -> Any:
    """Bit i is set if signature i of the block differs from the query's in at most `limit` bits.

    Written as LLVM vectors, which it lowers to AVX-512, AVX2 or NEON as the machine allows.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        targets = context.make_array(signature.args[0])(context, builder, args[0])
        queries = context.make_array(signature.args[2])(context, builder, args[2])
        word_type = ir.IntType(32)
        lanes = ir.VectorType(word_type, BLOCK)
        zeros = ir.Constant(lanes, None)
        popcount = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(lanes, [lanes]), f"llvm.ctpop.v{BLOCK}i32"
        )

        def broadcast(word: Any) -> Any:
            return builder.shuffle_vector(builder.insert_element(zeros, word, word_type(0)), zeros, zeros)

        words = builder.extract_value(queries.shape, 1)
        target_words = builder.gep(builder.bitcast(targets.data, lanes.as_pointer()), [builder.mul(args[1], words)])
        query_words = builder.gep(queries.data, [builder.mul(args[3], words)])
        total = cgutils.alloca_once_value(builder, zeros)
        with cgutils.for_range(builder, words) as loop:
            theirs = builder.load(builder.gep(target_words, [loop.index]), align=4)
            ours = broadcast(builder.load(builder.gep(query_words, [loop.index])))
            builder.store(builder.add(builder.load(total), builder.call(popcount, [builder.xor(theirs, ours)])), total)
        near = builder.icmp_signed("<=", builder.load(total), broadcast(builder.trunc(args[4], word_type)))
        return builder.zext(builder.bitcast(near, ir.IntType(BLOCK)), ir.IntType(64))

    return types.int64(blocks, types.int64, signatures, types.int64, types.int64), emit


@instruction
def _lowest_bit(_: Any, mask: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.cttz(args[0], cgutils.true_bit)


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
            mask = _near_mask(blocks, block, signatures, query, limit)
            if mask:
                mask &= (-1 << max(start - first, 0)) & ((1 << min(stop - first, BLOCK)) - 1)
            while mask:
                at = np.uint32(first + _lowest_bit(mask))
                mask &= mask - 1
                length = lengths[at]
                out[0, count] = query
                out[1, count] = rows[at]
                out[2, count] = int(fixed + per_sum * (own + length) + per_longer * max(own, length))
                count += 1
    return len(queries), count
