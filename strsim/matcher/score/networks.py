"""The fitted weights, and the small networks that they make. `python -m training` writes them."""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from typing import TypeAlias, TypeVar

import numpy as np

from strsim.matcher.score import _network_kernels as kernels
from strsim.runtime.arrays import Floats, Ints
from strsim.runtime.simd import aligned_zeros

Weights: TypeAlias = Mapping[str, Floats]  # such as "context.0" and "context.0.bias", for a network's first layer
Other = TypeVar("Other")

FITS = ("", "second ", "third ", "fourth ")
UNSURE = 6.0  # log odds, either way

# Training sets this to test new weights.
trial_weights: ContextVar[Weights | None] = ContextVar("weights", default=None)


@cache
def shipped() -> Weights:
    with files("strsim.matcher.score").joinpath("weights.npz").open("rb") as file, np.load(file) as stored:
        return {name: _aligned(stored[name]) for name in stored}


def _aligned(array: Floats) -> Floats:
    copy = aligned_zeros(array.shape, np.uint32).view(np.float32)
    copy[:] = array
    return copy


def current() -> Weights:
    return trial_weights.get() or shipped()


def layer(weights: Weights, name: str, inputs: Floats, *, rectify: bool = True, biases: Floats | None = None) -> Floats:
    matrix = weights[name]
    if inputs.shape[1] != len(matrix):
        raise RuntimeError(
            f"{name} has weights for {len(matrix)} inputs, not {inputs.shape[1]}; run python -m training"
        )
    biases = weights[f"{name}.bias"].reshape(1, -1) if biases is None else biases
    out = np.empty((len(inputs), matrix.shape[1]), np.float32)
    room = np.zeros(len(matrix) + 4, np.uint32), np.zeros(len(matrix) + 4, np.float32)
    kernels.layer(np.ascontiguousarray(inputs, np.float32), matrix, biases, rectify, room, out)
    return out


def fits_of(weights: Weights, network: str) -> list[str]:
    """The prefixes of its names. A network may have been fitted several times, since each fit has whims of its own."""
    return [prefix for prefix in FITS if f"{prefix}{network}.0" in weights]


def one_opinion(weights: Weights, network: str, inputs: Floats) -> Floats:
    """The log odds from one fit of a network of two hidden layers."""
    hidden = layer(weights, f"{network}.1", layer(weights, f"{network}.0", inputs))
    return layer(weights, f"{network}.2", hidden, rectify=False)[:, 0]


def averaged(first: Floats, others: Sequence[Other], opinion: Callable[[Other, Ints], Floats]) -> Floats:
    """Changes the first fit's log odds to the mean of all fits. To save time, the others see only unsure pairs."""
    if others and len(unsure := np.flatnonzero(np.abs(first) < UNSURE)):
        first[unsure] = sum((opinion(other, unsure) for other in others), first[unsure]) / (len(others) + 1)
    return first


def log_odds(weights: Weights, network: str, inputs: Floats) -> Floats:
    first, others = one_opinion(weights, network, inputs), fits_of(weights, network)[1:]
    return averaged(first, others, lambda prefix, at: one_opinion(weights, prefix + network, inputs[at]))


def chance(odds: Floats) -> Floats:
    """From log odds."""
    return 1 / (1 + np.exp(-np.maximum(odds, -30)))
