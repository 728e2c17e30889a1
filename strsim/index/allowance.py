"""How many edits a criterion allows between two strings, given only their lengths."""

from dataclasses import dataclass

import numpy as np

from strsim.core.criterion import Criterion
from strsim.core.definition import Edits, Scale
from strsim.runtime.arrays import Floats, Ints

SLACK = 1e-9  # in floats (1 - 0.9) * 20 falls short of 2, which would lose an exact tie
LONGEST_DISTANCE = 1 << 28


@dataclass(frozen=True)
class Allowance:
    """floor(fixed + per_sum * (a + b) + per_longer * max(a, b)) edits."""

    edits: Edits
    fixed: float = SLACK
    per_sum: float = 0.0
    per_longer: float = 0.0

    @classmethod
    def of(cls, criterion: Criterion) -> "Allowance":
        edits, threshold = criterion.measure.edits, criterion.threshold
        assert edits
        if criterion.max_distance is not None:
            return cls(edits, fixed=min(criterion.max_distance, LONGEST_DISTANCE) + SLACK)
        match criterion.measure.scale:
            case Scale.SUM:
                return cls(edits, per_sum=1 - threshold)
            case Scale.UNION:
                return cls(edits, per_sum=(1 - threshold) / (1 + threshold))
            case Scale.GEOMETRIC:  # a linear bound on the square root, valid for the lengths that can match
                return cls(
                    edits,
                    per_sum=(1 - threshold) / (1 + threshold),
                    per_longer=2 * threshold * (1 - threshold) / (1 + threshold),
                )
            case _:
                return cls(edits, per_longer=1 - threshold)

    @property
    def terms(self) -> tuple[float, float, float]:
        return self.fixed, self.per_sum, self.per_longer

    @property
    def symbols_per_edit(self) -> int:
        """2 where an edit can be a substitution, which removes one symbol and adds another."""
        return 1 if self.edits in (Edits.INDELS, Edits.UNSHARED_GRAMS) else 2

    def between(self, a: Ints | int, b: Ints) -> Ints:
        """The most edits that two strings can be apart and still qualify, or -1 if their lengths rule it out."""
        allowed = (self.fixed + self.per_sum * (a + b) + self.per_longer * np.maximum(a, b)).astype(np.int64)
        gap = np.abs(a - b)
        if self.symbols_per_edit == 1:
            allowed -= (allowed - gap) & 1  # an indel distance is odd just when the gap is
        return np.where(gap <= (0 if self.edits is Edits.SUBSTITUTIONS else allowed), allowed, -1)


def similarities(scale: Scale | None, distances: Ints, a: Ints, b: Ints) -> Floats:
    """One division of whole numbers, so that 66 of 100 equals the threshold 0.66 to the last bit."""
    top, bottom = a + b - distances, a + b  # for sets, the top is twice what they share
    match scale:
        case Scale.LONGER:
            top, bottom = np.maximum(np.maximum(a, b) - distances, 0), np.maximum(a, b)
        case Scale.UNION:
            bottom = bottom + distances
        case Scale.GEOMETRIC:
            bottom = 2 * np.sqrt(a.astype(np.float64) * b)
        case Scale.SMALLER:
            bottom = 2 * np.minimum(a, b)
        case Scale.INSIDE | Scale.AROUND:
            return (top == 2 * (a if scale is Scale.INSIDE else b)).astype(np.float64)
    return np.divide(top, bottom, out=(a == b).astype(np.float64), where=bottom > 0)
