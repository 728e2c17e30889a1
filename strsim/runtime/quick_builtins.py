"""The commonest built-in calls, as bare instructions. Numba's own are compiled anew for every mix of types."""

from types import ModuleType
from typing import Any

import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic
from numba.np.arrayobj import _empty_nd_impl


def _choosing(comparison: str) -> Any:
    @intrinsic
    def choose(typing: Any, first: Any, second: Any) -> Any:
        kind = typing.unify_pairs(types.unliteral(first), types.unliteral(second))

        def emit(_: Any, builder: Any, __: Any, args: Any) -> Any:
            if isinstance(kind, types.Float):
                compare = builder.fcmp_ordered
            else:
                compare = builder.icmp_signed if getattr(kind, "signed", False) else builder.icmp_unsigned
            return builder.select(compare(comparison, args[1], args[0]), args[1], args[0])

        return kind(kind, kind), emit

    return choose


def _allocating(zeroed: bool) -> Any:
    @intrinsic
    def allocate(_: Any, shape: Any, kind: Any) -> Any:
        is_flat = isinstance(shape, types.Integer)
        array = types.Array(kind.dtype, 1 if is_flat else len(shape), "C")

        def emit(context: Any, builder: Any, __: Any, args: Any) -> Any:
            own = _empty_nd_impl(
                context, builder, array, [args[0]] if is_flat else cgutils.unpack_tuple(builder, args[0])
            )
            if zeroed:
                cgutils.memset(builder, own.data, builder.mul(own.nitems, own.itemsize), 0)
            return own._getvalue()

        return array(types.intp if is_flat else types.UniTuple(types.intp, len(shape)), kind), emit

    return allocate


_numpy = ModuleType("numpy")
vars(_numpy).update(vars(np), empty=_allocating(zeroed=False), zeros=_allocating(zeroed=True))

REPLACEMENTS = {"min": _choosing("<"), "max": _choosing(">"), "int": np.int64, "np": _numpy}
