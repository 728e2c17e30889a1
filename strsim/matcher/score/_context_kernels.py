"""Kernels on the graph of candidate pairs: each record's best neighbours, and what they say of a pair."""

import numpy as np

from strsim.runtime.arrays import Floats, Ints
from strsim.runtime.jit import inlined, no_alloc_kernel

MOST_RIVALS = 12  # a rival is another candidate of the same record
RIVALS_SHOWN = (0, 1, 3, 7)  # the places, among a record's other pairs, whose logits the network sees
PER_RECORD = len(RIVALS_SHOWN) + 8
OUTPUTS = 2 * PER_RECORD + 5
WEAKEST, STRONGEST, SCALE = -12.0, 12.0, 6.0  # a logit is clipped and scaled to about -2 to 2 for a network

# A record's pair with one neighbour.
ARC = np.dtype([("to", np.int32), ("logit", np.float32), ("chance", np.float32), ("cosine", np.float32)])


@no_alloc_kernel
def keep_best(
    left: Ints,
    right: Ints,
    logits: Floats,
    chances: Floats,
    cosines: Floats,
    starts: Ints,
    sizes: Ints,
    arcs: Floats,
) -> None:
    """Fill each record's place in `arcs` with its strongest pairs, strongest first. `sizes` starts zeroed."""
    for pair in range(len(left)):
        for own, other in ((left[pair], right[pair]), (right[pair], left[pair])):
            start, room = starts[own], starts[own + 1] - starts[own]
            if sizes[own] == room and arcs[start + room - 1]["logit"] >= logits[pair]:
                continue
            sizes[own] = min(sizes[own] + 1, room)
            at = start + sizes[own] - 1
            while at > start and arcs[at - 1]["logit"] < logits[pair]:
                arcs[at] = arcs[at - 1]
                at -= 1
            arc = arcs[at]
            arc["to"], arc["logit"], arc["chance"], arc["cosine"] = (
                other,
                logits[pair],
                chances[pair],
                cosines[pair],
            )


@inlined
def scaled(logit: float) -> float:
    return min(max(logit, WEAKEST), STRONGEST) / SCALE


@no_alloc_kernel
def _describe(
    arcs: Floats, partner: int, logit: float, cosine: float, starts: Ints, every: Floats, out: Floats
) -> None:
    """Describe a record's pairs with all its neighbours but `partner`."""
    shown = len(RIVALS_SHOWN)
    out[:shown] = scaled(WEAKEST)
    place = ahead = nearer = 0
    likely = nearest = cosines = taken = 0.0
    for arc in arcs:
        if arc["to"] != partner:
            for slot in range(shown):
                if place == RIVALS_SHOWN[slot]:
                    out[slot] = scaled(arc["logit"])
            if not place:
                taken = scaled(every[starts[arc["to"]]]["logit"]) - scaled(arc["logit"])
            place += 1
            ahead += arc["logit"] > logit
            nearer += arc["cosine"] > cosine
            likely, cosines, nearest = likely + arc["chance"], cosines + arc["cosine"], max(nearest, arc["cosine"])
    out[shown], out[shown + 1], out[shown + 2] = 1 / (1 + ahead), 1 / (1 + nearer), np.sqrt(likely) / 2
    out[shown + 3], out[shown + 4], out[shown + 5] = nearest, cosines / max(place, 1), taken


@no_alloc_kernel
def describe(
    left: Ints, right: Ints, logits: Floats, cosines: Floats, rows: Ints, starts: Ints, arcs: Floats, out: Floats
) -> None:
    """Fill `out[pair]` with features of each record's neighbours, and then of the neighbours that they share.

    The record with more rows comes first, so that the order of the pair does not matter.
    """
    for pair in range(len(left)):
        a, b, found = left[pair], right[pair], out[pair]
        if (rows[a], arcs[starts[a]]["logit"]) < (rows[b], arcs[starts[b]]["logit"]):
            a, b = b, a
        ours, theirs = arcs[starts[a] : starts[a + 1]], arcs[starts[b] : starts[b + 1]]
        own, other, both = found[:PER_RECORD], found[PER_RECORD : 2 * PER_RECORD], found[2 * PER_RECORD :]
        _describe(ours, b, logits[pair], cosines[pair], starts, arcs, own)
        _describe(theirs, a, logits[pair], cosines[pair], starts, arcs, other)
        shared, support, bridge, own_against, other_against = 0, 0.0, WEAKEST, 0.0, 0.0
        for x in ours:
            for y in theirs:
                if x["to"] == y["to"]:
                    shared += 1
                    support += x["chance"] * y["chance"]
                    bridge = max(bridge, min(x["logit"], y["logit"]))
                    own_against += x["chance"] * (1 - y["chance"])
                    other_against += y["chance"] * (1 - x["chance"])
        own[-2], own[-1] = np.sqrt(own_against), min(np.log(rows[a]) / 3, 2.0)
        other[-2], other[-1] = np.sqrt(other_against), min(np.log(rows[b]) / 3, 2.0)
        both[0], both[1], both[2] = (
            shared / max(min(len(ours), len(theirs)) - 1, 1),
            np.sqrt(support) / 2,
            scaled(bridge),
        )
        both[3], both[4] = scaled(logits[pair]), cosines[pair]
