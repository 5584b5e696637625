"""Where the balls were seen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array

LEAST_MOVE_MM = 1.5
MOVE_SIGMAS = 4.0
NOTICED_WITHIN_S = 1.0  # compression can hold a slight move back until the next key frame
LOOK_AHEAD_S = 0.12
GLIMPSE_S = 0.15
LONGEST_UNSEEN_ROLL_S = 2.0
NOISE_SHARE = 0.3  # of an error, where nothing better is known


@dataclass(frozen=True, slots=True)
class Sighting:
    time_s: float
    point_mm: Array  # the very same array again, if the ball's pixels did not change
    covariance: Array
    crowded: float = 0.0  # share of the ball's surroundings taken by a hand or a cue
    hand: float = math.nan  # the chance that a hand is on it; asked only of a ball that moves in a crowd
    # Sightings that were measured against the same patch of an earlier picture share its error, and differ by `noise`.
    patch: object = None
    noise: Array | None = None

    @property
    def sigma_mm(self) -> float:
        return math.sqrt(self.covariance[0, 0] + self.covariance[1, 1])

    @property
    def jitter(self) -> Array:
        """The covariance of the part of its error that is new in each frame."""
        return NOISE_SHARE**2 * self.covariance if self.noise is None else self.noise

    def is_apart_from(self, other: "Sighting") -> bool:
        """Whether the ball surely moved between the two."""
        if self.point_mm is other.point_mm:
            return False
        x, y = (self.point_mm - other.point_mm).tolist()
        (xx, xy), (_, yy) = (self.covariance + other.covariance).tolist()
        if self.patch is other.patch and self.noise is not None:
            (xx, xy), (_, yy) = (2 * self.noise).tolist()
        sigmas_squared = (yy * x * x - 2 * xy * x * y + xx * y * y) / (xx * yy - xy * xy)
        return bool(x * x + y * y > LEAST_MOVE_MM**2 and sigmas_squared > MOVE_SIGMAS**2)


class Track:
    """One ball's sightings, in time order."""

    def __init__(self, sightings: Sequence[Sighting]) -> None:
        self.sightings = list(sightings)
        self.times_s = np.array([each.time_s for each in sightings])
        self.points_mm = np.array([complex(*each.point_mm) for each in sightings])

    def steadied(self) -> "Track":
        """What passes in front drags a ball's edge along. If it ends where it began, it never moved."""
        seen = self.sightings
        if not seen or seen[-1].is_apart_from(seen[0]):
            return self
        has_hand = any(each.hand > 0.5 for each in seen)
        patch = seen[0].patch if seen[0].patch is seen[-1].patch else None

        def may_be_dragged(each: Sighting) -> bool:
            return each.patch is patch is not None or (has_hand and each.crowded > 0)

        return Track([each for each in seen if not (may_be_dragged(each) and each.is_apart_from(seen[0]))])

    def with_glimpses_once(self) -> "Track":
        """A glimpse beside a player may be of something else. Its sightings all err together, so one will do."""
        runs = np.split(np.arange(len(self.times_s)), np.flatnonzero(np.diff(self.times_s) > GLIMPSE_S) + 1)
        spare: set[int] = set()
        for run in runs[1:-1]:
            if np.ptp(self.times_s[run]) < GLIMPSE_S and all(self.sightings[n].crowded for n in run):
                spare |= set(run) - {min(run, key=lambda n: self.sightings[n].sigma_mm)}
        return Track([each for n, each in enumerate(self.sightings) if n not in spare]) if spare else self

    def at(self, times_s: Array | float) -> Array:
        """Straight between sightings, as x + iy."""
        return np.asarray(np.interp(times_s, self.times_s, self.points_mm))

    def count_until(self, time_s: float) -> int:
        return int(self.times_s.searchsorted(time_s, "right"))

    def least_speed_mm_s(self, from_s: float) -> float:
        """With which it must leave, to be where it is next seen."""
        first = self.count_until(from_s)
        speeds = [
            (math.dist(each.point_mm, last.point_mm) - MOVE_SIGMAS * each.sigma_mm) / (each.time_s - from_s)
            for last in self.sightings[first - 1 : first]
            for each in self.sightings[first : first + 3]
        ]
        return float(np.median(speeds)) if speeds else 0.0

    def passed_s(self, other: "Track", until_s: float, touching_mm: float) -> float | None:
        """When the other ball, on its way, lately came so near that it may have pushed this one to where it is."""
        if not other.sightings:
            return None
        times_s = np.linspace(until_s - NOTICED_WITHIN_S, until_s, 100)
        apart_mm = self.at(times_s[0]) - other.at(times_s)
        gaps_mm = np.abs(apart_mm) - touching_mm
        nearest_s = float(times_s[nearest := gaps_mm.argmin()])
        doubt_mm = sum(each.sightings[each.count_until(nearest_s) - 1].sigma_mm for each in (self, other))
        gave_way = ((self.at(until_s) - self.at(times_s[0])) * apart_mm[nearest].conj()).real > 0
        has_passed = nearest_s < until_s - LOOK_AHEAD_S
        was_near = gaps_mm[nearest] < min(2 * doubt_mm, gaps_mm[0] - doubt_mm)
        return nearest_s if gave_way and has_passed and was_near else None

    def may_set_off(self, from_s: float, to_s: float) -> bool:
        """Whether it is elsewhere soon after this span, or when it is next seen."""
        first = self.count_until(from_s)
        ahead = self.sightings[first : max(self.count_until(to_s + LOOK_AHEAD_S), first + 1)]
        return first > 0 and any(
            each.is_apart_from(self.sightings[first - 1])
            for each in ahead
            if each.time_s < to_s + LONGEST_UNSEEN_ROLL_S
        )
