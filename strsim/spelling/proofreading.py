"""Decides, for the unknown words of some texts, which are flagged and which can be corrected unasked."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import polars as pl

from strsim.files.prose.masking import Prose
from strsim.runtime.arrays import Floats
from strsim.spelling import running_text, typos, usage
from strsim.spelling.answers import query_keys
from strsim.spelling.dictionaries import Dictionary
from strsim.spelling.running_text import HEADING, OPENING, WITHIN

# Chances of a typo: to correct a word, to do so where there is cause for doubt, and to flag one that may be a name.
SURE, SURER, LIKELY = 0.88, 0.995, 0.5
NEARBY = 150  # characters
EVERYDAY = 4  # on the Zipf scale. A word so common is not odd, though a short list may lack it
FARTHEST_FIX = 2
SEVERAL = 3  # a word that is used so often is taken to be meant
CAPITALISES_NOUNS = ("de",)


class Unknown(NamedTuple):
    places: pl.DataFrame  # a row for each use: `text`, its number, and the columns of `unknown_words`
    words: pl.DataFrame  # a row for each word: its `suggestions`, and the first one's `distance` and `score`
    features: pl.DataFrame  # for those that have a suggestion, which come first


def unknown_in(
    texts: Sequence[tuple[str, Prose]],
    dictionary: Dictionary,
    accepted: Iterable[str],
    suggest: Callable[[list[str]], pl.DataFrame],
) -> Unknown:
    parts = (running_text.unknown_words(*own, dictionary).with_columns(text=at) for at, own in enumerate(texts))
    places = pl.concat(parts)
    keys = pl.Series(query_keys(places["word"].to_list()), dtype=pl.String)
    places = places.filter(~keys.is_in(query_keys(list(accepted))))
    words = (
        suggest(places["word"].unique().sort().to_list())
        .group_by(word="query", maintain_order=True)
        .agg(pl.col("suggestion", "distance", "score").first(), suggestions=pl.col("suggestion").drop_nulls())
        .sort(pl.col("suggestion").is_null(), "word")
    )
    used = set().union(*(running_text.words_in(prose) for _, prose in texts))
    return Unknown(places, words, typos.features(words.drop_nulls("suggestion"), dictionary, used))


def judged(unknown: Unknown, language: str | None, chances: Floats | None = None) -> pl.DataFrame:
    """The uses that are flagged, each with its `suggestions`, and its `fix` if that is sure."""
    chances = typos.chances(unknown.features, typos.fitted()) if chances is None else chances
    pairs = unknown.words.select("word", "suggestion").iter_rows()
    words = unknown.words.with_columns(
        chance=pl.Series(chances, dtype=pl.Float64).extend_constant(0.0, unknown.words.height - len(chances)),
        use=usage.zipf(unknown.words["word"], language or "en"),
        may_be_right=pl.Series(
            [not meant or typos.may_be_right(word, meant) for word, meant in pairs], dtype=pl.Boolean
        ),
    )
    word, place, chance = pl.col("word"), pl.col("place"), pl.col("chance")
    is_rare = pl.len().over(word.str.to_lowercase()) < SEVERAL
    is_shouted = word.str.contains(r"^\p{Lu}.*\p{Lu}")
    has_own_capital = word.str.contains(r"^\p{Lu}") & (place == WITHIN) & (language not in CAPITALISES_NOUNS)
    is_name = has_own_capital.any().over("word") | is_shouted
    looks_mistyped = is_rare & (chance >= LIKELY) & ~pl.col("may_be_right") & (word.str.len_chars() > 4)
    # Among other odd words, as in dialect or another language, an odd word is likelier to be meant.
    odd, start = pl.col("is_odd"), pl.col("start")
    nearby = odd.rolling_sum_by(start, f"{NEARBY}i") + odd.rolling_sum_by(-start, f"{NEARBY}i")
    is_sure = (
        (chance >= pl.when((pl.col("odd_nearby") > 1) | (pl.len().over("word") > 1)).then(SURER).otherwise(SURE))
        & (
            pl.col("distance")
            <= pl.when(word.str.contains(r"^\p{Lu}") & (place != OPENING)).then(1).otherwise(FARTHEST_FIX)
        )
        & is_rare
        & ~(is_name | pl.col("may_be_right") | pl.col("is_piece"))
    )
    return (
        unknown.places.join(words, "word", maintain_order="left")
        .with_columns(is_odd=((chance < LIKELY) & ~is_name & (pl.col("use") < EVERYDAY)).cast(pl.Int32))
        .with_columns(odd_nearby=nearby.over("text"))
        .with_columns(fix=pl.when(is_sure).then("suggestion"))
        .filter(~is_name | (looks_mistyped & (~is_shouted | (place == HEADING))))
        .select("text", "line", "column", "start", "word", "suggestions", "fix")
    )
