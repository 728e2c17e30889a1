"""Kernels that evaluate the fitted networks. Unlike a matrix product, their result does not depend on batch size."""

from typing import Any

import numpy as np
from llvmlite import ir

from strsim.runtime.arrays import Floats, Ints
from strsim.runtime.jit import cgutils, instruction, interpreted_as, no_alloc_kernel, types
from strsim.runtime.simd import BLOCK, broadcast, lowest_bit, nonzero_mask

POOLED_EXTRAS = 4
Room = tuple[Ints, Floats]


def _plain_layer(inputs: Floats, weights: Floats, biases: Floats, rectify: bool, room: Room, out: Floats) -> None:
    """Adds in the same order as the kernel, so that it rounds alike."""
    padded = np.pad(inputs, ((0, 0), (0, 4)))
    places = np.argsort(padded == 0, axis=1, kind="stable")
    values, counts = np.take_along_axis(padded, places, axis=1), np.count_nonzero(inputs, axis=1)
    out[:] = biases[np.arange(len(inputs)) % len(biases)]
    for at in range(0, counts.max(initial=0), 4):
        rows = np.flatnonzero(counts > at)
        a, b, c, d = (values[rows, k, None] * weights[places[rows, k] % len(weights)] for k in range(at, at + 4))
        out[rows] += (a + b) + (c + d)
    np.maximum(out, 0 if rectify else -np.inf, out=out)


def _plain_pool(hidden: Floats, gates: Floats, shares: Floats, worth: Floats, votes: Floats, out: Floats) -> None:
    width, hidden = hidden.shape[2], hidden * gates[:, :, None]
    votes[:] = (hidden * worth).cumsum(axis=2)[:, :, -1]  # unlike a sum, a running sum adds from left to right
    covered = (shares * gates).cumsum(axis=1)[:, -1:]
    out[:, :width] = hidden.max(axis=1, initial=0)
    out[:, width : 2 * width] = (hidden * shares[:, None]).cumsum(axis=1)[:, -1] / np.maximum(covered, 1e-6)
    extras = votes.cumsum(axis=1)[:, -1], votes.min(axis=1, initial=0), votes.max(axis=1, initial=0), covered
    out[:, 2 * width :] = np.column_stack(extras)


def _plain_block(total: Floats, start: int, weights: Floats, places: Ints, values: Floats, count: int) -> None:
    for at in range(0, count, 4):
        a, b, c, d = values[at : at + 4, None] * weights[places[at : at + 4], start : start + BLOCK]
        total[start : start + BLOCK] += (a + b) + (c + d)


@instruction(_plain_block)
def _add_block(_: Any, total: Any, start: Any, weights: Any, places: Any, values: Any, count: Any) -> Any:
    """Adds the rows of weights, times their values, to one block of units. The sums stay in registers meanwhile."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums, matrix, rows, factors = (
            context.make_array(signature.args[at])(context, builder, args[at]) for at in (0, 2, 3, 4)
        )
        number, width = args[1].type, builder.extract_value(matrix.shape, 1)

        def block(data: Any, offset: Any) -> Any:
            first = builder.gep(data, [builder.add(offset, args[1])])
            return builder.bitcast(first, ir.VectorType(ir.FloatType(), BLOCK).as_pointer())

        def product(at: Any) -> Any:
            row, factor = (builder.load(builder.gep(own.data, [at])) for own in (rows, factors))
            lanes = builder.load(block(matrix.data, builder.mul(builder.zext(row, number), width)), align=4)
            return builder.fmul(broadcast(builder, factor), lanes)

        kept = cgutils.alloca_once_value(builder, builder.load(block(sums.data, number(0)), align=4))
        with cgutils.for_range_slice(builder, number(0), args[5], number(4)) as (at, _):
            a, b, c, d = (product(builder.add(at, number(step))) for step in range(4))
            builder.store(builder.fadd(builder.load(kept), builder.fadd(builder.fadd(a, b), builder.fadd(c, d))), kept)
        builder.store(builder.load(kept), block(sums.data, number(0)), align=4)
        return context.get_dummy_value()

    return types.void(total, types.int64, weights, places, values, types.int64), emit


@interpreted_as(_plain_layer)
@no_alloc_kernel
def layer(inputs: Floats, weights: Floats, biases: Floats, rectify: bool, room: Room, out: Floats) -> None:
    """`inputs @ weights + biases`, cycling through the rows of `biases`. Most inputs are zero, and are skipped.

    `room` is zeroed space for the places and values of a row's inputs, and four more.
    """
    size, width = weights.shape
    (places, values), blocks_end = room, width // BLOCK * BLOCK
    for row in range(len(inputs)):
        count, total, given, bias = 0, out[row], inputs[row], biases[row % len(biases)]
        for start in range(0, size, BLOCK):
            mask = nonzero_mask(given, start)
            while mask:
                place = np.uint32(start + lowest_bit(mask))
                places[np.uint32(count)], values[np.uint32(count)] = place, given[place]
                count, mask = count + 1, mask & mask - 1
        for at in range(count, count + 4):
            values[at] = 0
        for unit in range(width):
            total[unit] = bias[unit]
        for start in range(0, blocks_end, BLOCK):
            _add_block(total, start, weights, places, values, count)
        for at in range(0, count if blocks_end < width else 0, 4):
            a, b, c, d = weights[places[at]], weights[places[at + 1]], weights[places[at + 2]], weights[places[at + 3]]
            w, x, y, z = values[at], values[at + 1], values[at + 2], values[at + 3]
            for unit in range(np.uint32(blocks_end), np.uint32(width)):
                total[unit] += (w * a[unit] + x * b[unit]) + (y * c[unit] + z * d[unit])
        for unit in range(width if rectify else 0):
            total[unit] = max(total[unit], np.float32(0))


@interpreted_as(_plain_pool)
@no_alloc_kernel
def pool(hidden: Floats, gates: Floats, shares: Floats, worth: Floats, votes: Floats, out: Floats) -> None:
    """Sum up each pair's columns in `out`, which starts zeroed; `votes` gets each column's log odds for the pair.

    The summary is each unit's greatest value and weighted mean, then the votes' sum, least and greatest, and the
    share of the record that either side has. Each column is first multiplied by its gate, which is 0 for two blanks.
    """
    pairs, fields, width = hidden.shape
    for pair in range(pairs):
        summary, covered = out[pair], np.float32(0)
        greatest, mean, extras = summary[:width], summary[width : 2 * width], summary[2 * width :]
        for field in range(fields):
            if gates[pair, field]:
                units, share, gate, vote = hidden[pair, field], shares[field], gates[pair, field], np.float32(0)
                for unit in range(width):
                    units[unit] *= gate
                    greatest[unit] = max(greatest[unit], units[unit])
                    mean[unit] += share * units[unit]
                for unit in range(width):
                    vote += worth[unit] * units[unit]
                votes[pair, field] = vote
                covered += share * gate
                extras[0], extras[1], extras[2] = extras[0] + vote, min(extras[1], vote), max(extras[2], vote)
        for unit in range(width):
            mean[unit] /= max(covered, np.float32(1e-6))
        extras[3] = covered
