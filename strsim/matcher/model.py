"""What the automatic mode chose, in a form that can judge another file by the same rules."""

from dataclasses import dataclass

from strsim.matcher.prepare.fields import Field


@dataclass(frozen=True)
class Model:
    fields: tuple[Field, ...]
    threshold: float  # the least chance that counts as a match
