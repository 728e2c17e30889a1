"""The options of `dedupe`, `join` and `Lookup` as one checked value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from strsim.core.criterion import Criterion, check_threshold
from strsim.errors import OptionError, check_choice
from strsim.matcher.prepare.fields import Cleaning, Field
from strsim.records.inputs.columns import ColumnPair
from strsim.records.inputs.tables import named_columns
from strsim.records.inputs.values import implied_kind
from strsim.text import lexicon
from strsim.text.column_names import as_list
from strsim.text.normalizing import MODES

AUTO = "auto"
STRICT, LOOSE = 0.85, 0.2  # thresholds, as if a wrong merge cost about six misses, or a quarter of one


@dataclass(frozen=True)
class MatchSpec:
    criterion: Criterion | None  # None in the automatic mode
    threshold: float | None  # in the automatic mode, if the user or a saved model chose one
    cleaning: Cleaning
    columns: Sequence[str] = ()  # these four are column names as the user typed them
    exclude: Sequence[str] = ()
    exact: Sequence[str] = ()
    id: str | None = None
    decisions: Any = None
    workers: int | None = None
    executor: Any = None
    fields: Sequence[Field] | None = None  # these two come from a saved model
    column_pairs: Sequence[ColumnPair] | None = None

    @property
    def kind(self) -> str:
        return self.criterion.measure.kind if self.criterion else "text"

    @classmethod
    def parse(cls, arguments: Mapping[str, Any], table: pl.DataFrame | None = None) -> "MatchSpec":
        """`arguments` is the `locals()` of a public function. A column of lists in `table` implies vectors or sets."""
        cleaning, kind = _cleaning(arguments), arguments.get("as_")
        if table is not None:
            named = as_list(arguments.get("left_on")) or arguments.get("columns")
            kind = implied_kind(kind, arguments["measure"], table, named)
        given: dict[str, Any] = {name: arguments.get(name) for name in ("id", "decisions", "workers", "executor")}
        given |= {name: as_list(arguments.get(name)) for name in ("columns", "exclude", "exact")}
        return cls(*_criterion_or_threshold(arguments, kind), cleaning, **given)


def _cleaning(arguments: Mapping[str, Any]) -> Cleaning:
    mode, missing = arguments["normalize"], arguments["missing"]
    check_choice("normalize mode", mode, MODES)
    forms = lexicon.own_forms(_synonym_pairs(arguments["synonyms"]), as_list(arguments.get("ignore_words")), mode)
    return Cleaning(mode, None if missing is None else tuple(as_list(missing)), forms)


def _criterion_or_threshold(arguments: Mapping[str, Any], kind: str | None) -> tuple[Criterion | None, float | None]:
    measure, threshold, max_distance, strict, loose = (
        arguments[name] for name in ("measure", "threshold", "max_distance", "strict", "loose")
    )
    if strict + loose + (threshold is not None) > 1:
        raise OptionError("give only one of a threshold, strict and loose")
    if measure.strip().lower() != AUTO or kind not in (None, "text"):
        if strict or loose:
            raise OptionError("strict and loose are for the automatic mode; with a measure, give a threshold")
        options = {name: arguments[name] for name in ("ngram", "weights", "p", "center") if name in arguments}
        return Criterion.parse(measure, threshold, max_distance, kind, **options), None
    if max_distance is not None:
        raise OptionError("a maximum distance needs a measure that counts edits; add -m levenshtein")
    if threshold is not None:
        check_threshold(threshold)
    return None, STRICT if strict else LOOSE if loose else threshold


def _synonym_pairs(synonyms: Any) -> dict[str, str]:
    """From a mapping of words, or a file or table with the columns `from` and `to`."""
    if synonyms is None:
        return {}
    if isinstance(synonyms, Mapping) and all(isinstance(word, str) for word in synonyms.values()):
        return dict(synonyms)
    old, new = (column.fill_null("") for column in named_columns(synonyms, "synonyms", "from", "to"))
    return dict(zip(old, new, strict=True))
