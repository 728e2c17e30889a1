"""The result of a job on a stored table. Each part of it is made on the worker that writes it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from strsim.records.inputs.spec import MatchSpec


class Part(NamedTuple):
    rows: int
    made: Callable[[], pl.DataFrame]


class PartsResult(NamedTuple):
    parts: list[Part]
    notes: list[str]  # the summary comes last
    warnings: list[str]


class NeedsWholeTable(Exception):
    """The job cannot be done in parts. The message is the cause, if it is worth telling."""


def check_options(options: Mapping[str, Any], spec: MatchSpec, names: Sequence[str]) -> None:
    """`names` are the options that need the whole table."""
    if spec.criterion:
        raise NeedsWholeTable
    for name in filter(options.get, names):
        raise NeedsWholeTable(f"--{name.replace('_', '-')}")
    if spec.learned or spec.same or spec.same_columns or spec.merges:
        raise NeedsWholeTable("the model's answers or rules")
