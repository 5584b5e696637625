"""What else than rolling and rebounding can move a ball, and how common each is.

Most are tried only where a sighting surprises a hypothesis, since elsewhere they could not make up for being rare.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from calibration.arrays import Array, Mask
from vision.motion.beam import Beam
from vision.motion.observing import surprise
from vision.motion.rebound import FAINTEST_MM_S
from vision.motion.rolling import jostle, mistimed
from vision.motion.sightings import Track
from vision.motion.state import BALL_COUNT, PLACE, SLIP, VELOCITY, Bed, vectors
from vision.motion.steps import HAND_IF_HIDDEN, LONGEST_STEP_S, Step
from vision.motion.stories import Incident, Kind

ALL_BALLS = list(range(BALL_COUNT))
FIRST = np.zeros(1, int)
SURPRISING = 5.5  # squared standard errors
MOST_UPSET = 5  # hypotheses
WORTH_SAVING = 3.0  # log odds
# How often each happens in a second, to one ball.
STRIKES = 0.03
HANDS = 0.1  # where one may be: with a chance of HAND_IF_HIDDEN
RELEASES = 1.5
SWERVES = 0.3  # spin that the model lacks
SETTLINGS = 0.01  # into a dent in the cloth
NUDGES = 0.3  # that show late, after a close pass
JOLTS = 3e-4
MIX_UPS = 1e-3  # something else was taken for the ball
LOST_FRAMES = 0.05
KNOCKS = 0.003  # against the camera
CUTS = 1e-3
ALREADY_ROLLING = 0.05  # a chance, where the footage begins
# And how large it is.
SLOW_MM_S, FAST_MM_S = 250.0, 1500.0
SWERVE_MM_S, SWERVE_SHARE = 30.0, 0.25
SETTLING_MM, KNOCK_MM, ELSEWHERE_MM, LOST_FRAMES_S = 3.0, 20.0, 600.0, 0.04
NUDGE_MM = (1.5, 10.0)
ODD = 0.01  # how much rarer a thing is out of its turn: while balls roll, say, or a strike with no cue in sight
PAUSE_S = 1.5
GRIP_S = 0.15  # no hand lets go sooner, and the finder errs alike for as long
AT_REST_MM_S = 40.0
HIDDEN_PATH_MM = 600.0  # that a ball rolls behind a player


def strike_chances(beam: Beam, step: Step) -> Array:
    """(hypothesis, ball): that it is struck in this step."""
    speeds = np.abs(vectors(beam.means)[1]).max(1)
    oddities = (speeds > AT_REST_MM_S) * (1 + np.minimum(speeds / FAST_MM_S, 1))
    for n, history in enumerate(beam.histories):
        if history.cause:
            is_soon = step.to_s < history.cause.time_s + PAUSE_S
            oddities[n] = max(oddities[n], is_soon) + (history.cause.kind is Kind.HAND)
    chances = STRIKES * step.span_s * np.where(step.has_company, 1, math.sqrt(ODD)) * (1.01 - step.hands)
    return np.asarray(ODD ** (oddities[:, None] + 2 * beam.held) * chances)


def is_rolling(beam: Beam) -> Mask:
    return np.asarray(np.abs(vectors(beam.means)[1]).max(1) > AT_REST_MM_S)


def weigh_hands(beam: Beam, step: Step) -> None:
    """A ball in a hand shows that hand, and one that rolls free soon shows itself."""
    odds = np.log(step.hands / (1.01 - step.hands) * (1 - HAND_IF_HIDDEN) / HAND_IF_HIDDEN)
    held, odds = beam.held, np.minimum(odds, 0)  # a hand may as well be passing over it
    unseen_mm = np.abs(vectors(beam.means)[1]) * step.span_s * (step.unseen_s > LONGEST_STEP_S) * ~step.seen
    beam.log_weights += held @ odds * step.span_s / GRIP_S - (unseen_mm * ~held).sum(1) / HIDDEN_PATH_MM


def releases(beam: Beam, step: Step) -> Iterator[Beam]:
    """A hand lets a ball roll, or puts it down."""
    for ball in set().union(*(history.held for history in beam.histories)):
        has_gripped = [bool(each.cause and step.from_s > each.cause.time_s + GRIP_S) for each in beam.histories]
        holding = np.flatnonzero(beam.held[:, ball] & has_gripped)
        beam.log_weights[holding] -= RELEASES * step.span_s
        for stopped in ([], [ball]):
            yield _stopped(_let_go(_rarely(beam[holding], RELEASES / 2 * step.span_s), ball), stopped)


def upsets(beam: Beam, step: Step, tracks: Sequence[Track], bed: Bed) -> Iterator[Beam]:
    """Of the likeliest hypotheses that this step's sightings surprise, unless another foresaw them well enough."""
    surprises = surprise(beam, step)
    lead = beam.log_weights - (beam.log_weights - surprises.sum(1) / 2).max()
    chosen = np.flatnonzero((surprises.max(1) > SURPRISING) & (lead > -WORTH_SAVING))
    if not len(chosen):
        return
    chosen = chosen[np.argsort(-lead[chosen])[:MOST_UPSET]]
    beam, surprises, is_lost = beam[chosen], surprises[chosen], lead[chosen] > WORTH_SAVING
    yield mistimed(_rarely(beam.copy(), LOST_FRAMES * step.span_s), LOST_FRAMES_S)
    for ball in np.flatnonzero((surprises > SURPRISING).any(0)).tolist():
        is_surprised = surprises[:, ball] > SURPRISING
        yield from _slight(beam[np.flatnonzero(is_surprised)], ball, step, tracks, bed)
        if len(lost := np.flatnonzero(is_surprised & is_lost)):
            yield from _gross(beam[lost], ball, step, tracks[ball])
    is_followed = step.unseen_s < 2 * LONGEST_STEP_S
    has_leapt = (surprises[0] > SURPRISING**3) & is_followed
    if (surprises[0] > SURPRISING).sum() > 1:
        yield _shifted(_rarely(beam[FIRST], KNOCKS * step.span_s), ALL_BALLS, KNOCK_MM)
    if has_leapt.any() and ((has_leapt | ~step.seen) & is_followed).sum() > 1:
        cut = _told(_rarely(beam[FIRST], CUTS * step.span_s), Incident(Kind.CUT), step)
        yield _shifted(_stopped(cut, ALL_BALLS), ALL_BALLS, ELSEWHERE_MM)


