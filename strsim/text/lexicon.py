"""The word tables, and rewriting normalised text with them."""

from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files

import polars as pl

from strsim.text.editing import Rewriter
from strsim.text.normalizing import normalize

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# The same scripts for Python's own patterns: those with a character for each syllable, and those with letters.
SYLLABLES, UNSPACED_LETTERS = (
    "\u3041-\u30fa\u30fc\u3400-\u9fff\U00020000-\U0003ffff",
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff",
)


@cache
def lines_of(table: str) -> list[list[str]]:
    text = files("strsim.text").joinpath("tables", f"{table}.txt").read_text(encoding="utf-8")
    return [line.split(", ") for line in text.splitlines() if not line.startswith("#")]


def words_of(*tables: str) -> list[str]:
    return list(dict.fromkeys(word for table in tables for line in lines_of(table) for word in line))


def standard_forms(*tables: str) -> dict[str, str]:
    return {word: line[0] for table in tables for line in lines_of(table) for word in line[1:]}


def own_forms(synonyms: Mapping[str, str], ignored: Iterable[str], mode: str) -> dict[str, str]:
    """A user's synonyms and ignored words, normalised as the text will be. A chain is followed to its end."""
    typed = {**synonyms, **dict.fromkeys(ignored, "")}
    sides = (normalize(pl.Series(list(side), dtype=pl.String), mode) for side in (typed, typed.values()))
    forms = {old.strip(): new.strip() for old, new in zip(*sides, strict=True) if old.strip()}

    def final(word: str) -> str:
        seen = []
        while word in forms and word not in seen:
            seen.append(word)
            word = forms[word]
        return min(seen[seen.index(word) :]) if word in seen else word

    return {word: final(word) for word in forms}


def umlaut_forms(values: pl.Series) -> dict[str, str]:
    """For each word with an umlaut, the spelling with an e: "moellner" is read as "möllner" is."""
    values = values.filter(values.str.len_bytes() > values.str.len_chars()).unique()
    marked = values.filter(values.str.contains(r"[äöüøåÄÖÜØÅ\u0308]")).str.normalize("NFC").str.to_lowercase()
    words = marked.str.extract_all(r"\pL*[äöüøå]\pL*").explode().drop_nulls().unique().sort()
    spelled = words.str.replace_many({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
    return dict(zip(normalize(spelled), normalize(words), strict=True))


def rewritten(keys: pl.Series, forms: Mapping[str, str]) -> pl.Series:
    """Replace whole words and phrases, longest first. A value that would be left empty stays as it was."""
    return Rewriter(forms)(keys)
