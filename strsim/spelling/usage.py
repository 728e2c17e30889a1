"""How often words are used in their language, from wordfreq. It lists common misspellings too, so it is no verdict."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import version

import numpy as np
import polars as pl

from strsim.runtime import disk_cache
from strsim.runtime.arrays import Floats
from strsim.text.lexicon import lines_of

UNSEEN = 0.3  # on the Zipf scale, which is the log of uses in a billion words. wordfreq's lists stop at 1


def language_of(words: pl.Series) -> str | None:
    """The language whose commonest words the list has."""
    signs = lines_of("language_signs")
    present = set(words.filter(words.is_in([word for line in signs for word in line[1:]])))
    return next((language for language, *own in signs if present.issuperset(own)), None)


@cache
def _table(language: str) -> pl.DataFrame:
    def build() -> pl.DataFrame:
        import wordfreq

        shares = wordfreq.get_frequency_dict(language) if language in wordfreq.available_languages() else {}
        table = pl.DataFrame({"word": [*shares], "zipf": [*shares.values()]}, {"word": pl.String, "zipf": pl.Float64})
        return table.with_columns(pl.col("zipf").log10() + 9)

    return disk_cache.remembered(f"usage.{language}", version("wordfreq") + version("polars"), build)


def common_words(language: str) -> list[str]:
    return _table(language)["word"].to_list()


def zipf(words: pl.Series | Sequence[str], language: str | None) -> Floats:
    words = pl.Series(words, dtype=pl.String)
    if language is None or words.is_empty():
        return np.full(len(words), UNSEEN)
    keys = words.str.to_lowercase().str.replace_many({"ß": "ss", "’": "'", "ς": "σ"}).to_frame("word")
    return keys.join(_table(language), "word", "left", maintain_order="left")["zipf"].fill_null(UNSEEN).to_numpy()
