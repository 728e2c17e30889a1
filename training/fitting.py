"""Fits the networks in turn, each on what those before it give.

The first network is surer of the tables that it was fitted on than of any other. So it is also fitted without each
third of them, and the later networks learn from the scores of a fit that did not see the table. All four ship.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch

from strsim.matcher.block.candidates import MOST_NEIGHBOURS
from strsim.matcher.score._context_kernels import OUTPUTS
from strsim.matcher.score.context import HOPELESS
from strsim.matcher.score.networks import FITS, chance
from strsim.matcher.score.pairs import PairScorer
from strsim.runtime.arrays import joined_ranges, offsets_of
from training import cache
from training.cases import Case
from training.examples import drawn, hardness_of, quota
from training.manifest import FAMILIES, FOLDS
from training.networks import FIRST_WIDTH, SECOND_WIDTH, Correction, Input, PairNetwork, Plain, train

PAIR_STEPS, FOLD_STEPS = 18_000, 6000
STEPS = {"context": 6000, "join": 3500, "lookup": 2500}
TIMES_FITTED = {"context": 3, "join": 3, "lookup": 1}
CORRECTED = {"context": OUTPUTS - 2}  # the input that has the log odds of the stage before
# On top of the weights in the curriculum, so that they can change without filling the cache again. Labelled sets count
# for more in the first network, and for less in the later ones of `dedupe`, which their noisy labels make hesitant.
# Those stress small generated tables, and those that were searched with the little effort that a huge one gets.
REAL_EMPHASIS, LATER_EMPHASIS, SMALL_EMPHASIS, HURRIED_EMPHASIS = 1.5, 0.9, 2.0, 5.0
MOST_AT_STAKE = 50  # pairs of rows that one example may count as
SMALL = 100  # records
TRAIT_NOISE = 0.3
# Two traits of `Context` count identical rows. Many files have had those removed and still hold duplicates, so with
# the usual noise a fit relies on them too much.
REPEAT_TRAITS, REPEAT_NOISE = slice(4, 6), 0.55


@dataclass(frozen=True)
class Fit:
    shards: list[Path]
    seed: int
    without: tuple[str, ...]  # families that no stage sees
    scratch: Path

    def kept(self, path):
        """Each case with its fold. Those that have none take the folds in turn."""
        return [
            (case, place % FOLDS if case.origin.fold is None else case.origin.fold)
            for place, case in enumerate(cache.load(path))
            if case.origin.family not in self.without
        ]

    def rng(self, *numbers):
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)
        rng = np.random.default_rng([self.seed, *numbers])
        torch.manual_seed(rng.integers(1 << 30))
        return rng


def fit_all(fit, pool, say):
    firsts = fit_firsts(fit, pool)
    say("fitted pairs")
    list(pool.map(partial(score_shard, fit, firsts), range(len(fit.shards))))
    say("scored each table out of fold")
    weights = firsts[0] | fit_second(fit, pool)
    say("fitted contexts and rivals")
    return weights


def fit_firsts(fit, pool):
    """What ships, and then the fit without each fold."""
    found = list(pool.map(partial(fit_pairs, fit), [None, *range(FOLDS)]))
    together = {
        prefix + name: array for prefix, weights in zip(FITS, found, strict=True) for name, array in weights.items()
    }
    return [together, *found[1:]]


def fit_pairs(fit, left_out):
    """The first network, without one fold or on everything."""
    rng = fit.rng(0, FOLDS if left_out is None else left_out)
    parts = [part for path in fit.shards for part, fold in fit.kept(path.with_suffix(".pairs")) if fold != left_out]
    parts = [
        part._replace(weights=part.weights * (REAL_EMPHASIS if part.origin.family in FAMILIES else 1)) for part in parts
    ]
    firsts = offsets_of(np.array([len(part.profile.shares) for part in parts]))
    column_of = torch.from_numpy(
        np.concatenate([part.fields + first for part, first in zip(parts, firsts, strict=False)])
    )
    _, profiles, features, _, counts, labels, weights = zip(*parts, strict=True)
    features, counts, labels, weights = map(np.concatenate, (features, counts, labels, weights))
    traits, shares, _ = (torch.from_numpy(np.concatenate(part)) for part in zip(*profiles, strict=True))
    starts, features = offsets_of(counts), torch.from_numpy(features)
    del parts

    def inputs_of(pairs):
        widths = counts[pairs.numpy()]
        rows = torch.from_numpy(joined_ranges(starts[pairs.numpy()], widths))
        columns = column_of[rows]
        return features.index_select(0, rows).float(), traits[columns], shares[columns], torch.from_numpy(widths)

    network = PairNetwork(*inputs_of(torch.from_numpy(rng.integers(len(labels), size=50_000)))[:2], TRAIT_NOISE)
    return train(network, inputs_of, labels, weights, FOLD_STEPS if left_out is not None else PAIR_STEPS, rng).weights()


def _is_small_and_generated(case):
    return case.origin.family is None and len(case.extractor.side.cells) < SMALL


def _importance(case):
    """Of one pair, to the later networks."""
    if _is_small_and_generated(case):
        return case.weight * SMALL_EMPHASIS
    if not isinstance(case, Case):
        return case.weight
    if case.origin.family in FAMILIES:
        return case.weight * LATER_EMPHASIS
    return case.weight * (HURRIED_EMPHASIS if case.neighbours < MOST_NEIGHBOURS else 1)


def _scorer(case, firsts, fold):
    """Small generated tables are too many to be learnt by heart, so the network that ships scores those."""
    weights = firsts[0 if _is_small_and_generated(case) else 1 + fold]
    is_quick = not (isinstance(case, Case) or case.is_together)
    return PairScorer(case.extractor, case.profile, weights, is_quick=is_quick).asking(case.queries)


def score_shard(fit, firsts, number):
    found = [_scorer(case, firsts, fold).score(*case.near[:2], 1) for case, fold in fit.kept(fit.shards[number])]
    cache.save(fit.scratch / f"{number}.scores", found)


def _scored(fit, number):
    return zip(fit.kept(fit.shards[number]), cache.load(fit.scratch / f"{number}.scores"), strict=True)


def _second_examples(fit, number):
    rng, found = fit.rng(1, number), defaultdict(list)
    for (case, _), pair_scores in _scored(fit, number):
        view, hardness = case.view(pair_scores), hardness_of(case.labels, chance(pair_scores.logits))
        at_stake = np.ones(len(hardness))
        if isinstance(case, Case):  # a mistake costs more between two values that many rows hold
            fewer_rows = np.minimum(case.rows[case.near.left], case.rows[case.near.right])
            at_stake = np.minimum(fewer_rows**2, MOST_AT_STAKE) * (pair_scores.logits > HOPELESS)
        places, stands_for = drawn(hardness * at_stake, 1.5 * quota(case), rng)
        stands_for *= at_stake[places]
        examples = (
            view.features(places).astype(np.float16),
            case.labels[places],
            stands_for * _importance(case),
        )
        found[view.network, len(view.traits)].append(examples)
    return {key: _joined(examples) for key, examples in found.items()}


def _joined(examples):
    return tuple(map(np.concatenate, zip(*examples, strict=True)))


def _gathered(parts):
    """Each network's examples, from those of every shard."""
    parts = list(parts)
    keys = sorted({key for part in parts for key in part})
    return [(*key, _joined([part[key] for part in parts if key in part])) for key in keys]


def fit_second(fit, pool):
    jobs = _gathered(pool.map(partial(_second_examples, fit), range(len(fit.shards))))
    running = [pool.submit(_fit_plain, fit, job, turn) for job in jobs for turn in range(TIMES_FITTED[job[0]])]
    return {name: array for done in running for name, array in done.result().items()}


def _fit_plain(fit, job, turn):
    """The last inputs are the traits of the whole file."""
    name, trait_count, (features, labels, weights) = job
    rng, features = fit.rng(3, len(name), turn), torch.from_numpy(features)
    sample, noise = features[:: len(features) // 50_000 + 1].float(), np.zeros(features.shape[1], np.float32)
    noise[-trait_count:] = TRAIT_NOISE
    if name in CORRECTED:
        noise[-trait_count:][REPEAT_TRAITS] = REPEAT_NOISE
        network = Correction(sample, noise, CORRECTED[name])
    else:
        network = Plain(Input(sample, FIRST_WIDTH, noise), SECOND_WIDTH)
    train(network, lambda at: features.index_select(0, at).float(), labels, weights, STEPS[name], rng)
    return network.weights(FITS[turn] + name)
