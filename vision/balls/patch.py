"""How far a ball is from where it lay, by comparing its edge with how that looked then.

Shading and shadows put an outline out by a millimetre or more. They cancel here, so a far smaller move shows.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.table.table import Table
from vision.balls.outline import DIRECTIONS, FEWEST_RAYS, Silhouette, at_cushions, robust_fit
from vision.motion.sightings import Sighting
from vision.video.frames import BLACK, Frame

REACHES, STEP = np.linspace(0.7, 1.3, 15, retstep=True)  # lengths in this module are in ball radii
RAYS = DIRECTIONS[:, None] * REACHES[:, None]
SMOOTHING = cv2.GaussianBlur(np.eye(len(REACHES), dtype=np.float32), (1, 11), 1.2, borderType=cv2.BORDER_REPLICATE)
FARTHEST = 0.4
HALF_HIDDEN = 0.4  # of its edge
LEAST_NOISE = 0.2  # of the outline's error
CLEARER = 0.7  # a sighting is plainly better than another, if its error is this share of that one's
SHADING = 0.04  # by which an outline is out upwards or downwards, since a ball's underside takes the cloth's colour
NOISE_LEVELS = 1.5
UNLIKE = 0.12  # of the contrast along a ray
RAY_SIGMA_PX = 0.15  # compression moves an edge by this much


class Patch:
    def __init__(self, frame: Frame, table: Table, sighting: Sighting) -> None:
        camera = self._camera = table.camera
        self._silhouette = Silhouette.at(camera, sighting.point_mm)
        self._is_ball = ~at_cushions(table, self._silhouette)[0]  # a rail that hides the edge stays when the ball goes
        shading_mm = self._silhouette.to_mm[:, 1] * SHADING * math.cos(math.radians(camera.elevation_deg))
        covariance = sighting.covariance + np.outer(shading_mm, shading_mm) * (sighting.patch is None)
        self.sighting = replace(
            sighting, covariance=covariance, patch=object(), noise=LEAST_NOISE**2 * sighting.covariance
        )
        self.shift, self._sigma_mm = np.zeros(2), sighting.sigma_mm
        self._colours = _colours(frame, self._silhouette, self.shift)
        self._light = np.linalg.norm(self._colours, axis=1)
        self._unit = self._colours / self._light[:, None]
        slopes = np.gradient(self._colours.reshape(*RAYS.shape[:2], -1), STEP, axis=1)
        self._slopes = self._unlit(slopes.reshape(len(RAYS), -1))
        self._sharpness = np.square(self._slopes).sum(1) + 1e-6
        self._contrasts = np.ptp(self._colours.reshape(slopes.shape), axis=1).max(1)

    def find(self, frame: Frame, camera: Camera, neighbours_mm: Sequence[Array], shake_px: float) -> Sighting | None:
        """None if the ball has left, or too little of its edge is as it was."""
        if camera is not self._camera:
            self._camera, self._silhouette = camera, Silhouette.at(camera, self.sighting.point_mm)
        silhouette, shift = self._silhouette, self.shift
        is_clear = self._is_ball.copy()
        for other_mm in neighbours_mm:
            is_clear &= np.square(RAYS[:, -1] + shift - silhouette.in_radii(other_mm)).sum(1) > 1.15**2
        for _ in range(4):
            colours = _colours(frame, silhouette, shift)
            change = self._unlit(colours - self._colours)
            moves = -(change * self._slopes).sum(1) / self._sharpness
            left = np.square(change + moves[:, None] * self._slopes).mean(1)
            # Less light leaves less contrast. Otherwise anything dark would pass for the ball in a deep shadow.
            contrasts = self._contrasts * np.minimum((colours * self._unit).sum(1) / self._light, 1)
            is_alike = is_clear & (left < (NOISE_LEVELS + UNLIKE * contrasts / 2) ** 2)
            if is_alike.sum() < FEWEST_RAYS:
                return None
            variances = (left + NOISE_LEVELS**2) * len(REACHES) / self._sharpness
            weights = is_alike / (variances + (RAY_SIGMA_PX / silhouette.radius_px) ** 2)
            step, covariance, _ = robust_fit(DIRECTIONS, moves, weights, np.eye(2))
            shift = shift + step
            if step @ step < (STEP / 3) ** 2:
                break
        if step @ step > STEP**2 or shift @ shift > FARTHEST**2 or covariance.trace() > STEP**2:
            return None
        hidden = float((is_clear & ~is_alike).mean())
        if hidden < HALF_HIDDEN:  # or frame by frame it would follow the edge of whoever leans over the ball
            self.shift = shift
        covariance += ((shake_px + RAY_SIGMA_PX / 5) / silhouette.radius_px) ** 2 * np.eye(2)
        return replace(
            self.sighting,
            time_s=frame.time_s,
            point_mm=silhouette.point_mm + silhouette.to_mm @ shift,
            noise=silhouette.to_mm @ covariance @ silhouette.to_mm.T,
            crowded=max(self.sighting.crowded, hidden),
        )

    def renewal(self, compared: Sighting | None, outlined: Sighting) -> Sighting | None:
        """From which to make a new patch, if this one is worn or far less clear. One that is merely covered is kept."""
        if outlined.sigma_mm < CLEARER * self._sigma_mm:
            return outlined
        is_worn = compared is None or self.shift @ self.shift > (FARTHEST / 3) ** 2
        if not is_worn or (outlined.crowded and CLEARER * outlined.sigma_mm > self._sigma_mm):
            return None
        if compared and compared.sigma_mm < outlined.sigma_mm:
            return replace(compared, covariance=compared.covariance + compared.jitter, crowded=outlined.crowded)
        return outlined

    def _unlit(self, changes: Array) -> Array:
        """Without what a change of light would do."""
        return np.asarray(changes - self._unit * (changes * self._unit).sum(1, keepdims=True))


def _colours(frame: Frame, silhouette: Silhouette, shift: Array) -> Array:
    """A row for each ray."""
    return np.asarray(SMOOTHING @ (silhouette.colours_at(frame, RAYS + shift) - BLACK + 0.1)).reshape(len(RAYS), -1)
