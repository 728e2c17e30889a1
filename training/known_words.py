"""Builds the filter of English words, from SCOWL as Debian's `wamerican` and `wbritish` install it."""

from pathlib import Path

import polars as pl

from strsim.matcher import prepare
from strsim.matcher.prepare.encoding import word_filter
from strsim.text.normalizing import normalize

LISTS = (Path("/usr/share/dict/american-english"), Path("/usr/share/dict/british-english"))


def write_known_words():
    words = pl.Series([word for path in LISTS for word in path.read_text(encoding="utf-8").split() if "'" not in word])
    Path(prepare.__file__).with_name("known_words.bin").write_bytes(word_filter(normalize(words).unique()).tobytes())
