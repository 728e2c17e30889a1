"""The matching options that `dedupe`, `join` and `Lookup` share, checked once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from strsim.core.criterion import Criterion, check_threshold
from strsim.errors import OptionError, check_choice
from strsim.matcher.prepare.fields import Cleaning
from strsim.records.tables import named_columns
from strsim.text import lexicon
from strsim.text.names import as_list
from strsim.text.normalizing import MODES

AUTO = "auto"
STRICT, LOOSE = 0.85, 0.2  # the least chance of a match


@dataclass(frozen=True)
class Settings:
    criterion: Criterion | None  # None in the automatic mode
    threshold: float | None  # in the automatic mode, if the user chose one
    cleaning: Cleaning

    @property
    def kind(self) -> str:
        return self.criterion.measure.kind if self.criterion else "text"

    @classmethod
    def parse(
        cls,
        measure: str = AUTO,
        threshold: float | None = None,
        max_distance: float | None = None,
        ngram: int = 2,
        normalize: str = "standard",
        missing: Iterable[str] | None = None,
        strict: bool = False,
        loose: bool = False,
        synonyms: Any = None,
        ignore_words: Iterable[str] | None = None,
        kind: str | None = None,
        **options: Any,
    ) -> "Settings":
        check_choice("normalize mode", normalize, MODES)
        forms = lexicon.own_forms(_synonym_pairs(synonyms), as_list(ignore_words), normalize)
        cleaning = Cleaning(normalize, None if missing is None else tuple(as_list(missing)), forms)
        if strict + loose + (threshold is not None) > 1:
            raise OptionError("give only one of a threshold, strict and loose")
        if measure.strip().lower() != AUTO or kind not in (None, "text"):
            if strict or loose:
                raise OptionError("strict and loose are for the automatic mode; with a measure, give a threshold")
            return cls(Criterion.parse(measure, threshold, max_distance, kind, ngram=ngram, **options), None, cleaning)
        if max_distance is not None:
            raise OptionError("a maximum distance needs a measure that counts edits; add -m levenshtein")
        if threshold is not None:
            check_threshold(threshold)
        return cls(None, STRICT if strict else LOOSE if loose else threshold, cleaning)


def _synonym_pairs(synonyms: Any) -> dict[str, str]:
    """From a mapping of words, or a file or table with the columns `from` and `to`."""
    if synonyms is None:
        return {}
    if isinstance(synonyms, Mapping) and all(isinstance(word, str) for word in synonyms.values()):
        return dict(synonyms)
    old, new = (column.fill_null("") for column in named_columns(synonyms, "synonyms", "from", "to"))
    return dict(zip(old, new, strict=True))
