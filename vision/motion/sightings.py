"""Where the balls were seen, and how their errors hang together."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from calibration.arrays import Array, Mask

LEAST_MOVE_MM = 1.5
MOVE_SIGMAS = 4.0
LONGEST_STEP_S = 0.15
STRAIGHT_MM = 0.3
LEAD_IN_S = 0.8
NOTICED_WITHIN_S = 1.0  # compression can hold a slight move back until the next key frame
LOOK_AHEAD_S = 0.12
LONGEST_UNSEEN_ROLL_S = 2.0
# A sighting keeps the error of the one before, until time passes, the ball moves on, or its surroundings change.
BIAS_LASTS_S, BIAS_LASTS_MM, BIAS_LASTS_CROWDING = 3.0, 12.0, 0.15
PATCH_LASTS_MM = 100.0
NOISE_SHARE = 0.3  # of an error, where nothing better is known
HAND_IF_CLEAR, HAND_IF_HIDDEN = 0.003, 0.3  # chances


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

    def at(self, times_s: Array | float) -> Array:
        """Straight between sightings, as x + iy."""
        return np.asarray(np.interp(times_s, self.times_s, self.points_mm))

    def count_until(self, time_s: float) -> int:
        return int(self.times_s.searchsorted(time_s, "right"))

    def has_company(self, from_s: float, to_s: float) -> bool:
        near = self.sightings[self.count_until(from_s - LOOK_AHEAD_S) : self.count_until(to_s + LOOK_AHEAD_S)]
        return not near or near[-1].time_s < to_s or any(each.crowded for each in near)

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
        """When the other ball, on its way, lately came so near that it may have touched."""
        times_s = np.linspace(until_s - NOTICED_WITHIN_S, until_s, 100)
        gaps_mm = np.abs(other.at(times_s) - self.at(times_s[0])) - touching_mm
        nearest_s = float(times_s[gaps_mm.argmin()])
        doubt_mm = sum(each.sightings[each.count_until(nearest_s) - 1].sigma_mm for each in (self, other))
        return nearest_s if gaps_mm.min() < min(2 * doubt_mm, gaps_mm[0] - doubt_mm) else None

    def may_set_off(self, from_s: float, to_s: float) -> bool:
        """Whether it is elsewhere soon after this span, or when it is next seen."""
        first = self.count_until(from_s)
        ahead = self.sightings[first : max(self.count_until(to_s + LOOK_AHEAD_S), first + 1)]
        return first > 0 and any(
            each.is_apart_from(self.sightings[first - 1]) for each in ahead if each.time_s < to_s + LONGEST_UNSEEN_ROLL_S
        )


@dataclass(frozen=True, eq=False)
class Step:
    """The time up to a frame, and what that frame showed. Arrays are by ball."""

    from_s: float
    to_s: float
    seen: Mask
    points_mm: Array
    errors: Array  # covariances of the bias, which lasts
    noises: Array  # and of what is new in each frame
    persistence: Array  # the share of the last sighting's error that this one has too
    unseen_s: Array  # since the last sighting
    hands: Array  # the chance that a hand is on it
    has_company: Mask  # something, such as a cue, is at the ball about now, or it cannot be seen
    began_s: Array  # when it was first seen, if that was as the footage began
    clock_sigma_s: float

    @property
    def span_s(self) -> float:
        return self.to_s - self.from_s


def steps(tracks: Sequence[Track], began_s: float) -> Iterator[Step]:
    by_time = [{each.time_s: each for each in track.sightings} for track in tracks]
    last = [track.sightings[0] if track.sightings else None for track in tracks]
    firsts_s = np.array([each.time_s if each and each.time_s < began_s + LEAD_IN_S else -np.inf for each in last])
    clock_sigma_s = _clock_sigma_s(tracks)
    for from_s, to_s in pairwise(_moments_s(tracks)):
        count = len(tracks)
        step = Step(
            from_s,
            to_s,
            np.array([to_s in each for each in by_time]),
            np.zeros((count, 2)),
            np.tile(np.eye(2), (count, 1, 1)),
            np.tile(np.eye(2), (count, 1, 1)),
            np.ones(count),
            np.array([max(to_s - each.time_s, 0) if each else 0.0 for each in last]),
            np.full(count, HAND_IF_HIDDEN),
            np.array([track.has_company(from_s, to_s) for track in tracks]),
            firsts_s,
            clock_sigma_s,
        )
        for ball, before in enumerate(last):
            if before and (now := by_time[ball].get(to_s)):
                step.points_mm[ball], step.errors[ball], last[ball] = now.point_mm, now.covariance, now
                step.noises[ball] = now.jitter
                step.persistence[ball], step.hands[ball] = _persistence(before, now), _hand(now)
            elif before:
                step.hands[ball] = max(_hand(before), HAND_IF_HIDDEN * (step.unseen_s[ball] > LONGEST_STEP_S))
        yield step


def _moments_s(tracks: Sequence[Track]) -> list[float]:
    """The frames' times, but for those in which every ball is only on its way, straight and steady, to a later one."""
    times_s = np.unique(np.concatenate([track.times_s for track in tracks]))
    seen = [track for track in tracks if track.sightings]
    places_mm = np.array([track.at(times_s) for track in seen]).T
    is_seen = np.array([np.isin(times_s, track.times_s) for track in seen]).T
    noises_mm = [np.interp(times_s, each.times_s, [one.jitter.trace() ** 0.5 for one in each.sightings]) for each in seen]
    leeways_mm = STRAIGHT_MM + 2 * np.array(noises_mm).T
    moments_s, first = times_s[:1].tolist(), 0
    while first + 1 < len(times_s):
        for last in range(max(int(times_s.searchsorted(times_s[first] + LONGEST_STEP_S)) - 1, first + 1), first, -1):
            between = slice(first + 1, last)
            shares = (times_s[between, None] - times_s[first]) / (times_s[last] - times_s[first])
            off_mm = np.abs(places_mm[first] + shares * (places_mm[last] - places_mm[first]) - places_mm[between])
            if (off_mm < leeways_mm[between]).all() and (is_seen[between] <= is_seen[last]).all():
                break
        parts = math.ceil((times_s[last] - times_s[first]) / (2 * LONGEST_STEP_S))  # while all are hidden
        moments_s += np.linspace(times_s[first], times_s[last], parts + 1)[1:].tolist()
        first = last
    return moments_s


