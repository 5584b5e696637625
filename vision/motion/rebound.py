"""Playing many possible states forward through their contacts. Each gets balls, cloth and cushions of its own."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from calibration.arrays import Array
from vision.motion.rolling import SPIN_SPREAD, roll
from vision.motion.state import AT_REST_MM_S, BALL_COUNT, CLEARANCE, Bed, vectors
from vision.motion.stories import Incident, Kind

OUTWARD = np.array([-1j, 1, 1j, -1])  # by side
ONE, OTHER = np.array(list(combinations(range(BALL_COUNT), 2))).T
CONTACTS = [Incident(Kind.CUSHION, ball, side) for ball in range(BALL_COUNT) for side in range(len(OUTWARD))]
AT_CUSHIONS = len(CONTACTS)
CONTACTS += [Incident(Kind.BALL, int(one), int(other)) for one, other in zip(ONE, OTHER, strict=True)]
BALLS_IN = np.array([(each.balls[0], each.balls[-1]) for each in CONTACTS])
MOST_CONTACTS = 4  # in one step
SLIP_SHARE = 2 / 7  # of a kick, which a solid ball gives back as it starts to roll
# Each is a mean and a standard deviation.
BALL_REBOUND = (0.96, 0.04)  # each ball's kick, over the closing speed. It is as unsure sideways
CUSHION_REBOUND = (0.82, 0.1)  # speed off, over speed in
CUSHION_DRAG = (0.15, 0.12)  # share of the speed along it that is lost
CUSHION_SLIP = (0.6, 0.45)  # of what a ball with no spin would have
CUSHION_THROW = 0.22  # sideways, by side spin, as a share of the closing speed
DRAWS = 6  # standard normal numbers for each contact


@dataclass(frozen=True, eq=False)
class Rollout:
    """The contacts that each state had, in order: (state, MOST_CONTACTS)."""

    contacts: Array  # indices into CONTACTS, and then -1
    after_s: Array
    places_mm: Array


def cushion_gaps_mm(places_mm: Array, bed: Bed, clearances_mm: Array) -> Array:
    """(..., side) for places (...)."""
    x, y = places_mm.real, places_mm.imag
    return np.asarray(np.stack([y, -x, -y, x], -1) + (bed.half_mm[[1, 0, 1, 0]] - bed.radius_mm + clearances_mm))


def approaches(states: Array, spans_s: Array, bed: Bed) -> tuple[Array, Array]:
    """For each of CONTACTS: the least gap in the span, and how soon it closes, which is infinite if it does not."""
    ends, span_s = states.copy(), spans_s[:, None] + 1e-6
    roll(ends, spans_s)
    place, end = vectors(states)[0], vectors(ends)[0]
    clearances = states[:, None, CLEARANCE[:4]]
    gaps, last_gaps = (cushion_gaps_mm(each, bed, clearances).reshape(len(states), -1) for each in (place, end))
    closed_mm = gaps - last_gaps

    apart = place[:, ONE] - place[:, OTHER]
    move = end[:, ONE] - end[:, OTHER] - apart
    moved_mm = np.abs(move) + 1e-9
    ahead = -apart * move.conj() / moved_mm  # along the move, and beside it
    touching_mm = 2 * bed.radius_mm - states[:, CLEARANCE[4], None]
    nearest_mm = np.hypot(ahead.imag, ahead.real - np.clip(ahead.real, 0, moved_mm)) - touching_mm
    free_mm = ahead.real - np.sqrt(np.maximum(touching_mm**2 - ahead.imag**2, 0))

    least_mm = np.hstack([last_gaps, nearest_mm])
    closing_mm = np.hstack([closed_mm, moved_mm * ahead.real / touching_mm])
    shares = np.hstack([gaps / np.maximum(closed_mm, 1e-9), free_mm / moved_mm])
    return least_mm, np.where((least_mm < 0) & (closing_mm > AT_REST_MM_S * span_s), shares * span_s, np.inf)


def play(states: Array, spans_s: Array, soon_s: Array, in_hand: Array, draws: Array, bed: Bed) -> Rollout:
    """Moves the states on, in place. `soon_s` is from `approaches`. A ball in a hand touches nothing."""
    shape = len(states), MOST_CONTACTS
    rollout = Rollout(np.full(shape, -1), np.zeros(shape), np.zeros((*shape, 2), complex))
    left_s, going = spans_s.copy(), np.arange(len(states))
    is_off = np.asarray(in_hand[:, BALLS_IN].any(2))
    for turn in range(MOST_CONTACTS):
        soon_s = np.where(is_off[going], np.inf, soon_s)
        touches = np.isfinite(soon_s.min(1))
        going, soon_s = going[touches], soon_s[touches]
        if not len(going):
            break
        own, contact = states[going], soon_s.argmin(1)
        # A state that is already too far in had its contact a little earlier.
        wait_s = np.maximum(soon_s.min(1), -spans_s[going] * (turn == 0) / 2)
        roll(own, wait_s)
        _kick(own, contact, np.roll(draws[going], turn, axis=1))
        states[going], left_s[going] = own, left_s[going] - wait_s
        rollout.contacts[going, turn], rollout.after_s[going, turn] = contact, (spans_s - left_s)[going]
        rollout.places_mm[going, turn] = np.take_along_axis(vectors(own)[0], BALLS_IN[contact], 1)
        soon_s = approaches(own, left_s[going], bed)[1]
        soon_s[np.arange(len(own)), contact] = np.inf
    roll(states, left_s)
    return rollout


def _kick(states: Array, contact: Array, draws: Array) -> None:
    place, velocity, slip, _ = vectors(states)
    row, (one, other), is_ball = np.arange(len(states)), BALLS_IN[contact].T, contact >= AT_CUSHIONS
    apart = place[row, other] - place[row, one]
    normal = np.where(is_ball, apart / (np.abs(apart) + 1e-9), OUTWARD[contact % len(OUTWARD)])
    # From here on, the real part is along the normal and the imaginary part across it.
    coming = (velocity[row, one] - is_ball * velocity[row, other]) * normal.conj()
    closing = np.maximum(coming.real, AT_REST_MM_S)
    rebound, throw, drag, grip, *spin = draws.T

    ball_kick = -closing * (_drawn(BALL_REBOUND, rebound) + 1j * BALL_REBOUND[1] * throw)
    dragged = np.clip(coming.imag, -2 * closing, 2 * closing) * _drawn(CUSHION_DRAG, drag)
    leaving = closing * np.maximum(_drawn(CUSHION_REBOUND, rebound), 0.1)
    cushion_kick = -closing - leaving + 1j * (CUSHION_THROW * closing * throw - dragged)
    kick = np.where(is_ball, ball_kick, cushion_kick) * normal
    unknown = SLIP_SHARE * SPIN_SPREAD * closing * (spin[0] + 0.5j * spin[1]) * normal
    velocity[row, one] += kick
    velocity[row, other] -= is_ball * kick
    # A cushion's nose is above the ball's middle, and takes most of its roll.
    along = (slip[row, one] * normal.conj()).imag
    along *= 1 - closing / (closing + np.abs(along)) / 2
    off_cushion = (SLIP_SHARE * leaving * _drawn(CUSHION_SLIP, grip) + 1j * along) * normal
    slip[row, one] = np.where(is_ball, slip[row, one] - SLIP_SHARE * kick, off_cushion) + unknown
    slip[row, other] += is_ball * SLIP_SHARE * kick * (1 + SPIN_SPREAD * grip)


def _drawn(spread: tuple[float, float], draws: Array) -> Array:
    return spread[0] + spread[1] * draws
