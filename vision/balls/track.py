"""What is known of one ball between frames: where to expect it, and whether it needs a look."""

import math

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.table.table import BALL_RADIUS_MM, Table
from vision.balls.outline import WELL_SEEN, BallOutline, Silhouette
from vision.balls.patch import Patch
from vision.detection.balls import Chances
from vision.motion.rebound import CUSHION_REBOUND
from vision.motion.sightings import Sighting
from vision.video.frames import Frame

CREEPING_MM_S = 25.0
TRUSTED_MOTION_S = 0.35  # how long a ball's last velocity is worth extrapolating
STILL_S = 0.3  # a ball that has not moved for this long is at rest
RECHECK_S = 1.0  # a resting ball is measured this often, even if its pixels do not change
CHANGED_LEVELS = 14
IN_A_CROWD = 0.12  # of its surroundings
CENTRE_SIGMA_PX = 0.1
SHAKE_SIGMA_PX = 0.35


class BallTrack:
    def __init__(self, radius: float = 1.0) -> None:
        self.radius = radius  # as it looks, in true radii
        self.last: Sighting | None = None
        self.velocity = np.zeros(2)
        self.speed_mm_s = 0.0
        self.steady = False  # whether the last two steps agree
        self.home_mm: Array | None = None  # where it last lay in full view, unless it has plainly left
        self.patch: Patch | None = None  # how it looked where it last lay
        self.searched_s = self.outlined_s = self.moved_s = self.recognised_s = -math.inf
        self.chances = Chances(math.nan, math.nan)  # as the finder last gave them
        self._snapshot: tuple[float, tuple[slice, slice], list[Array], float] | None = None

    def unseen_s(self, time_s: float) -> float:
        return time_s - self.last.time_s if self.last else math.inf

    def expected_mm(self, time_s: float, limit_mm: Array) -> Array:
        """Straight on, or off a cushion."""
        assert self.last
        if self.speed_mm_s < CREEPING_MM_S:
            return self.last.point_mm
        free_mm = self.last.point_mm + self.velocity * min(self.unseen_s(time_s), TRUSTED_MOTION_S)
        inside_mm = np.minimum(np.maximum(free_mm, -limit_mm), limit_mm)
        return np.asarray(inside_mm + CUSHION_REBOUND[0] * (inside_mm - free_mm))

    def undisturbed(self, frame: Frame, camera_moved_s: float) -> bool:
        """Whether the pixels round a resting ball are as they were when it was measured."""
        if self._snapshot and self.speed_mm_s < CREEPING_MM_S:
            taken_s, window, planes, levels = self._snapshot
            if max(camera_moved_s, frame.time_s - RECHECK_S) < taken_s and all(
                cv2.norm(now, before, cv2.NORM_INF) < levels
                for now, before in zip(_cut(frame, window), planes, strict=True)
            ):
                return True
        self._snapshot = None
        return False

    def remember(self, frame: Frame, camera: Camera, point_mm: Array) -> None:
        """The pixels round a ball that may be at rest."""
        if self.last and self.speed_mm_s < CREEPING_MM_S:
            silhouette = Silhouette.at(camera, point_mm)
            reach_px = 1.2 * np.abs(silhouette.to_px).max()
            (left, top), (right, bottom) = np.maximum(silhouette.pixel + np.array([[-reach_px], [reach_px]]), 0) // 2
            window = np.s_[int(top) : int(bottom) + 1, int(left) : int(right) + 1]
            planes = [plane.copy() for plane in _cut(frame, window)]
            contrast = max(int(plane.max(initial=0)) - int(plane.min(initial=255)) for plane in planes)
            self._snapshot = frame.time_s, window, planes, min(CHANGED_LEVELS, contrast / 3)  # or it could leave unseen

    def sighting(self, frame: Frame, outline: BallOutline, *, shaken: bool) -> Sighting:
        silhouette, point_mm = outline.silhouette, outline.point_mm
        if outline.found > 0.9 and self.speed_mm_s < 500:
            self.radius += 0.2 * (outline.radius - self.radius)
        # Rays err together, the more so when they are rough, all on one side, or next to a hand.
        mistrust = 0.6 + outline.roughness / 0.06 + 3 * (1 - outline.found) + 10 * max(outline.crowded - 0.05, 0)
        floor = (SHAKE_SIGMA_PX if shaken else CENTRE_SIGMA_PX) / silhouette.radius_px
        spread = mistrust**2 / 2 * outline.covariance + floor**2 * np.eye(2)
        found = Sighting(frame.time_s, point_mm, silhouette.to_mm @ spread @ silhouette.to_mm.T, outline.crowded)
        return self.noted(found) if outline.seen > WELL_SEEN else found

    def noted(self, sure: Sighting) -> Sighting:
        """A sure sighting with no player near says whether the ball has a home."""
        if sure.crowded < IN_A_CROWD:
            self.home_mm = sure.point_mm if self.speed_mm_s < CREEPING_MM_S else None
        return sure

    def better_of(
        self, compared: Sighting | None, outlined: Sighting | None, frame: Frame, table: Table
    ) -> Sighting | None:
        """Of a sighting by the patch and one by the outline. A clear outline at rest gives a new patch."""
        self.outlined_s = frame.time_s
        if outlined is None or self.last is None:
            return compared or outlined
        if self.patch and math.dist(outlined.point_mm, self.patch.sighting.point_mm) > BALL_RADIUS_MM and not compared:
            self.patch = None
        is_still = frame.time_s > self.moved_s + STILL_S and bool(compared or not outlined.is_apart_from(self.last))
        if is_still and (fresh := self.patch.renewal(compared, outlined) if self.patch else outlined):
            self.patch = Patch(frame, table, fresh)
            return self.patch.sighting
        return compared or outlined

    def advance(self, sighting: Sighting) -> None:
        last, self.last = self.last, sighting
        if last is None or (sighting.point_mm is last.point_mm and not self.speed_mm_s):
            return
        step_mm, step_s = sighting.point_mm - last.point_mm, sighting.time_s - last.time_s
        is_compared = sighting.patch is last.patch is not None
        noise_mm = 3 * math.sqrt(sighting.jitter.trace()) if is_compared else 1.5 * sighting.sigma_mm
        self.steady = math.hypot(*(step_mm - self.velocity * step_s)) < 2 * noise_mm + 0.1 * self.speed_mm_s * step_s
        self.velocity = step_mm / step_s * (step_s < TRUSTED_MOTION_S and math.hypot(*step_mm) > noise_mm)
        if not self.speed_mm_s and self.velocity.any():  # a first step may be only the start of a strike
            self.steady = False
        self.speed_mm_s = math.hypot(*self.velocity)
        if self.speed_mm_s:
            self.moved_s = sighting.time_s


def _cut(frame: Frame, window: tuple[slice, slice]) -> tuple[Array, Array]:
    """The window is in chroma pixels. Red on green cloth shows little in luma."""
    rows, columns = window
    return frame.luma[2 * rows.start : 2 * rows.stop, 2 * columns.start : 2 * columns.stop], frame.redness[window]
