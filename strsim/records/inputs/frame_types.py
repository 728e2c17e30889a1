"""Types that let a type checker recognise pandas' tables, without importing pandas."""

from typing import Any, Protocol, TypeVar


class _Labelled(Protocol):
    @property
    def iloc(self) -> Any: ...


class _Frame(_Labelled, Protocol):
    def itertuples(self) -> Any: ...


PandasFrame = TypeVar("PandasFrame", bound=_Frame)
PandasColumn = TypeVar("PandasColumn", bound=_Labelled)
Table = TypeVar("Table", covariant=True)
