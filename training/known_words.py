"""Builds the filter of known words and names.

English is SCOWL, as Debian's `wamerican` and `wbritish` install it. Other languages, and which words are common, are
from wordfreq. Names are from Faker's locales, and from the US census of 1990 as the package `names` holds it.
"""

import importlib
import pkgutil
from importlib.resources import files
from pathlib import Path

import polars as pl

from strsim.matcher import prepare
from strsim.matcher.prepare.encoding import word_filter
from strsim.text.normalizing import normalize

LISTS = (Path("/usr/share/dict/american-english"), Path("/usr/share/dict/british-english"))
LANGUAGES = "de fr es it pt nl pl sv da nb cs tr ru uk el ar fa he hi".split()
RAREST, RAREST_COMMON = 600, 490  # in centibels: once in a million words, and once in 80,000
RAREST_GERMAN = 640  # its compounds spread it over more words
CENSUS_SURNAMES = 19_000  # rarer ones include many slips
SLIP_MARGIN = (
    100  # a word must be ten times as frequent in its language as in English text, or it may be an English slip
)


def _centibels(language, rarest):
    from wordfreq import get_frequency_list

    return {word: level for level, words in enumerate(get_frequency_list(language)[:rarest]) for word in words}


def _names():
    from faker.providers import person

    for module in pkgutil.iter_modules(person.__path__):
        provider = importlib.import_module(f"{person.__name__}.{module.name}").Provider
        for attribute, values in vars(provider).items():
            if "name" in attribute and "format" not in attribute and isinstance(values, list | tuple | dict):
                yield from (value for value in values if isinstance(value, str))
    for name in ("dist.all.last", "dist.female.first", "dist.male.first"):
        yield from (line.split()[0] for line in (files("names") / name).read_text().splitlines()[:CENSUS_SURNAMES])


def _keys(words):
    keys = normalize(pl.Series(list(words))).str.split(" ").explode().unique()
    return keys.filter(keys.str.contains(r"^[\pL\pM]{2,}$") & ~keys.str.contains(r"[\u0e00-\U0003ffff]"))


def write_known_words():
    english = {word for path in LISTS for word in path.read_text(encoding="utf-8").split() if "'" not in word}
    in_english, others = _centibels("en", 800), {}
    for language in LANGUAGES:
        for word, level in _centibels(language, RAREST_GERMAN if language == "de" else RAREST).items():
            if level + SLIP_MARGIN <= in_english.get(word, 900):
                others[word] = min(level, others.get(word, level))
    levels = others | {word: min(in_english.get(word.lower(), 900), others.get(word, 900)) for word in english}
    common = (word for word, level in levels.items() if level < RAREST_COMMON)
    lists = [_keys(words) for words in (english, others, _names(), common)]
    Path(prepare.__file__).with_name("known_words.bin").write_bytes(word_filter(lists).astype("<u4").tobytes())


if __name__ == "__main__":
    write_known_words()
