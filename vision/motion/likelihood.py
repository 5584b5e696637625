"""Weighing each hypothesis by a frame's sightings, and correcting its belief."""

import numpy as np

from calibration.arrays import Array
from vision.motion.beam import Beam
from vision.motion.state import BALL_COUNT, BIAS, PLACE, VELOCITY
from vision.motion.steps import Step

PLACES, BIASES = (slice(part.min(), part.max() + 1) for part in (PLACE, BIAS))
BLUR_S = 0.0007  # a moving ball is out by its speed times this
# Now and then a sighting is far worse than it claims, or is of something else.
OUTLIER_SIGMAS = np.array([0.0, 1.5, 5.0, 40.0])
OUTLIERS_BY_HAND = 10.0  # times as many, where a hand is
OUTLIER_CHANCES = np.array([1.0, 0.03, 0.01, 0.0005])


def predict_bias(beam: Beam, step: Step) -> None:
    kept = step.persistence.repeat(2)
    beam.means[:, BIASES] *= kept
    beam.covariances[:, BIASES] *= kept[:, None]
    beam.covariances[..., BIASES] *= kept
    beam.covariances[:, BIAS[..., None], BIAS[:, None]] += (1 - step.persistence**2)[:, None, None] * step.errors


def surprise(beam: Beam, step: Step) -> Array:
    """(hypothesis, ball): the squared standard errors by which each sighting is off."""
    misses, spreads, _ = _misses(beam, step)
    return np.asarray(_squared(misses, spreads)[0] * step.seen)


def observe(beam: Beam, step: Step) -> None:
    misses, spreads, noise = _misses(beam, step)
    outliers = OUTLIER_SIGMAS[:, None, None, None, None] ** 2 * step.errors
    # A sighting that is like the last is no new outlier.
    is_new = np.maximum(1.01 - step.persistence, step.is_compared / 10) + OUTLIERS_BY_HAND * step.hands**2
    chances = OUTLIER_CHANCES[:, None] * np.where(OUTLIER_SIGMAS[:, None], is_new, 1)
    log_densities = _log_density(misses, spreads + outliers) + np.log(chances)[:, None]
    log_density = np.logaddexp.reduce(log_densities)
    scale = np.expm1(np.log1p(OUTLIER_SIGMAS**2) @ np.exp(log_densities - log_density).swapaxes(0, 1))
    outlier = scale[..., None, None] * step.errors * step.seen[:, None, None]
    # An outlier in an outline lasts as its other errors do. A patch that stays shifted has moved.
    beam.covariances[:, BIAS[..., None], BIAS[:, None]] += outlier * ~step.is_compared[:, None, None]
    noise += outlier * step.is_compared[:, None, None]

    places, biases, count = PLACE[step.seen].ravel(), BIAS[step.seen].ravel(), int(step.seen.sum())
    shared = beam.covariances[:, places] + beam.covariances[:, biases]
    joint = shared[..., places] + shared[..., biases]
    own = np.arange(2 * count).reshape(count, 2)
    joint[:, own[..., None], own[:, None]] += noise[:, step.seen]
    miss = misses[:, step.seen].reshape(len(beam), -1, 1)
    inverse = np.linalg.inv(joint)
    gain = (inverse @ shared).swapaxes(1, 2)
    beam.means += (gain @ miss)[..., 0]
    beam.covariances -= gain @ shared
    beam.covariances = (beam.covariances + beam.covariances.swapaxes(1, 2)) / 2
    # The balls are weighed together, with the long tails that each has alone.
    together = -((miss * (inverse @ miss)).sum((1, 2)) + np.linalg.slogdet(joint)[1]) / 2
    beam.log_weights += together + ((log_density - _log_density(misses, spreads + outlier)) * step.seen).sum(1)


def _misses(beam: Beam, step: Step) -> tuple[Array, Array, Array]:
    """By hypothesis and ball: how far the sighting is from the expected one, that miss's covariance, and its noise."""
    shared = beam.covariances[:, PLACES] + beam.covariances[:, BIASES]
    joint = (shared[..., PLACES] + shared[..., BIASES]).reshape(-1, BALL_COUNT, 2, BALL_COUNT, 2)
    blur = np.square(BLUR_S * beam.means[:, VELOCITY]).sum(-1)
    noise = step.noises + blur[..., None, None] * np.eye(2)
    misses = step.points_mm - beam.means[:, PLACE] - beam.means[:, BIAS]
    return misses * step.seen[:, None], np.einsum("hbibj->hbij", joint) + noise, noise


def _squared(misses: Array, spreads: Array) -> tuple[Array, Array]:
    """In standard errors, and the determinant."""
    x, y, xx, xy, yy = misses[..., 0], misses[..., 1], spreads[..., 0, 0], spreads[..., 0, 1], spreads[..., 1, 1]
    determinant = np.maximum(xx * yy - xy * xy, 1e-12)
    return (yy * x * x - 2 * xy * x * y + xx * y * y) / determinant, determinant


def _log_density(misses: Array, spreads: Array) -> Array:
    squared, determinant = _squared(misses, spreads)
    return np.asarray(-(squared + np.log(determinant)) / 2)
