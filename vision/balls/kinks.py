"""When, between frames, did a ball's velocity jump, and by how much?

A path is a Gaussian process: smooth while the ball rolls, freer while it slides after a contact, with a jump
of velocity at each known contact. One more jump is tried at many moments, and the evidence for each is exact.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from vision.balls.path import Path

WINDOW_S = 0.25
MOST_EACH_SIDE = 9  # sightings
ROLLING_MM_S2 = 150.0
SLIDING_MM_S2 = 1500.0
SLIDE_LASTS_S = 0.6
# Velocity wanders as a random walk, by this much in a second.
ROLLING_WANDER = (12.0, 0.03)  # millimetres a second, plus this share of the speed
SLIDING_WANDER = 0.2  # share of the speed
MOST_WANDER_MM_S = 300.0  # friction can do no more, however fast the ball
BLUR_S = 0.002  # an exposure that spans a contact shifts the ball by its speed times about this
WALK_STEPS = 14


@dataclass(frozen=True)
class Knot:
    """A known kick on this path."""

    time_s: float
    sigma_s: float
    normal: Array | None = None  # its direction, if that is known
    sideways: float = 0.08  # share of it that may be across that direction
    level_mm: float | None = None  # the ball was then on the line normal · x = level
    sigma_mm: float = 0.0


@dataclass(frozen=True)
class Kink:
    """For each moment tried."""

    evidence: Array  # log odds of a jump against none
    state: Array  # (moments, 6): the position, the velocity before, and the kick
    covariance: Array  # (moments, 6, 6)
    misfit: float  # mean squared standard error left at the best moment


def kink(path: Path, moments_s: Array, knots: Sequence[Knot], kick_mm_s: float, clock_sigma_s: float) -> Kink:
    chosen = _nearby(path, moments_s[0], moments_s[-1])
    times_s, origin_mm = path.times_s[chosen], path.at(float(moments_s.mean()))
    basis = _Basis(path, (min(times_s[0], moments_s[0]), max(times_s[-1], moments_s[-1])), knots)
    pins = [knot for knot in basis.knots if knot.level_mm is not None]

    # Each row observes the position at one time along one direction.
    row_times_s = np.array([*np.repeat(times_s, 2), *(pin.time_s for pin in pins)])
    directions = np.array([*np.tile(np.eye(2), (len(times_s), 1)), *(pin.normal for pin in pins)])
    observed = np.array([*path.points_mm[chosen].flat, *(pin.level_mm for pin in pins)]) - directions @ origin_mm
    pinned = [pin.sigma_mm**2 + (speed_near(path, pin.time_s) * pin.sigma_s) ** 2 for pin in pins]
    noise = np.diag([0.0] * 2 * len(times_s) + pinned)
    contacts_s = [float(moments_s.mean()), *(knot.time_s for knot in basis.knots)]
    noise[: 2 * len(times_s), : 2 * len(times_s)] = _noise(path, chosen, contacts_s, clock_sigma_s)
    rows = basis.at(row_times_s) * (directions @ basis.directions)
    # Whitened, the observations are independent, and the sums below lose no precision.
    whiten = np.linalg.inv(np.linalg.cholesky(rows @ rows.T + noise))
    rows, observed = whiten @ rows, whiten @ observed

    # The trial jump: a change of velocity, and the slide that follows it.
    since_s = np.maximum(row_times_s - moments_s[:, None], 0)
    jump = np.stack([kick_mm_s * since_s, _slide(since_s, kick_mm_s)], -1)[..., None] * directions[:, None]
    jump = whiten @ jump.reshape(len(moments_s), len(rows), 4)
    precision = jump.swapaxes(1, 2) @ jump + np.eye(4)
    covariance, pull = np.linalg.inv(precision), observed @ jump
    terms = (covariance @ pull[..., None])[..., 0]
    evidence = ((terms * pull).sum(1) - np.linalg.slogdet(precision)[1]) / 2

    left = observed - (jump @ terms[..., None])[..., 0]
    here, earlier = np.split(basis.at(np.append(moments_s, moments_s - 1e-4)), 2)
    motion = (np.stack([here, (here - earlier) / 1e-4], 1)[:, :, None] * basis.directions).reshape(len(here), 4, -1)
    shared = motion @ rows.T
    state = np.concatenate([(shared @ left[..., None])[..., 0], kick_mm_s * terms[:, :2]], 1)
    state[:, :2] += origin_mm
    from_jump = np.concatenate([-shared @ jump, np.broadcast_to(kick_mm_s * np.eye(2, 4), (len(state), 2, 4))], 1)
    state_covariance = from_jump @ covariance @ from_jump.swapaxes(1, 2)
    state_covariance[:, :4, :4] += motion @ motion.swapaxes(1, 2) - shared @ shared.swapaxes(1, 2)
    return Kink(evidence, state, state_covariance, float(left[evidence.argmax()] @ observed / len(observed)))


class _Basis:
    """The shapes that a path is a sum of, each scaled to its likely size."""

    def __init__(self, path: Path, span_s: tuple[float, float], knots: Sequence[Knot]) -> None:
        self._middle_s = sum(span_s) / 2
        self.knots = [knot for knot in knots if span_s[0] - knot.sigma_s < knot.time_s < span_s[1]]
        self._knots_s = np.array([knot.time_s for knot in self.knots])
        self._kicks = np.array([1.2 * speed_near(path, knot.time_s) for knot in self.knots])
        self._knot_sigmas_s = np.array([knot.sigma_s for knot in self.knots])
        self._steps_s, step_s = np.linspace(*span_s, WALK_STEPS, retstep=True)
        self._speed = float(path.speeds[path.between(span_s[0], span_s[1])].max(initial=0)) + 50
        speeds = np.interp(self._steps_s, path.times_s, path.speeds)
        wander = ROLLING_WANDER[0] + ROLLING_WANDER[1] * speeds
        for knot in knots:
            if span_s[0] - SLIDE_LASTS_S < knot.time_s < span_s[1]:
                sliding = (self._steps_s > knot.time_s) & (self._steps_s < knot.time_s + SLIDE_LASTS_S)
                wander = np.maximum(
                    wander, sliding * min(SLIDING_WANDER * speed_near(path, knot.time_s), MOST_WANDER_MM_S)
                )
        self._wander = wander * np.sqrt(step_s)
        # Each shape is used twice, along two directions. Those of a kick are its normal and across it.
        kicks = [_axes(knot) for knot in self.knots]
        axes = np.array([np.eye(2)] * (3 + WALK_STEPS) + kicks + kicks + [np.eye(2)] * len(kicks))
        self.directions = np.concatenate([axes[:, 0], axes[:, 1]]).T

    def at(self, times_s: Array) -> Array:
        t = (times_s - self._middle_s)[:, None]
        since_s = np.maximum(times_s[:, None] - self._knots_s, 0)
        shapes = np.concatenate(
            [
                np.full_like(t, 300.0),
                self._speed * t,
                ROLLING_MM_S2 * t * t / 2,
                self._wander * np.maximum(times_s[:, None] - self._steps_s, 0),
                self._kicks * since_s,
                self._kicks * np.minimum(since_s, self._knot_sigmas_s),
                _slide(since_s, self._kicks),
            ],
            axis=1,
        )
        return np.hstack([shapes, shapes])


def _axes(knot: Knot) -> Array:
    if knot.normal is None:
        return np.eye(2)
    x, y = knot.normal
    return np.array([(x, y), (-y * knot.sideways, x * knot.sideways)])


def speed_near(path: Path, time_s: float) -> float:
    after = int(np.searchsorted(path.times_s, time_s))
    return float(path.speeds[max(after - 2, 0) : after + 2].max()) + 30


def _slide(since_s: Array, kick_mm_s: Array | float) -> Array:
    """Friction acts until the ball rolls again, which takes longer after a harder kick."""
    lasts_s = np.maximum(0.25 * kick_mm_s / SLIDING_MM_S2, 0.02)
    return np.asarray(SLIDING_MM_S2 * lasts_s * (since_s + lasts_s * np.expm1(-since_s / lasts_s)))


def _nearby(path: Path, from_s: float, to_s: float) -> Array:
    """The sightings to use: all in the stretch, and some on each side, more thinly the farther off."""
    inside, near = path.between(from_s, to_s), path.between(from_s - WINDOW_S, to_s + WINDOW_S)
    before = np.geomspace(1, max(inside.start - near.start, 3), MOST_EACH_SIDE)
    after = np.geomspace(1, max(near.stop - inside.stop, 3), MOST_EACH_SIDE)
    within = np.linspace(inside.start - 1, inside.stop, 2 * MOST_EACH_SIDE)
    indices = np.rint(np.concatenate([inside.start - before, within, inside.stop - 1 + after])).astype(int)
    return np.unique(np.clip(indices, 0, len(path.times_s) - 1))


def _noise(path: Path, chosen: Array, contacts_s: list[float], clock_sigma_s: float) -> Array:
    times_s, count = path.times_s[chosen], len(chosen)
    # A false timestamp moves the ball along its path. A frame dropped unnoticed moves all the later ones too.
    frames = (times_s - times_s[0]) / path.step_s
    clock = clock_sigma_s**2 * (np.eye(count) + np.minimum.outer(frames, frames))
    velocities = path.velocities[chosen]
    noise = np.einsum("ij,ia,jb->iajb", clock, velocities, velocities)
    blurred = np.abs(times_s[:, None] - contacts_s).min(1) < min(path.step_s / 2, 0.012)
    smear_mm = path.speeds[chosen] * (BLUR_S * blurred + 0.0003)
    own = np.arange(count)
    noise[own, :, own] += path.covariances[chosen] + smear_mm[:, None, None] ** 2 * np.eye(2)
    return np.asarray(noise.reshape(2 * count, 2 * count))


def clock_sigma_s(paths: Sequence[Path]) -> float:
    """How false the timestamps are: false ones make a rolling ball's steps uneven in length but not in direction."""
    along_s, across_s = [], []
    for path in paths:
        gaps_s = np.diff(path.times_s)
        velocities = np.diff(path.points_mm, axis=0) / gaps_s[:, None]
        mean, change = (velocities[1:] + velocities[:-1]) / 2, np.diff(velocities, axis=0)
        squared = np.square(mean).sum(1)
        clear = (np.sqrt(squared) * gaps_s[1:] > 15 * np.sqrt(np.trace(path.covariances[1:-1], axis1=1, axis2=2))) & (
            squared > 200**2
        )
        scale = (gaps_s[1:] / np.maximum(squared, 1))[clear]
        along_s.append(np.abs((mean * change).sum(1)[clear] * scale))
        across_s.append(np.abs((mean[:, 0] * change[:, 1] - mean[:, 1] * change[:, 0])[clear] * scale))
    along, across = np.concatenate(along_s), np.concatenate(across_s)
    straight = across < 0.1 * paths[0].step_s
    if straight.sum() < 8:
        return 0.0
    return float(
        np.sqrt(max(np.percentile(along[straight], 85) ** 2 - 4 * np.percentile(across[straight], 85) ** 2, 0)) / 2
    )
