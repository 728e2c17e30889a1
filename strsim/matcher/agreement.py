"""The score stage's raw material: how far two records agree, field by field."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from strsim.arrays import Floats, Ints
from strsim.matcher import _align_kernels as kernels
from strsim.matcher.block.vectors import Vectors
from strsim.matcher.prepare.fields import Field
from strsim.text.kinds import KINDS, WORDY_KINDS

_scratch = threading.local()


class Views(NamedTuple):
    """Several ways of seeing the same pairs. Each is [pair, field], and 0 where a cell is blank."""

    own_share: Floats  # of the left value's weight, the share that the right one accounts for
    other_share: Floats
    overlap: Floats  # the same, over both values
    spelling: Floats  # 1 - edits / length
    conflict: Floats
    cosine: Floats
    own_weight: Floats  # of the left cell, whether or not the right one is filled
    other_weight: Floats


def views(fields: Sequence[Field], a: Vectors, b: Vectors, left: Ints, right: Ints) -> Views:
    if not hasattr(_scratch, "masks"):
        _scratch.masks, _scratch.work = np.zeros(1 << 16, np.uint64), np.zeros((4, kernels.MOST_TOKENS), np.float32)
    left, right = (np.require(rows, np.int32, ["C", "W"]) for rows in (left, right))
    kinds = np.array([KINDS.index(field.kind) for field in fields])
    out = np.zeros((kernels.OUTPUTS, len(left), len(fields)), np.float32)
    kernels.align(a.values, a.cells, b.values, b.cells, a is b, kinds, left, right, _scratch.masks, _scratch.work, out)
    own, other = a.cells[left], b.cells[right]
    cosine = out[kernels.OVERLAP].copy()
    for place, field in enumerate(fields):
        if field.kind in WORDY_KINDS:
            pairs = np.flatnonzero(
                (own[:, place] >= 0) & (other[:, place] >= 0) & (out[kernels.SPELLING, :, place] < 1)
            )
            cosine[pairs, place] = a.value_cosines(b, own[pairs, place], other[pairs, place])
    too_long = np.isnan(out[kernels.OVERLAP])
    out[: kernels.SPELLING, too_long] = cosine[too_long]
    return Views._make([*out, cosine, a.weights_of(own), b.weights_of(other)])
