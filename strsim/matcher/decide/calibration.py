"""Moving the threshold towards what people have decided."""

import numpy as np

from strsim.runtime.arrays import Bools, Floats

DECISIONS_PRIOR = 0.4  # in log odds: how far off the file's own threshold is likely to be


def informed_threshold(threshold: float, chances: Floats, is_match: Bools) -> float:
    """Shift the threshold to fit the decided pairs. A prior keeps a few decisions from moving it far."""
    shifts = np.linspace(-3, 3, 121)[:, None]  # in log odds
    odds = chances.clip(0.02, 0.98) / (1 - chances.clip(0.02, 0.98)) * np.exp(shifts)
    fit = np.log(np.where(is_match, odds, 1) / (1 + odds)).sum(axis=1) - shifts.ravel() ** 2 / (2 * DECISIONS_PRIOR**2)
    odds = threshold / (1 - threshold) * np.exp(-shifts[np.argmax(fit), 0])
    return round(float(odds / (1 + odds)), 2)