def _slight(beam: Beam, ball: int, step: Step, tracks: Sequence[Track], bed: Bed) -> Iterator[Beam]:
    span_s, speeds = float(max(step.unseen_s[ball], step.span_s)), beam.reach(VELOCITY)[:, ball]
    if len(moving := np.flatnonzero(speeds > FAINTEST_MM_S)):
        yield _pushed(_rarely(beam[moving], SWERVES * span_s), ball, SWERVE_MM_S + SWERVE_SHARE * speeds[moving], span_s)
    if not len(resting := np.flatnonzero(speeds <= FAINTEST_MM_S)[:2]):
        return
    # The end of a roll may be slower than any braking explains.
    has_rolled = _has_moved(tracks[ball], step.from_s - PAUSE_S / 2, step.from_s - GRIP_S)
    settling = _rarely(beam[resting], (SWERVES if has_rolled else SETTLINGS) * span_s)
    yield _pushed(_shifted(settling, [ball], SETTLING_MM), ball, SWERVE_MM_S / 2 * has_rolled, span_s)

    # If a ball has shifted since another brushed past, it was touched, whatever the frames between showed.
    for other, track in enumerate(tracks):
        if other != ball and beam.histories[resting[0]].cause and (time_s := tracks[ball].passed_s(track, step.from_s, 2 * bed.radius_mm)):
            touch = Incident(Kind.BALL, min(ball, other), max(ball, other), time_s, GRIP_S, complex(track.at(time_s)))
            nudged = _rarely(beam[resting], NUDGES * step.span_s)
            nudged.histories = [nudged.timed_history(n).having_missed(touch) for n in range(len(nudged))]
            yield from (_shifted(nudged.copy(), [ball], sigma_mm) for sigma_mm in NUDGE_MM)

    # A slow ball takes a while to show that it was rolling all along.
    watched_s = step.to_s - span_s - np.maximum([each.cut_s for each in beam.histories], step.began_s[ball])
    for speed, longest_s in ((SLOW_MM_S, 2 * LONGEST_STEP_S), (FAST_MM_S, 1.5 * step.span_s * (span_s < 0.06))):
        if len(new := resting[watched_s[resting] <= longest_s]):
            rolling = _told(_rarely(beam[new], ALREADY_ROLLING), Incident(Kind.ROLLING, ball), step)
            yield _pushed(rolling, ball, speed, math.sqrt(3) * span_s)


