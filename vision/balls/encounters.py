"""The moments at which a ball came close enough to a cushion or another ball to have touched it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from calibration.arrays import Array
from calibration.table.table import OUTWARD, Table
from vision.balls.events import CUSHION
from vision.balls.kinks import speed_near
from vision.balls.outline import RADIUS_MM
from vision.balls.path import Departure, Path

CLOSE_MM = 25.0
WIGGLE_MM = 1.5  # a smaller rise and fall of a gap is noise


@dataclass(frozen=True)
class Encounter:
    ball: str
    other: str
    from_s: float
    to_s: float
    side: int = -1  # which cushion
    unseen: bool = False  # no sighting shows the gap closing, but there was time for it between two of them
    sets_off: bool = False  # `other` was at rest and leaves now, so something must have hit it

    @property
    def balls(self) -> tuple[str, ...]:
        return (self.ball,) if self.other == CUSHION else (self.ball, self.other)

    def is_like(self, other: "Encounter") -> bool:
        return set(self.balls) == set(other.balls) and self.side == other.side

    def repeats(self, other: "Encounter") -> bool:
        return self.is_like(other) and self.from_s < other.to_s and other.from_s < self.to_s


def cushion_gaps_mm(points_mm: Array, table: Table) -> Array:
    """(..., 4), by side."""
    return np.asarray(np.abs(OUTWARD) @ table.half_mm + table.give_mm - RADIUS_MM - points_mm @ OUTWARD.T)


def with_cushions(ball: str, path: Path, table: Table) -> Iterator[Encounter]:
    gaps_mm = cushion_gaps_mm(path.points_mm, table)
    for side in range(4):
        sigmas_mm = np.sqrt(path.covariances[:, 1 - side % 2, 1 - side % 2])
        for from_s, to_s in _dips(path.times_s, gaps_mm[:, side], sigmas_mm, path.speeds):
            if not path.rests_through(from_s, to_s):
                yield Encounter(ball, CUSHION, from_s, to_s, side)


def between_balls(paths: Mapping[str, Path]) -> Iterator[Encounter]:
    for (ball, path), (other, other_path) in combinations(paths.items(), 2):
        if not (path.moves or other_path.moves):
            continue
        times_s = np.unique(np.concatenate([each.times_s for each in (path, other_path) if each.moves]))
        gaps_mm = np.linalg.norm(path.at(times_s) - other_path.at(times_s), axis=1) - 2 * RADIUS_MM
        speeds = sum(np.interp(times_s, each.times_s, each.speeds) for each in (path, other_path))
        variances = sum(
            np.interp(times_s, each.times_s, np.trace(each.covariances, axis1=1, axis2=2))
            for each in (path, other_path)
        )
        for from_s, to_s in _dips(times_s, gaps_mm, np.sqrt(variances), np.asarray(speeds)):
            if not (path.rests_through(from_s, to_s) and other_path.rests_through(from_s, to_s)):
                yield Encounter(ball, other, from_s, to_s)


def unseen_near(paths: Mapping[str, Path], ball: str, table: Table, from_s: float, to_s: float) -> Iterator[Encounter]:
    """What a ball could have reached and come back from in this span, with no sighting to show it."""
    path = paths[ball]
    points_mm = path.at(np.linspace(from_s, to_s, 5))
    reach_mm = 0.6 * speed_near(path, from_s) * path.step_s
    for side in np.flatnonzero(cushion_gaps_mm(points_mm, table).min(0) < reach_mm).tolist():
        yield Encounter(ball, CUSHION, from_s, to_s, side, unseen=True)
    for other in sorted(paths.keys() - {ball}):
        gaps_mm = np.linalg.norm(points_mm - paths[other].at(np.linspace(from_s, to_s, 5)), axis=1) - 2 * RADIUS_MM
        if gaps_mm.min() < reach_mm and not paths[other].rests_through(from_s, to_s):
            yield Encounter(ball, other, from_s, to_s, unseen=True)


def departure_span_s(path: Path, departure: Departure) -> tuple[float, float]:
    """A slow ball has been on its way for a while before it is surely seen to have moved."""
    later_s = departure.by_s + max(2 * path.step_s, 0.1)
    speed = float(np.linalg.norm(path.at(later_s) - path.at(departure.by_s))) / (later_s - departure.by_s)
    slack_mm = float(np.linalg.norm(path.at(departure.after_s) - departure.from_mm)) + 1
    return departure.after_s - min(2 * slack_mm / (speed + 1), 0.4) - 0.01, departure.by_s + 0.005


def _dips(times_s: Array, gaps_mm: Array, sigmas_mm: Array, speeds: Array) -> Iterator[tuple[float, float]]:
    """The span of each low point of a gap that could have closed between the sightings."""
    if len(times_s) < 3:
        return
    steps_s = np.diff(times_s)
    reach_mm = CLOSE_MM + 3 * sigmas_mm + speeds * np.maximum(np.append(steps_s, 0), np.insert(steps_s, 0, 0))
    padded = np.pad(gaps_mm, 1, constant_values=np.inf)
    for low in np.flatnonzero((gaps_mm < padded[:-2]) & (gaps_mm <= padded[2:]) & (gaps_mm < reach_mm)):
        risen = gaps_mm > gaps_mm[low] + WIGGLE_MM + 2 * np.hypot(sigmas_mm, sigmas_mm[low])
        first = np.flatnonzero(risen[:low]).max(initial=-1)
        last = low + np.flatnonzero(risen[low:]).min(initial=len(times_s) - low)
        if first >= 0 and gaps_mm[first + 1 : last].argmin() == low - first - 1:
            # A ball that stops here may have touched as it arrived, but not long after.
            yield max(times_s[first], times_s[low] - 1.5), min(times_s[min(last, len(times_s) - 1)], times_s[low] + 1.0)
