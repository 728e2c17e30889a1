"""Finds the words of a text that a list lacks, leaving names, numbers, addresses and code alone."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

import numpy as np
import polars as pl

from strsim.spelling.answers import query_keys
from strsim.spelling.vocabulary import Vocabulary
from strsim.text.lexicon import SYLLABLES, UNSPACED_LETTERS

SURE_CHANCE, SURER_CHANCE = 0.85, 0.95  # for one edit, and for two
LONGEST_SPLIT = 9
LOOK_BACK = 40
_UNSPACED = SYLLABLES + UNSPACED_LETTERS
_SET_APART = re.compile(
    r"^(```|~~~)[\s\S]*?(?:^\1|\Z)|`[^`\n]+`|</?[a-zA-Z][^<>\n]*>|\b(?:[a-z]{2,8}://|www\.)[!-~]*|(?<=\])\([^()\s]*\)",
    re.MULTILINE,
)
_CHUNK = re.compile(rf"[{_UNSPACED}]+|[^\s—–…，。{_UNSPACED}]+")
_CODE_LIKE = re.compile(
    r"[\d@/\\=<>{}#$%^&|~+]|[^\W_]_+[^\W_]|\w(?:\.|::?|[(\[])\w|\w\(\)|^\W*(?:--?|(?<!\.)\.)\w|[a-z][A-Z]"
)
_SENTENCE_END = re.compile(r"(?:\A|[.!?。]['\"”’)\]*_]*\s|\n[ \t\r]*\n|[\r\n][ \t]*(?:[-*•>]|#+) |\r\r)[\W_]*\Z")
_TITLE = re.compile(r"\b(?:[A-Z]|Mr|Mrs|Ms|Dr|Prof|St|Mt|vs|e\.g|i\.e|cf)\.\s+\Z")


@cache
def _word_pattern() -> re.Pattern[str]:
    marks = "".join(chr(point) for point in range(0x300, 0x2000) if unicodedata.category(chr(point))[0] == "M")
    letters = rf"[^\W\d_](?:[^\W\d_]|[{marks}\u00ad\u200c\u200d])*"
    return re.compile(rf"{letters}(?:['’-]{letters})*")


def unknown_words(text: str, vocabulary: Vocabulary) -> pl.DataFrame:
    """`line` and `column` count from 1, and `start` from 0."""
    prose = _SET_APART.sub(lambda match: "0" * len(match[0]), text)
    unknown = _unknown_by_chunk(set(_CHUNK.findall(prose)), vocabulary)
    chunks = (chunk for chunk in _CHUNK.finditer(prose) if chunk[0] in unknown)
    found = [(chunk.start() + offset, word) for chunk in chunks for offset, word in unknown[chunk[0]]]
    names = {
        word for start, word in found if word[0].isupper() and (word.isupper() or not _opens_sentence(prose, start))
    }
    table = pl.DataFrame(
        [row for row in found if row[1] not in names], {"start": pl.Int64, "word": pl.String}, orient="row"
    )
    line_starts = np.array([0, *(match.end() for match in re.finditer(r"\r\n?|\n", text))])
    lines = np.searchsorted(line_starts, table["start"], "right")
    return pl.DataFrame({"line": lines, "column": table["start"] - line_starts[lines - 1] + 1}).hstack(table)


def _opens_sentence(text: str, start: int) -> bool:
    before = text[max(start - LOOK_BACK, 0) : start]
    return bool(_SENTENCE_END.search(before)) and not _TITLE.search(before)


def _unknown_by_chunk(chunks: set[str], vocabulary: Vocabulary) -> dict[str, list[tuple[int, str]]]:
    """For each distinct run of text between spaces, where its unknown words start."""
    runs = [chunk for chunk in chunks if re.match(f"[{_UNSPACED}]", chunk)]
    plain = (chunk for chunk in chunks.difference(runs) if not _CODE_LIKE.search(chunk))
    words = [(chunk, word) for chunk in plain for word in _word_pattern().finditer(chunk)]
    parts = [(chunk, word[0], word.start() + at, part) for chunk, word in words for at, part in _parts(word[0])]
    asked = sorted({text for _, whole, _, part in parts for text in (whole, part)})
    known = {text for text, has in zip(asked, vocabulary.has(query_keys(asked), in_phrases=True), strict=True) if has}
    unknown: dict[str, list[tuple[int, str]]] = {}
    for chunk, whole, offset, part in parts:
        if whole not in known and part not in known:
            unknown.setdefault(chunk, []).append((offset, part))
    if vocabulary.is_unspaced.any():
        for run, marks in zip(runs, vocabulary.strays(runs), strict=True):
            unknown[run] = [
                (gap.start(), run[gap.start() : gap.end()]) for gap in re.finditer(b"\x01+", marks.tobytes())
            ]
    return unknown


def _parts(word: str) -> Iterator[tuple[int, str]]:
    """What must be known if the whole is not: the pieces between hyphens, without the likes of 's, n't and l'."""
    stem = re.sub(r"(?i)n['’]t$", "", word)
    shortest = 2 if word.isalpha() else 3
    return ((part.start(), part[0]) for part in re.finditer(r"[^'’-]+", stem) if len(part[0]) >= shortest)


def confident(found: pl.DataFrame, best: pl.DataFrame) -> pl.DataFrame:
    """The unknown words whose first suggestion is near and sure, and that do not look like words the list lacks."""
    word, suggestion, length = pl.col("word"), pl.col("suggestion"), pl.col("word").str.len_chars()
    ending, growth = word.str.strip_prefix(suggestion), suggestion.str.len_chars().cast(pl.Int64) - length
    may_be_right = (
        ((ending != word) & ending.str.contains("^(s|es|d|ed|r|er|ly|e|n|en)$"))
        | (suggestion.str.contains(" ") & (length > LONGEST_SPLIT))  # a compound
        | ((word.str.len_bytes() > length) & (suggestion.str.len_bytes() == suggestion.str.len_chars()))  # a loan
    )
    is_ordinary = (length > 5) & (word == word.str.to_lowercase()) & (word.str.head(1) == suggestion.str.head(1))
    reach = pl.when(is_ordinary & (growth >= -1) & (pl.col("score") >= SURER_CHANCE)).then(2).otherwise(1)
    sure = (pl.col("score") >= SURE_CHANCE) & pl.col("distance").is_between(1, reach) & (length > 2) & ~may_be_right
    return found.join(best, left_on="word", right_on="query", maintain_order="left").filter(sure)


def replaced(text: str, fixes: pl.DataFrame) -> str:
    pieces, done = [], 0
    for start, word, suggestion in fixes.select("start", "word", "suggestion").iter_rows():
        pieces += [text[done:start], suggestion]
        done = start + len(word)
    return "".join([*pieces, text[done:]])
