"""The shipped weights, on generated tables whose seeds the fit did not use."""

from functools import cache

import numpy as np
import polars as pl
import pytest

from strsim.matcher.score import networks
from training.generators import DOMAINS, generate
from training.generators.queries import generate_task
from training.judging import calibration, clustered, figures, join_figures
from training.probes import fingerprint, join_fingerprint

pytestmark = pytest.mark.slow
SEEDS = range(10, 14)


def test_the_weights_are_not_stale():
    weights = networks.shipped()
    message = "the networks' inputs have changed since the fit; run python -m training"
    np.testing.assert_allclose(fingerprint(weights), weights["fingerprint"], atol=2e-4, rtol=1e-3, err_msg=message)


def test_the_weights_of_the_join_are_not_stale():
    weights = networks.shipped()
    np.testing.assert_allclose(join_fingerprint(weights), weights["join_fingerprint"], atol=2e-4, rtol=1e-3)


@cache
def answered(as_lookup):
    return pl.DataFrame([join_figures(generate_task(seed, 200), as_lookup) for seed in range(20, 45)])


@pytest.mark.xdist_group("answered")
@pytest.mark.parametrize("as_lookup", [False, True])
def test_queries_are_answered(as_lookup):
    assert answered(as_lookup)["recall"].mean() > 0.85


@pytest.mark.xdist_group("answered")
@pytest.mark.parametrize("as_lookup", [False, True])
def test_answers_are_right(as_lookup):
    assert answered(as_lookup)["precision"].mean() > 0.9


@pytest.fixture(scope="module")
def found():
    return pl.DataFrame(
        [figures(generate(seed, 400, domain, 0.25)) | {"domain": domain} for domain in DOMAINS for seed in SEEDS]
    )


@pytest.mark.xdist_group("found")
def test_duplicates_are_found(found):
    assert found["precision"].mean() > 0.94
    assert found["recall"].mean() > 0.85


@pytest.mark.xdist_group("found")
@pytest.mark.parametrize("domain", DOMAINS)
def test_no_domain_collapses(domain, found):
    assert found.filter(domain=domain)["f1"].mean() > 0.65


@pytest.mark.parametrize("domain", DOMAINS)
def test_a_table_with_no_duplicates_gives_hardly_any(domain):
    assert np.mean([(clustered(generate(seed, 400, domain, 0))["size"] == 1).mean() for seed in SEEDS]) > 0.98


@pytest.fixture(scope="module")
def scores():
    return calibration(pl.concat(clustered(generate(seed, 300)) for seed in range(20, 70)))


@pytest.mark.xdist_group("scores")
def test_right_merges_score_higher(scores):
    assert scores["sorted"] > 0.85


@pytest.mark.xdist_group("scores")
def test_scores_are_chances(scores):
    assert scores["calibrated"] > 0.97
