"""`strsim.WordList`."""

import os
from collections.abc import Iterable, Mapping
from threading import Lock
from typing import Any, Self, TypeAlias

import polars as pl

from strsim.errors import InputError, LimitError, OptionError
from strsim.files.sources import PathLike
from strsim.files.word_lists import ListedWords, read_word_list
from strsim.runtime.arrays import slices
from strsim.runtime.threads import run_chunks
from strsim.spelling import answers, running_text
from strsim.spelling.answers import LONGEST_QUERY, Suggestion, Suggestions
from strsim.spelling.costs import fitted_costs
from strsim.spelling.exact import ExactRanking, widening_criteria
from strsim.spelling.vocabulary import Vocabulary
from strsim.wording import quoted

QUERIES_PER_CHUNK = 500
MOST_SUGGESTIONS = 1000

Words: TypeAlias = Iterable[str] | Mapping[str, float] | ListedWords


class WordList:
    """Build once, then ask from any number of threads.

    `words` holds the entries, or maps each to how common it is. `measure` and `max_distance` give a plain, exact
    ranking in place of the fitted one.

    >>> WordList(["receive", "recipe", "relieve"]).suggest("Recieve")[0].word
    'Receive'
    """

    def __init__(
        self,
        words: Words,
        *,
        measure: str | None = None,
        max_distance: float | None = None,
        workers: int | None = None,
    ) -> None:
        measure = None if measure == "auto" else measure
        self._criteria = widening_criteria(measure, max_distance) if measure or max_distance is not None else None
        self._workers, self._lock = workers, Lock()
        self._lists: list[pl.DataFrame] = []
        self._built: tuple[Vocabulary, ExactRanking | None] | None = None
        self.add(words)
        if not self._lists:
            raise InputError("the word list is empty")

    @classmethod
    def read(cls, path: PathLike, column: str | None = None, *, counts: bool = True, **options: Any) -> Self:
        """From lines, lines with counts, a table's column or a Hunspell dictionary."""
        return cls(read_word_list(path, column, counts=counts), **options)

    def add(self, words: Words) -> None:
        """Entries with no count are taken to be of average frequency. The index is built again at the next query."""
        table = _as_entries(words)
        with self._lock:
            if table.height:
                self._lists.append(table)
                self._built = None

    def __len__(self) -> int:
        return len(self._ready()[0].keys)

    def __contains__(self, word: str) -> bool:
        return bool(self._ready()[0].has(answers.query_keys([word]))[0])

    def suggest(self, word: str, top: int = 5) -> list[Suggestion]:
        """Best first. A word in the list gives its own entry, and one like nothing in it gives an empty list."""
        suggestions = self._suggestions(_as_texts([word]), top)
        rows = zip(
            suggestions.words,
            suggestions.ranks.tolist(),
            suggestions.distances.tolist(),
            suggestions.scores.tolist(),
            strict=True,
        )
        return [Suggestion(word, "suggested" if rank else "known", *figures) for word, rank, *figures in rows]

    def suggest_many(self, words: Iterable[str], top: int = 5) -> pl.DataFrame:
        """The table that `strsim suggest` writes."""
        return self._table(_as_texts(words), top, in_text=False)

    def _table(self, queries: list[str], top: int, *, in_text: bool) -> pl.DataFrame:
        chunks = [queries[part] for part in slices(len(queries), QUERIES_PER_CHUNK)] or [[]]

        def answer(chunk: list[str]) -> pl.DataFrame:
            return answers.as_table(chunk, self._suggestions(chunk, top, in_text))

        return pl.concat(run_chunks(answer, chunks, self._workers, "Suggesting"), how="vertical_relaxed")

    def check(self, text: str, top: int = 5) -> pl.DataFrame:
        """The unknown words of running text: `line`, `column`, `word` and a list of `suggestions`."""
        found = running_text.unknown_words(text, self._ready()[0])
        offered = self._table(found["word"].unique().to_list(), top, in_text=True)
        lists = offered.group_by(word="query").agg(suggestions=pl.col("suggestion").drop_nulls())
        return found.join(lists, on="word", maintain_order="left").drop("start")

    def fix(self, text: str) -> str:
        """The text with only the confident corrections made."""
        return self._fixed(text)[0]

    def _fixed(self, text: str) -> tuple[str, int, int]:
        """Also the counts of words corrected and of unknown words left."""
        if self._criteria:
            raise OptionError("only the fitted ranking knows when it is confident; leave out the measure and distance")
        found = running_text.unknown_words(text, self._ready()[0])
        fixes = running_text.confident(found, self._table(found["word"].unique().to_list(), 1, in_text=True))
        return running_text.replaced(text, fixes), fixes.height, found.height - fixes.height

    def _suggestions(self, queries: list[str], top: int, in_text: bool = False) -> Suggestions:
        if not 1 <= top <= MOST_SUGGESTIONS:
            raise OptionError(f"top runs from 1 to {MOST_SUGGESTIONS:,}, not {top}")
        (vocabulary, exact), keys = self._ready(), answers.query_keys(queries)
        if exact:
            return answers.recased(vocabulary, queries, exact.suggestions(keys, top))
        suggestions = answers.likely_suggestions(vocabulary, fitted_costs(vocabulary.is_english), keys, top, in_text)
        return answers.recased(vocabulary, queries, suggestions)

    def _ready(self) -> tuple[Vocabulary, ExactRanking | None]:
        with self._lock:
            if self._built is None:
                self._lists = [pl.concat(self._lists)]
                words, counts = self._lists[0]
                positive = counts.filter(counts > 0).to_numpy()
                least, average = (positive.min() / 2, positive.mean()) if len(positive) else (1.0, 1.0)
                vocabulary = Vocabulary(words, counts.fill_null(average).clip(least))
                self._built = vocabulary, ExactRanking(vocabulary, self._criteria) if self._criteria else None
            return self._built


def _as_texts(words: Iterable[Any]) -> list[str]:
    if isinstance(words, str | bytes | os.PathLike) or not isinstance(words, Iterable):
        raise InputError(f"expected a list of words, not {type(words).__name__}; WordList.read takes a file")
    texts = [word if type(word) is str else "" if _is_gap(word) else str(word) for word in words]
    try:
        "".join(texts).encode()
    except UnicodeError:
        raise InputError("a word is not valid text; decode its source again") from None
    return texts


def _is_gap(value: object) -> bool:
    return value is None or str(value) in ("nan", "<NA>")


def _as_entries(words: Any) -> pl.DataFrame:
    counts = None
    if isinstance(words, ListedWords):
        words, counts = words.words, words.counts
    elif isinstance(words, Mapping):
        counts = pl.Series(list(words.values()), dtype=pl.Float64, strict=False)
        if not (counts.is_finite() & (counts >= 0)).fill_null(False).all():
            raise InputError("every count must be a number, 0 or more")
    words = words.cast(pl.String) if isinstance(words, pl.Series) else pl.Series(_as_texts(words), dtype=pl.String)
    table = pl.DataFrame({"word": words.str.replace_all(r"[\r\n]+", " ").str.strip_chars()})
    table = table.with_columns(count=pl.lit(counts, pl.Float64)).filter(pl.col("word").str.contains(r"[^\s\p{Cf}]"))
    for word in table["word"].filter(table["word"].str.len_chars() > LONGEST_QUERY).head(1):
        raise LimitError(
            f"{quoted(word)} has over {LONGEST_QUERY:,} characters, the limit for an entry; put one on each line"
        )
    return table
