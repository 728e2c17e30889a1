"""Fits the join's weights. Its pair network starts from the one that `dedupe` uses, and reads the same evidence."""

import zlib
from dataclasses import dataclass

import numpy as np
import torch

from strsim.matcher.between.automatic import AutoFinder
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.fields import Cleaning
from strsim.matcher.score.evidence import FeatureExtractor, Queries
from strsim.matcher.score.networks import JOIN, chance
from strsim.matcher.score.pairs import PairScorer
from strsim.matcher.score.profiles import Profile
from strsim.matcher.score.rivals import AllRivals, OwnRivals
from strsim.runtime.arrays import pair_codes, slices
from training import fitting, manifest
from training.generators import with_copies
from training.generators.queries import generate_task

# For each batch of generated lookups: the fewest and most rows, the number of lookups, and their weight in all.
GENERATED = ((2, 12, 1000, 5.0), (13, 200, 400, 7.0), (200, 2500, 100, 8.0))
SET_WEIGHTS = {"link": 1.0, "dedupe": 0.35, "distinct": 0.15}
# Each real set is fitted several times: the share of partners removed, the weight, and whether as a `join`.
REAL_VARIANTS = ((0, 0.3, True), (0.5, 0.25, True), (0.85, 0.05, True), (0, 0.25, False), (0.5, 0.15, False))
# A `Lookup` cannot see which words recur among its queries, so it needs a stronger prior that extra words are noise.
STATEMENTS_IN_A_LOOKUP = 3
MOST_QUERIES = 2000
EXAMPLES, PAIR_STEPS, RIVAL_STEPS = 500_000, 3000, 2500


@dataclass
class JoinCase:
    name: str
    family: str | None
    weight: float  # of each pair
    extractor: FeatureExtractor
    queries: Queries
    profile: Profile
    near: Edges
    labels: np.ndarray
    is_together: bool  # as in a `join`; otherwise as in a `Lookup`

    @property
    def mass(self):
        return self.weight * len(self.queries.side.cells)

    def examples(self):
        return *self.near, self.labels

    def evidence(self, left, right):
        return self.extractor.evidence(left, right, self.queries)


def jobs(folder):
    found = [(real_tasks, (folder, *entry)) for entry in (*manifest.SETS, *manifest.JOINS_ONLY)]
    for batch, (_, _, count, _) in reversed(list(enumerate(GENERATED))):
        found += [(generated_tasks, (batch, range(count)[part])) for part in slices(count, 10)]
    return found


def generated_tasks(batch, numbers):
    fewest, most, count, weight = GENERATED[batch]
    for number in numbers:
        seed = 1_000_000 * (batch + 11) + number
        rows = round(fewest * (most / fewest) ** np.random.default_rng(seed).random())
        task, is_together = generate_task(seed, rows), number % 2 == 0
        is_stressed = task.name.startswith("statement") and not is_together
        yield task, weight / count * (STATEMENTS_IN_A_LOOKUP if is_stressed else 1), is_together


def real_tasks(folder, family, sort, name):
    rng, weight = np.random.default_rng(zlib.crc32(name.encode())), SET_WEIGHTS[sort]
    if sort == "link":
        whole = manifest.load_task(folder, family, name)
    else:
        table = manifest.load(folder, family, sort, name).sampled(4000, rng)
        if table.judged is not None or (table.entities < 0).any():
            return
        whole = (with_copies(table.records, 1, name, family) if sort == "distinct" else table).as_task(rng)
    whole, weight = whole.asking(MOST_QUERIES, rng), weight * (0.5 if family == "titles" else 1)
    for removed, share, is_together in REAL_VARIANTS:
        yield whole.without_partners(removed, rng), weight * share, is_together
    for queries in (3, 10, 30, 100):
        yield (
            whole.asking(queries, rng).listing(3 * queries, rng).without_partners(0.3, rng),
            weight * 0.03,
            queries != 30,
        )


def case_of(task, weight, is_together):
    if task.asked.is_empty() or task.listed.is_empty():
        return None
    asked, listed = task.asked.get_columns(), task.listed.get_columns()
    finder = AutoFinder.of(listed, asked if is_together else None, Cleaning(), None, 1)
    (key_of_query, (side,)), targets = finder.asking(asked), finder.segments[0][1]
    near, _ = targets.candidates(side)
    true = pair_codes(key_of_query[task.truth[:, 0]], finder.key_of_row[task.truth[:, 1]])
    labels = np.isin(pair_codes(near.left, near.right), true).astype(np.int8)
    found = targets.extractor, side.queries, targets.profile, near, labels, is_together
    return JoinCase(task.name, task.family, weight / len(side.places), *found) if len(labels) else None


def cases_of(job):
    tasks, arguments = job
    return [case for task in tasks(*arguments) if (case := case_of(*task))]


def fit(cases, of_dedupe):
    torch.set_num_threads(1)
    torch.manual_seed(0)
    rng, total = np.random.default_rng(0), sum(case.mass for case in cases)
    quotas = [max(EXAMPLES * case.mass / total, 40) for case in cases]
    weights = fitting.fit_pairs(cases, quotas, rng, PAIR_STEPS, of_dedupe)
    examples, traits = {OwnRivals.network: [], AllRivals.network: []}, {}
    for case, quota in zip(cases, quotas, strict=True):
        pair_scores = PairScorer(case.extractor, case.profile, weights).asking(case.queries).score(*case.near[:2], 1)
        targets, queries = len(case.extractor.side.cells), len(case.queries.side.cells)
        if case.is_together:
            view = AllRivals(case.near, pair_scores, targets, queries, case.profile.shares, False)
        else:
            view = OwnRivals(case.near, pair_scores, targets)
        places, stands_for = fitting.drawn(fitting.hardness_of(case.labels, chance(pair_scores.logits)), 2 * quota, rng)
        examples[view.network].append((view.features(places), case.labels[places], stands_for * case.weight))
        traits[view.network] = len(view.traits)
    for network, found in examples.items():
        weights |= fitting.fit_plain(network, found, traits[network], RIVAL_STEPS)
    return {JOIN + name: matrix for name, matrix in weights.items()}
