"""The score stage of `dedupe`: features, then the first network, then the second."""

from typing import Any, NamedTuple

import numpy as np

from strsim.matcher.block.candidates import Candidates, unordered
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.score.context import Context
from strsim.matcher.score.evidence import FeatureExtractor
from strsim.matcher.score.networks import Weights, chance
from strsim.matcher.score.pairs import MOST_RECONSIDERED, PairScorer
from strsim.matcher.score.profiles import profile
from strsim.runtime.arrays import Floats, Ints, pair_codes, split_codes

HIGHEST_CHANCE = 0.9999  # only identical rows score 1


class ScoredPairs(NamedTuple):
    """The candidates' log odds, and a scorer for any other pair."""

    codes: Ints  # sorted
    alone: Floats  # from each pair's own columns
    in_context: Floats
    phrases: Ints
    copy_chances: Floats  # for each record, the chance that its rows are one thing
    scorer: PairScorer
    table_traits: Floats  # statistics of the whole table, for the third network

    def edges(self) -> Edges:
        return Edges(*split_codes(self.codes), np.minimum(chance(self.in_context), HIGHEST_CHANCE))

    def chances(self, left: Ints, right: Ints, workers: int | None = 1) -> Floats:
        found = np.minimum(chance(self._looked_up("logits", self.in_context, left, right, workers)), HIGHEST_CHANCE)
        return np.where(left == right, 1.0, found)

    def logits(self, left: Ints, right: Ints, workers: int | None = 1) -> Floats:
        """Log odds from the pairs' own columns."""
        return self._looked_up("logits", self.alone, left, right, workers)

    def phrases_of(self, left: Ints, right: Ints, workers: int | None) -> Ints:
        return self._looked_up("phrases", self.phrases, left, right, workers)

    def _looked_up(self, part: str, of_candidates: Any, left: Ints, right: Ints, workers: int | None) -> Any:
        """Pairs that are no candidates are scored now, for this part of their `PairScores`."""
        codes = unordered(left, right)
        order, places = np.argsort(codes), np.empty(len(codes), np.intp)
        places[order] = np.searchsorted(self.codes, codes[order])  # several times faster in order
        known = places < len(self.codes)
        known[known] = self.codes[places[known]] == codes[known]
        found = np.empty((len(codes), *of_candidates.shape[1:]), of_candidates.dtype)
        found[known] = of_candidates[places[known]]
        if not known.all():
            found[~known] = getattr(self.scorer.score(*split_codes(codes[~known]), workers), part)
        return found


def incomplete_copies(rows: Ints, cells: Ints) -> Ints:
    """Records of several identical rows that have a blank. The missing value may have differed between the rows."""
    repeated = np.flatnonzero(rows > 1)
    return repeated[(cells[repeated] < 0).any(axis=1)]


def copy_chances(rows: Ints, scorer: PairScorer, workers: int | None) -> Floats:
    chances, unsure = np.ones(len(rows), np.float32), incomplete_copies(rows, scorer.extractor.side.cells)
    chances[unsure] = chance(scorer.score(unsure, unsure, workers).logits)
    return chances


def score(records: Records, candidates: Candidates, weights: Weights, workers: int | None) -> ScoredPairs:
    extractor, near = FeatureExtractor(records, candidates.vectors), candidates.near
    own = profile(records, extractor, candidates.nearest)
    scorer = PairScorer(extractor, own, weights, explains=True, is_quick=len(records) > MOST_RECONSIDERED)
    pair_scores = scorer.score(near.left, near.right, workers, "Scoring pairs")
    candidates.vectors.release()
    context = Context(near, pair_scores, records.rows, scorer.profile.shares, candidates.effort.neighbours)
    logits = pair_scores.logits, context.logits(weights, workers)
    return ScoredPairs(
        pair_codes(near.left, near.right),
        *logits,
        pair_scores.phrases,
        copy_chances(records.rows, scorer, workers),
        scorer,
        context.traits,
    )
