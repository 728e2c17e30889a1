"""Machine instructions for the kernels. LLVM lowers those on 32 values at a time to AVX-512, AVX2 or NEON.

Numba's cache does not notice a change here: after one, delete the `__pycache__` folders.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir

from strsim.runtime.arrays import Ints
from strsim.runtime.jit import cgutils, instruction, types

BLOCK = 32
CACHE_LINE = 64


def aligned_zeros(shape: tuple[int, ...], kind: type[np.uint32] | type[np.uint64]) -> Ints:
    """Starts on a cache line, since a load that straddles two costs double."""
    space = np.zeros(math.prod(shape) + CACHE_LINE, kind)
    skip = -space.ctypes.data % CACHE_LINE // space.itemsize
    return space[skip : skip + math.prod(shape)].reshape(shape)


def broadcast(builder: Any, value: Any) -> Any:
    zeros = ir.Constant(ir.VectorType(value.type, BLOCK), None)
    everywhere = ir.Constant(ir.VectorType(ir.IntType(32), BLOCK), None)
    return builder.shuffle_vector(builder.insert_element(zeros, value, ir.IntType(32)(0)), zeros, everywhere)


def bit_counts(builder: Any, lanes: Any) -> Any:
    name = f"llvm.ctpop.v{BLOCK}i{lanes.type.element.width}"
    return builder.call(
        cgutils.get_or_insert_function(builder.module, ir.FunctionType(lanes.type, [lanes.type]), name), [lanes]
    )


def halves(builder: Any, lanes: Any) -> list[Any]:
    places = ir.VectorType(ir.IntType(32), BLOCK // 2)
    return [builder.shuffle_vector(lanes, lanes, places(list(range(at, at + BLOCK // 2)))) for at in (0, BLOCK // 2)]


def as_mask(builder: Any, marks: Any) -> Any:
    return builder.zext(builder.bitcast(marks, ir.IntType(BLOCK)), ir.IntType(64))


@instruction
def lowest_bit(_: Any, mask: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.cttz(args[0], cgutils.true_bit)


@instruction
def highest_bit(_: Any, number: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return builder.sub(args[0].type(63), builder.ctlz(args[0], cgutils.false_bit))

    return types.int64(types.int64), emit


@instruction
def popcount(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda _, builder, __, args: builder.ctpop(args[0])


@instruction
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Start loading a row that is needed soon. A place out of range does no harm."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        own = context.make_array(signature.args[0])(context, builder, args[0])
        byte, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        offset = builder.mul(args[1], builder.extract_value(own.strides, 0))
        hint = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(ir.VoidType(), [byte, flag, flag, flag]), "llvm.prefetch.p0"
        )
        builder.call(hint, [builder.gep(builder.bitcast(own.data, byte), [offset]), flag(0), flag(3), flag(1)])
        return context.get_dummy_value()

    return types.void(array, types.int64), emit
