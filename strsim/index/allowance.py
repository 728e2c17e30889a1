"""How many edits a criterion allows between two strings, given only their lengths."""

from dataclasses import dataclass

import numpy as np

from strsim.arrays import Floats, Ints
from strsim.core.criterion import Criterion
from strsim.core.measures import Edits, Scale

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
        if criterion.max_distance is not None:
            return cls(edits, fixed=min(criterion.max_distance, LONGEST_DISTANCE) + SLACK)
        match criterion.measure.scale:
            case Scale.SUM:
                return cls(edits, per_sum=1 - threshold)
            case Scale.UNION:
                return cls(edits, per_sum=(1 - threshold) / (1 + threshold))
            case Scale.LONGER:
                return cls(edits, per_longer=1 - threshold)

    @property
    def terms(self) -> tuple[float, float, float]:
        return self.fixed, self.per_sum, self.per_longer

    @property
    def symbols_per_edit(self) -> int:
        """A substitution takes one symbol away and brings another."""
        return 2 if self.edits in (Edits.LEVENSHTEIN, Edits.SUBSTITUTIONS) else 1

    def between(self, a: Ints | int, b: Ints) -> Ints:
        """The most edits that two strings can be apart and still qualify, or -1 if their lengths rule it out."""
        allowed = (self.fixed + self.per_sum * (a + b) + self.per_longer * np.maximum(a, b)).astype(np.int64)
        gap = np.abs(a - b)
        if self.symbols_per_edit == 1:
            allowed -= (allowed - gap) & 1  # an indel distance is odd just when the gap is
        return np.where(gap <= (0 if self.edits is Edits.SUBSTITUTIONS else allowed), allowed, -1)


def similarities(scale: Scale, distances: Ints, a: Ints, b: Ints) -> Floats:
    """One division of whole numbers, so that 66 of 100 equals the threshold 0.66 to the last bit."""
    size = np.maximum(a, b) if scale is Scale.LONGER else a + b
    scores: Floats = np.maximum(size - distances, 0) / (size + distances if scale is Scale.UNION else size)
    return scores
