"""Types for editors and type checkers: the options of `dedupe` and `join`, and pandas' tables without importing it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, TypedDict, TypeVar

from strsim.text.column_names import Names


class _Labelled(Protocol):
    @property
    def iloc(self) -> Any: ...


class _Frame(_Labelled, Protocol):
    def itertuples(self) -> Any: ...


PandasFrame = TypeVar("PandasFrame", bound=_Frame)
PandasColumn = TypeVar("PandasColumn", bound=_Labelled)
Table = TypeVar("Table", covariant=True)


class MatchOptions(TypedDict, total=False):
    exclude: Names
    id: str | None
    measure: str
    threshold: float | None
    max_distance: float | None
    as_: str | None
    ngram: int
    weights: Sequence[int] | None
    p: float
    center: float | None
    normalize: str
    missing: Iterable[str] | None
    strict: bool
    loose: bool
    synonyms: Any
    ignore_words: Iterable[str] | None
    exact: Names
    same: Names
    within: Mapping[str, str | float] | Iterable[str] | None
    ignore_pattern: str | Iterable[str] | None
    kind: Mapping[str, str] | Iterable[str] | None
    decisions: Any
    model: Any
    workers: int | None
    executor: Any


class DedupeOptions(MatchOptions, total=False):
    mapping: Any
    keep: str
    prefer: str
    previous: Any


class JoinOptions(MatchOptions, total=False):
    on: Names
    left_on: Names
    right_on: Names
    how: str
    top: int
    one_to_one: bool
    runner_up: bool
