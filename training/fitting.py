"""Fits the three steps in turn, each on what the steps before it give."""

import numpy as np
import torch

from strsim.matcher.decide.cluster_pairs import ScoredEdges
from strsim.matcher.decide.merging import NodeConstraints, merge
from strsim.matcher.score.context import Context
from strsim.matcher.score.networks import chance, log_odds
from strsim.matcher.score.pairs import PairScorer
from strsim.matcher.score.scoring import ScoredPairs
from strsim.runtime.arrays import joined_ranges, offsets_of, pair_codes
from training.networks import Input, PairNetwork, Plain, train

PAIR_EXAMPLES, CONTEXT_EXAMPLES, CLUSTER_EXAMPLES = 1_000_000, 1_000_000, 600_000
PAIR_STEPS, CONTEXT_STEPS, CLUSTER_STEPS = 6500, 5000, 3000
TRAIT_NOISE = 0.3
LOWEST_THRESHOLD = 0.3  # clusters are fitted with a lenient threshold too, since users may choose one
MEAN_CHANCE = 2  # the feature of a pair of clusters that stands in for their network before it is fitted


def fit(cases, say=lambda _: None):
    torch.set_num_threads(1)
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    total = sum(map(_mass, cases))
    shares = [_mass(case) / total for case in cases]
    weights = fit_pairs(cases, [max(share * PAIR_EXAMPLES, 40) for share in shares], rng, PAIR_STEPS)
    say("fitted pairs")
    scorers = [PairScorer(case.extractor, case.profile, weights) for case in cases]
    pair_scores = [scorer.score(*case.near[:2], 1) for case, scorer in zip(cases, scorers, strict=True)]

    contexts = [
        Context(case.near, own, case.rows, case.profile.shares, case.neighbours)
        for case, own in zip(cases, pair_scores, strict=True)
    ]
    weights |= _fit_context(cases, shares, pair_scores, contexts, rng)
    say("fitted context")
    scored = [
        ScoredPairs(
            pair_codes(*case.near[:2]),
            own.logits,
            context.logits(weights, 1),
            np.ones(len(case.rows)),
            scorer,
            context.table_traits,
        )
        for case, own, context, scorer in zip(cases, pair_scores, contexts, scorers, strict=True)
    ]
    del pair_scores, contexts
    # A rough fit comes first, so that the real one sees clusters like those that it will make.
    for part, steps in ((slice(0, None, 4), CLUSTER_STEPS // 3), (slice(None), CLUSTER_STEPS)):
        examples = _cluster_examples(cases[part], shares[part], scored[part], weights, rng)
        weights |= fit_plain("clusters", examples, len(scored[0].table_traits), steps)
    say("fitted clusters")
    return weights


def _mass(case):
    return case.weight * len(case.rows)


def drawn(hardness, quota, rng):
    """Hard examples are drawn more often. Returns their places, and how many examples each stands for."""
    chances = np.minimum(hardness * quota / max(hardness.sum(), 1e-9), 1)
    places = np.flatnonzero(rng.random(len(chances)) < chances)
    return places, 1 / chances[places]


def hardness_of(labels, chances):
    return (labels >= 0) * (np.sqrt(np.abs(labels - chances)) + 0.02)


def fit_pairs(cases, quotas, rng, steps, start=None):
    """`start` are weights to go on from."""
    parts, first_trait = [], 0
    for case, quota in zip(cases, quotas, strict=True):
        left, right, cosines, labels = case.examples()
        places, stands_for = drawn(np.select([labels > 0, labels == 0], [0.6, 0.03 + cosines**2]), quota, rng)
        evidence = case.evidence(left[places], right[places])
        present = evidence.features["both_filled"] + evidence.features["one_blank"] > 0
        columns = evidence.matrix[present].astype(np.float16), np.nonzero(present)[1] + first_trait
        parts.append((*columns, present.sum(axis=1), labels[places], stands_for * case.weight))
        first_trait += len(case.profile.shares)
    features, column_of, counts, labels, weights = map(np.concatenate, zip(*parts, strict=True))
    del parts
    traits, shares = (
        torch.from_numpy(np.concatenate(part)) for part in zip(*(case.profile for case in cases), strict=True)
    )
    starts, features, column_of = offsets_of(counts), torch.from_numpy(features), torch.from_numpy(column_of)

    def inputs_of(pairs):
        own = counts[pairs.numpy()]
        rows = torch.from_numpy(joined_ranges(starts[pairs.numpy()], own))
        return features[rows].float(), traits[column_of[rows]], shares[column_of[rows]], torch.from_numpy(own)

    sample = inputs_of(torch.from_numpy(rng.integers(len(labels), size=50_000)))
    network = PairNetwork(*sample[:2], TRAIT_NOISE)
    if start:
        network.start_from(start)
    return train(network, inputs_of, labels, weights, steps).weights()


def _fit_context(cases, shares, pair_scores, contexts, rng):
    examples = []
    for case, share, own, context in zip(cases, shares, pair_scores, contexts, strict=True):
        hardness = hardness_of(case.labels, chance(own.logits))
        places, stands_for = drawn(hardness, max(share * CONTEXT_EXAMPLES, 40), rng)
        examples.append((context.features(places), case.labels[places], stands_for * case.weight))
    return fit_plain("context", examples, len(context.table_traits), CONTEXT_STEPS)


def _cluster_examples(cases, shares, scored, weights, rng):
    examples = []
    for case, share, pairs in zip(cases, shares, scored, strict=True):

        def judge(found, cluster_of, case=case, share=share):
            is_fitted = "clusters.0" in weights
            chances = (
                chance(log_odds(weights, "clusters", found.features)) if is_fitted else found.features[:, MEAN_CHANCE]
            )
            labels, sizes = case.sameness(cluster_of, found.left, found.right), np.bincount(cluster_of)
            at_stake = np.sqrt(sizes[found.left] * sizes[found.right])
            places, stands_for = drawn(
                hardness_of(labels, chances) * at_stake, max(share * CLUSTER_EXAMPLES / 4, 10), rng
            )
            examples.append((found.features[places], labels[places], stands_for * at_stake[places] * case.weight))
            return chances

        threshold = rng.choice([LOWEST_THRESHOLD, 0.5, 0.5])
        merge(
            ScoredEdges(pairs.edges(), pairs.alone, pairs.copy_chances),
            case.rows,
            pairs.logits,
            judge,
            threshold,
            pairs.table_traits,
            NodeConstraints(),
        )
    return examples


def fit_plain(name, examples, trait_count, steps):
    """The last inputs are the traits of the whole file."""
    features, labels, weights = map(np.concatenate, zip(*examples, strict=True))
    features, noise = torch.from_numpy(features), np.zeros(features.shape[1], np.float32)
    noise[-trait_count:] = TRAIT_NOISE
    network = Plain(Input(features[:: len(features) // 50_000 + 1], 64, noise), 32)
    return train(network, features.__getitem__, labels, weights, steps).weights(name)
