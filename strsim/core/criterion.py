"""What counts as near: a measure with a threshold or a greatest distance."""

from dataclasses import dataclass, replace

from strsim.core.measures import MEASURES, Measure, find_measure
from strsim.core.ngram import check_gram_size
from strsim.errors import OptionError

DEFAULT_THRESHOLD = 0.9
NEAR_MISS = 0.1


def check_threshold(threshold: float) -> None:
    if not 0 <= threshold <= 1:
        fix = f"did you mean {threshold / 100:g}?" if 1 < threshold <= 100 else "try 0.9"
        raise OptionError(f"the threshold runs from 0 to 1, not {threshold:g}; {fix}")


@dataclass(frozen=True)
class Criterion:
    """Both limits are inclusive. `max_distance`, when given, stands in for the threshold."""

    measure: Measure
    threshold: float = DEFAULT_THRESHOLD
    max_distance: int | None = None
    ngram: int = 2

    @classmethod
    def parse(
        cls, measure: str, threshold: float | None = None, max_distance: float | None = None, ngram: int = 2
    ) -> "Criterion":
        found = find_measure(measure)
        check_gram_size(ngram)
        if max_distance is None:
            threshold = DEFAULT_THRESHOLD if threshold is None else threshold
            check_threshold(threshold)
            return cls(found, float(threshold), None, ngram)
        if threshold is not None:
            raise OptionError("give a threshold or a maximum distance, not both")
        if not found.counts_edits:
            if not 0 <= max_distance <= 1:
                counting = ", ".join(name for name, other in MEASURES.items() if other.counts_edits)
                raise OptionError(f"{found.name} distance runs from 0 to 1; to count edits use one of {counting}")
            return cls(found, 1.0 - max_distance, None, ngram)
        if not (max_distance >= 0 and float(max_distance).is_integer()):
            raise OptionError(
                f"{found.name} distance is a whole number of edits, not {max_distance:g}; for a share, use a threshold"
            )
        return cls(found, 0.0, int(max_distance), ngram)

    @property
    def cut(self) -> float:
        """The least closeness that qualifies. Closeness is the score, or minus the distance."""
        return self.threshold if self.max_distance is None else -self.max_distance

    def widened(self) -> "Criterion":
        """Takes in the near misses too."""
        if self.max_distance is None:
            return replace(self, threshold=max(round(self.threshold - NEAR_MISS, 12), 0))
        return replace(self, max_distance=self.max_distance + 1)

    def __str__(self) -> str:
        if self.max_distance is None:
            return f"{self.measure.name} at {self.threshold:g} or more"
        return f"{self.measure.name} distance {self.max_distance} or less"
