"""Keys that are equal for English words that sound alike."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import jellyfish

if TYPE_CHECKING:
    import polars as pl


def sound_keys(values: "pl.Series", code: Callable[[str], str]) -> "pl.Series":
    """Word by word. A word with no sound, or with anything but the letters a to z, stands for itself."""
    import polars as pl

    from strsim.text.normalizing import normalize

    words = normalize(values).str.split(" ")
    known = words.explode().drop_nulls().unique()
    known = known.filter(known.str.contains("^[a-z]+$"))
    codes = pl.Series(list(map(code, known.to_list())), dtype=pl.String)
    return words.list.eval(pl.element().replace(known, codes.zip_with(codes != "", known))).list.join(" ")


def soundex_keys(values: "pl.Series") -> "pl.Series":
    return sound_keys(values, jellyfish.soundex)


def metaphone_keys(values: "pl.Series") -> "pl.Series":
    return sound_keys(values, jellyfish.metaphone)


def soundex(text: str) -> str:
    """The Soundex key of each word.

    >>> soundex("Robert Müller")
    'R163 M460'
    """
    import polars as pl

    return str(soundex_keys(pl.Series([text]))[0])


def metaphone(text: str) -> str:
    """The Metaphone key of each word.

    >>> metaphone("Knight"), metaphone("nite")
    ('NT', 'NT')
    """
    import polars as pl

    return str(metaphone_keys(pl.Series([text]))[0])
