"""Ranks what a query may have meant: a mistyped entry, the start of an entry, or several entries run together."""

from typing import NamedTuple

import numpy as np

from strsim.runtime.arrays import Bools, Floats, Ints
from strsim.spelling import _lookup_kernels as lookups
from strsim.spelling import _rank_kernels as kernels
from strsim.spelling.costs import Costs
from strsim.spelling.letters import Spelled
from strsim.spelling.vocabulary import SHORTLISTED, Vocabulary

NOTHING, SPLIT = -1, -2  # in place of an entry
# Scores are log odds against "no word of the list". These put completions and splits on the fitted scale.
COMPLETION_BASE, PER_LETTER_BEGUN, SHORTEST_BEGINNING = 0.5, 0.7, 3
SPLIT_BASE, PER_LETTER_SPLIT = 8.5, 1.0
PER_PRIOR = 0.5
PER_PRIOR_IN_TEXT = 0.3  # more, since the fit saw each misspelling once, however often it is made
LEAST_FIRST_SCORE, LEAST_SCORE = -2.0, -6.0  # nothing is suggested under a chance of about 0.12, or listed under 0.002
MOST_CHANGED = 0.67  # the share of a word's letters that a plausible misspelling can change


class Ranked(NamedTuple):
    known: Ints  # the entry that each query is, or NOTHING
    entries: Ints  # [query, rank]
    chances: Floats
    pieces: Ints  # for each letter of a split query, the entry that ends there


def rank(vocabulary: Vocabulary, costs: Costs, queries: Spelled, top: int, in_text: bool) -> Ranked:
    lengths = np.diff(queries.offsets)[:, None]
    known, begun, choices = lookups.completions(queries, vocabulary.spelled, vocabulary.priors)
    asked = (known < 0) & (lengths[:, 0] > 0)
    mistyped, mistyped_scores = _mistyped(vocabulary, costs, queries, asked, max(SHORTLISTED, top), in_text)
    begun_scores = _completion_scores(vocabulary, begun, choices, lengths)
    split_scores, pieces = _splits(vocabulary, queries, lengths)

    # An entry that is both a completion and a correction keeps the better of its two scores.
    both = begun[:, :, None] == mistyped[:, None, :]
    begun_scores = np.maximum(begun_scores, np.where(both, mistyped_scores[:, None, :], -np.inf).max(axis=2))
    mistyped_scores[both.any(axis=1)] = -np.inf

    entries = np.hstack([mistyped, begun, np.full_like(lengths, SPLIT)])
    scores = np.hstack([mistyped_scores, begun_scores, split_scores])
    odds = np.exp(np.minimum(scores, 60))
    order = np.arange(len(scores))[:, None], np.argsort(-scores, axis=1, kind="stable")[:, :top]
    entries, scores, chances = entries[order], scores[order], odds[order] / (1 + odds.sum(axis=1, keepdims=True))
    entries[(scores < LEAST_SCORE) | (scores[:, :1] < LEAST_FIRST_SCORE) | (known >= 0)[:, None]] = NOTHING
    return Ranked(known, entries, chances, pieces)


def _completion_scores(vocabulary: Vocabulary, begun: Ints, choices: Ints, lengths: Ints) -> Floats:
    """`begun` are entries that start with the query, and `choices` counts all such entries."""
    scores = COMPLETION_BASE + PER_LETTER_BEGUN * np.minimum(lengths, 7) - np.log(np.maximum(choices, 1))[:, None]
    scores = scores + PER_PRIOR * (vocabulary.priors[begun] + 11)
    scores[(begun < 0) | (lengths < np.where(vocabulary.is_unspaced[begun], 2, SHORTEST_BEGINNING))] = -np.inf
    return scores


def _splits(vocabulary: Vocabulary, queries: Spelled, lengths: Ints) -> tuple[Floats, Ints]:
    worths, pieces = lookups.splits(queries, vocabulary.spelled, vocabulary.piece_worths, -np.inf)
    scores = SPLIT_BASE + PER_LETTER_SPLIT * lengths + worths[:, None]
    scores[lengths < 2] = -np.inf
    return scores, pieces


def _mistyped(
    vocabulary: Vocabulary, costs: Costs, queries: Spelled, asked: Bools, count: int, in_text: bool
) -> tuple[Ints, Floats]:
    found = vocabulary.candidates(queries, count, asked)
    entries = found[:, :, 0]
    tables = costs.singles, costs.doubles
    features = kernels.features(queries, vocabulary.spelled, vocabulary.priors, found, *tables)
    plausible = (entries >= 0) & (features[:, :, kernels.CHANGED] <= MOST_CHANGED)
    scores = np.full(entries.shape, -np.inf)
    scores[plausible] = costs.scores(features[plausible])
    if in_text:
        priors = vocabulary.priors[entries]
        scores += PER_PRIOR_IN_TEXT * (priors - priors[np.arange(len(priors)), scores.argmax(axis=1), None])
    return entries, scores
