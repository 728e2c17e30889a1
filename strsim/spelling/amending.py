"""Changes to the ranked suggestions: for a Hunspell dictionary's verdicts and compounds, and for parts of phrases."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from strsim.files.hunspell import Hunspell
from strsim.spelling.answers import Suggestions
from strsim.spelling.dictionaries import Dictionary

Row = tuple[int, str, float, float]  # rank, word, distance and score

ELIDING = ("fr", "it")
SHORTEST_COMPOUND, LONGEST_COMPOUND = 8, 50
COMPOUND_CHANCE = 0.8  # shared among the compounds one edit away. A guess, and too low for `--fix` to act on


def rows_by_query(suggestions: Suggestions) -> dict[int, list[Row]]:
    rows: dict[int, list[Row]] = defaultdict(list)
    queries, ranks, words, distances, scores = suggestions
    every = zip(ranks.tolist(), words, distances.tolist(), scores.tolist(), strict=True)
    for query, row in zip(queries.tolist(), every, strict=True):
        rows[query].append(row)
    return rows


def from_rows(rows: Mapping[int, list[Row]], like: Suggestions) -> Suggestions:
    flat = [(query, *row) for query in sorted(rows) for row in rows[query]]
    queries, ranks, words, distances, scores = zip(*flat, strict=True) if flat else [()] * 5
    places = np.array(queries, np.int64), np.array(ranks, np.int64)
    return Suggestions(
        *places, list(words), np.array(distances, like.distances.dtype.name), np.array(scores, np.float64)
    )


def ranked(rows: list[Row], top: int) -> list[Row]:
    """In the order given, with each word once."""
    once = {row[1]: row for row in reversed(rows)}
    words = list(dict.fromkeys(row[1] for row in rows))[:top]
    return [(rank, word, *once[word][2:]) for rank, word in enumerate(words, 1)]


def elisions(dictionary: Dictionary, queries: list[str]) -> list[str]:
    """The likes of l' and qu' that start each query. The index has only the words that follow them."""
    if not dictionary.hunspells or dictionary.language not in ELIDING:
        return [""] * len(queries)
    return [found[0] if (found := re.match(r"\w{1,6}['’](?=\w\w)", query.strip())) else "" for query in queries]


def with_verdicts(
    dictionary: Dictionary, queries: list[str], heads: list[str], found: Suggestions, top: int
) -> Suggestions:
    rows = rows_by_query(found)
    for place, (query, is_known) in enumerate(zip(map(str.strip, queries), dictionary.knows(queries), strict=True)):
        own = [(rank, heads[place] + word, distance, score) for rank, word, distance, score in rows[place]]
        own = [row for row in own if not heads[place] or dictionary.knows([row[1]])[0]]
        if is_known:
            rows[place] = own if own and not own[0][0] else [(0, query, 0, 1.0)]
            continue
        # An entry that the query equals in all but case becomes a suggestion.
        if not own or own[0][2] > 1 or " " in own[0][1]:
            compounds = [word for own in dictionary.hunspells for word in _near(own, query, dictionary.has_every_form)]
            own = [(1, word, 1, round(COMPOUND_CHANCE / len(compounds), 4)) for word in compounds] + [
                (rank, word, distance, round(score * (1 - COMPOUND_CHANCE * bool(compounds)), 4))
                for rank, word, distance, score in own
            ]
        rows[place] = ranked(own, top)
    return from_rows(rows, found)


def _near(hunspell: Hunspell, word: str, has_every_form: bool) -> list[str]:
    """The words one edit away that the index may lack: compounds, and forms where it has only some."""
    may_be_lacking = not has_every_form or (hunspell.makes_compounds and len(word) >= SHORTEST_COMPOUND)
    if not (may_be_lacking and len(word) <= LONGEST_COMPOUND and word.isalpha()):
        return []
    letters = "".join(letter for letter in hunspell.letters if letter.islower()) or "abcdefghijklmnopqrstuvwxyz"
    return list(filter(hunspell.accepts, dict.fromkeys([word.capitalize(), *_one_edit(word, letters)])))


def _one_edit(word: str, letters: str) -> Iterator[str]:
    """The likelier kinds first. The first letter stays."""
    cuts = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]
    yield from (head + tail[1] + tail[0] + tail[2:] for head, tail in cuts if tail[1:])
    yield from (head + head[-1] + tail for head, tail in cuts)
    yield from (head + tail[1:] for head, tail in cuts)
    yield from (head + letter + tail[skip:] for skip in (0, 1) for head, tail in cuts for letter in letters)
