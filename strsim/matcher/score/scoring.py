"""The score stage of `dedupe`: features, then the first network, then the second."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl

from strsim.matcher.block.candidates import Candidates, unordered
from strsim.matcher.edges import Edges
from strsim.matcher.prepare.distinct_records import Records
from strsim.matcher.score.conflicts import Pairs, conflicts, objections, without_conflicts
from strsim.matcher.score.context import HOPELESS, Context
from strsim.matcher.score.networks import Weights, chance
from strsim.matcher.score.pairs import MOST_RECONSIDERED, PairScorer
from strsim.matcher.score.profiles import profile
from strsim.matcher.score.spread_pairs import extractor_for, score_candidates
from strsim.runtime.arrays import Floats, Ints, even_sample, pair_codes, split_codes
from strsim.runtime.spilling import spilled

HIGHEST_CHANCE = 0.9999  # only identical rows score 1
SAME_MODEL = 1.5  # the least log odds of two titles that name one model
SAMPLE_PAIRS, FEWEST_OF_ONE_MODEL, LEAST_HOPEFUL = 20_000, 10, 0.25


class ScoredPairs(NamedTuple):
    """The candidates' log odds, and a scorer for any other pair."""

    codes: Ints  # sorted
    alone: Floats  # from each pair's own columns
    in_context: Floats
    phrases: Ints
    copy_chances: Floats  # for each record, the chance that its rows are one thing
    scorer: PairScorer
    records: Records
    trusts_models: bool  # whether titles that name one model are one product in this table

    def edges(self) -> Edges:
        return Edges(*split_codes(self.codes), np.minimum(chance(self.in_context), HIGHEST_CHANCE))

    def chances(self, left: Ints, right: Ints, workers: int | None = 1) -> Floats:
        found = np.minimum(chance(self._looked_up("logits", self.in_context, left, right, workers)), HIGHEST_CHANCE)
        return np.where(left == right, 1.0, found)

    def conflicts(self, left: Ints, right: Ints) -> pl.Series:
        return conflicts(_pairs(self.records, self.scorer, left, right))

    def objections(self, left: Ints, right: Ints, phrases: Ints) -> pl.Series:
        return objections(_pairs(self.records, self.scorer, left, right), phrases, np.ones(len(left), bool))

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
            ends = split_codes(codes[~known])
            found[~known] = getattr(self.scorer.score(*ends, workers), part)
            if part == "logits":
                pairs, logits = _pairs(self.records, self.scorer, *ends), found[~known]
                found[~known] = without_conflicts(pairs, _with_models(pairs, logits) if self.trusts_models else logits)
        return found


def _pairs(records: Records, scorer: PairScorer, left: Ints, right: Ints) -> Pairs:
    return Pairs((records, records), left, right, scorer.extractor.evidence)


def _trusts_models(pairs: Pairs, logits: Floats) -> bool:
    """The networks give many offers of one model some chance. They give its spare parts none."""
    at = even_sample(0, len(pairs), SAMPLE_PAIRS)
    hopeful = logits[at][pairs.where(at).share_a_model()] > HOPELESS
    return len(hopeful) >= FEWEST_OF_ONE_MODEL and bool(hopeful.mean() >= LEAST_HOPEFUL)


def _with_models(pairs: Pairs, logits: Floats) -> Floats:
    logits, at = logits.copy(), np.flatnonzero(logits < SAME_MODEL)
    logits[at[pairs.where(at).share_a_model()]] = SAME_MODEL
    return logits


def incomplete_copies(rows: Ints, cells: Ints) -> Ints:
    """Records of several identical rows that have a blank. The missing value may have differed between the rows."""
    repeated = np.flatnonzero(rows > 1)
    return repeated[(cells[repeated] < 0).any(axis=1)]


def copy_chances(rows: Ints, scorer: PairScorer, workers: int | None) -> Floats:
    chances, unsure = np.ones(len(rows), np.float32), incomplete_copies(rows, scorer.extractor.side.cells)
    chances[unsure] = chance(scorer.score(unsure, unsure, workers).logits)
    return chances


def weighed(records: Records, candidates: Candidates, weights: Weights, workers: int | None) -> ScoredPairs:
    """All that needs the whole table. The pairs are not yet `settled`."""
    extractor, near = extractor_for(records, candidates.vectors), candidates.near
    columns = profile(records, extractor, candidates.nearest)
    scorer = PairScorer(extractor, columns, weights, explains=True, is_quick=len(records) > MOST_RECONSIDERED)
    pair_scores = score_candidates(scorer, near.left, near.right, workers, "Scoring pairs")
    candidates.vectors.release()
    context = Context(near, pair_scores, records.rows, scorer.profile.shares, candidates.effort.neighbours)
    by_networks = context.logits(weights, workers)
    del context
    pairs = _pairs(records, scorer, near.left, near.right)
    trusts_models = _trusts_models(pairs, by_networks)
    in_context = _with_models(pairs, by_networks) if trusts_models else by_networks
    found = spilled((pair_codes(near.left, near.right), pair_scores.logits + (in_context - by_networks), in_context))
    return ScoredPairs(*found, pair_scores.phrases, np.zeros(0, np.float32), scorer, records, trusts_models)


def settled(pairs: ScoredPairs, workers: int | None) -> ScoredPairs:
    """With the conflicts ruled out, and the chances of identical rows."""
    in_context = without_conflicts(_pairs(pairs.records, pairs.scorer, *split_codes(pairs.codes)), pairs.in_context)
    alone, copies = (
        pairs.alone + (in_context - pairs.in_context),
        copy_chances(pairs.records.rows, pairs.scorer, workers),
    )
    return pairs._replace(alone=alone, in_context=in_context, copy_chances=copies)


def score(records: Records, candidates: Candidates, weights: Weights, workers: int | None) -> ScoredPairs:
    return settled(weighed(records, candidates, weights, workers), workers)
