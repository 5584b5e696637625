"""Small, robust least-squares fits.

SciPy's solver would do, but importing it takes as long as decoding several seconds of video.
"""

from collections.abc import Callable

import numpy as np

from calibration.arrays import Array

STEP = 1e-6


def softened(misses: Array, knee: float = 2.0) -> Array:
    """Misses whose squares add up to Cauchy's loss, so that those far past the knee count for little."""
    soft: Array = np.sign(misses) * knee * np.sqrt(np.log1p((misses / knee) ** 2))
    return soft


def minimise(residuals: Callable[[Array], Array], start: Array, most_steps: int = 30) -> Array:
    """Levenberg–Marquardt, for terms that are scaled to about 1."""
    terms, damping = np.asarray(start, float), 1e-4
    current = residuals(terms)
    for _ in range(most_steps):
        slopes = np.array([residuals(terms + step) - current for step in STEP * np.eye(len(terms))]) / STEP
        normal, gradient, cost = slopes @ slopes.T, slopes @ current, current @ current
        while True:
            trial = terms - np.linalg.solve(normal + np.diag(damping * np.diag(normal) + 1e-9), gradient)
            tried = residuals(trial)
            if tried @ tried < cost:
                break
            damping = max(damping * 10, 1e-7)
            if damping > 1e4:
                return terms
        terms, current, damping = trial, tried, damping / 30
        if cost - current @ current < 1e-4 * cost:
            break
    return terms
