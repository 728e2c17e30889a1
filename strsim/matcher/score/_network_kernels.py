"""Kernels that evaluate the fitted networks. Unlike a matrix product, their result does not depend on batch size."""

import numpy as np

from strsim.runtime.arrays import Floats, Ints
from strsim.runtime.jit import interpreted_as, no_alloc_kernel
from strsim.runtime.simd import BLOCK, lowest_bit, nonzero_mask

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


@interpreted_as(_plain_layer)
@no_alloc_kernel
def layer(inputs: Floats, weights: Floats, biases: Floats, rectify: bool, room: Room, out: Floats) -> None:
    """`inputs @ weights + biases`, cycling through the rows of `biases`. Most inputs are zero, and are skipped.

    `room` is zeroed space for the places and values of a row's inputs, and four more.
    """
    size, width = weights.shape
    places, values = room
    for row in range(len(inputs)):
        count, total, given, bias = 0, out[row], inputs[row], biases[row % len(biases)]
        for start in range(0, size, BLOCK):
            mask = nonzero_mask(given, start)
            while mask:
                at = np.uint32(start + lowest_bit(mask))
                places[np.uint32(count)], values[np.uint32(count)] = at, given[at]
                count, mask = count + 1, mask & mask - 1
        for at in range(count, count + 4):
            values[at] = 0
        for unit in range(width):
            total[unit] = bias[unit]
        for at in range(0, count, 4):
            a, b, c, d = weights[places[at]], weights[places[at + 1]], weights[places[at + 2]], weights[places[at + 3]]
            w, x, y, z = values[at], values[at + 1], values[at + 2], values[at + 3]
            for unit in range(width):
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
