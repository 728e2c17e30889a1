"""Word lists joined into one: the index of what can be suggested, and the verdict on a word."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl

from strsim.errors import InputError
from strsim.files.hunspell import Hunspell
from strsim.runtime import disk_cache
from strsim.runtime.arrays import Bools
from strsim.runtime.forks import check_not_forked
from strsim.spelling import usage
from strsim.spelling.answers import query_keys
from strsim.spelling.vocabulary import Vocabulary

Built = TypeVar("Built")


class Dictionary(NamedTuple):
    vocabulary: Vocabulary
    language: str | None
    has_every_form: bool
    hunspells: Sequence[Hunspell]
    plain_keys: pl.Series  # of the other lists, if there is a Hunspell dictionary

    def knows(self, words: list[str], in_phrases: bool = False) -> Bools:
        """A Hunspell dictionary minds the case of a word, and a plain list does not."""
        known = self._knows(words, in_phrases)
        # Turkish has İ as the capital of i, and I as that of ı. Other languages write its names with I.
        for capital, letter in (("İ", "I"), ("I", "ı"))[: 1 + (self.language in ("tr", None))]:
            if again := [at for at in np.flatnonzero(~known).tolist() if capital in words[at]]:
                known[again] = self._knows([words[at].replace(capital, letter) for at in again], in_phrases)
        return known

    def _knows(self, words: list[str], in_phrases: bool) -> Bools:
        if not self.hunspells:
            return self.vocabulary.has(query_keys(words), in_phrases)
        known = np.array([any(own.accepts(word.strip()) for own in self.hunspells) for word in words], np.bool_)
        check_not_forked()
        return known | pl.Series(query_keys(words), dtype=pl.String).is_in(self.plain_keys.implode()).to_numpy()


def joined(lists: Sequence[pl.DataFrame], hunspells: Sequence[Hunspell]) -> Dictionary:
    """Each list has `word` and `count`. One Hunspell dictionary alone is indexed once, and then read from the cache."""
    plain = pl.Series(query_keys([word for own in lists for word in own["word"]] if hunspells else []), dtype=pl.String)

    def build() -> tuple[Vocabulary, str | None, bool]:
        indexed = [_stored(own, "forms", partial(_indexed, own)) for own in hunspells]
        forms = (
            pl.DataFrame({"word": own, "count": None}, {"word": pl.String, "count": pl.Float64}) for own, _ in indexed
        )
        words, counts = pl.concat([*lists, *forms])
        if words.is_empty():
            raise InputError("the word list is empty")
        language = usage.language_of(words)
        if language and not counts.count():
            counts = pl.Series(10 ** usage.zipf(words, language))
        positive = counts.filter(counts > 0).to_numpy()
        least, average = (positive.min() / 2, positive.mean()) if len(positive) else (1.0, 1.0)
        return (
            Vocabulary(words, counts.fill_null(average).clip(least)),
            language,
            all(has_all for _, has_all in indexed),
        )

    is_alone = len(hunspells) == 1 and not lists
    return Dictionary(*(_stored(hunspells[0], "index", build) if is_alone else build()), hunspells, plain)


def _indexed(hunspell: Hunspell) -> tuple[list[str], bool]:
    """Of a dictionary with too many forms, the entries and the forms that are in common use."""
    forms, has_all = hunspell.forms()
    if not has_all:
        language = usage.language_of(pl.Series(forms, dtype=pl.String)) or hunspell.paths[0].stem.partition("_")[0]
        forms = list(dict.fromkeys([*forms, *filter(hunspell.accepts, usage.common_words(language))]))
    return forms, has_all


def _stored(dictionary: Hunspell, purpose: str, build: Callable[[], Built]) -> Built:
    package = Path(__file__).parent.parent
    others = "files/hunspell.py", "index/_plane_kernels.py", "text/tables/sounds.txt"
    code = [*sorted(package.glob("spelling/*.py")), *map(package.joinpath, others)]
    source = b"".join([*dictionary.contents, *map(Path.read_bytes, code), version("polars").encode()])
    return disk_cache.remembered(f"{purpose}.{disk_cache.digest(str(dictionary.paths[0].resolve()))}", source, build)
