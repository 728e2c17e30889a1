"""Prose as a sequence of words and marks, in the form in which their neighbours are counted."""

import polars as pl

from strsim.files.prose.masking import BREAK

EDGE, CODE = "|", "0"  # where the flow of the text stops; and a number, a name from a program or hidden code
_TOKEN = r"[\w\u00ad]+(?:['’.:@/\\][\w\u00ad]+)*|[\s\x1f]+|."
_MARKS = {
    **dict.fromkeys(".!?", "."),
    **dict.fromkeys(":;", ":"),
    **dict.fromkeys("\"“”'‘’", '"'),
    **{mark: mark for mark in ",()-|"},
}


def tokens_of(text: str) -> pl.DataFrame:
    """Each token as `typed`, with its `key`, its `start`, and whether it `is_free`: not joined to its neighbours.

    >>> tokens_of("It’s 2 kg,\\n\\nos.path")["key"].to_list()
    ['|', "it's", '0', 'kg', ',', '|', '0', '|']
    """
    typed, key = pl.col("typed"), pl.col("key")
    pieces = pl.Series("typed", [f"{BREAK} {text} {BREAK}"]).str.extract_all(_TOKEN).explode().to_frame()
    is_space = typed.str.contains(r"^[\s\x1f]")
    kinds = pieces.unique().with_columns(
        key=pl.when(is_space)
        .then(pl.when(typed.str.contains(r"\x1f|\n\s*\n|\r\s*\r")).then(pl.lit(EDGE)))
        .when(typed.str.contains(r"^[\p{L}\p{M}\u00ad'’]*\p{L}\p{M}*$") & ~typed.str.contains(r"\p{Ll}\p{Lu}"))
        .then(typed.str.to_lowercase().str.replace_many({"’": "'", "\u00ad": ""}))
        .when(typed.str.contains(r"\w"))
        .then(pl.lit(CODE))
        .otherwise(typed.replace_strict(_MARKS, default="#")),
        opens=is_space | (typed == "("),
        closes=is_space | typed.is_in(list(".,:;!?)")),
    )
    length = typed.str.len_chars().cast(pl.Int64)
    return (
        pieces.join(kinds, "typed", "left", maintain_order="left")
        .select(
            typed,
            key,
            start=length.cum_sum() - length - 2,
            is_free=pl.col("opens").shift() & pl.col("closes").shift(-1),
        )
        .drop_nulls("key")
        .filter(~key.is_in([CODE, EDGE]) | key.ne_missing(key.shift()))
        .with_columns(pl.col("is_free").fill_null(False))
    )
