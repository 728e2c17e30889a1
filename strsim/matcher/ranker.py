"""The fitted part of a join: small networks that rank a row's candidates and say whether the best is a match.

`training/join.py` writes their weights.
"""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from strsim.arrays import Floats, Ints, offsets_of, run_starts

NO_RIVAL = -8.0  # the strength of a candidate that is not there


class Network(NamedTuple):
    """A linear model, plus one hidden layer for what that misses. It gives log odds."""

    linear: Floats
    inner: Floats
    inner_bias: Floats
    outer: Floats
    bias: Floats

    def __call__(self, inputs: Floats) -> Floats:
        # Not a matrix product, whose rounding would depend on the size of the batch.
        hidden = np.tanh(np.einsum("pi,ih->ph", inputs, self.inner) + self.inner_bias)
        return np.einsum("pi,i->p", inputs, self.linear) + np.einsum("ph,h->p", hidden, self.outer) + self.bias


@cache
def network(name: str) -> Network:
    weights = json.loads(files("strsim.matcher").joinpath("join_weights.json").read_text(encoding="utf-8"))
    return Network._make(np.array(weights[name][part]) for part in Network._fields)


def logistic(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))


def best_other(groups: Ints, strengths: Floats) -> Floats:
    """For each pair, the greatest strength among the other pairs of its group."""
    order = np.lexsort((-strengths, groups))
    first = run_starts(groups[order])
    tops = np.flatnonzero(first)
    ordered = np.append(strengths[order], NO_RIVAL)
    seconds = np.where(np.diff(tops, append=len(order)) > 1, ordered[tops + 1], NO_RIVAL)
    others = np.empty(len(order))
    others[order] = np.where(first, seconds[np.cumsum(first) - 1], ordered[tops][np.cumsum(first) - 1])
    return np.maximum(others, NO_RIVAL)


def _lead(margins: Floats) -> list[Floats]:
    return [np.tanh(margins / 1.5), np.clip(margins / 8, -1, 1)]


def own_context(left: Ints, strengths: Floats, neighbours: Floats, likeness: Floats, cosines: Floats) -> Floats:
    """What one row's candidates show. `neighbours` is each candidate's strength with its nearest in its own table."""
    counts = np.bincount(left)
    ordered = strengths[np.lexsort((-strengths, left))]
    fifth = np.where(counts > 4, ordered.take(offsets_of(counts)[:-1] + 4, mode="clip"), NO_RIVAL)[left]
    margins = (
        strengths - best_other(left, strengths),
        strengths - np.maximum(neighbours, NO_RIVAL),
        strengths - fifth,
        20 * (cosines - np.maximum(best_other(left, cosines), 0)),
    )
    return np.column_stack([strengths / 5, likeness, *(lead for margin in margins for lead in _lead(margin))])


def table_context(left: Ints, right: Ints, strengths: Floats, chances: Floats, one_to_one: bool) -> Floats:
    """What the other rows show: whether a candidate is spoken for, and how many rows seem to have a partner at all.

    Being spoken for counts only as far as sure matches seldom share a partner.
    """
    sure = chances > 0.7
    sharing = 1 - len(np.unique(right[sure])) / max(int(sure.sum()), 1) if sure.any() else 0.0
    exclusive = 1.0 if one_to_one else float(np.clip(1.3 - 6 * sharing, 0, 1))
    claimed = np.zeros(right.max(initial=0) + 1)
    np.add.at(claimed, right, chances)
    taken = np.minimum(claimed[right] - chances, 1)
    rivalry = [exclusive * view for view in (*_lead(strengths - best_other(right, strengths)), taken)]
    leads = strengths - best_other(left, strengths)
    best = leads >= 0
    rows = max(int(best.sum()), 1)
    usual = float(chances[best] @ strengths[best]) / (chances[best].sum() + 1e-9)
    partnered = [
        *((chances[best] > level).sum() / rows for level in (0.15, 0.6)),
        np.tanh(leads[best] / 3).sum() / rows,
        usual / 5,
    ]
    beside_usual = np.clip((strengths - usual) / 5, -1.5, 0.3)
    return np.column_stack([*rivalry, beside_usual, *(np.full(len(left), share) for share in (exclusive, *partnered))])
