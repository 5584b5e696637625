"""Why each resting ball set off: another ball, a cue, a hand, or something that cannot be told."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from vision.balls.encounters import departure_span_s
from vision.balls.kinks import Knot, kink, speed_near
from vision.balls.outline import RADIUS_MM
from vision.balls.path import Departure, Path

IN_HAND = 0.2  # share of a ball's surroundings; a cue takes less
LIKELY_HAND = 0.4
SHORTEST_STROKE_MM = 8.0  # in libre the cue ball may hardly move
SHORTEST_LEAP_MM = 25.0  # a ball can seem to shift by less when something half covers it
SLOWEST_STROKE_MM_S = 80.0
STRAIGHT = 0.95  # cosine
LONGEST_PAUSE_S = 1.0  # no player strikes so soon after a ball stops
WITHIN_REACH_MM = 30.0
HIDDEN_S = 0.35
CARRIED_MM = 60.0
FREE_WITHIN_S = 0.8
BURST_S, BURST_MM_S, BURST_TRAVEL_MM = 0.05, 1300.0, 400.0


class Cause(Enum):
    BALL = auto()
    CUE = auto()
    HIDDEN_CUE = auto()  # a player hid the ball, and it came out rolling as if struck
    UNSURE = auto()  # a cue or a hand
    HAND = auto()
    NOTHING = auto()  # it only seemed to move, or the camera did


@dataclass(frozen=True)
class Start:
    ball: str
    departure: Departure
    span_s: tuple[float, float]
    cause: Cause
    striker: str | None = None

    @property
    def is_strike(self) -> bool:
        return self.cause in (Cause.CUE, Cause.HIDDEN_CUE, Cause.UNSURE)


def starts(paths: Mapping[str, Path]) -> list[Start]:
    found = [_start(ball, departure, paths) for ball, path in paths.items() for departure in path.departures]
    found = [each for start in found for each in _with_unseen_striker(start, paths)]
    found.sort(key=lambda start: start.departure.by_s)
    return [replace(start, cause=_in_context(start, found, paths)) for start in found]


def _start(ball: str, departure: Departure, paths: Mapping[str, Path]) -> Start:
    path = paths[ball]
    span_s = departure_span_s(path, departure)
    shortfalls = [(_shortfall_mm(paths[other], path, departure, span_s), other) for other in paths if other != ball]
    if shortfalls and min(shortfalls)[0] < WITHIN_REACH_MM:
        return Start(ball, departure, span_s, Cause.BALL, min(shortfalls)[1])
    return Start(ball, departure, span_s, _by_its_own_path(path, departure))


def _with_unseen_striker(start: Start, paths: Mapping[str, Path]) -> list[Start]:
    """No cue fits behind a ball that leaves straight from a close neighbour. That one was struck, and stopped dead."""
    departure = start.departure
    going_mm = paths[start.ball].at(departure.by_s + 0.1) - departure.from_mm
    for other, path in paths.items():
        place_mm = path.at(departure.after_s)
        apart_mm = float(np.linalg.norm(departure.from_mm - place_mm))
        is_behind = going_mm @ (departure.from_mm - place_mm) > STRAIGHT * apart_mm * np.linalg.norm(going_mm)
        is_close = other != start.ball and apart_mm < 2 * RADIUS_MM + SHORTEST_STROKE_MM
        if start.cause is Cause.CUE and is_close and is_behind and path.rests_through(*start.span_s):
            struck = Start(other, replace(departure, from_mm=place_mm), start.span_s, Cause.CUE)
            return [struck, replace(start, cause=Cause.BALL, striker=other)]
    return [start]


def _by_its_own_path(path: Path, departure: Departure) -> Cause:
    travel_mm = _travel_mm(path, departure)
    is_hidden, is_held = departure.by_s - departure.after_s > HIDDEN_S, _is_held(path, departure)
    if travel_mm < SHORTEST_STROKE_MM or (not (is_hidden or is_held) and _only_paused(path, departure)):
        return Cause.NOTHING
    if _bursts_away(path, departure) and (_free_steps(path, _run(path, departure)) >= 3 or not is_held):
        return Cause.HIDDEN_CUE if is_hidden else Cause.CUE
    if not (is_hidden or is_held):
        if _rolls_freely(path, departure) or _creeps_away(path, departure):
            return Cause.CUE
        return Cause.NOTHING if travel_mm < SHORTEST_LEAP_MM else Cause.UNSURE
    if not _rolls_freely(path, departure):
        return Cause.NOTHING if travel_mm < SHORTEST_LEAP_MM else Cause.HAND
    if is_hidden:
        return Cause.HIDDEN_CUE
    return Cause.CUE if _leaves_at_full_speed(path, departure) else Cause.HAND


def _in_context(start: Start, found: list[Start], paths: Mapping[str, Path]) -> Cause:
    """What the other balls did makes a strike that was not plainly seen more likely, or less."""
    path, departure, cause = paths[start.ball], start.departure, start.cause
    is_hidden, is_held = departure.by_s - departure.after_s > HIDDEN_S, _is_held(path, departure)
    if cause is Cause.BALL or (cause is Cause.CUE and not is_held):
        return cause
    others = [other for other in paths.values() if other is not path]
    is_quiet = all(other.rests_through(departure.after_s - 0.3, departure.after_s - 0.1) for other in others)
    follows_hands = any(each.cause is Cause.HAND and each.departure.by_s < departure.by_s for each in found)
    hit = _first_hit(start, found)
    shows_hands = follows_hands or is_held or (hit is not None and _is_held(paths[hit.ball], hit.departure))
    if cause is Cause.UNSURE and not hit and sum(each.departure.by_s == departure.by_s for each in found) > 1:
        return Cause.NOTHING  # several balls leap at once when the camera is knocked
    if cause in (Cause.NOTHING, Cause.UNSURE) and hit and is_quiet and not shows_hands:
        return Cause.HIDDEN_CUE if is_hidden else Cause.CUE  # a stun from close by moves the cue ball hardly at all
    if cause in (Cause.NOTHING, Cause.HAND):
        return Cause.UNSURE if hit and is_quiet and not follows_hands else cause
    if not is_quiet or (follows_hands and cause is not Cause.CUE):
        return Cause.NOTHING if cause is Cause.UNSURE else Cause.HAND
    return Cause.UNSURE if cause is Cause.HIDDEN_CUE and not hit else cause


def _first_hit(start: Start, found: list[Start]) -> Start | None:
    """The start of the ball that this one hits before it next sets off from rest."""
    later = [each for each in found if each is not start and each.departure.by_s >= start.departure.by_s]
    first = next((each for each in later if start.ball in (each.ball, each.striker)), None)
    return first if first is not None and first.striker == start.ball else None


def timed_strike(path: Path, strike: Start, clock_sigma_s: float, contacts: Sequence[Knot] = ()) -> Knot:
    moments_s, step_s = np.linspace(*strike.span_s, 21, retstep=True)
    found = kink(path, moments_s, contacts, speed_near(path, strike.departure.by_s), clock_sigma_s)
    weights = np.exp((found.evidence - found.evidence.max()) / max(found.misfit, 1))
    time_s = float(np.average(moments_s, weights=weights))
    sigma_s = math.sqrt(np.average((moments_s - time_s) ** 2, weights=weights)) + float(step_s)
    # The first sighting shows which way the ball left, unless it had time to hit something first.
    step_mm = path.at(strike.departure.by_s) - strike.departure.from_mm
    length_mm = float(np.linalg.norm(step_mm))
    return Knot(time_s, sigma_s, step_mm / length_mm if 8 < length_mm < 2 * RADIUS_MM else None)


def _run(path: Path, departure: Departure) -> slice:
    """Its sightings until it has come to rest again."""
    first = path.between(departure.by_s, math.inf).start
    return slice(first, next((start + 1 for start, _ in path.rests if start >= first), len(path.sightings)))


def _travel_mm(path: Path, departure: Departure) -> float:
    return float(np.linalg.norm(path.points_mm[_run(path, departure)] - departure.from_mm, axis=1).max())


def _only_paused(path: Path, departure: Departure) -> bool:
    """It goes on no faster than it came: it was too slow to be seen moving, as in slow motion or from far off."""
    last = path.between(departure.by_s, math.inf).start - 1
    arrived_s = float(path.times_s[next(first for first, end in path.rests if end == last)])
    if arrived_s == path.times_s[0] or departure.after_s - arrived_s > LONGEST_PAUSE_S:
        return False
    came_mm = math.dist(departure.from_mm, path.at(arrived_s - LONGEST_PAUSE_S))
    went_mm = math.dist(departure.from_mm, path.at(departure.by_s + LONGEST_PAUSE_S))
    return went_mm < 1.5 * came_mm


def _shortfall_mm(striker: Path, path: Path, departure: Departure, span_s: tuple[float, float]) -> float:
    """How much farther the striker would have had to travel between its sightings to touch this ball."""
    if striker.rests_through(span_s[0], span_s[1] + 1.5 * striker.step_s) or _was_hit_by(striker, path, departure):
        return math.inf
    inside = striker.between(*span_s)
    near = slice(max(inside.start - 1, 0), inside.stop + 1)
    gaps_mm = np.linalg.norm(striker.points_mm[near] - departure.from_mm, axis=1) - 2 * RADIUS_MM
    gaps_mm -= 3 * np.sqrt(np.trace(striker.covariances[near], axis1=1, axis2=2))
    speeds = striker.speeds[max(near.start - 1, 0) : near.stop + 1].max() + path.speeds[path.between(*span_s)].max()
    detours_mm = (gaps_mm[:-1] + gaps_mm[1:] - 1.2 * speeds * np.diff(striker.times_s[near])) / 2
    return float(min(gaps_mm.min(), detours_mm.min(initial=math.inf)))


def _was_hit_by(other: Path, path: Path, departure: Departure) -> bool:
    """Whether the other ball was still at rest when this one set off, so that it cannot be the cause."""
    for own in other.departures:
        if own.after_s >= departure.by_s and other.rests_through(departure.after_s, departure.by_s):
            return True
        if own.after_s < departure.by_s and departure.after_s < own.by_s:
            # Both left between the same two sightings. A ball that is hit flies away from the other's place.
            return _away(other, own, departure) > _away(path, departure, own)
    return False


def _away(path: Path, departure: Departure, from_other: Departure) -> float:
    step_mm, apart_mm = path.at(departure.by_s) - departure.from_mm, departure.from_mm - from_other.from_mm
    return float(step_mm @ apart_mm / (np.linalg.norm(step_mm) + 1e-6))


def _is_held(path: Path, departure: Departure) -> bool:
    """Something thicker than a cue goes along with the ball as it sets off, and the finder takes that for a hand."""
    first, clear = path.between(departure.by_s, math.inf).start, _clear_of(path, departure)
    setting_off = slice(first, clear + 3)
    before, after = path.crowded[max(first - 2, 0) : first], path.crowded[setting_off]
    stays = after.mean() > 0.6 * IN_HAND or (path.hands[setting_off] > LIKELY_HAND).any()
    has_company = (before.max() > 0.6 * IN_HAND and stays) or np.median(after) > 2 * IN_HAND
    return bool(has_company) and may_be_in_hand(path, setting_off)


def may_be_in_hand(path: Path, during: slice) -> bool:
    """Unless the finder was asked, and saw none."""
    asked = path.hands[during][np.isfinite(path.hands[during])]
    return not len(asked) or bool(asked.max() > LIKELY_HAND)


def _clear_of(path: Path, departure: Departure) -> int:
    """The first sighting that is well away from the resting place."""
    first = path.between(departure.by_s, math.inf).start
    away = np.flatnonzero(np.linalg.norm(path.points_mm[first:] - departure.from_mm, axis=1) > CARRIED_MM)
    return int(first + (away[0] if len(away) else 0))


def _leaves_at_full_speed(path: Path, departure: Departure) -> bool:
    """A cue gives all its speed at once. A hand takes a tenth of a second or more."""
    soon = path.between(departure.by_s, departure.by_s + 0.4)
    top_speed, clear = np.percentile(path.speeds[soon], 80), _clear_of(path, departure)
    needed_s = np.linalg.norm(path.points_mm[clear] - departure.from_mm) / max(top_speed, 1)
    return bool(top_speed > 300 and path.times_s[clear] - departure.after_s < 1.2 * needed_s + path.step_s)


def _bursts_away(path: Path, departure: Departure) -> bool:
    """Faster at once than any hand could make it, and then seen to travel on, however poorly it shows."""
    soon = path.between(departure.by_s, departure.by_s + FREE_WITHIN_S + 3 * path.step_s)
    if soon.stop - soon.start < 4 or np.median(path.crowded[soon]) > 2.5 * IN_HAND:
        return False
    first_mm = np.linalg.norm(path.at(departure.by_s + BURST_S) - departure.from_mm)
    steps = pairwise(path.sightings[soon])
    onwards_mm = [math.dist(one.point_mm, later.point_mm) for one, later in steps if later.is_apart_from(one)]
    is_fast = first_mm > BURST_MM_S * (departure.by_s + BURST_S - departure.after_s)
    return bool(is_fast and len(onwards_mm) >= 3 and sum(onwards_mm) > BURST_TRAVEL_MM)


def _free_steps(path: Path, during: slice) -> int:
    return sum(
        later.is_apart_from(earlier) and later.crowded < IN_HAND and later.time_s - earlier.time_s < 0.21
        for earlier, later in pairwise(path.sightings[during])
    )


def _rolls_freely(path: Path, departure: Departure) -> bool:
    """Whether it is soon seen on its way, clear of hands, for several sightings in a row."""
    soon = path.between(departure.by_s, departure.by_s + FREE_WITHIN_S)
    steps, is_cut_short = _free_steps(path, soon), soon.stop == len(path.sightings)
    is_fast = path.speeds[soon][:3].max() > SLOWEST_STROKE_MM_S
    return bool(is_fast) and (steps >= 3 or (is_cut_short and steps == soon.stop - soon.start - 1 > 0))


def _creeps_away(path: Path, departure: Departure) -> bool:
    """Too slowly to show from one frame to the next, but by several stages and clear of everything."""
    stages = [path.sightings[_run(path, departure).start - 1]]
    for sighting in path.sightings[_run(path, departure)]:
        if sighting.is_apart_from(stages[-1]) and sighting.crowded < IN_HAND:
            stages.append(sighting)
    gone_mm = [math.dist(stage.point_mm, departure.from_mm) for stage in stages[1:4]]
    return len(gone_mm) == 3 and gone_mm == sorted(gone_mm)
