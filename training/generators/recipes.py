"""What a domain tells the assembler about one table."""

from collections.abc import Callable
from dataclasses import dataclass

Thing = dict[str, str]  # may hold more keys than the table shows


@dataclass
class Recipe:
    columns: dict[str, str]  # name -> kind, a key of damage.KINDS
    new: Callable[[], Thing]
    sibling: Callable[[Thing], Thing] | None = None  # a different thing that looks like this one
    rewrite: Callable[[Thing], Thing] | None = None  # the same thing as another source has it
    essential: tuple[str, ...] = ()  # columns that are never blank in an original
    sibling_rate: float | None = None  # this and the rest are drawn when None
    duplicates: float | None = None
    law: str | None = None
    level: str | None = None
    missing: float | None = None
    keyed: float | None = None  # the chance of a typo in each cell of a copy
    hidden: bool = False  # whether a blank may hide all that tells two siblings apart
    takes_more_columns: bool = True


def columns(spec):
    """Columns from "name:kind other:kind". A bare name is its own kind."""
    parts = spec.split() if isinstance(spec, str) else spec
    return {part.partition(":")[0]: part.rpartition(":")[2] for part in parts}


def optional(draws, spec, least=0):
    """A random subset of the columns."""
    parts = spec.split()
    chosen = draws.some(parts, draws.uniform(0.15, 0.85))
    return columns(chosen if len(chosen) >= least else draws.sample(parts, least))
