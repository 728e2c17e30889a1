"""Jaccard over runs of words, the usual measure for near-duplicate documents."""

import re
import unicodedata
from functools import cache

from strsim.core.columns import refuse_columns
from strsim.core.sets import jaccard, word_grams
from strsim.text.lexicon import SYLLABLES, UNSPACED_LETTERS

LONGEST_FOLD = 4


@cache
def folded(character: str) -> str:
    """A character's part in a word: nothing, its letters, or a word of its own between two spaces."""
    if unicodedata.category(character)[0] not in "LMN":
        return " "
    letters = unicodedata.normalize("NFD", character.casefold())[:LONGEST_FOLD]
    return f" {character} " if re.match(f"[{SYLLABLES}{UNSPACED_LETTERS}]", character) else letters


def shingles(a: str, b: str, *, n: int = 2) -> float:
    """The runs of `n` words that both have, as a share of those that either has. Case and punctuation do not count.

    >>> shingles("The cat sat down.", "the cat sat up")
    0.5
    """
    refuse_columns(a, b)
    return jaccard(*(word_grams("".join(map(folded, text)).split() or [text], n) for text in (a, b)), n=n)
