"""Why each resting ball set off: another ball, a cue or a hand."""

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
SHORTEST_STROKE_MM = 25.0
SLOWEST_STROKE_MM_S = 80.0
WITHIN_REACH_MM = 30.0
HIDDEN_S = 0.35
CARRIED_MM = 60.0
FREE_WITHIN_S = 0.8
BURST_S, BURST_MM_S, BURST_TRAVEL_MM = 0.05, 1300.0, 400.0


class Cause(Enum):
    BALL = auto()
    CUE = auto()
    HIDDEN_CUE = auto()  # a player hid the ball, and it came out rolling as if struck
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
        return self.cause in (Cause.CUE, Cause.HIDDEN_CUE)


def starts(paths: Mapping[str, Path]) -> list[Start]:
    found = [_start(ball, departure, paths) for ball, path in paths.items() for departure in path.departures]
    found.sort(key=lambda start: start.departure.by_s)
    found = [replace(start, cause=Cause.HIDDEN_CUE) if _only_a_cue_explains(start, found) else start for start in found]
    return [replace(start, cause=Cause.HAND) if _among_hands(start, found, paths) else start for start in found]


def _start(ball: str, departure: Departure, paths: Mapping[str, Path]) -> Start:
    path = paths[ball]
    span_s = departure_span_s(path, departure)
    shortfalls = [(_shortfall_mm(paths[other], path, departure, span_s), other) for other in paths if other != ball]
    if shortfalls and min(shortfalls)[0] < WITHIN_REACH_MM:
        return Start(ball, departure, span_s, Cause.BALL, min(shortfalls)[1])
    hidden = departure.by_s - departure.after_s > HIDDEN_S
    touched = hidden or _has_company(path, departure)
    if not _goes_far(path, departure):
        cause = Cause.NOTHING
    elif _bursts_away(path, departure):
        cause = Cause.HIDDEN_CUE if hidden else Cause.CUE
    elif not _rolls_freely(path, departure):
        cause = Cause.HAND if touched else Cause.NOTHING
    elif hidden:
        cause = Cause.HIDDEN_CUE
    else:
        cause = Cause.HAND if touched and not _leaves_at_full_speed(path, departure) else Cause.CUE
    return Start(ball, departure, span_s, cause)


def _only_a_cue_explains(start: Start, found: list[Start]) -> bool:
    """The first ball to move had no hand near it, and goes on to hit another."""
    moved = [each for each in found if each is start or each.cause is not Cause.NOTHING]
    if start.cause is not Cause.NOTHING or moved[0] is not start or len(moved) == 1:
        return False
    own = [each for each in found if each.ball == start.ball and each.departure.after_s < moved[1].departure.by_s]
    return moved[1].striker == start.ball and own[-1] is start


def _among_hands(start: Start, found: list[Start], paths: Mapping[str, Path]) -> bool:
    """A strike that was not plainly seen is believed only on a quiet table, and a hidden one only if it hits a ball."""
    path, departure = paths[start.ball], start.departure
    if not (start.cause is Cause.HIDDEN_CUE or (start.cause is Cause.CUE and _has_company(path, departure))):
        return False
    others = [other for other in paths.values() if other is not path]
    quiet = all(other.rests_through(departure.after_s - 0.3, departure.after_s - 0.1) for other in others)
    handled = any(each.cause is Cause.HAND and each.departure.after_s < departure.by_s for each in found)
    hits = any(each.striker == start.ball and each.departure.by_s > departure.after_s for each in found)
    return not quiet or (start.cause is Cause.HIDDEN_CUE and (handled or not hits))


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


def _goes_far(path: Path, departure: Departure) -> bool:
    later_mm = path.points_mm[path.between(departure.by_s, math.inf)]
    return bool(np.linalg.norm(later_mm - departure.from_mm, axis=1).max() > SHORTEST_STROKE_MM)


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


def _has_company(path: Path, departure: Departure) -> bool:
    """Something thicker than a cue is at the ball before it sets off, and stays with it."""
    first = path.between(departure.by_s, math.inf).start
    before, after = path.crowded[max(first - 2, 0) : first], path.crowded[first : _clear_of(path, departure) + 1]
    return bool(before.max() > 0.6 * IN_HAND and after.mean() > 0.6 * IN_HAND) or bool(np.median(after) > 2 * IN_HAND)


def _clear_of(path: Path, departure: Departure) -> int:
    """The first sighting that is well away from the resting place."""
    first = path.between(departure.by_s, math.inf).start
    away = np.flatnonzero(np.linalg.norm(path.points_mm[first:] - departure.from_mm, axis=1) > CARRIED_MM)
    return int(first + (away[0] if len(away) else 0))


def _leaves_at_full_speed(path: Path, departure: Departure) -> bool:
    """A cue gives all its speed at once. A hand takes a tenth of a second or more."""
    soon = path.between(departure.by_s, departure.by_s + 0.4)
    top_speed, clear = np.percentile(path.speeds[soon], 80), _clear_of(path, departure)
    needed_s = np.linalg.norm(path.points_mm[clear] - departure.from_mm) / top_speed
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


def _rolls_freely(path: Path, departure: Departure) -> bool:
    """Whether it is soon seen on its way, clear of hands, for several sightings in a row."""
    soon = path.between(departure.by_s, departure.by_s + FREE_WITHIN_S)
    sightings = path.sightings[soon]
    free = [
        later.is_apart_from(earlier) and later.crowded < IN_HAND and later.time_s - earlier.time_s < 0.21
        for earlier, later in pairwise(sightings)
    ]
    fast = path.speeds[soon][:3].max() > SLOWEST_STROKE_MM_S
    return bool(fast) and (sum(free) >= 3 or (soon.stop == len(path.sightings) and len(free) > 0 and all(free)))
