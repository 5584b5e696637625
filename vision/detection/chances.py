"""From logits to chances. SciPy has these too, but takes longer to import than a photo takes to inspect."""

import numpy as np

from calibration.arrays import Array


def sigmoid(logits: Array) -> Array:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def softmax(logits: Array) -> Array:
    """Along the first axis."""
    odds = np.exp(logits - logits.max(0))
    return np.asarray(odds / odds.sum(0))
