"""Text as a column of its lines."""

import polars as pl

CHARACTERS_AT_ONCE = 1_000_000  # splitting takes ten times the text's size, so it is done in parts


def filled_lines(text: str) -> pl.Series:
    """Stripped, without the blank ones, whatever the line ends."""
    parts, start = [pl.Series(dtype=pl.String)], 0
    text = text.replace("\r", "\n")
    while start < len(text):
        stop = text.find("\n", start + CHARACTERS_AT_ONCE) + 1 or len(text)
        lines = pl.Series([text[start:stop]]).str.split("\n").explode().str.strip_chars()
        parts.append(lines.filter(lines != ""))
        start = stop
    return pl.concat(parts)
