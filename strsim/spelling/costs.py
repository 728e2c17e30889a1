"""The fitted model of how people misspell. `python -m training.spelling` writes its weights.

The cost of an edit is a sum from several small tables. Some depend on the exact letter and its neighbours, and some
only on their kind, such as vowel. So letters that the fit never saw, such as Chinese ones, still get a sensible cost.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from strsim.runtime.arrays import Floats, Ints
from strsim.spelling._letter_kernels import EDGE, GAP, OTHER, SAME
from strsim.spelling.choices import fitted

CODES = SAME + 1
KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
LEAST_COST = 0.05


def _kinds() -> Ints:
    kinds = np.zeros(CODES, np.int64)
    kinds[[*(ord(vowel) - ord("a") for vowel in "aeiouy"), GAP]] = 1
    kinds[EDGE], kinds[SAME] = 2, 3
    return kinds


def _relations() -> Ints:
    """For two letters: 1 if their keys are side by side, 2 if they touch across rows, 3 if only an accent differs."""
    relations = np.zeros((CODES, CODES), np.int64)
    keys = [
        (ord(key) - ord("a"), row, at + row / 2.5) for row, line in enumerate(KEYBOARD) for at, key in enumerate(line)
    ]
    codes, rows, columns = map(np.array, zip(*keys, strict=True))
    down, across = np.abs(rows[:, None] - rows), np.abs(columns[:, None] - columns)
    relations[np.ix_(codes, codes)] = np.select([down > 1, across > 1.1, down == 0], [0, 0, 1], 2)
    np.fill_diagonal(relations[:OTHER, :OTHER], 3)
    return relations


def terms() -> Iterator[tuple[str, str, Ints]]:
    """Each small table's name, the table that it adds to, and which of its rows each cell there reads."""
    kind, relation = _kinds(), _relations()
    before, letter, after = np.ogrid[:CODES, :CODES, :CODES]
    yield "kinds", "singles", (kind[before] * 2 + kind[letter] % 2) * 4 + kind[after]
    yield "kind", "singles", kind[letter] % 2 + 2 * (kind[before] == 3) + 4 * (kind[after] == 3)
    yield "keys", "singles", np.maximum(relation[before, letter], relation[letter, after]) % 3
    yield "letter", "singles", letter
    yield "before", "singles", before * CODES + letter
    yield "after", "singles", letter * CODES + after
    first, second = np.ogrid[:CODES, :CODES]
    yield "pair kinds", "doubles", np.where(relation == 3, 4, kind[first] % 2 * 2 + kind[second] % 2)
    yield "pair keys", "doubles", relation
    yield "either way", "doubles", np.minimum(first, second) * CODES + np.maximum(first, second)
    yield "pair", "doubles", first * CODES + second


@dataclass(frozen=True)
class Costs:
    singles: Floats  # [letters or sounds, before, letter, after, edit]
    doubles: Floats  # [letters or sounds, first, second, edit]
    weights: Mapping[str, Floats]

    @classmethod
    def of(cls, weights: Mapping[str, Floats]) -> "Costs":
        tables = {
            "singles": np.zeros((2, *[CODES] * 3, 4), np.float32),
            "doubles": np.zeros((2, CODES, CODES, 2), np.float32),
        }
        for name, table, rows in terms():
            tables[table] += weights[name][:, rows]
        return cls(np.maximum(tables["singles"], LEAST_COST), np.maximum(tables["doubles"], LEAST_COST), weights)

    def network_inputs(self, features: Floats) -> Floats:
        """The prior stays out, so that a commoner word always ranks higher, all else being equal."""
        inputs = features.copy()
        inputs[:, :2] = np.minimum(inputs[:, :2], 30) / 8
        inputs[:, 2] = 1
        return inputs

    def linear_inputs(self, features: Floats) -> Floats:
        priors = features[:, 2] + 11
        return np.stack([priors, np.minimum(priors + 2, 0), np.maximum(priors - 2, 0)], axis=1)

    def scores(self, features: Floats) -> Floats:
        """The log odds that each candidate was meant, against the query's being no word of the list at all."""
        # With `@`, BLAS would keep every core spinning, and the last digit would depend on their number.
        hidden = np.maximum(np.einsum("ij,jk->ik", self.network_inputs(features), self.weights["hidden"]), 0)
        prior = np.einsum("ij,j->i", self.linear_inputs(features), self.weights["prior"])
        return np.einsum("ij,j->i", hidden, self.weights["output"]) + prior - (features[:, 0] + features[:, 1])


@cache
def fitted_costs(is_english: bool) -> Costs:
    prefix = "english " if is_english else "other "
    own = {name.removeprefix(prefix): array for name, array in fitted("costs").items() if name.startswith(prefix)}
    return Costs.of({name: hundredths.astype(np.float32) / 100 for name, hundredths in own.items()})