def _gross(beam: Beam, ball: int, step: Step, track: Track) -> Iterator[Beam]:
    span_s, speeds = float(max(step.unseen_s[ball], step.span_s)), beam.reach(VELOCITY)[:, ball]
    resting, free, has_rolled = np.flatnonzero(speeds <= FAINTEST_MM_S), np.flatnonzero(~beam.held[:, ball]), _has_moved(track, step.from_s - 2 * GRIP_S, step.from_s)
    yield _shifted(_rarely(beam[resting[:1]], MIX_UPS * span_s), [ball], ELSEWHERE_MM)
    rolled = free[(speeds[free] > FAINTEST_MM_S) | has_rolled][:2]
    jolted = _told(_rarely(beam[rolled], JOLTS * span_s), Incident(Kind.JOLT, ball), step)
    yield _pushed(_shifted(jolted.copy(), [ball], ELSEWHERE_MM), ball, FAST_MM_S, step.span_s)
    yield _pushed(jolted, ball, SLOW_MM_S + speeds[rolled], span_s)
    # A strike among rolling balls, or one that `branching` did not foresee.
    for own in (beam[resting[n : n + 1]] for n in range(min(len(resting), 2))):
        chance = strike_chances(own, step)[0, ball] * span_s / step.span_s * (1 if is_rolling(own)[0] else ODD)
        struck = _told(_rarely(own, chance), Incident(Kind.STRIKE, ball, _still_rolling(own)), step)
        yield _pushed(struck, ball, FAST_MM_S, span_s)

    was_hidden = span_s > LONGEST_STEP_S
    is_shot = np.array([each.cause and each.cause.kind is Kind.STRIKE for each in beam.histories], bool)
    chances = HANDS * span_s * max(step.hands[ball] / HAND_IF_HIDDEN, was_hidden) * ODD ** ((is_shot & is_rolling(beam)) / 2)
    taken = _told(_rarely(beam[free[:3]], chances[free[:3]]), Incident(Kind.HAND, ball), step)
    if was_hidden:
        yield _shifted(_stopped(_let_go(taken.copy(), ball), [ball]), [ball], ELSEWHERE_MM)
        yield _pushed(_shifted(_let_go(taken.copy(), ball), [ball], ELSEWHERE_MM), ball, SLOW_MM_S, span_s)
    yield _pushed(taken.copy(), ball, FAST_MM_S, span_s)
    yield _pushed(taken, ball, SLOW_MM_S, span_s)


def _has_moved(track: Track, from_s: float, to_s: float) -> bool:
    return bool(abs(track.at(to_s) - track.at(from_s)) > SETTLING_MM)


def _still_rolling(beam: Beam) -> int:
    """A ball that rolls in the first hypothesis, or -1."""
    return int(np.flatnonzero(np.abs(vectors(beam.means)[1][0]) > AT_REST_MM_S).max(initial=-1))


def _rarely(beam: Beam, chance: Array | float) -> Beam:
    beam.log_weights += np.log(chance)
    return beam


def _told(beam: Beam, incident: Incident, step: Step) -> Beam:
    timed = replace(incident, time_s=step.from_s, sigma_s=step.span_s)
    beam.histories = [beam.timed_history(n).upset_by(timed) for n in range(len(beam))]
    return beam


def _let_go(beam: Beam, ball: int) -> Beam:
    beam.histories = [replace(each, held=each.held - {ball}) for each in beam.histories]
    return beam


def _pushed(beam: Beam, ball: int, sigmas_mm_s: Array | float, span_s: float) -> Beam:
    variances = np.zeros((len(beam), BALL_COUNT))
    variances[:, ball] = np.square(sigmas_mm_s)
    jostle(beam.covariances, variances, variances / 4, span_s)
    return beam


def _shifted(beam: Beam, balls: list[int], sigma_mm: float) -> Beam:
    beam.covariances[:, PLACE[balls], PLACE[balls]] += sigma_mm**2
    return beam


def _stopped(beam: Beam, balls: list[int]) -> Beam:
    motion = np.append(VELOCITY[balls], SLIP[balls])
    beam.means[:, motion] = beam.covariances[:, motion] = beam.covariances[..., motion] = 0
    return beam
