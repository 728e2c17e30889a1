"""What the automatic mode chose, in a form that can judge another file by the same rules."""

from dataclasses import dataclass

from strsim.matcher.prepare.fields import Field


@dataclass(frozen=True)
class Model:
    fields: tuple[Field, ...]
    containment: float  # how far words that only one value has are forgiven, from 0 to 1
    cut: float  # the likeness at which a match is as likely as not
    threshold: float = 0.5  # the least chance that counts as a match
