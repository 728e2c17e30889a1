"""The networks as PyTorch fits them, and their weights as the package reads them."""

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from strsim.matcher.score._network_kernels import POOLED_EXTRAS

LEAST_SPREAD = 0.15  # a feature that is seldom set is not blown up by standardising
VOTE_LOSS = 0.2
WEIGHT_DECAY = 0.05


class Input(nn.Module):
    """A first layer, which standardises. Noise on the table's own traits stops it from learning tables by heart."""

    def __init__(self, sample, width, noise=0.0):
        super().__init__()
        self.mean, self.spread = sample.mean(0), sample.std(0).clamp(min=LEAST_SPREAD)
        self.linear, self.noise = nn.Linear(sample.shape[1], width), torch.as_tensor(noise)

    def forward(self, inputs):
        inputs = (inputs - self.mean) / self.spread
        if self.training and self.noise.any():
            inputs = inputs + self.noise * torch.randn_like(inputs)
        return self.linear(inputs)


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


class PairNetwork(nn.Module):
    """The twin of `strsim.matcher.score.pairs`. A pair's columns are consecutive rows of its inputs."""

    def __init__(self, features, traits, noise, first=96, second=32):
        super().__init__()
        self.column, self.profile = Input(features, first), Input(traits, first, noise)
        self.inner, self.vote = nn.Linear(first, second), nn.Linear(second, 1)
        self.head = Plain(nn.Linear(2 * second + POOLED_EXTRAS, 64), 16)

    def forward(self, features, traits, shares, counts):
        """Each pair's log odds, and the sum of its columns' votes."""
        hidden = self.inner((self.column(features) + self.profile(traits)).relu()).relu()
        votes = hidden @ self.vote.weight.T
        pair = torch.repeat_interleave(counts)

        def total(values):
            return values.new_zeros(len(counts), values.shape[1]).index_add(0, pair, values)

        greatest = torch.segment_reduce(torch.cat([hidden, (-votes).relu(), votes.relu()], 1), "max", lengths=counts)
        covered, voted = total(shares[:, None]), total(votes)
        mean = total(hidden * shares[:, None]) / covered.clamp(min=1e-6)
        pooled = torch.cat([greatest[:, :-2], mean, voted, -greatest[:, -2:-1], greatest[:, -1:], covered], 1)
        return self.head(pooled), voted[:, 0] + self.vote.bias

    def losses(self, inputs, labels):
        """The votes must also add up to the answer, so that they can be shown as reasons."""
        logits, voted = self(*inputs)
        return cross_entropy(logits, labels, reduction="none") + VOTE_LOSS * cross_entropy(
            voted, labels, reduction="none"
        )

    @torch.no_grad()
    def start_from(self, weights):
        """The inverse of `weights`."""
        weights = {"column.0.bias": np.zeros_like(weights["profile.bias"]), **weights}
        layers = {"column.0": self.column, "profile": self.profile, "column.1": self.inner}
        for name, layer in (layers | {f"pair.{at}": layer for at, layer in enumerate(self.head.layers)}).items():
            matrix, bias = torch.tensor(weights[name]), torch.tensor(weights[f"{name}.bias"])
            if isinstance(layer, Input):
                matrix, bias, layer = matrix * layer.spread[:, None], bias + layer.mean @ matrix, layer.linear
            layer.weight.copy_(matrix.T)
            layer.bias.copy_(bias)
        self.vote.weight.copy_(torch.tensor(weights["vote"])[None])

    def weights(self):
        found = exported("column.0", self.column) | exported("profile", self.profile) | exported("column.1", self.inner)
        found["profile.bias"] += found.pop("column.0.bias")
        return found | self.head.weights("pair") | {"vote": self.vote.weight.detach().numpy()[0].copy()}


def train(network, inputs_of, labels, weights, steps, batch=1024, rate=6e-3):
    """`inputs_of` gives the inputs of some examples. Heavy examples are both drawn more often and counted more."""
    roots = np.sqrt(weights)
    drawn = np.random.default_rng(0).choice(len(roots), (steps, batch), p=roots / roots.sum())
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
