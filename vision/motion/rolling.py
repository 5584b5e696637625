"""A ball between contacts: it slides until its spin matches its speed, and rolls until the cloth has stopped it."""

import numpy as np

from calibration.arrays import Array
from vision.motion.beam import Beam
from vision.motion.state import BRAKING, CLEARANCE, PLACE, SIZE, SLIP, VELOCITY, vectors
from vision.motion.steps import Step

SLIDING_MM_S2 = 2000.0
LEAST_BRAKING_MM_S2 = 5.0  # as in slow motion
# Velocity wanders as a random walk: by this much in a second, plus a share of the speed.
WANDER_MM_S, WANDER_SHARE = 8.0, 0.025
SPIN_SPREAD = 0.3  # how unsure a ball's slip is after a contact, and what the cloth makes of it
SIDEWAYS_GRIP = 0.15  # with less, spin after a hard hit passes for a second kiss
HAND_WANDER_MM_S, HAND_STEADIES_S = 900.0, 0.4
CUSHION_WANDER = 0.1  # millimetres for the root of each millimetre travelled: a lens bows the cushions

MOVING = np.array([PLACE, VELOCITY, SLIP])
WORN = MOVING[1:]
INTO = np.array([[0, 0], [-1, 1], [0, -1]])[..., None]  # where what is worn off goes
ONWARDS = np.array([[-1, 1], [0, 0], [0, 0]])[..., None]


def roll(states: Array, spans_s: Array) -> None:
    """Moves each state on by its own span, in place."""
    place, velocity, slip, _ = vectors(states)
    span_s = spans_s[:, None]
    gripped, mean_gripped = _spent(SLIDING_MM_S2 * span_s, np.abs(slip))
    braked, mean_braked = _spent(np.maximum(states[:, BRAKING, None], LEAST_BRAKING_MM_S2) * span_s, np.abs(velocity))
    place += span_s * (velocity * (1 - mean_braked) + slip * mean_gripped)
    velocity += slip * gripped - velocity * braked
    slip *= 1 - gripped


def predicted(beam: Beam, step: Step) -> Beam:
    """What each hypothesis expects after this step, if nothing is touched."""
    span_s, count, held = step.span_s, len(beam), beam.held
    # Friction wears down two vectors, velocity and slip. Arrays are (hypothesis, which of those, ball).
    worn, sizes = beam.means[:, WORN], beam.reach(WORN)
    rates = np.full(sizes.shape, SLIDING_MM_S2)
    rates[:, 0] = np.maximum(beam.means[:, BRAKING, None], LEAST_BRAKING_MM_S2) + held * sizes[:, 0] / HAND_STEADIES_S
    spent, mean_spent = _spent(rates * span_s, sizes)
    shares = spent[:, None] * INTO + span_s * mean_spent[:, None] * ONWARDS  # added to place, velocity and slip
    changes = shares[..., None] * worn[:, None]
    # Friction is the same at any speed, so it keeps an error along the path, and shrinks one across it.
    heading = worn * ((spent < 1) / (sizes + 1e-9))[..., None]
    across = np.eye(2) - heading[..., None] * heading[..., None, :]

    means, slopes = beam.means.copy(), np.eye(SIZE)[None].repeat(count, 0)
    means[:, : MOVING.size] += changes.sum(2).reshape(count, -1)
    means[:, PLACE] += span_s * worn[:, 0]
    slopes[:, MOVING[:, None, ..., None], WORN[:, :, None]] += shares[..., None, None] * across[:, None]
    slopes[:, PLACE, VELOCITY] += span_s
    slopes[:, : MOVING.size, BRAKING] = (changes[:, :, 0] * ((spent < 1) / rates)[:, :1, :, None]).reshape(count, -1)
    covariances = slopes @ beam.covariances @ slopes.swapaxes(1, 2)

    # Cloths differ in how hard they grip, but all pull the way that the ball slips.
    slips = worn[:, 1, ..., None] * worn[:, 1, :, None] + 2 * beam.covariances[:, SLIP[..., None], SLIP[:, None]]
    unsure = np.square(spent[:, 1, :, None, None]) * (SPIN_SPREAD**2 * slips + any_way(SIDEWAYS_GRIP * sizes[:, 1]))
    speeds = sizes[:, 0]
    wander = np.minimum(speeds / 2, WANDER_MM_S) + WANDER_SHARE * speeds + held * HAND_WANDER_MM_S
    add_process_noise(covariances, any_way(wander) * span_s + unsure, unsure, span_s)
    covariances[:, CLEARANCE[:4], CLEARANCE[:4]] += CUSHION_WANDER**2 * span_s * speeds.max(1, keepdims=True)
    expected = Beam(beam.log_weights.copy(), means, covariances, list(beam.histories))
    return mistimed(expected, step.clock_sigma_s) if step.clock_sigma_s else expected


def add_process_noise(covariances: Array, velocities: Array, slips: Array, span_s: float) -> None:
    """Adds a change of velocity and slip at some time in the span. Their covariances are by hypothesis and ball."""
    kick = np.array([[span_s**2 / 3, span_s / 2, 0], [span_s / 2, 1, 0], [0, 0, 0]])
    added = velocities[:, None, None] * kick[..., None, None, None]
    added[:, 2, 2] = slips
    covariances[:, MOVING[:, None, ..., None], MOVING[:, :, None]] += added


def any_way(sigmas: Array) -> Array:
    """The covariances of errors that are as large in every direction."""
    return np.asarray(np.square(sigmas)[..., None, None] * np.eye(2))


def mistimed(beam: Beam, sigma_s: float) -> Beam:
    """A false timestamp moves all the balls along their paths."""
    shifts_mm = sigma_s * beam.means[:, VELOCITY.ravel()]
    beam.covariances[:, : PLACE.size, : PLACE.size] += shifts_mm[..., None] * shifts_mm[:, None]
    return beam


def _spent(capacity: Array | float, size: Array) -> tuple[Array, Array]:
    """The share of a speed that steady friction has taken by the end of a span, and on average during it."""
    ratio = np.maximum(capacity, 0) / (size + 1e-9)
    spent = np.minimum(ratio, 1)
    return spent, spent - spent * spent / (2 * ratio + 1e-12)
