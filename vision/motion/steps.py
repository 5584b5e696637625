"""An episode as a run of steps, each up to a frame that tells something."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array, Mask
from vision.motion.sightings import LOOK_AHEAD_S, Sighting, Track

LONGEST_STEP_S = 0.15
STRAIGHT_MM = 0.3
LEAD_IN_S = 0.8  # an episode begins this long before anything moves, unless the footage begins with it
# A sighting keeps the error of the one before, until time passes, the ball moves on, or its surroundings change.
BIAS_LASTS_S, BIAS_LASTS_MM, BIAS_LASTS_CROWDING = 3.0, 12.0, 0.15
PATCH_DRIFT_MM, PATCH_DRIFT = 0.02, 0.08  # within one patch: in a step, plus this share of the move
FAR_MM = 100.0
HAND_IF_CLEAR, HAND_IF_HIDDEN = 0.003, 0.3  # chances


@dataclass(frozen=True, eq=False)
class Step:
    """The time up to a frame, and what that frame showed. Arrays are by ball."""

    from_s: float
    to_s: float
    clock_sigma_s: float
    began_s: float  # the footage
    first_s: Array  # when it was first seen
    seen: Mask
    points_mm: Array
    errors: Array  # covariances of the bias, which lasts
    noises: Array  # and of what is new in each frame
    persistence: Array  # the share of the last sighting's error that this one has too
    is_compared: Mask  # with the same patch as the last sighting
    unseen_s: Array  # since the last sighting
    hands: Array  # the chance that a hand is on it
    may_have_cue: Mask  # something, such as a cue, is at the ball about now, or it cannot be seen
    turns_up_elsewhere: Mask  # it is not seen now, and far away when it next is

    @property
    def span_s(self) -> float:
        return self.to_s - self.from_s


def steps(tracks: Sequence[Track], began_s: float) -> Iterator[Step]:
    seen = [track for track in tracks if track.sightings]
    moments_s, clock_sigma_s = _moments_s(seen), _clock_sigma_s(seen)
    firsts_s = np.array([track.times_s.min(initial=np.inf) for track in tracks])
    by_step = (np.stack(each, 1) for each in zip(*(_observations(track, moments_s) for track in tracks), strict=True))
    for from_s, to_s, *arrays in zip(moments_s[:-1].tolist(), moments_s[1:].tolist(), *by_step, strict=True):
        yield Step(from_s, to_s, clock_sigma_s, began_s, firsts_s, *arrays)


def _observations(track: Track, moments_s: Array) -> list[Array]:
    """A step's arrays for one ball, for each step."""
    if not track.sightings:  # as if it were seen once, too late to count
        track = Track([Sighting(moments_s[-1] + 1, np.zeros(2), np.eye(2))])
    times_s, points_mm, ends_s = track.times_s, track.points_mm, moments_s[1:]
    now = np.maximum(times_s.searchsorted(ends_s, "right") - 1, 0)
    seen = times_s[now] == ends_s
    before = np.append(0, np.maximum.accumulate(now * seen)[:-1])
    unseen_s = np.maximum(ends_s - times_s[before], 0)
    crowded, asked, sigmas_mm = np.array([(each.crowded, each.hand, each.sigma_mm) for each in track.sightings]).T
    patches = np.array([id(each.patch) * (each.patch is not None) for each in track.sightings])

    moved_mm = np.abs(points_mm[now] - points_mm[before])
    change = unseen_s / BIAS_LASTS_S + moved_mm / BIAS_LASTS_MM + 2 * np.abs(np.log(sigmas_mm[now] / sigmas_mm[before]))
    change += np.abs(crowded[now] - crowded[before]) / BIAS_LASTS_CROWDING
    is_compared = (patches[now] == patches[before]) & (patches[now] > 0)
    change[patches[before] > 0] = np.inf
    change[is_compared] = np.square((PATCH_DRIFT_MM + PATCH_DRIFT * moved_mm) / sigmas_mm[now])[is_compared]
    persistence = np.exp(-np.where(seen, change, 0))

    hands = np.maximum(np.where(np.isnan(asked), crowded**2, asked), HAND_IF_CLEAR)
    hands = np.maximum(hands[before], np.where(seen, hands[now], HAND_IF_HIDDEN * (unseen_s > LONGEST_STEP_S)))
    first, last = times_s.searchsorted([moments_s[:-1] - LOOK_AHEAD_S, ends_s + LOOK_AHEAD_S], "right")
    crowds = np.append(0, np.cumsum(crowded))
    may_have_cue = (crowds[last] > crowds[first]) | (times_s[last - 1] < ends_s)
    elsewhere = ~seen & (np.abs(points_mm[np.minimum(now + 1, len(times_s) - 1)] - points_mm[now]) > FAR_MM)
    errors, noises = np.array([(each.covariance, each.jitter) for each in track.sightings]).swapaxes(0, 1)
    # A camera's first slight move is noticed late, so a patch counts as being as noisy as it is a moment later.
    is_noisier = is_compared & (patches[last - 1] == patches[now]) & (noises[last - 1, 0, 0] > noises[now, 0, 0])
    errors, noises = errors[now], noises[np.where(is_noisier, last - 1, now)]
    places_mm = points_mm[now, None].view(float)
    return [seen, places_mm, errors, noises, persistence, is_compared, unseen_s, hands, may_have_cue, elsewhere]


def _moments_s(tracks: Sequence[Track]) -> Array:
    """The frames' times, but for those in which every ball is only on its way, straight and steady, to a later one."""
    times_s = np.unique(np.concatenate([track.times_s for track in tracks]))
    places_mm = np.array([track.at(times_s) for track in tracks]).T
    is_seen = np.array([np.isin(times_s, track.times_s) for track in tracks]).T
    noises_mm = [np.sqrt(np.einsum("nii->n", [each.jitter for each in track.sightings])) for track in tracks]
    noises_mm = [np.interp(times_s, track.times_s, each) for track, each in zip(tracks, noises_mm, strict=True)]
    leeways_mm = STRAIGHT_MM + 2 * np.array(noises_mm).T
    # Whether one can step from each frame to the one so many later.
    leaps = np.ones(len(times_s), int)
    for leap in range(2, int((times_s.searchsorted(times_s + LONGEST_STEP_S) - np.arange(len(times_s))).max())):
        first = np.flatnonzero(times_s[leap:] < times_s[:-leap] + LONGEST_STEP_S)[:, None]
        between, last = np.maximum(first + np.arange(-1, leap), 0), first + leap  # and never right after a kink
        shares = ((times_s[between] - times_s[first]) / (times_s[last] - times_s[first]))[..., None]
        off_mm = np.abs(places_mm[first] + shares * (places_mm[last] - places_mm[first]) - places_mm[between])
        is_straight = (off_mm < leeways_mm[between]).all((1, 2))
        leaps[first[is_straight & (is_seen[between[:, 2:]] <= is_seen[last]).all((1, 2))]] = leap
    moments_s, n = [times_s[0]], 0
    while n + 1 < len(times_s):
        n += leaps[n]
        parts = math.ceil((times_s[n] - moments_s[-1]) / (2 * LONGEST_STEP_S))  # while all are hidden
        moments_s += [*np.linspace(moments_s[-1], times_s[n], parts + 1)[1:]] if parts > 1 else [times_s[n]]
    return np.array(moments_s)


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
