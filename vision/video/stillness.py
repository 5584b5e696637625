"""Whether anything on or near the playing surface differs between two frames."""

import cv2
import numpy as np

from calibration.arrays import Array
from vision.scene import Scene
from vision.video.frames import Frame

CELLS_PER_PIECE = 3.5  # across it, at least
NEAR_MM = 200.0  # takes in the rails or the ditch, and a hand or cue that is about to play
LEAST_CHANGE = 6.0  # levels; a natural disc differs from the board by a little more
NOISE_MULTIPLE = 6.0  # of the mean change
MOST_CHANGE = 14.0  # however noisy the picture
OTHER_VIEW_LEVELS = 14.0


class Stillness:
    def __init__(self, calibrated_on: Frame, scene: Scene) -> None:
        self.longest_s = scene.quickest_shot_s  # that two like frames can vouch for
        self.least_step_s = scene.least_step_s  # frames that are closer are as good as alike
        camera, outline_mm = scene.camera, scene.lines_mm()[0][:, :2]
        near = camera.project(outline_mm * (1 + NEAR_MM / np.abs(outline_mm).max(0)))
        finest_px = min(
            float(np.linalg.norm(camera.pixels_per_mm(place), -2)) for place in outline_mm[:: len(outline_mm) // 8 or 1]
        )
        self._halvings = int(np.clip(np.log2(scene.piece_mm * finest_px / CELLS_PER_PIECE), 1, 3))
        self._calibrated = self.gist(calibrated_on)
        self._near = np.zeros(self._calibrated.shape[:2], np.uint8)
        cv2.fillConvexPoly(
            self._near, cv2.convexHull((near.clip(-1e4, 1e4) / 2**self._halvings).astype(np.int32)), (1,)
        )

    def gist(self, frame: Frame) -> Array:
        """Small enough to be nearly free of noise."""
        planes = [
            cv2.resize(frame.luma, frame.redness.shape[::-1], interpolation=cv2.INTER_AREA),
            frame.blueness,
            frame.redness,
        ]
        for _ in range(self._halvings - 1):
            planes = [cv2.resize(plane, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for plane in planes]
        return cv2.blur(cv2.merge(planes), (3, 3))

    def holds(self, one: Array, other: Array) -> bool:
        """Between two gists. Once the camera has been moved, the surface may be anywhere in the picture."""
        if not one.shape == other.shape == self._calibrated.shape:
            return False
        is_in_place = cv2.mean(cv2.absdiff(one, self._calibrated), self._near)[0] < OTHER_VIEW_LEVELS
        near = self._near if is_in_place else None
        change = cv2.absdiff(one, other)
        allowed = min(max(LEAST_CHANGE, NOISE_MULTIPLE * cv2.mean(change, near)[0]), MOST_CHANGE)
        return cv2.norm(change, cv2.NORM_INF, near) <= allowed
