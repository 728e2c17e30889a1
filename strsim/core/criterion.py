"""What counts as near: a measure with a threshold or a greatest distance."""

from dataclasses import dataclass, field, replace
from math import inf
from typing import Any

from strsim.core.definition import Measure, Options
from strsim.core.registry import find_measure
from strsim.errors import OptionError

SCORE_PER_LOG_ODDS = 0.03
DEFAULT_THRESHOLD = 0.9
NEAR_MISS, FARTHER_MISS = 0.1, 1.25  # a near miss is this far under a threshold, or this many times a distance


def check_threshold(threshold: float, span: tuple[float, float] = (0, 1)) -> None:
    if not span[0] <= threshold <= span[1]:
        fix = f"did you mean {threshold / 100:g}?" if 1 < threshold <= 100 else "try 0.9"
        raise OptionError(f"the threshold runs from {span[0]:.2g} to {span[1]:g}, not {threshold:g}; {fix}")


@dataclass(frozen=True)
class Criterion:
    """Both limits are inclusive. `max_distance`, when given, stands in for the threshold."""

    measure: Measure
    threshold: float = DEFAULT_THRESHOLD
    max_distance: float | None = None
    options: Options = field(default_factory=Options)

    @classmethod
    def parse(
        cls,
        measure: str,
        threshold: float | None = None,
        max_distance: float | None = None,
        kind: str | None = None,
        **options: Any,
    ) -> "Criterion":
        found, settings = find_measure(measure, kind), Options.parse(**options)
        name, span = found.name, found.span
        if name == "error-rate":
            raise OptionError("error-rate judges one transcript against its reference; for many values use levenshtein")
        if max_distance is None:
            if span is None:
                raise OptionError(f"{name} is a distance with no upper limit; give --max-distance")
            if threshold is None and span[1] == inf:
                raise OptionError(f"{name} has no usual threshold, since it has no upper limit; give -t")
            threshold = DEFAULT_THRESHOLD if threshold is None else threshold
            check_threshold(threshold, span)
            return cls(found, float(threshold), None, settings)
        if threshold is not None:
            raise OptionError("give a threshold or a maximum distance, not both")
        if found.counts_edits and not (max_distance >= 0 and float(max_distance).is_integer()):
            raise OptionError(
                f"{name} distance is a whole number of edits, not {max_distance:g}; for a share, use a threshold"
            )
        if span is None or found.counts_edits:
            if not 0 <= max_distance < inf:
                raise OptionError(f"a distance is 0 or more, not {max_distance:g}")
            return cls(found, 0.0, int(max_distance) if found.counts_edits else max_distance, settings)
        if span[1] == inf:
            raise OptionError(f"{name} has no distance; give -t")
        if not 0 <= max_distance <= 1 - span[0]:
            raise OptionError(f"{name} distance runs from 0 to {1 - span[0]:.2g}; to count edits use levenshtein")
        return cls(found, round(1.0 - max_distance, 15), None, settings)

    @property
    def cutoff(self) -> float:
        """The least closeness that qualifies. Closeness is the score, or minus the distance."""
        return self.threshold if self.max_distance is None else -self.max_distance

    def rough_log_odds(self, closeness: Any) -> Any:
        """Good enough to put questions in order, since a measure gives no chances."""
        if self.max_distance is None:
            return (closeness - self.cutoff) / SCORE_PER_LOG_ODDS
        return (closeness - self.cutoff) / max(self.max_distance / 4, 1e-9) + 0.5

    @property
    def symmetric(self) -> bool:
        insertion, deletion, _ = self.options.weights
        return self.measure.symmetric and (insertion == deletion or self.measure.name != "weighted-levenshtein")

    def widened(self) -> "Criterion":
        """A looser criterion, which the near misses meet too."""
        if self.max_distance is None:
            return replace(self, threshold=max(round(self.threshold - NEAR_MISS, 12), (self.measure.span or (0,))[0]))
        return replace(
            self, max_distance=self.max_distance + 1 if self.measure.counts_edits else self.max_distance * FARTHER_MISS
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self.measure.name, self.measure.kind, self.threshold, self.max_distance, self.options)

    def __str__(self) -> str:
        name = self.measure.name if self.measure.kind == "text" else f"{self.measure.name} on {self.measure.kind}"
        name += f" of {self.options.ngram} words" * self.measure.is_for_documents
        if self.max_distance is None:
            return f"{name} at {self.threshold:g} or more"
        return f"{name}, distance {self.max_distance:g} or less"


def _restored(name: str, kind: str, *rest: Any) -> Criterion:
    """A measure travels to another process by name."""
    return Criterion(find_measure(name, kind), *rest)
