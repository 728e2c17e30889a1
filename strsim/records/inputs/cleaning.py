"""`strsim.normalize`."""

from collections.abc import Iterable
from typing import Any, overload

import polars as pl

from strsim.records.inputs.frame_types import PandasColumn
from strsim.records.inputs.tables import as_text_column, is_pandas
from strsim.text import normalizing


@overload
def normalize(text: str) -> str: ...  # type: ignore[overload-overlap]
@overload
def normalize(text: pl.Series) -> pl.Series: ...
@overload
def normalize(text: PandasColumn) -> PandasColumn: ...
@overload
def normalize(text: Iterable[str | None]) -> list[str | None]: ...
def normalize(text: Any) -> Any:
    """The form in which `dedupe` and `join` compare text: without case, accents, extra spaces or punctuation.

    A Series gives a Series, and any other list of values a list.

    >>> normalize(" Café  NORD, S.L. ")
    'cafe nord sl'
    """
    keys = normalizing.normalize(as_text_column([text] if isinstance(text, str) else text, any_length=True))
    if is_pandas(text):
        return (
            type(text)(keys.to_list(), getattr(text, "index", None), name=text.name)
            if hasattr(text, "iloc")
            else keys.to_list()
        )
    return keys.item() if isinstance(text, str) else keys if isinstance(text, pl.Series) else keys.to_list()
