"""What else than rolling and rebounding can move a ball: how common each is, and how large."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.arrays import Array
from vision.motion.beam import Beam
from vision.motion.observing import surprise
from vision.motion.players import ODD, PAUSE_S, UNUSUAL, hand_odds, rolling_ball, strike_rates
from vision.motion.rolling import jostle, mistimed
from vision.motion.sightings import Track
from vision.motion.state import BALL_COUNT, FAINTEST_MM_S, PLACE, VELOCITY, Bed
from vision.motion.steps import LONGEST_STEP_S, Step
from vision.motion.stories import Incident, Kind

SURPRISING = 5.5  # squared standard errors
MOST_UPSET = 5  # hypotheses
WORTH_SAVING = 3.0  # log odds
SLOW_MM_S, FAST_MM_S, ELSEWHERE_MM = 250.0, 1500.0, 600.0
SWERVE_SHARE = 0.25  # of a ball's speed, by which any push grows
LOST_FRAMES_PER_S, LOST_FRAMES_S = 0.05, 0.04


@dataclass(frozen=True)
class Upset:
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
            beam.histories = [beam.timed_history(n).upset_by(incident) for n in range(len(beam))]
        if self.shift_mm == ELSEWHERE_MM:
            beam.put_down(balls)
        beam.covariances[:, PLACE[balls], PLACE[balls]] += self.shift_mm**2
        if self.push_mm_s:
            variances = np.square(self.push_mm_s + SWERVE_SHARE * beam.reach(VELOCITY))
            variances *= np.isin(np.arange(BALL_COUNT), balls)
            jostle(beam.covariances, variances, variances / 4, span_s)
        return beam


SWERVE = Upset(0.3, push_mm_s=30.0)  # by spin that the model lacks
CREEP = Upset(0.3, 3.0, 15.0)  # the end of a roll can be slower than any braking explains
SETTLING = Upset(0.01, 3.0)  # into a dent in the cloth
NUDGES = Upset(0.3, 1.5), Upset(0.3, 10.0)
MIX_UP = Upset(1e-3, ELSEWHERE_MM)  # something else was taken for the ball
KNOCK = Upset(3e-3, 20.0)  # against the camera
CUT = Upset(1e-3, ELSEWHERE_MM, kind=Kind.CUT)
JOLTS = Upset(3e-4, 0.0, SLOW_MM_S, Kind.JOLT), Upset(3e-4, ELSEWHERE_MM, FAST_MM_S, Kind.JOLT)
GRABS = Upset(0.1, 0.0, SLOW_MM_S, Kind.HAND), Upset(0.1, 0.0, FAST_MM_S, Kind.HAND)
UNSEEN_GRABS = Upset(0.1, ELSEWHERE_MM, 0.0, Kind.HAND), Upset(0.1, ELSEWHERE_MM, SLOW_MM_S, Kind.HAND)
STRIKE = Upset(1.0, 0.0, FAST_MM_S, Kind.STRIKE)  # times its own rate
SLOW_START, FAST_START = Upset(1.5, 0.0, SLOW_MM_S, Kind.ROLLING), Upset(1.5, 0.0, FAST_MM_S, Kind.ROLLING)


def upsets(beam: Beam, step: Step, tracks: Sequence[Track], bed: Bed) -> Iterator[Beam]:
    """They are tried only where the sightings surprise a likely hypothesis. Elsewhere they are too rare to matter."""
    surprises = surprise(beam, step)
    lead = beam.log_weights - (beam.log_weights - surprises.sum(1) / 2).max()
    best = np.array([beam.log_weights.argmax()])
    for ball in np.flatnonzero(surprises[best[0]] > SURPRISING / 3).tolist():
        yield from _nudged(beam[best], ball, step, tracks, bed)
    chosen = np.flatnonzero((surprises.max(1) > SURPRISING) & (lead > -WORTH_SAVING))
    if not len(chosen):
        return
    chosen = chosen[np.argsort(-lead[chosen])[:MOST_UPSET]]
    beam, surprises, is_lost = beam[chosen], surprises[chosen], lead[chosen] > WORTH_SAVING
    late = mistimed(beam.copy(), LOST_FRAMES_S)
    late.log_weights += np.log(LOST_FRAMES_PER_S * step.span_s)
    yield late
    is_resting = beam.reach(VELOCITY) <= FAINTEST_MM_S
    for ball, is_surprised in enumerate(surprises.T > SURPRISING):
        if moving := beam.first(is_surprised & ~is_resting[:, ball], MOST_UPSET):
            yield SWERVE.of(moving, [ball], step)
        if resting := beam.first(is_surprised & is_resting[:, ball]):
            yield from _stirred(resting, ball, step, tracks[ball])
        if lost := beam.first(is_surprised & is_lost & ~beam.held[:, ball]):
            yield from _moved(lost, ball, step, tracks[ball])

    leader, everything = beam[np.zeros(1, int)], list(range(BALL_COUNT))
    if (surprises[0] > SURPRISING).sum() > 1:
        yield KNOCK.of(leader, everything, step)
    has_leapt, was_in_view = surprises[0] > SURPRISING**3, step.unseen_s < 2 * LONGEST_STEP_S
    if (has_leapt & was_in_view).any() and ((has_leapt | ~step.seen) & was_in_view).sum() > 1:
        yield CUT.of(leader, everything, step)


def _stirred(beam: Beam, ball: int, step: Step, track: Track) -> Iterator[Beam]:
    """A ball that seemed to rest. A slow one takes a while to show that it was rolling when the footage began."""
    has_rolled = abs(track.at(step.from_s - LONGEST_STEP_S) - track.at(step.from_s - PAUSE_S / 2)) > CREEP.shift_mm
    yield (CREEP if has_rolled and beam.histories[0].cause else SETTLING).of(beam, [ball], step)
    watched_s = step.to_s - step.unseen_s[ball] - max(beam.histories[0].cut_s, step.began_s[ball])
    if watched_s < 2 * LONGEST_STEP_S:
        yield SLOW_START.of(beam, [ball], step)
    if watched_s < min(2 * step.span_s, LONGEST_STEP_S / 2):
        yield FAST_START.of(beam, [ball], step, UNUSUAL ** step.has_company[ball])  # a cue is soon left behind


def _nudged(beam: Beam, ball: int, step: Step, tracks: Sequence[Track], bed: Bed) -> Iterator[Beam]:
    """If a ball has shifted since another brushed past, it was touched, whatever the frames between showed."""
    if beam.histories[0].cause is None or beam.reach(VELOCITY)[0, ball] > FAINTEST_MM_S:
        return
    for other in sorted(set(range(BALL_COUNT)) - {ball}):
        if time_s := tracks[ball].passed_s(tracks[other], step.to_s, 2 * bed.radius_mm):
            pair = min(ball, other), max(ball, other)
            places_mm = [complex(tracks[each].at(time_s)) for each in pair]
            touch = Incident(Kind.BALL, *pair, time_s, LONGEST_STEP_S, places_mm)
            nudged = replace(beam, histories=[beam.timed_history(n).having_missed(touch) for n in range(len(beam))])
            yield from (each.of(nudged, [ball], step) for each in NUDGES)


def _moved(beam: Beam, ball: int, step: Step, track: Track) -> Iterator[Beam]:
    """A ball that is far from where any hypothesis has it."""
    odds, was_hidden = hand_odds(beam, ball, step), step.unseen_s[ball] > LONGEST_STEP_S
    yield from (each.of(beam, [ball], step, odds) for each in GRABS + UNSEEN_GRABS * bool(was_hidden))
    is_resting = beam.reach(VELOCITY)[:, ball] <= FAINTEST_MM_S
    has_rolled = abs(track.at(step.from_s) - track.at(step.from_s - 2 * LONGEST_STEP_S)) > CREEP.shift_mm
    if rolled := beam.first(~is_resting | has_rolled):
        yield from (each.of(rolled, [ball], step) for each in JOLTS)
    if resting := beam.first(is_resting, 1):
        yield MIX_UP.of(resting, [ball], step)
        # Among resting balls, `strikes` has nearly always foreseen it.
        other = rolling_ball(resting)[0]
        yield STRIKE.of(resting, [ball], step, strike_rates(resting, step)[:, ball] * ODD ** (other < 0), int(other))
