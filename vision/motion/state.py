"""The numbers that a hypothesis estimates, and what is known of a table's own."""

from dataclasses import dataclass, field

import numpy as np

from calibration.arrays import Array

BALL_COUNT = 3
TIMED_EVENTS = 4
AT_REST_MM_S = 4.0  # a slower ball is at rest, and touches nothing
# Each of these is (ball, axis). Slip is the velocity that the cloth will yet add, until the ball rolls without sliding.
# Bias is how far the ball's sightings are off.
PLACE, VELOCITY, SLIP, BIAS = BALL_PARTS = np.arange(8 * BALL_COUNT).reshape(4, BALL_COUNT, 2)
# Clearance is how much more room there is than was measured: at each of the four cushions, and between two balls.
CLEARANCE = BALL_PARTS.size + np.arange(5)
BRAKING = int(CLEARANCE[-1]) + 1  # of a rolling ball, in mm/s²
CONSTANTS = np.append(CLEARANCE, BRAKING)
TIMES = BRAKING + 1 + np.arange(TIMED_EVENTS)  # of the latest events, last first, so that later sightings refine them
SIZE = int(TIMES[-1]) + 1

USUAL_CONSTANTS = np.array([0, 0, 0, 0, 0, 80.0])
FIRST_SIGMAS = np.array([12, 12, 12, 12, 1.5, 60.0])  # a far or hidden nose can be fitted a ball's width out
LEAST_SIGMAS = FIRST_SIGMAS / 3  # they differ from place to place


@dataclass(frozen=True, eq=False)
class Bed:
    """A table as the balls meet it. Its constants are learnt from shot to shot."""

    half_mm: Array
    radius_mm: float
    constants: Array = field(default_factory=USUAL_CONSTANTS.copy)
    sigmas: Array = field(default_factory=FIRST_SIGMAS.copy)

    def updated(self, mean: Array, covariance: Array) -> "Bed":
        sigmas = np.minimum(np.sqrt(covariance[CONSTANTS, CONSTANTS] + LEAST_SIGMAS**2), FIRST_SIGMAS)
        return Bed(self.half_mm, self.radius_mm, mean[CONSTANTS], sigmas)


def vectors(states: Array) -> Array:
    """A view of (count, SIZE) states as complex numbers x + iy: place, velocity, slip and bias, each (count, ball)."""
    return states[:, : BALL_PARTS.size].view(complex).reshape(len(states), -1, BALL_COUNT).swapaxes(0, 1)
