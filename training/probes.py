"""A fingerprint of what the networks are fed. It is stored with the weights, and a test fails when it changes."""

from pathlib import Path

import numpy as np

import strsim
from strsim.matcher.block.candidates import block
from strsim.matcher.decide.cluster_pairs import Links, cluster_pairs
from strsim.matcher.decide.clustering import link
from strsim.matcher.prepare.fields import Cleaning
from strsim.matcher.prepare.records import prepare
from strsim.matcher.score.context import Context
from strsim.matcher.score.scoring import score
from training.generators import DOMAINS, generate

FIXTURE = Path(__file__).parent.parent / "fixtures" / "customers.csv"


def fingerprint(weights):
    """The mean of every input of every network, over some seeded tables."""
    tables = [generate(seed, 120, domain, 0.3).records for domain in DOMAINS for seed in (1, 2)]
    means = [_inputs(table, weights) for table in [strsim.read_table(FIXTURE), *tables]]
    return np.mean(means, axis=0).astype(np.float32)


def _inputs(table, weights):
    records = prepare(table.get_columns(), Cleaning(), None, False, 1)
    candidates = block(records, 1)
    pairs, near = score(records, candidates, weights, 1), candidates.near
    rater = pairs.rater
    context = Context(near, rater.rate(*near[:2], 1), records.rows, rater.profile.shares, candidates.effort.neighbours)
    # Clusters by cosine, and every pair of them a candidate, so that rounding cannot change which are averaged.
    cluster_of = link(near, records.rows, 0.8).labels()
    links = Links(near, pairs.alone, pairs.copies)
    between = cluster_pairs(links, cluster_of, records.rows, pairs.strengths, pairs.file).features
    columns = rater.comparable.evidence(*near[:2]).matrix.mean(axis=1)
    return np.concatenate(
        [part.mean(axis=0) for part in (columns, rater.profile.traits, context.features(slice(None)), between)]
    )
