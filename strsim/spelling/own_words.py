"""The words that a project uses, which a dictionary may lack."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from strsim.runtime.arrays import slices

SHORTEST, SHORTEST_FOR_TWO_EDITS, MOST_NEAR = 4, 8, 3
CELLS_AT_ONCE = 20_000_000
_WORD = r"\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{Lu}+"  # maxRetries and max_retries each hold two
# Comments and strings, roughly, in most languages. They are prose, and have typos as other prose does.
_NOT_NAMES = (
    r'(?s:""".*?""")|"(?:[^"\\\n]|\\.)*"|`[^`]*`|'
    r"(?s:'{3}.*?'{3})|'(?:[^'\\\n]|\\.)*'|(?s:/\*.*?\*/)|(?:#|//|--\s).*|>[^<>(){};=]+</"
)


def own_words(texts: Iterable[tuple[str, bool]]) -> pl.DataFrame:
    """For each lower-case `key`: its `mentions`, the `files` that have it, and whether it is `in_code` as a name.

    Each text comes with whether it is source code.
    """
    table = pl.DataFrame(list(texts), {"text": pl.String, "is_code": pl.Boolean}, orient="row").with_row_index("file")

    def words(text: pl.Expr) -> pl.DataFrame:
        found = table.select("file", key=text.str.extract_all(_WORD)).explode("key").drop_nulls()
        return found.with_columns(pl.col("key").str.to_lowercase())

    names = words(pl.when("is_code").then("text").str.replace_all(_NOT_NAMES, " "))["key"].unique()
    counted = words(pl.col("text")).group_by("key").agg(mentions=pl.len(), files=pl.col("file").n_unique())
    return counted.with_columns(in_code=pl.col("key").is_in(names.implode()))


def near_misses(typed: Sequence[str], entries: Sequence[str]) -> pl.DataFrame:
    """The entries that each `word` is one edit from, or two if it is long, as its `suggestion`, whatever the case."""
    typed, entries = ([word for word in words if len(word) >= SHORTEST] for words in (typed, entries))
    keys, rows = [entry.lower() for entry in entries], []
    for part in slices(len(typed), CELLS_AT_ONCE // (len(entries) + 1) + 1):
        words = typed[part]
        distances = cdist([word.lower() for word in words], keys, scorer=OSA.distance, score_cutoff=2, dtype=np.uint8)
        most = np.array([1 + (len(word) >= SHORTEST_FOR_TWO_EDITS) for word in words], np.uint8)[:, None]
        near = np.argwhere((distances <= most) & (distances > 0)).tolist()
        rows += [(words[word], entries[entry], int(distances[word, entry])) for word, entry in near]
    table = pl.DataFrame(rows, {"word": pl.String, "suggestion": pl.String, "distance": pl.Int64}, orient="row")
    return table.sort("distance", maintain_order=True).group_by("word", maintain_order=True).head(MOST_NEAR)
