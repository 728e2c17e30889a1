"""What the later networks learn from the whole file, against slow and obvious twins."""

import random

import numpy as np
import polars as pl
import pytest

from strsim.matcher.block.candidates import block
from strsim.matcher.prepare.distinct_records import prepare
from strsim.matcher.prepare.fields import Cleaning
from strsim.matcher.score import _difference_kernels as kinds
from strsim.matcher.score import networks, standing
from strsim.matcher.score.pairs import SUMMARISED
from strsim.matcher.score.scoring import score
from tests.support import invented_people


def scored(table, column_kinds=()):
    records = prepare(pl.DataFrame(table).get_columns(), Cleaning(kinds=dict(column_kinds)), True, 1)
    candidates = block(records, 1)
    return candidates.near, score(records, candidates, networks.shipped(), 1).scorer


@pytest.mark.parametrize(
    ("other", "difference"),
    [
        ("paul voss unit 5", "number"),
        ("paula voss unit 4", "given name"),
        ("quentin ferreby", "different"),
        ("paul voss annex 4", "other words"),
        ("paul voss unit 4 annex", "extra words"),
        ("paul vossi unit 4", "spelling"),
        ("voss paul unit 4", "form"),
    ],
)
def test_how_two_cells_differ(other, difference):
    scorer = scored({"value": ["paul voss unit 4", other]}, {"value": "name"})[1]
    assert kinds.DIFFERENCES[scorer.extractor.evidence(np.array([0]), np.array([1])).differences.item()] == difference


def test_a_pairs_summary_equals_that_of_plain_python():
    people = invented_people(random.Random(2), 40, 40)[0]
    near, scorer = scored([person | {"street": ""} if n % 5 == 0 else person for n, person in enumerate(people)])
    evidence, (_, shares, independence) = scorer.extractor.evidence(*near[:2]), scorer.profile
    summaries = scorer.score(*near[:2], 1).summaries
    for found, cells, matrix, surprises in zip(
        summaries, evidence.features, evidence.matrix, evidence.surprises, strict=True
    ):
        filled, equal = cells["both_filled"] > 0, cells["equal"] > 0
        marks = equal, ~filled, filled & (cells["similarity"] < kinds.LEAST_ALIKE)
        marks += equal * cells["equal_names"], equal * cells["equal_words"]
        differing = shares * (filled & ~equal)
        means = differing @ matrix[:, SUMMARISED] / max(differing.sum(), 1e-6)
        assert found == pytest.approx([surprises @ independence, *(shares @ own for own in marks), *means], abs=1e-2)


@pytest.mark.parametrize("seed", range(3))
def test_a_pairs_standing_equals_a_count_and_ignores_the_level_of_the_file(seed):
    rng = np.random.default_rng(seed)
    owners, logits = np.arange(50).repeat(5), rng.integers(-40, 40, 250) / 4
    best = np.array([logits[owners == owner].max() for owner in range(50)])

    def standings(shift):
        return standing.Ranking(standing.best_values(owners, logits + shift, 50), -20, 19.9375, 1.25).of(logits + shift)

    beaten = (best >= logits[:, None] + 1.25 * standing.MARGINS[0][0]).sum(axis=1)
    assert standings(0)[:, 0] == pytest.approx(np.log((beaten + 0.5) / 51 + 1e-4) / 5, abs=1e-5)
    assert standings(-6) == pytest.approx(standings(0), abs=1e-5)
