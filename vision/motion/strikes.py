"""Splitting a hypothesis by which ball is struck in a step, and how."""

from collections.abc import Iterator, Sequence

import numpy as np

from calibration.arrays import Array
from vision.motion.beam import DEPTH, Beam
from vision.motion.players import ODD, ROLLING_MM_S, rolling_ball, strike_rates
from vision.motion.rebound import AT_CUSHIONS, SLIP_SHARE, approaches, play
from vision.motion.rolling import roll
from vision.motion.sampling import Samples, branches
from vision.motion.sightings import Track
from vision.motion.state import BALL_COUNT, BRAKING, Bed, vectors
from vision.motion.steps import FAR_MM, LONGEST_STEP_S, Step
from vision.motion.stories import Incident, Kind

SAMPLES = 1024
# Six numbers for each sample, which cover their ranges more evenly than chance would.
MOMENT, POWER, CHOICE, AIM, FOLLOW, SIDE = np.outer(np.sqrt([2, 3, 5, 7, 11, 13]), np.arange(1, SAMPLES + 1)) % 1
SPEEDS_MM_S = np.geomspace(
    ROLLING_MM_S, 6000.0, 6
)  # bound the bands by which strikes are split, which are equally common
SECTORS = 8
PLAIN_STEP_MM = 12.0  # a strike that goes this far in a step is split by its direction too
AIMED_SHARE = 0.6  # of strikes, at another ball

IS_AIMED, TARGET = CHOICE < AIMED_SHARE, 1 + (CHOICE < AIMED_SHARE / 2)
DIRECTION = np.where(IS_AIMED, SECTORS + 2 * (TARGET - 1) + (AIM < 0.5), AIM * SECTORS).astype(int)
SPIN = 0.3 - 2 * FOLLOW**2 + 0.4j * (SIDE - 0.5)  # how far from rolling: mostly follow, at times draw, a little swerve


def strikes(beam: Beam, expected: Beam, step: Step, tracks: Sequence[Track], bed: Bed) -> Iterator[Beam]:
    """Of balls that are about to move, or that could move those, from the hypothesis in which that is likeliest."""
    if not (is_quiet := rolling_ball(beam) < 0).any():
        return
    log_rates = beam.log_weights[:, None] + np.log(strike_rates(beam, step))
    parent = int(log_rates.max(1).argmax())
    sets_off = np.array([is_quiet[parent] and track.may_set_off(step.from_s, step.to_s) for track in tracks])
    place = vectors(beam.means)[0][parent]
    # From within a radius, a cue ball can send another off and hardly move itself.
    is_near = np.abs(place[:, None] - place) < 3 * bed.radius_mm
    is_near[step.unseen_s > 2 * LONGEST_STEP_S] = True
    for ball in np.flatnonzero((is_near & sets_off).any(1) & (log_rates[parent] > -DEPTH)).tolist():
        samples = Samples.of(beam, np.array([parent]), SAMPLES)
        struck = _struck(beam, expected, samples, ball, tracks[ball].least_speed_mm_s(step.from_s), step, bed)
        struck.log_weights += log_rates[parent, ball] - beam.log_weights[parent] + np.log(step.span_s)
        yield struck


def _struck(beam: Beam, expected: Beam, samples: Samples, ball: int, least_mm_s: float, step: Step, bed: Bed) -> Beam:
    """No samples are spent on strikes that are too soft to bring the ball to where it is next seen."""
    scale = np.linspace(0, 1, len(SPEEDS_MM_S))
    too_soft = min(float(np.interp(np.log(max(0.8 * least_mm_s, 1)), np.log(SPEEDS_MM_S), scale)), scale[-2])
    speeds = np.exp(np.interp(too_soft + POWER * (1 - too_soft), scale, np.log(SPEEDS_MM_S)))
    waits_s, spans_s = MOMENT * step.span_s, (1 - MOMENT) * step.span_s
    roll(samples.states, waits_s)
    samples.weights[:] *= (1 - too_soft) * _set_off(samples.states, ball, speeds, bed)

    soon_s = approaches(samples.states, spans_s, bed)[1]
    rollout = play(samples.states, spans_s, soon_s, beam.held[samples.parents], samples.draws, bed)
    # Players seldom strike into a cushion that is close by.
    is_at_cushion = (rollout.contacts[:, 0] >= 0) & (rollout.contacts[:, 0] < AT_CUSHIONS)
    samples.weights[is_at_cushion] *= np.clip(speeds * rollout.after_s[:, 0] / FAR_MM, ODD, 1)[is_at_cushion]
    bands = np.clip(SPEEDS_MM_S.searchsorted(speeds) - 1, 0, len(SPEEDS_MM_S) - 2)
    modes = bands + len(SPEEDS_MM_S) * DIRECTION * (SPEEDS_MM_S[bands] * step.span_s > PLAIN_STEP_MM)
    times_s = step.from_s + np.column_stack([waits_s, waits_s[:, None] + rollout.after_s])
    return branches(beam, expected, samples, rollout, times_s, (Incident(Kind.STRIKE, ball),), modes)


def _set_off(states: Array, ball: int, speeds: Array, bed: Bed) -> Array:
    """Strikes the ball in each state, and gives how usual that strike is."""
    place, velocity, slip, _ = vectors(states)
    apart = place - place[:, ball, None]
    target_mm = apart[np.arange(SAMPLES), (ball + TARGET) % BALL_COUNT]
    widest = np.where(IS_AIMED, np.arcsin(np.minimum(2.1 * bed.radius_mm / np.abs(target_mm), 1)), np.pi)
    heading = np.exp(1j * (np.angle(target_mm) + widest * (2 * AIM - 1)))
    velocity[:, ball], slip[:, ball] = speeds * heading, SLIP_SHARE * speeds * heading * SPIN
    # Players seldom strike too softly to reach a ball, and no cue fits where another ball lies close behind.
    others = np.delete(apart, ball, axis=1) / heading[:, None]
    is_futile = speeds**2 < 2 * states[:, BRAKING] * (np.abs(others).min(1) - 2 * bed.radius_mm)
    is_blocked = (np.abs(others + 2 * bed.radius_mm) < bed.radius_mm).any(1)
    return np.where(is_futile | is_blocked, ODD, 1)
