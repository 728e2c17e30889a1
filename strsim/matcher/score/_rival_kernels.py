"""The kernel that describes a pair's rivals: the other pairs of its query, or of its target."""

import numpy as np

from strsim.matcher.score._context_kernels import WEAKEST, scaled
from strsim.runtime.arrays import Floats, Ints
from strsim.runtime.jit import kernel

PLACES_SHOWN = (0, 1, 3)  # among the rivals, strongest first
OUTPUTS = len(PLACES_SHOWN) + 6


@kernel
def describe_rivals(groups: Ints, logits: Floats, cosines: Floats, out: Floats) -> None:
    """Pairs with one number in `groups` are rivals, and follow each other."""
    shown, start = len(PLACES_SHOWN), 0
    strongest = np.empty(PLACES_SHOWN[-1] + 2, np.float32)
    while start < len(groups):
        strongest[:] = WEAKEST
        stop, likely, total, nearest, next_nearest = start, 0.0, 0.0, 0.0, 0.0
        while stop < len(groups) and groups[stop] == groups[start]:
            carried = logits[stop]
            for place in range(len(strongest)):
                strongest[place], carried = max(strongest[place], carried), min(strongest[place], carried)
            likely, total = likely + 1 / (1 + np.exp(-np.float64(logits[stop]))), total + cosines[stop]
            nearest, next_nearest = max(nearest, cosines[stop]), max(next_nearest, min(nearest, cosines[stop]))
            stop += 1
        for pair in range(start, stop):
            own, cosine, found = logits[pair], cosines[pair], out[pair]
            for slot, place in enumerate(PLACES_SHOWN):
                found[slot] = scaled(strongest[place + (own >= strongest[place])])
            lead = own - strongest[int(own >= strongest[0])]
            rival_cosine = next_nearest if cosine >= nearest else nearest
            found[shown], found[shown + 1] = np.tanh(lead / 2), rival_cosine
            found[shown + 2] = np.tanh(10 * (cosine - rival_cosine))
            found[shown + 3] = (total - cosine) / max(stop - start - 1, 1)
            found[shown + 4] = np.log1p(min(max(likely - 1 / (1 + np.exp(-np.float64(own))), 0.0), 20.0))
            found[shown + 5] = np.log(min(stop - start, 20)) / 3
        start = stop
