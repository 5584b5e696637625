"""What the sightings show beside the contacts: where each ball went, what it narrowly missed, and replays."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from calibration.arrays import Array
from vision.balls.events import CUSHION, NearMiss
from vision.events import Contact, Shot, Trail
from vision.motion.rebound import cushion_gaps_mm
from vision.motion.sightings import LEAST_MOVE_MM, Track
from vision.motion.state import Bed
from vision.motion.stories import SAME_TOUCH_S

TRAIL_STEP_MM = 15.0  # draws well, and keeps stored matches small
NEAR_MISS_MM = 30.0
CLOSING_MM = 2 * LEAST_MOVE_MM  # less may be noise
SAMPLE_S = 0.004
SAME_PATH_MM = 10.0


def trail(ball: str, track: Track, from_s: float, to_s: float) -> Trail:
    first, last = max(track.count_until(from_s) - 1, 0), max(track.count_until(to_s) - 1, 0)
    times_s, points_mm = np.maximum(track.times_s[first : last + 1], from_s), track.points_mm[first : last + 1]
    kept = [0]
    for n in range(1, len(points_mm)):
        if abs(points_mm[n] - points_mm[kept[-1]]) > TRAIL_STEP_MM:
            kept += [n - 1, n] if kept == [0] and n > 1 else [n]  # it keeps its place until it sets off
    if kept[-1] != last - first and track.sightings[last].is_apart_from(track.sightings[first + kept[-1]]):
        kept.append(last - first)
    places_mm = tuple((point.real, point.imag) for point in points_mm[kept].round(1).tolist())
    return Trail(ball, tuple(times_s[kept].round(3).tolist()), places_mm)


def retraced_mm(shot: Shot, earlier: Shot) -> float:
    """How far the balls go, if they go back and only retrace their paths, at any speed and from any point on."""
    paths_mm = {each.piece: np.array(each.points_mm) @ (1, 1j) for each in earlier.trails}
    if paths_mm.keys() != {each.piece for each in shot.trails}:
        return 0.0
    length_mm, went_back = 0.0, False
    for each in shot.trails:
        points_mm, path_mm = np.array(each.points_mm) @ (1, 1j), paths_mm[each.piece]
        went_back |= bool(abs(points_mm[0] - path_mm[-1]) > SAME_PATH_MM)
        if not earlier.end_seen:  # the replay may show more
            points_mm = points_mm[: np.abs(points_mm - path_mm[-1]).argmin() + 1]
        if np.percentile(_off_mm(points_mm, path_mm), 90) > SAME_PATH_MM:  # a trail cuts the corner at each contact
            return 0.0
        length_mm += float(np.abs(np.diff(points_mm)).sum())
    return length_mm * went_back


def _off_mm(points_mm: Array, path_mm: Array) -> Array:
    steps_mm, apart_mm = np.diff(path_mm, append=path_mm[-1] + 1e-6), points_mm[:, None] - path_mm
    return np.asarray(np.abs(apart_mm - steps_mm * (apart_mm / (steps_mm + 1e-9)).real.clip(0, 1)).min(1))


def near_misses(
    tracks: Mapping[str, Track], contacts: Sequence[Contact], bed: Bed, from_s: float, to_s: float
) -> tuple[NearMiss, ...]:
    times_s = np.arange(from_s, to_s, SAMPLE_S)
    found = []
    for ball, other, gaps_mm in _gaps_mm(tracks, bed, times_s):
        if not (gaps_mm < NEAR_MISS_MM).any():
            continue
        touched_s = np.array([each.time_s for each in contacts if each.partner_of(ball) == other])
        for nearest in _closest_approaches(gaps_mm):
            time_s, balls = float(times_s[nearest]), [tracks[each] for each in (ball, other) if each in tracks]
            if gaps_mm[nearest] < NEAR_MISS_MM and not (np.abs(touched_s - time_s) < SAME_TOUCH_S).any():
                sigmas_mm = [each.sightings[each.count_until(time_s) - 1].sigma_mm for each in balls]
                sigma_mm = np.linalg.norm([*sigmas_mm, bed.sigmas[0 if other == CUSHION else 4]])
                found.append(NearMiss(time_s, ball, other, float(gaps_mm[nearest]), float(sigma_mm)))
    return tuple(sorted(found, key=lambda miss: miss.time_s))


def _closest_approaches(gaps_mm: Array) -> Iterator[int]:
    """Each time that the gap has really closed, also where a ball then stops."""
    widest_mm, nearest = -np.inf, None
    for place, gap_mm in enumerate(gaps_mm.tolist()):
        if nearest is None:
            widest_mm = max(widest_mm, gap_mm)
            nearest = place if gap_mm < widest_mm - CLOSING_MM else None
        elif gap_mm < gaps_mm[nearest]:
            nearest = place
        elif gap_mm > gaps_mm[nearest] + CLOSING_MM:
            yield nearest
            widest_mm, nearest = gap_mm, None
    if nearest is not None:
        yield nearest


def _gaps_mm(tracks: Mapping[str, Track], bed: Bed, times_s: Array) -> Iterator[tuple[str, str, Array]]:
    places_mm = {ball: track.at(times_s) for ball, track in tracks.items()}
    for ball, other in combinations(tracks, 2):
        yield ball, other, np.abs(places_mm[ball] - places_mm[other]) - 2 * bed.radius_mm
    for ball in tracks:
        yield from ((ball, CUSHION, gaps) for gaps in cushion_gaps_mm(places_mm[ball], bed, bed.constants[:4]).T)
