"""Kernels that count, for 512 targets at once, how many of a query's symbols each lacks.

A plane has one bit for each target of a block, set if the target lacks some (symbol, occurrence). A counter is held as
planes too, one for each binary digit, so that adding takes only `and`, `or` and `xor`.
"""

from typing import Any

import numpy as np
from llvmlite import ir

from strsim.runtime.arrays import Ints
from strsim.runtime.jit import cgutils, instruction, kernel, no_alloc_kernel, types
from strsim.runtime.simd import lowest_bit

WORDS = 8  # of 64 bits, in a plane
TARGETS = 64 * WORDS
PLANES = 255  # odd, so that one plane of each block falls in another part of the cache. Plane 0 is zeros, for padding
GROUP = 8  # planes added between two checks
DIGITS = 4
MOST_MISSES = 2**DIGITS - 1
PLANE, INDEX = ir.VectorType(ir.IntType(64), WORDS), ir.IntType(64)


@kernel
def lay_out(symbols: Ints, offsets: Ints, plane_of: Ints, first: int, stop: int, planes: Ints, lists: Ints) -> None:
    """Set each string's bit in its `planes`, and list those planes in order. Either output may have no room."""
    seen, present = np.zeros(len(plane_of), np.uint32), np.zeros(PLANES // 64 + 1, np.int64)
    for row in range(first, stop):
        for at in range(offsets[row], offsets[row + 1]):
            symbol = symbols[np.uint64(at)]
            plane = plane_of[symbol, np.uint32(min(seen[symbol], plane_of.shape[1] - 1))]
            seen[symbol] += 1
            present[np.uint32(plane >> 6)] |= 1 << (plane & 63)
        for at in range(offsets[row], offsets[row + 1]):
            seen[symbols[np.uint64(at)]] = 0
        count = 0
        for word in range(len(present)):
            bits, present[word] = present[word], 0
            while bits:
                number = np.uint32(64 * word + lowest_bit(bits))
                bits &= bits - 1
                if len(planes):
                    planes[np.uint64(row // TARGETS), number, np.uint64(row // 64 % WORDS)] |= 1 << (row & 63)
                if len(lists):
                    lists[np.uint64(row), np.uint64(count)] = number
                    count += 1


def _plain_survivors(planes: Ints, counters: Ints, first: int, stop: int, own: Ints, groups: int, alive: Ints) -> int:
    for block in range(first, stop):
        digits = np.unpackbits(counters[block].view(np.uint8), axis=1, bitorder="little")
        misses = np.unpackbits(planes[block, own[: groups * GROUP]].view(np.uint8), axis=1, bitorder="little")
        is_alive = 2 ** np.arange(DIGITS + 1) @ digits + misses.sum(axis=0) <= MOST_MISSES
        if is_alive.any():
            alive[:] = np.packbits(is_alive, bitorder="little").view(np.int64)
            return block
    return stop


def added(builder: Any, digits: list[Any], ones: list[Any]) -> list[Any]:
    """A counter's digits after adding planes to it, by carry-save adders. Its last digit stays set once it is set."""
    total = []
    for digit in digits[:-1]:
        carries = []
        if len(ones) == 1:
            carries, digit = [builder.and_(digit, ones[0])], builder.xor(digit, ones[0])
        for a, b in zip(ones[::2], ones[1::2], strict=False):
            odd = builder.xor(a, b)
            carries.append(builder.or_(builder.and_(a, b), builder.and_(odd, digit)))
            digit = builder.xor(odd, digit)
        total.append(digit)
        ones = carries
    return [*total, builder.or_(digits[-1], ones[0])]


@instruction(_plain_survivors)
def _survivors(_: Any, planes: Any, counters: Any, first: Any, stop: Any, own: Any, groups: Any, alive: Any) -> Any:
    """The first block of a range in which some counter does not overflow. `alive` gets the bits of those targets."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = {at: context.make_array(signature.args[at])(context, builder, args[at]).data for at in (0, 1, 4, 6)}

        def plane(start: Any, number: Any) -> Any:
            return builder.gep(builder.bitcast(start, PLANE.as_pointer()), [number])

        found = cgutils.alloca_once_value(builder, args[3])
        digits = [cgutils.alloca_once(builder, PLANE) for _ in range(DIGITS + 1)]
        with cgutils.for_range(builder, args[3], start=args[2]) as block:
            start = plane(data[1], builder.mul(block.index, INDEX(DIGITS + 1)))
            for place, digit in enumerate(digits):
                builder.store(builder.load(plane(start, INDEX(place)), align=8), digit)
            start, all_over = plane(data[0], builder.mul(block.index, INDEX(PLANES))), builder.append_basic_block()
            with cgutils.for_range(builder, args[5]) as group:
                listed = builder.gep(data[4], [builder.mul(group.index, INDEX(GROUP))])
                numbers = (builder.zext(builder.load(builder.gep(listed, [INDEX(at)])), INDEX) for at in range(GROUP))
                ones = [builder.load(plane(start, number), align=8) for number in numbers]
                total = added(builder, [*map(builder.load, digits)], ones)
                for value, digit in zip(total, digits, strict=True):
                    builder.store(value, digit)
                over = builder.bitcast(total[-1], ir.IntType(TARGETS))
                with builder.if_then(builder.icmp_signed("==", over, over.type(-1))):
                    builder.branch(all_over)
            builder.store(builder.not_(builder.load(digits[-1])), plane(data[6], INDEX(0)), align=8)
            builder.store(block.index, found)
            block.do_break()
            builder.position_at_end(all_over)
        return builder.load(found)

    return types.int64(planes, counters, types.int64, types.int64, own, types.int64, alive), emit


@no_alloc_kernel
def candidates(
    lists: Ints,
    queries: tuple[int, int, int],
    planes: Ints,
    counters: Ints,
    first_target: int,
    allowed: Ints,
    within: bool,
    alive: Ints,
    out: Ints,
) -> tuple[int, int]:
    """Write (query, target, edits allowed) for each target that lacks few enough of a query's symbols.

    `queries` is a range, and the groups in each list. The other arrays start at `first_target`. Stops before `out`
    could overflow; returns the query reached and the pairs written.
    """
    (first, stop, groups), count = queries, 0
    for query in range(first, stop):
        if count + len(allowed) > out.shape[1]:
            return query, count
        block, end = 0, min(len(counters), (query - first_target) // TARGETS + 1) if within else len(counters)
        while block < end:
            block = _survivors(planes, counters, block, end, lists[query], groups, alive)
            filled = 0
            for word in range(WORDS):
                filled |= (alive[word] != 0) << word
            while filled and block < end:
                word = lowest_bit(filled)
                bits = alive[np.uint64(word)]
                at = block * TARGETS + 64 * word + lowest_bit(bits)
                alive[np.uint64(word)] = bits & (bits - 1)
                filled ^= (bits & (bits - 1) == 0) << word
                here = np.uint64(count)
                out[0, here], out[1, here], out[2, here] = query, first_target + at, allowed[np.uint64(at)]
                count += first_target + at < query or not within
            block += 1
    return stop, count
