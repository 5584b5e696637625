"""A pinhole camera with one radial lens term.

The world is in millimetres. Its origin is the middle of the playing surface, and z points up.
Pixel (0, 0) is the centre of the top left pixel.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array


@dataclass(frozen=True)
class Lens:
    size: tuple[int, int]  # width, height
    focal_px: float
    centre_px: tuple[float, float]
    bend: float = 0.0  # the division model's term at the picture's corner; barrel distortion is negative
    skew: tuple[float, float] = (0.0, 0.0)  # stretch and shear, from a stabiliser or a rolling shutter

    @classmethod
    def ordinary(cls, size: tuple[int, int]) -> "Lens":
        """The best guess at an unknown lens: about 53° across the long side."""
        return cls(size, float(max(size)), ((size[0] - 1) / 2, (size[1] - 1) / 2))

    @property
    def _bend_per_px2(self) -> float:
        return 4 * self.bend / (self.size[0] ** 2 + self.size[1] ** 2)

    @property
    def _skewing(self) -> Array:
        stretch, shear = self.skew
        return np.array([(1 + stretch, shear), (shear, 1 - stretch)])

    def straighten(self, pixels: ArrayLike) -> Array:
        """Where these pixels would be without distortion, measured from the optical centre."""
        offsets: Array = np.asarray(pixels, float) - self.centre_px
        if any(self.skew):
            offsets = offsets @ np.linalg.inv(self._skewing)
        shrink: Array = 1 + self._bend_per_px2 * (offsets * offsets).sum(-1, keepdims=True)
        return offsets / np.maximum(shrink, 0.05)

    def distort(self, offsets: Array) -> Array:
        """The inverse of `straighten`."""
        root = 1 - 4 * self._bend_per_px2 * (offsets * offsets).sum(-1, keepdims=True)
        bent: Array = 2 * offsets / (1 + np.sqrt(np.maximum(root, 0)))
        pixels: Array = (bent @ self._skewing if any(self.skew) else bent) + self.centre_px
        return pixels

    def distortion_slopes(self, offsets: Array) -> tuple[Array, Array]:
        """The derivatives of `distort` at offsets (n, 2), skew aside: by them (n, 2, 2), and by the bend (n, 2)."""
        squares, per_px2 = (offsets * offsets).sum(-1, keepdims=True), 4 / (self.size[0] ** 2 + self.size[1] ** 2)
        root = np.sqrt(np.maximum(1 - 4 * self.bend * per_px2 * squares, 1e-4))
        gain = 2 / (1 + root)
        swell = offsets * gain**2 / root * per_px2
        return gain[..., None] * np.eye(2) + 2 * self.bend * swell[..., None] * offsets[:, None], swell * squares


@dataclass(frozen=True)
class Camera:
    lens: Lens
    rotation: tuple[float, float, float]  # world to camera, as a Rodrigues vector
    translation_mm: tuple[float, float, float]

    @classmethod
    def posed(cls, lens: Lens, rotation: Array, translation_mm: Array) -> "Camera":
        (a, b, c), (x, y, z) = rotation.ravel().tolist(), translation_mm.ravel().tolist()
        return cls(lens, (a, b, c), (x, y, z))

    @classmethod
    def overhead(cls, height_mm: float) -> "Camera":
        """An ordinary camera above the middle, with the x axis to its right."""
        return cls(Lens.ordinary((1280, 720)), (math.pi, 0.0, 0.0), (0.0, 0.0, height_mm))

    @cached_property
    def axes(self) -> Array:
        """Rows are the camera's right, down and forward directions in the world."""
        return cv2.Rodrigues(np.array(self.rotation))[0]

    @cached_property
    def position_mm(self) -> Array:
        return np.asarray(-self.axes.T @ self.translation_mm)

    @property
    def elevation_deg(self) -> float:
        """How steeply the camera looks down on the middle of the surface; 90 is overhead."""
        return float(np.degrees(np.arcsin(self.position_mm[2] / np.linalg.norm(self.position_mm))))

    @property
    def right_bearing_deg(self) -> float:
        """The bearing on the surface that points to the right in the picture."""
        return math.degrees(math.atan2(self.axes[0, 1], self.axes[0, 0]))

    def project(self, points_mm: ArrayLike, height_mm: float | Array = 0.0) -> Array:
        """The pixels of points (..., 2) that lie at this height above the surface."""
        lift = np.multiply.outer(height_mm, self.axes[:, 2]) + self.translation_mm
        seen = np.asarray(points_mm, float) @ self.axes[:, :2].T + lift
        return self.lens.distort(self.lens.focal_px * seen[..., :2] / np.maximum(seen[..., 2:], 1.0))

    def locate(self, pixels: ArrayLike, height_mm: float | Array = 0.0) -> Array:
        """The inverse of `project`. Pixels above the horizon land very far away."""
        rays = self.lens.straighten(pixels) / self.lens.focal_px @ self.axes[:2] + self.axes[2]
        reach = (height_mm - self.position_mm[2]) / np.minimum(rays[..., 2], -1e-6)
        points_mm: Array = self.position_mm[:2] + rays[..., :2] * reach[..., None]
        return points_mm

    def pixels_per_mm(self, point_mm: ArrayLike, height_mm: float = 0.0) -> Array:
        """The matrix (..., 2, 2) that turns a small level step at this point into a step in the picture."""
        steps = np.asarray(point_mm, float)[..., None, :] + [(0, 0), (1, 0), (0, 1)]
        pixels = self.project(steps, height_mm)
        return np.swapaxes(pixels[..., 1:, :] - pixels[..., :1, :], -1, -2)

    def resized(self, size: tuple[int, int]) -> "Camera":
        """The same camera, for its picture scaled to another size."""
        scale = np.divide(size, self.lens.size)
        x, y = ((np.add(self.lens.centre_px, 0.5)) * scale - 0.5).tolist()
        focal_px = self.lens.focal_px * float(scale.mean())
        return replace(self, lens=replace(self.lens, size=size, focal_px=focal_px, centre_px=(x, y)))
