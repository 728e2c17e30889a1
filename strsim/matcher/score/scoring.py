"""The score stage as a whole."""

from typing import NamedTuple

import numpy as np

from strsim.arrays import Floats, Ints, pair_codes, split_codes
from strsim.matcher.block.candidates import Candidates, unordered
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.records import Records
from strsim.matcher.score.context import Context
from strsim.matcher.score.evidence import Comparable
from strsim.matcher.score.networks import Weights, chance
from strsim.matcher.score.pairs import PairRater
from strsim.matcher.score.profiles import profile

ALMOST_SURE = 0.9999  # only identical rows score 1


class ScoredPairs(NamedTuple):
    """The candidates' log odds, and the means to rate any other pair."""

    codes: Ints  # sorted
    alone: Floats  # from each pair's own columns
    in_context: Floats
    copies: Floats  # for each record, the chance that its rows are one thing
    rater: PairRater
    file: Floats  # what the file as a whole is like

    def edges(self) -> Edges:
        return Edges(*split_codes(self.codes), np.minimum(chance(self.in_context), ALMOST_SURE))

    def chances(self, left: Ints, right: Ints, workers: int | None = 1) -> Floats:
        found = np.minimum(chance(self._log_odds(self.in_context, left, right, workers)), ALMOST_SURE)
        return np.where(left == right, 1.0, found)

    def strengths(self, left: Ints, right: Ints, workers: int | None = 1) -> Floats:
        """Log odds from the pairs' own columns."""
        return self._log_odds(self.alone, left, right, workers)

    def _log_odds(self, of_candidates: Floats, left: Ints, right: Ints, workers: int | None) -> Floats:
        codes = unordered(left, right)
        places = np.searchsorted(self.codes, codes)
        known = places < len(self.codes)
        known[known] = self.codes[places[known]] == codes[known]
        found = np.empty(len(codes), np.float32)
        found[known] = of_candidates[places[known]]
        if not known.all():
            found[~known] = self.rater.rate(*split_codes(codes[~known]), workers).strengths
        return found


def incomplete_copies(rows: Ints, cells: Ints) -> Ints:
    """The records that stand for several rows and have a blank, which may hide what tells those rows apart."""
    repeated = np.flatnonzero(rows > 1)
    return repeated[(cells[repeated] < 0).any(axis=1)]


def copy_chances(rows: Ints, rater: PairRater, workers: int | None) -> Floats:
    chances, unsure = np.ones(len(rows), np.float32), incomplete_copies(rows, rater.comparable.side.cells)
    chances[unsure] = chance(rater.rate(unsure, unsure, workers).strengths)
    return chances


def score(records: Records, candidates: Candidates, weights: Weights, workers: int | None) -> ScoredPairs:
    comparable, near = Comparable(records, candidates.vectors), candidates.near
    rater = PairRater(comparable, profile(records, comparable, *candidates.nearest[:2]), weights)
    rated = rater.rate(near.left, near.right, workers, "Scoring pairs")
    context = Context(near, rated, records.rows, rater.profile.shares, candidates.effort.neighbours)
    strengths = rated.strengths, context.strengths(weights, workers)
    return ScoredPairs(
        pair_codes(near.left, near.right), *strengths, copy_chances(records.rows, rater, workers), rater, context.file
    )
