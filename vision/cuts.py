"""Finding an editor's cut between two views from the same camera: several things are suddenly elsewhere, and lie still.

A cut while balls roll is for `vision.motion` to find.
"""

import math
from collections import deque

import cv2
import numpy as np

from calibration.arrays import Array
from vision.blindness import LEAST_PATCH_PX, LOOK_AHEAD_S, BlindInterval, Blindness, changed, is_relit, thumbnail
from vision.scene import Scene
from vision.video.frames import Frame

FEWEST_PATCHES = 3  # a piece that is knocked away leaves one, and arrives in another
SUDDEN = 2.0  # times as much change as in any frame lately; a video that stutters changes alike each time
LATELY_S = 0.3
SHIFTED_PX = 0.15  # the camera was knocked
BEYOND_THE_EDGE = 1.15


class CutFinder:
    def __init__(self, calibrated_on: Frame, scene: Scene) -> None:
        self._last = thumbnail(calibrated_on)
        outline = scene.camera.project(scene.lines_mm()[0][:, :2] * BEYOND_THE_EDGE).clip(-1e4, 1e4)
        self._surface = np.zeros_like(self._last)
        hull = cv2.convexHull((outline * self._last.shape[1] / calibrated_on.size[0]).astype(np.int32))
        cv2.fillConvexPoly(self._surface, hull, (1,))
        self._changes: deque[tuple[float, int]] = deque()  # when, and of how many pixels
        self._held: list[Frame] = []

    def filtered(self, frame: Frame | BlindInterval) -> list[Frame | BlindInterval]:
        """Passes frames on. Those after a sudden change are held for a moment, to see whether it goes on."""
        if isinstance(frame, BlindInterval) or (now := thumbnail(frame)).shape != self._last.shape:
            self._changes.clear()
            return [*self.released(), frame]
        change = self._change(self._last, now)
        count = cv2.countNonZero(change)
        if self._held and count < LEAST_PATCH_PX:
            self._held.append(frame)
            if frame.time_s < self._held[0].time_s + LOOK_AHEAD_S:
                return []
            return [BlindInterval(Blindness.CUT, self._held[0].time_s), *self.released()]
        while len(self._changes) > 1 and self._changes[1][0] < frame.time_s - LATELY_S:
            self._changes.popleft()
        is_sudden = bool(self._changes) and count > SUDDEN * max(each for _, each in self._changes)
        before, self._last = self._last, now
        self._changes.append((frame.time_s, count))
        if self._held or not (is_sudden and _is_rearranged(before, now, change)):
            return [*self.released(), frame]
        self._held.append(frame)
        return []

    def released(self) -> list[Frame]:
        held, self._held = self._held, []
        return held

    def _change(self, before: Array, now: Array) -> Array:
        return np.asarray(changed(before, now).view(np.uint8) & self._surface)


def _is_rearranged(before: Array, now: Array, change: Array) -> bool:
    sizes = cv2.connectedComponentsWithStats(cv2.morphologyEx(change, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)))[2]
    if (sizes[1:, cv2.CC_STAT_AREA] >= LEAST_PATCH_PX).sum() < FEWEST_PATCHES or is_relit(before, now):
        return False
    shift_px, likeness = cv2.phaseCorrelate(before.astype(np.float32), now.astype(np.float32))
    return bool(math.hypot(*shift_px) < SHIFTED_PX and likeness > 0.5)
