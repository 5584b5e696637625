"""A ball between contacts: it slides until its spin matches its speed, and rolls until the cloth has stopped it."""

import numpy as np

from calibration.arrays import Array
from vision.motion.beam import Beam
from vision.motion.sightings import Step
from vision.motion.state import BRAKING, CLEARANCE, PLACE, SIZE, SLIP, VELOCITY, vectors

SLIDING_MM_S2 = 2000.0
LEAST_BRAKING_MM_S2 = 5.0  # as in slow motion
# Velocity wanders as a random walk: by this much in a second, plus a share of the speed.
WANDER_MM_S, WANDER_SHARE = 8.0, 0.025
SLIDING_SPREAD = 0.35  # of what sliding does to the velocity
SLIP_NOISE = 0.3
HAND_WANDER_MM_S, HAND_STEADIES_S = 900.0, 0.4
CUSHION_WANDER = 0.1  # millimetres for the root of each millimetre travelled: a lens bows the cushions


def roll(states: Array, spans_s: Array) -> None:
    """Moves each state on by its own span, in place."""
    place, velocity, slip, _ = vectors(states)
    span_s = spans_s[:, None]
    gripped, mean_gripped = _spent(SLIDING_MM_S2 * span_s, np.abs(slip))
    braked, mean_braked = _spent(np.maximum(states[:, BRAKING, None], LEAST_BRAKING_MM_S2) * span_s, np.abs(velocity))
    place += span_s * (velocity * (1 - mean_braked) + slip * mean_gripped)
    velocity += slip * gripped - velocity * braked
    slip *= 1 - gripped


def rolled(beam: Beam, step: Step) -> Beam:
    """What each hypothesis expects after this step, if nothing is touched."""
    span_s, speeds, slips, held = step.span_s, beam.reach(VELOCITY), beam.reach(SLIP), beam.held
    braking = np.maximum(beam.means[:, BRAKING, None], LEAST_BRAKING_MM_S2) + held * speeds / HAND_STEADIES_S
    means, slopes = beam.means.copy(), np.tile(np.eye(SIZE), (len(beam), 1, 1))
    changes = []
    for part, sizes, rate, sign in ((VELOCITY, speeds, braking, -1), (SLIP, slips, SLIDING_MM_S2, 1)):
        spent, mean_spent = (each[..., None] for each in _spent(rate * span_s, sizes))
        vector = beam.means[:, part]
        heading = vector / (sizes[..., None] + 1e-9)
        # Friction is the same at any speed, so it keeps an error along the path, and shrinks one across it.
        across = np.eye(2) - heading[..., None] * heading[..., None, :] * (spent < 1)[..., None]
        effects = [(PLACE, sign * span_s * mean_spent), (VELOCITY, sign * spent), (SLIP, -spent)]
        for changed, share in effects[: 2 + (part is SLIP)]:
            means[:, changed] += share * vector
            slopes[:, changed[..., None], part[:, None]] += share[..., None] * across
            if part is VELOCITY:
                slopes[:, changed, BRAKING] = share * vector * (spent < 1) / braking[..., None]
        changes.append(spent[..., 0] * sizes)
    means[:, PLACE] += span_s * beam.means[:, VELOCITY]
    slopes[:, PLACE, VELOCITY] += span_s
    covariances = slopes @ beam.covariances @ slopes.swapaxes(1, 2)

    wander = np.minimum(speeds / 2, WANDER_MM_S) + WANDER_SHARE * speeds + held * HAND_WANDER_MM_S
    jostle(covariances, np.square(wander) * span_s + np.square(SLIDING_SPREAD * changes[1]), span_s)
    covariances[:, SLIP, SLIP] += np.square(SLIP_NOISE * changes[1])[..., None]
    covariances[:, CLEARANCE[:4], CLEARANCE[:4]] += CUSHION_WANDER**2 * span_s * speeds.max(1, keepdims=True)
    expected = Beam(beam.log_weights.copy(), means, covariances, list(beam.histories))
    mistime(expected, step.clock_sigma_s)
    return expected


def jostle(covariances: Array, variances: Array, span_s: float) -> None:
    """Adds a change of velocity at some time in the span. Its variances are by hypothesis and ball."""
    added = variances[..., None]
    covariances[:, VELOCITY, VELOCITY] += added
    covariances[:, PLACE, VELOCITY] += added * span_s / 2
    covariances[:, VELOCITY, PLACE] += added * span_s / 2
    covariances[:, PLACE, PLACE] += added * span_s**2 / 3


def mistime(beam: Beam, sigma_s: float) -> None:
    """A false timestamp moves all the balls along their paths."""
    shifts_mm = sigma_s * beam.means[:, VELOCITY.ravel()]
    beam.covariances[:, : PLACE.size, : PLACE.size] += shifts_mm[..., None] * shifts_mm[:, None]


def _spent(capacity: Array | float, size: Array) -> tuple[Array, Array]:
    """The share of a speed that steady friction has taken by the end of a span, and on average during it."""
    ratio = np.maximum(capacity, 0) / (size + 1e-9)
    spent = np.minimum(ratio, 1)
    return spent, spent - spent * spent / (2 * ratio + 1e-12)
