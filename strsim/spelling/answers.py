"""Turns ranked entries into suggestions, in the case in which each query was typed."""

from typing import Literal, NamedTuple

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from strsim.runtime.arrays import Floats, Ints
from strsim.spelling.costs import Costs
from strsim.spelling.letters import fold, spell
from strsim.spelling.ranking import NOTHING, SPLIT, rank
from strsim.spelling.vocabulary import Vocabulary

LONGEST_QUERY = 1000


class Suggestions(NamedTuple):
    """A row for each suggestion, by query and then by rank. Rank 0 is the query itself, found in the list."""

    queries: Ints
    ranks: Ints
    words: list[str]
    distances: Ints | Floats
    scores: Floats


class Suggestion(NamedTuple):
    """`score` is the estimated chance that this was meant, or under a named measure, the similarity."""

    word: str
    status: Literal["known", "suggested"]
    distance: float
    score: float


def query_keys(queries: list[str]) -> list[str]:
    """Folded in one call. A query too long to be any entry's misspelling becomes blank."""
    lines = "\n".join(query.strip().replace("\n", " ") if len(query) <= LONGEST_QUERY else "" for query in queries)
    return fold(lines).split("\n") if queries else []


def likely_suggestions(
    vocabulary: Vocabulary, costs: Costs, keys: list[str], top: int, in_text: bool = False
) -> Suggestions:
    spelled = spell(keys)
    ranked = rank(vocabulary, costs, spelled, top, in_text)
    table = np.hstack([ranked.known[:, None], ranked.entries])
    queries, ranks = np.nonzero(table != NOTHING)
    entries = table[queries, ranks]
    words = vocabulary.words_at(np.maximum(entries, 0))
    for row in np.flatnonzero(entries == SPLIT).tolist():
        pieces = ranked.pieces[spelled.offsets[queries[row]] : spelled.offsets[queries[row] + 1]]
        words[row] = " ".join(vocabulary.words_at(pieces[pieces >= 0]))
    offered = fold("\n".join(words)).split("\n") if words else []
    distances = cpdist(np.array(keys, object)[queries], offered, scorer=OSA.distance, dtype=np.int32)
    return Suggestions(
        queries, ranks, words, distances, np.where(ranks == 0, 1, ranked.chances[queries, ranks - 1]).round(4)
    )


def in_case_of(query: str, word: str) -> str:
    """An entry's own capitals stay.

    >>> in_case_of("Teh", "the"), in_case_of("TEH", "the"), in_case_of("Ipdo", "iPod")
    ('The', 'THE', 'iPod')
    """
    if query.isupper() and len(query) > 1:
        return word.upper()
    if not (query[:1].isupper() and word.islower()):
        return word
    parts = word.split(" ") if " " in query and query.istitle() else [word]
    return " ".join(part[:1].upper() + part[1:] for part in parts)


def recased(vocabulary: Vocabulary, queries: list[str], suggestions: Suggestions) -> Suggestions:
    """Only the queries that have a capital need any work."""
    has_capital = np.array([query != query.lower() for query in queries], np.bool_)
    for row in np.flatnonzero(has_capital[suggestions.queries]).tolist():
        query = queries[suggestions.queries[row]].strip()
        if suggestions.ranks[row]:
            suggestions.words[row] = in_case_of(query, suggestions.words[row])
        elif query in vocabulary.other_spellings:
            suggestions.words[row] = query
    return suggestions


def as_table(queries: list[str], suggestions: Suggestions) -> pl.DataFrame:
    """Every query has at least one row."""
    unanswered = np.flatnonzero(np.bincount(suggestions.queries, minlength=len(queries)) == 0)
    places = np.concatenate([suggestions.queries, unanswered])
    order = np.argsort(places, kind="stable")
    rows = pl.Series(order).set(pl.Series(order >= len(suggestions.queries)), None)
    status = np.append(np.minimum(suggestions.ranks, 1), np.full(len(unanswered), 2))[order]
    return pl.DataFrame(
        {
            "query": pl.Series(queries, dtype=pl.String).gather(places[order]),
            "status": pl.Series(["known", "suggested", "none"]).gather(status),
            "suggestion": pl.Series(suggestions.words, dtype=pl.String).gather(rows),
            "rank": pl.Series(np.maximum(suggestions.ranks, 1)).gather(rows),
            "distance": pl.Series(suggestions.distances).gather(rows),
            "score": pl.Series(suggestions.scores, dtype=pl.Float64).gather(rows),
        }
    )