def _persistence(before: Sighting, now: Sighting) -> float:
    if before.patch is not None:
        return math.exp(-math.dist(now.point_mm, before.point_mm) / PATCH_LASTS_MM - 1e-3) * (now.patch is before.patch)
    change = abs(now.time_s - before.time_s) / BIAS_LASTS_S + math.dist(now.point_mm, before.point_mm) / BIAS_LASTS_MM
    change += abs(now.crowded - before.crowded) / BIAS_LASTS_CROWDING
    ratio = now.sigma_mm / before.sigma_mm
    return math.exp(-change) * min(ratio, 1 / ratio) ** 2


def _hand(sighting: Sighting) -> float:
    return max(sighting.crowded**2 if math.isnan(sighting.hand) else sighting.hand, HAND_IF_CLEAR)


def _clock_sigma_s(tracks: Sequence[Track]) -> float:
    """How false the timestamps are: false ones make a rolling ball's steps uneven in length but not in direction."""
    slips_s = []
    for track in tracks:
        gaps_s, moves_mm = np.diff(track.times_s), np.diff(track.points_mm)
        sigmas_mm = np.array([each.sigma_mm for each in track.sightings[1:-1]])
        velocities = moves_mm / gaps_s
        mean = (velocities[1:] + velocities[:-1]) / 2
        clear = (np.abs(mean) * gaps_s[1:] > 15 * sigmas_mm) & (np.abs(mean) > 200)
        slips_s.append((np.diff(velocities) * gaps_s[1:])[clear] / mean[clear])
    slips = np.concatenate(slips_s)
    straight = slips[np.abs(slips.imag) < 0.004]
    if len(straight) < 8:
        return 0.0
    along_s, across_s = np.percentile(np.abs([straight.real, straight.imag]), 85, axis=1)
    return math.sqrt(max(along_s**2 - 4 * across_s**2, 0)) / 2
