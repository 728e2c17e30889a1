"""The features of two cells of which one is in Latin letters and the other is not: that one is romanised first."""

from typing import Any

import numpy as np

from strsim.matcher.prepare import _romanising_kernels
from strsim.matcher.prepare._token_kernels import TOKEN
from strsim.matcher.prepare.encoding import Values
from strsim.matcher.prepare.romanising import spelling_table
from strsim.matcher.score import _cell_kernels
from strsim.runtime.arrays import Ints, Structs

ASCII = 128


def _respelt(own: Any, values: Ints, other: Any, partners: Ints) -> Any:
    """A `Side` of one column, with a record for each of the values."""
    size = int((own.values.offsets[values + 1] - own.values.offsets[values]).sum()) + 1
    chars, tokens = np.empty(_romanising_kernels.MOST_GROWTH * size, np.uint16), np.zeros(size, TOKEN)
    offsets, token_offsets = np.zeros((2, len(values) + 1), np.int64)
    terms, term_offsets = own.values.terms, own.values.term_offsets  # not read, but the kernel's types stay the same
    out = Values(chars, offsets, tokens, token_offsets, terms, term_offsets, own.values.information[values])
    places = np.zeros(ASCII + 1, np.int64)
    _romanising_kernels.respell(own.values, values, other.values, partners, spelling_table(), places, out)
    cells = np.arange(len(values), dtype=np.int32)[:, None].copy()
    return own._replace(cells=cells, values=out, facts=own.facts[values], numbers=own.numbers[:0])


def compare_romanised(a: Any, b: Any, same: bool, left: Ints, right: Ints, scratch: Any, features: Structs) -> None:
    """Measure again the cells that `_cell_kernels.compare` marked as `romanised`. The arguments are as for that."""
    for field in np.flatnonzero(features["romanised"].any(axis=0)):
        pairs = np.flatnonzero(features["romanised"][:, field])
        us, vs, scales = a.cells[left[pairs], field], b.cells[right[pairs], field], b.rarity_scales[[field]]
        sides = _respelt(a, us, b, vs), _respelt(b, vs, a, us)._replace(rarity_scales=scales)
        rows, found = np.arange(len(pairs), dtype=np.int32), np.zeros((len(pairs), 1), features.dtype)
        found["romanised"] = 1
        _cell_kernels.compare(*sides, same, rows, rows, scratch, found, np.zeros((len(pairs), 3), np.int32))
        features[pairs, field] = found[:, 0]
