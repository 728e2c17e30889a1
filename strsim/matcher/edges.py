"""What the matcher's stages hand to each other."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from strsim.arrays import Bools, Floats, Ints

Scorer: TypeAlias = Callable[[Ints, Ints], Floats]  # any listed pairs in, higher for more alike


class Edges(NamedTuple):
    left: Ints
    right: Ints
    scores: Floats

    def where(self, kept: Bools | Ints) -> "Edges":
        return Edges(self.left[kept], self.right[kept], self.scores[kept])

    def at_least(self, threshold: float) -> "Edges":
        return self.where(np.flatnonzero(self.scores >= threshold))
