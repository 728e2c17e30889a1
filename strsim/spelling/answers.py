"""Ranked entries as words again, in the case in which each query was typed."""

from typing import Literal, NamedTuple

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from strsim.arrays import Floats, Ints
from strsim.spelling.costs import Costs
from strsim.spelling.letters import fold, spell
from strsim.spelling.ranking import NOTHING, SPLIT, rank
from strsim.spelling.vocabulary import Vocabulary

LONGEST_QUERY = 1000


class Offers(NamedTuple):
    """A row for each thing offered, by query and then by rank. Rank 0 is the query itself, found in the list."""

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


def likely_offers(vocabulary: Vocabulary, costs: Costs, keys: list[str], top: int, in_text: bool = False) -> Offers:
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
    return Offers(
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


def recased(vocabulary: Vocabulary, queries: list[str], offers: Offers) -> Offers:
    """Only the queries that have a capital need any work."""
    has_capital = np.array([query != query.lower() for query in queries], np.bool_)
    for row in np.flatnonzero(has_capital[offers.queries]).tolist():
        query = queries[offers.queries[row]].strip()
        if offers.ranks[row]:
            offers.words[row] = in_case_of(query, offers.words[row])
        elif query in vocabulary.other_spellings:
            offers.words[row] = query
    return offers


def as_table(queries: list[str], offers: Offers) -> pl.DataFrame:
    """Every query has at least one row."""
    unanswered = np.flatnonzero(np.bincount(offers.queries, minlength=len(queries)) == 0)
    places = np.concatenate([offers.queries, unanswered])
    order = np.argsort(places, kind="stable")
    rows = pl.Series(order).set(pl.Series(order >= len(offers.queries)), None)
    status = np.append(np.minimum(offers.ranks, 1), np.full(len(unanswered), 2))[order]
    return pl.DataFrame(
        {
            "query": pl.Series(queries, dtype=pl.String).gather(places[order]),
            "status": pl.Series(["known", "suggested", "none"]).gather(status),
            "suggestion": pl.Series(offers.words, dtype=pl.String).gather(rows),
            "rank": pl.Series(np.maximum(offers.ranks, 1)).gather(rows),
            "distance": pl.Series(offers.distances).gather(rows),
            "score": pl.Series(offers.scores, dtype=pl.Float64).gather(rows),
        }
    )
