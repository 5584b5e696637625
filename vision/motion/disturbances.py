"""What else than rolling and rebounding can move a ball: how common each is, and how large."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.arrays import Array
from vision.motion.beam import Beam
from vision.motion.likelihood import surprise
from vision.motion.players import ACROSS_MM, FAST_MM_S, ODD, PAUSE_S, UNUSUAL, hand_odds, rolling_ball, strike_rates
from vision.motion.rolling import add_process_noise, any_way, mistimed
from vision.motion.sightings import LEAST_MOVE_MM, Track
from vision.motion.state import AT_REST_MM_S, BALL_COUNT, PLACE, VELOCITY, Bed
from vision.motion.steps import LEAD_IN_S, LONGEST_STEP_S, Step
from vision.motion.stories import Incident, Kind

SURPRISING = 5.5  # squared standard errors
MOST_DISTURBED = 5  # hypotheses
WORTH_SAVING = 3.0  # log odds
OFTEN_PER_S, SELDOM_PER_S, RARELY_PER_S = 0.3, 0.02, 1e-3
SLIGHT_MM, PLAIN_MM = 2 * LEAST_MOVE_MM, 14.0
GENTLE_MM_S, SLOW_MM_S = 30.0, 250.0
SWERVE_SHARE = 0.25  # of a ball's speed, by which any push grows
LOST_FRAMES_S = 0.04


@dataclass(frozen=True)
class Disturbance:
    per_s: float
    shift_mm: float = 0.0  # standard deviations
    push_mm_s: float = 0.0
    kind: Kind | None = None  # if a story tells of it

    def of(self, beam: Beam, balls: list[int], step: Step, odds: Array | float = 1.0, other: int = -1) -> Beam:
        """Each hypothesis, if this happened since those balls were last seen."""
        beam, span_s = beam.copy(), max(step.unseen_s[balls].min(), step.span_s)
        beam.log_weights += np.log(self.per_s * span_s * odds)
        if self.kind:
            incident = Incident(self.kind, balls[0], other, step.from_s, step.span_s)
            beam.histories = [beam.timed_history(n).disturbed_by(incident) for n in range(len(beam))]
        if self.shift_mm == ACROSS_MM:
            beam.put_down(balls)
        beam.covariances[:, PLACE[balls], PLACE[balls]] += self.shift_mm**2
        if self.push_mm_s:
            pushes_mm_s = self.push_mm_s + SWERVE_SHARE * beam.reach(VELOCITY)
            pushes = any_way(pushes_mm_s * np.isin(np.arange(BALL_COUNT), balls))
            add_process_noise(beam.covariances, pushes, pushes / 4, span_s)
        return beam


SWERVE = Disturbance(OFTEN_PER_S, push_mm_s=GENTLE_MM_S)  # by spin that the model lacks
CREEP = Disturbance(OFTEN_PER_S, SLIGHT_MM, GENTLE_MM_S / 2)  # a roll can end more slowly than braking explains
SETTLING = Disturbance(SELDOM_PER_S, SLIGHT_MM)  # into a dent in the cloth
NUDGES = Disturbance(OFTEN_PER_S, LEAST_MOVE_MM), Disturbance(OFTEN_PER_S, PLAIN_MM)
MIX_UP = Disturbance(RARELY_PER_S, ACROSS_MM)  # something else was taken for the ball
KNOCK = Disturbance(RARELY_PER_S, PLAIN_MM)  # against the camera
CUT = Disturbance(RARELY_PER_S, ACROSS_MM, kind=Kind.CUT)
JOLT = Disturbance(RARELY_PER_S / 2, 0, SLOW_MM_S, Kind.JOLT)
JOLTS = JOLT, replace(JOLT, shift_mm=ACROSS_MM, push_mm_s=FAST_MM_S)
GRABS = [Disturbance(OFTEN_PER_S / 2, 0, push_mm_s, Kind.HAND) for push_mm_s in (SLOW_MM_S, FAST_MM_S)]
UNSEEN_GRABS = [Disturbance(OFTEN_PER_S / 2, ACROSS_MM, push_mm_s, Kind.HAND) for push_mm_s in (0, SLOW_MM_S)]
STRIKE = Disturbance(1, 0, FAST_MM_S, Kind.STRIKE)  # times its own rate
SLOW_START = Disturbance(1 / LEAD_IN_S, 0, SLOW_MM_S, Kind.ROLLING)
FAST_START = replace(SLOW_START, push_mm_s=FAST_MM_S)


def disturbances(beam: Beam, step: Step, tracks: Sequence[Track], bed: Bed) -> Iterator[Beam]:
    """They are tried only where the sightings surprise a likely hypothesis. Elsewhere they are too rare to matter."""
    surprises = surprise(beam, step)
    lead = beam.log_weights - (beam.log_weights - surprises.sum(1) / 2).max()
    best = np.array([beam.log_weights.argmax()])
    for ball in np.flatnonzero(surprises[best[0]] > SURPRISING / 3).tolist():
        yield from _nudged(beam[best], ball, step, tracks, bed)
    chosen = np.flatnonzero((surprises.max(1) > SURPRISING) & (lead > -WORTH_SAVING))
    if not len(chosen):
        return
    chosen = chosen[np.argsort(-lead[chosen])[:MOST_DISTURBED]]
    beam, surprises, is_lost = beam[chosen], surprises[chosen], lead[chosen] > WORTH_SAVING
    late = mistimed(beam.copy(), LOST_FRAMES_S)
    late.log_weights += np.log(SELDOM_PER_S * step.span_s)
    yield late
    is_resting = beam.reach(VELOCITY) <= AT_REST_MM_S
    for ball, is_surprised in enumerate(surprises.T > SURPRISING):
        if moving := beam.first(is_surprised & ~is_resting[:, ball], MOST_DISTURBED):
            yield SWERVE.of(moving, [ball], step)
        if resting := beam.first(is_surprised & is_resting[:, ball]):
            yield from _left_rest(resting, ball, step, tracks[ball])
        if lost := beam.first(is_surprised & is_lost & ~beam.held[:, ball]):
            yield from _moved(lost, ball, step, tracks[ball])

    leader, everything = beam[np.zeros(1, int)], list(range(BALL_COUNT))
    if (surprises[0] > SURPRISING).sum() > 1:
        yield KNOCK.of(leader, everything, step)
    has_leapt, was_in_view = surprises[0] > SURPRISING**3, step.unseen_s < 2 * LONGEST_STEP_S
    if (has_leapt & was_in_view).any() and ((has_leapt | ~step.seen) & was_in_view).sum() > 1:
        # A ball that was not hit in the part that is left out stays where it was.
        yield CUT.of(leader, np.flatnonzero((surprises[0] > SURPRISING) | ~step.seen).tolist(), step)


def _left_rest(beam: Beam, ball: int, step: Step, track: Track) -> Iterator[Beam]:
    """A ball that seemed to rest. One that is first seen as the footage begins, or in mid-shot, may be rolling."""
    has_rolled = abs(track.at(step.from_s - LONGEST_STEP_S) - track.at(step.from_s - PAUSE_S / 2)) > CREEP.shift_mm
    for n, history in enumerate(beam.histories):
        yield (CREEP if has_rolled and history.has_moved(ball) else SETTLING).of(beam[np.array([n])], [ball], step)
    leader, first_s = beam.histories[0], step.first_s[ball]
    is_new = first_s <= step.began_s + LEAD_IN_S or (leader.cause and first_s > leader.cause.time_s)
    watched_s = step.to_s - step.unseen_s[ball] - max(leader.cut_s, first_s if is_new else -np.inf)
    if watched_s < 2 * LONGEST_STEP_S:
        yield SLOW_START.of(beam, [ball], step)
    if watched_s < min(2 * step.span_s, LONGEST_STEP_S / 2):
        yield FAST_START.of(beam, [ball], step, UNUSUAL ** step.may_have_cue[ball])  # a cue is soon left behind


def _nudged(beam: Beam, ball: int, step: Step, tracks: Sequence[Track], bed: Bed) -> Iterator[Beam]:
    """If a ball has shifted since another brushed past, it was touched, whatever the frames between showed."""
    if beam.histories[0].cause is None or beam.reach(VELOCITY)[0, ball] > AT_REST_MM_S:
        return
    for other in sorted(set(range(BALL_COUNT)) - {ball}):
        if time_s := tracks[ball].passed_s(tracks[other], step.to_s, 2 * bed.radius_mm):
            pair = min(ball, other), max(ball, other)
            places_mm = [complex(tracks[each].at(time_s)) for each in pair]
            touch = Incident(Kind.BALL, *pair, time_s, LONGEST_STEP_S, places_mm)
            nudged = replace(
                beam, histories=[beam.timed_history(n).with_missed_contact(touch) for n in range(len(beam))]
            )
            yield from (each.of(nudged, [ball], step) for each in NUDGES)


def _moved(beam: Beam, ball: int, step: Step, track: Track) -> Iterator[Beam]:
    """A ball that is far from where any hypothesis has it."""
    odds, was_hidden = hand_odds(beam, ball, step), step.unseen_s[ball] > LONGEST_STEP_S
    yield from (each.of(beam, [ball], step, odds) for each in GRABS + UNSEEN_GRABS * bool(was_hidden))
    is_resting = beam.reach(VELOCITY)[:, ball] <= AT_REST_MM_S
    has_rolled = abs(track.at(step.from_s) - track.at(step.from_s - 2 * LONGEST_STEP_S)) > CREEP.shift_mm
    if rolled := beam.first(~is_resting | has_rolled):
        # With nothing before it, a jolt is a strike that was not seen, and no shot may vanish that way.
        kind = Kind.JOLT if rolled.histories[0].cause else Kind.ROLLING
        yield from (replace(each, kind=kind).of(rolled, [ball], step) for each in JOLTS)
    if resting := beam.first(is_resting, 1):
        yield MIX_UP.of(resting, [ball], step)
        # Among resting balls, `strikes` has nearly always foreseen it.
        other = rolling_ball(resting)[0]
        yield STRIKE.of(resting, [ball], step, strike_rates(resting, step)[:, ball] * ODD ** (other < 0), int(other))
