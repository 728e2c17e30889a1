"""The fitted weights, and the small networks that they make. `python -m training` writes them."""

from collections.abc import Mapping
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from typing import TypeAlias

import numpy as np

from strsim.matcher.score import _network_kernels as kernels
from strsim.runtime.arrays import Floats
from strsim.runtime.simd import aligned_zeros

Weights: TypeAlias = Mapping[str, Floats]  # such as "context.0" and "context.0.bias", for a network's first layer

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


def log_odds(weights: Weights, network: str, inputs: Floats) -> Floats:
    """From a network of two hidden layers."""
    hidden = layer(weights, f"{network}.1", layer(weights, f"{network}.0", inputs))
    return layer(weights, f"{network}.2", hidden, rectify=False)[:, 0]


def chance(odds: Floats) -> Floats:
    """From log odds."""
    return 1 / (1 + np.exp(-np.maximum(odds, -30)))
