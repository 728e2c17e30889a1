"""The networks as PyTorch fits them, and their weights as the package reads them."""

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from strsim.matcher.score._context_kernels import SCALE
from strsim.matcher.score._network_kernels import POOLED_EXTRAS

LEAST_SPREAD = 0.15  # a feature that is seldom set is not blown up by standardising
FIRST_WIDTH, SECOND_WIDTH = 64, 32  # of the later networks
NOISY_ROWS = 1 << 16
VOTE_LOSS = 0.2
WEIGHT_DECAY = 0.05


class Input(nn.Module):
    """A first layer, which standardises. Noise on the table's own traits stops it from learning tables by heart."""

    def __init__(self, sample, width, noise=0.0):
        super().__init__()
        self.mean, self.spread = sample.mean(0), sample.std(0).clamp(min=LEAST_SPREAD)
        self.linear, self.noises = nn.Linear(sample.shape[1], width), None
        if np.any(noise):  # drawn once, since drawing it for each batch takes a tenth of the fit's time
            self.noises = torch.randn(NOISY_ROWS, sample.shape[1]) * torch.as_tensor(noise) * self.spread

    def forward(self, inputs):
        if self.training and self.noises is not None:
            start = int(torch.randint(NOISY_ROWS - len(inputs), ()))
            inputs = inputs + self.noises[start : start + len(inputs)]
        matrix = self.linear.weight / self.spread
        return nn.functional.linear(inputs, matrix, self.linear.bias - matrix @ self.mean)


def exported(name, layer):
    """Standardising is folded into the weights."""
    linear = layer.linear if isinstance(layer, Input) else layer
    matrix, bias = linear.weight.detach().T, linear.bias.detach()
    if isinstance(layer, Input):
        matrix = matrix / layer.spread[:, None]
        bias = bias - layer.mean @ matrix
    return {name: np.ascontiguousarray(matrix.numpy()), f"{name}.bias": bias.numpy().copy()}


class Plain(nn.Module):
    """Two hidden layers."""

    def __init__(self, first, second):
        super().__init__()
        self.layers = nn.ModuleList(
            [first, nn.Linear(getattr(first, "linear", first).out_features, second), nn.Linear(second, 1)]
        )

    def forward(self, inputs):
        return self.layers[2](self.layers[1](self.layers[0](inputs).relu()).relu())[:, 0]

    def losses(self, inputs, labels):
        return cross_entropy(self(inputs), labels, reduction="none")

    def weights(self, name):
        return {
            key: value for at, layer in enumerate(self.layers) for key, value in exported(f"{name}.{at}", layer).items()
        }


class Correction(Plain):
    """Adds to the log odds of the stage before, which are an input. Where it has learnt nothing, they stand."""

    def __init__(self, sample, noise, carried):
        super().__init__(Input(sample, FIRST_WIDTH - 2, noise), SECOND_WIDTH - 2)
        nn.init.zeros_(self.layers[2].weight)
        self.carried = carried

    def forward(self, inputs):
        return super().forward(inputs) + SCALE * inputs[:, self.carried]

    def weights(self, name):
        """Two more units in each layer carry the input's positive and negative parts, so it ships as a plain one."""
        found = super().weights(name)
        for key, rows, units in ((f"{name}.0", 0, 2), (f"{name}.1", 2, 2), (f"{name}.2", 2, 0)):
            found[key] = np.pad(found[key], ((0, rows), (0, units)))
            found[f"{key}.bias"] = np.pad(found[f"{key}.bias"], (0, units))
        found[f"{name}.0"][self.carried, -2:] = SCALE, -SCALE
        found[f"{name}.1"][-2:, -2:] = np.eye(2)
        found[f"{name}.2"][-2:, 0] = 1, -1
        return found


class PairNetwork(nn.Module):
    """The twin of `strsim.matcher.score.pairs`. A pair's columns are consecutive rows of its inputs."""

    def __init__(self, features, traits, noise, first=96, second=32):
        super().__init__()
        self.column, self.profile = Input(features, first), Input(traits, 48, noise)
        self.reading = nn.Linear(48, 1 + first)  # a gate, and a bias for each unit
        nn.init.constant_(self.reading.bias[:1], 1.5)
        self.inner, self.vote = nn.Linear(first, second), nn.Linear(second, 1)
        self.head = Plain(nn.Linear(2 * second + POOLED_EXTRAS, 64), 16)

    def forward(self, features, traits, shares, counts):
        """Each pair's log odds, and the sum of its columns' votes."""
        gates, biases = self.reading(self.profile(traits).relu()).split([1, self.inner.in_features], 1)
        gates = gates.sigmoid()
        hidden = self.inner((self.column(features) + biases).relu()).relu() * gates
        votes = hidden @ self.vote.weight.T
        pair = torch.repeat_interleave(counts)

        def total(values):
            return values.new_zeros(len(counts), values.shape[1]).index_add(0, pair, values)

        greatest = torch.segment_reduce(torch.cat([hidden, (-votes).relu(), votes.relu()], 1), "max", lengths=counts)
        covered, voted = total(shares[:, None] * gates), total(votes)
        mean = total(hidden * shares[:, None]) / covered.clamp(min=1e-6)
        pooled = torch.cat([greatest[:, :-2], mean, voted, -greatest[:, -2:-1], greatest[:, -1:], covered], 1)
        return self.head(pooled), voted[:, 0] + self.vote.bias

    def losses(self, inputs, labels):
        """The votes must also add up to the answer, so that they can be shown as reasons."""
        logits, voted = self(*inputs)
        return cross_entropy(logits, labels, reduction="none") + VOTE_LOSS * cross_entropy(
            voted, labels, reduction="none"
        )

    def weights(self):
        layers = {"column.0": self.column, "column.1": self.inner, "profile.0": self.profile, "profile.1": self.reading}
        found = {key: value for name, layer in layers.items() for key, value in exported(name, layer).items()}
        found["profile.1.bias"][1:] += found.pop("column.0.bias")
        return found | self.head.weights("pair") | {"vote": self.vote.weight.detach().numpy()[0].copy()}


def train(network, inputs_of, labels, weights, steps, rng, batch=1024, rate=6e-3):
    """`inputs_of` gives the inputs of some examples. Heavy examples are both drawn more often and counted more."""
    roots = np.sqrt(weights)
    drawn = rng.choice(len(roots), (steps, batch), p=roots / roots.sum())
    labels, roots = torch.tensor(labels, dtype=torch.float32), torch.tensor(roots, dtype=torch.float32)
    roots /= roots[drawn[:20]].mean()
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.1)
    for examples in torch.from_numpy(drawn):
        optimiser.zero_grad()
        (network.losses(inputs_of(examples), labels[examples]) * roots[examples]).mean().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    return network.eval()
