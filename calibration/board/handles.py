"""A camera from pixels that lie anywhere on a board's starting line, and the pixel of its hole."""

from itertools import product

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.board.model import STARTING_LINE_MM
from calibration.board.rings import feet_on_circles
from calibration.camera import Camera, Lens
from calibration.fitting import Feet, refine_camera

TILTS = np.radians(np.arange(0, 80, 3))  # from straight down
ROLLS = np.radians(np.arange(-90, 90, 10))
FINGER_SIGMA = 0.01  # of the picture's long side. Wide, so that no handle is dropped as an outlier
HOLE_WEIGHT = 0.3  # its handle is often only roughly in place


def camera_round(ring: Array, hole: Array, size: tuple[int, int], lens: Lens | None) -> Camera:
    pixels, sigmas = np.vstack([ring, hole, hole]), np.append(np.ones(len(ring)), [1 / HOLE_WEIGHT] * 2)

    def feet(camera: Camera, _: Array) -> Feet:
        """The hole lies on both axes."""
        points_mm, tangents, _slopes = feet_on_circles(camera, ring, STARTING_LINE_MM)
        return Feet(np.vstack([points_mm, np.zeros((2, 3))]), np.vstack([tangents, np.eye(2)]))

    views = [_view(lens or Lens.ordinary(size), ring, hole, tilt, roll) for tilt, roll in product(TILTS, ROLLS)]
    camera = min(views, key=lambda view: view[0])[1]
    for keep_lens in (True,) if lens else (True, False):
        camera = refine_camera(
            camera, pixels, FINGER_SIGMA * max(size) * sigmas, feet, weight=20.0, keep_lens=keep_lens
        )[0]
    return camera


def off_the_line_px(camera: Camera, ring: Array) -> Array:
    return np.asarray(camera.project(feet_on_circles(camera, ring, STARTING_LINE_MM).points_mm[:, :2]) - ring)


def _view(lens: Lens, ring: Array, hole: Array, tilt: float, roll: float) -> tuple[float, Camera]:
    """The camera at these angles that has the hole in place, and how far from a circle it makes the ring."""
    axes = cv2.Rodrigues(np.array([0, 0, roll]))[0] @ cv2.Rodrigues(np.array([np.pi - tilt, 0, 0]))[0]
    rotation, ray = cv2.Rodrigues(axes)[0], np.append((hole - lens.centre_px) / lens.focal_px, 1) * lens.focal_px
    logs = np.log(np.linalg.norm(Camera.posed(lens, rotation, ray).locate(ring), axis=1) / STARTING_LINE_MM + 1e-9)
    misfit = np.nan_to_num(logs.std(), nan=np.inf) + 0.03 * abs(roll)  # most cameras are held level
    return float(misfit), Camera.posed(lens, rotation, ray / np.exp(logs.mean()))
