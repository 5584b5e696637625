"""What else than rolling and rebounding can move a ball, and how common each is.

Most are tried only where a sighting surprises a hypothesis, since elsewhere they could not make up for being rare.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from calibration.arrays import Array
from vision.motion.beam import Beam
from vision.motion.rolling import jostle, mistime
from vision.motion.sightings import HAND_IF_HIDDEN, LONGEST_STEP_S, Step
from vision.motion.state import BALL_COUNT, PLACE, SLIP, VELOCITY, Bed
from vision.motion.stories import History, Incident, Kind

SURPRISING = 7.0  # squared standard errors
# How often each happens in a second.
STRIKES = 0.1
HANDS = 0.1  # where one may be: with a chance of HAND_IF_HIDDEN
RELEASES = 1.5
SWERVES = 0.3  # spin that the model lacks
SETTLINGS = 0.003  # into a dent in the cloth
JOLTS = 1e-4
LOST_FRAMES = 0.05
KNOCKS = 0.003  # against the camera
CUTS = 1e-3
# And how large it is.
HAND_MM_S, JOLT_MM_S, ROLLING_MM_S = 300.0, 1000.0, (200.0, 2000.0)
SWERVE_MM_S, SWERVE_SHARE = 30.0, 0.25
SETTLING_MM, KNOCK_MM, LOST_FRAMES_S = 2.0, 20.0, 0.04
OUT_OF_TURN = 0.01  # how much rarer a strike or a hand is while balls roll, or soon after something else
PAUSE_S = 1.5
GRIP_S = 0.15  # no hand lets go sooner
AT_REST_MM_S = 40.0
HAND_SEEN_S = 0.15  # the finder errs alike for this long
HIDDEN_PATH_MM = 400.0  # that a ball rolls behind a player


def strike_rate(history: History, is_rolling: bool, time_s: float) -> float:
    cause = history.cause
    is_soon = cause is not None and cause.kind is not Kind.CUT and time_s < cause.time_s + PAUSE_S
    is_handled = bool(history.held) or (cause is not None and cause.kind is Kind.HAND)
    return float(STRIKES * OUT_OF_TURN ** (is_rolling + is_soon + is_handled))


def weigh_hands(beam: Beam, step: Step) -> None:
    """A ball in a hand shows that hand, and one that rolls free soon shows itself."""
    odds = np.log(step.hands / (1.01 - step.hands) * (1 - HAND_IF_HIDDEN) / HAND_IF_HIDDEN)
    held = beam.held
    unseen_mm = np.hypot(*beam.means[:, VELOCITY].T).T * step.span_s * (step.unseen_s > LONGEST_STEP_S) * ~step.seen
    beam.log_weights += held @ odds * step.span_s / HAND_SEEN_S - (unseen_mm * ~held).sum(1) / HIDDEN_PATH_MM


def releases(beam: Beam, step: Step) -> Iterator[Beam]:
    """A hand lets a ball roll, or puts it down."""
    for ball in set().union(*(history.held for history in beam.histories)):
        has_gripped = [bool(each.cause and step.from_s > each.cause.time_s + GRIP_S) for each in beam.histories]
        holding = np.flatnonzero(beam.held[:, ball] & has_gripped)
        beam.log_weights[holding] -= RELEASES * step.span_s
        for is_put_down in (False, True):
            freed = _rarely(beam[holding], RELEASES / 2 * step.span_s)
            freed.histories = [replace(each, held=each.held - {ball}) for each in freed.histories]
            if is_put_down:
                _stop(freed, [ball])
            yield freed


def upsets(beam: Beam, surprises: Array, step: Step, began_s: float, bed: Bed) -> Iterator[Beam]:
    is_surprised = surprises > SURPRISING
    for ball in np.flatnonzero(is_surprised.any(0)).tolist():
        yield from _of_one_ball(beam[np.flatnonzero(is_surprised[:, ball])], ball, step, began_s)
    if len(chosen := np.flatnonzero(is_surprised.any(1))):
        late = _rarely(beam[chosen], LOST_FRAMES * step.span_s)
        mistime(late, LOST_FRAMES_S)
        yield late
        yield _shifted(_rarely(beam[chosen[:1]], KNOCKS * step.span_s), list(range(BALL_COUNT)), KNOCK_MM)
        cut = _told(_rarely(beam[chosen[:1]], CUTS * step.span_s), Incident(Kind.CUT), step)
        _stop(cut, list(range(BALL_COUNT)))
        yield _shifted(cut, list(range(BALL_COUNT)), float(bed.half_mm[1]))


def _of_one_ball(beam: Beam, ball: int, step: Step, began_s: float) -> Iterator[Beam]:
    everyone, span_s = np.arange(len(beam)), float(max(step.unseen_s[ball], step.span_s))
    speeds = beam.reach(VELOCITY)
    moves = speeds[:, ball] > 1
    swerves = _rarely(beam[everyone[moves]], SWERVES * span_s)
    yield _pushed(swerves, ball, SWERVE_MM_S + SWERVE_SHARE * speeds[moves, ball], span_s)
    yield _shifted(_rarely(beam[everyone[~moves]], SETTLINGS * span_s), [ball], SETTLING_MM)
    jolts = _told(_rarely(beam[everyone[:2]], JOLTS * span_s), Incident(Kind.JOLT, ball), step)
    yield _pushed(jolts, ball, JOLT_MM_S, span_s)

    free = everyone[~beam.held[:, ball]][:4]
    is_shot = np.array([each.cause and each.cause.kind is Kind.STRIKE for each in beam[free].histories], bool)
    rarity = np.where(is_shot & (speeds[free].max(1) > AT_REST_MM_S), OUT_OF_TURN, 1)
    chance = max(step.hands[ball], HAND_IF_HIDDEN * (span_s > LONGEST_STEP_S)) / HAND_IF_HIDDEN
    taken = _told(_rarely(beam[free], HANDS * chance * span_s * rarity), Incident(Kind.HAND, ball), step)
    yield _pushed(taken, ball, HAND_MM_S, span_s)

    cuts_s = [each.cut_s for each in beam.histories]
    is_new = ~moves & (step.to_s - span_s < np.maximum(cuts_s, began_s) + 2 * LONGEST_STEP_S)
    for speed in ROLLING_MM_S if is_new.any() else ():
        rolling = _told(_rarely(beam[everyone[is_new]], ALREADY_ROLLING), Incident(Kind.ROLLING, ball), step)
        yield _pushed(rolling, ball, speed, math.sqrt(3) * span_s)


ALREADY_ROLLING = 0.05


def _rarely(beam: Beam, chance: Array | float) -> Beam:
    beam.log_weights += np.log(chance)
    return beam


def _told(beam: Beam, incident: Incident, step: Step) -> Beam:
    timed = replace(incident, time_s=step.from_s, sigma_s=step.span_s)
    beam.histories = [beam.timed_history(n).upset_by(timed) for n in range(len(beam))]
    return beam


def _pushed(beam: Beam, ball: int, sigmas_mm_s: Array | float, span_s: float) -> Beam:
    variances = np.zeros((len(beam), BALL_COUNT))
    variances[:, ball] = np.square(sigmas_mm_s)
    jostle(beam.covariances, variances, span_s)
    beam.covariances[:, SLIP[ball], SLIP[ball]] += variances[:, ball, None] / 4
    return beam


def _shifted(beam: Beam, balls: list[int], sigma_mm: float) -> Beam:
    beam.covariances[:, PLACE[balls], PLACE[balls]] += sigma_mm**2
    return beam


def _stop(beam: Beam, balls: list[int]) -> None:
    motion = np.append(VELOCITY[balls], SLIP[balls])
    beam.means[:, motion] = beam.covariances[:, motion] = beam.covariances[..., motion] = 0
