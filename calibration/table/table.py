"""A carom table as one camera sees it. The x axis runs along the table."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.fitting import Feet

LENGTHS_MM = (2840.0, 2540.0, 2300.0, 2100.0, 1900.0)  # between the noses; the width is half
NOSE_HEIGHT_MM = 37.0
BALL_RADIUS_MM = 61.5 / 2
USUAL_CUSHION_MM = 50.0
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])  # anticlockwise; side n runs from corner n to the next
OUTWARD = np.array([(0, -1), (1, 0), (0, 1), (-1, 0)])


@dataclass(frozen=True)
class Table:
    camera: Camera
    length_mm: float
    cushion_mm: float = USUAL_CUSHION_MM  # from the nose to the edge of the cloth
    error_mm: float = 0.0  # the likely distance from a fitted nose to the true one
    aspect: float = 2.0  # as measured: a picture that was rescaled is often a little stretched
    give_mm: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)  # by side: how far beyond the fitted nose balls turn back
    is_confirmed: bool = True  # separate kinds of evidence agree on every side
    is_length_sure: bool = True

    @property
    def width_mm(self) -> float:
        return self.length_mm / self.aspect

    @property
    def half_mm(self) -> Array:
        return np.array([self.length_mm / 2, self.width_mm / 2])

    def corner_pixels(self) -> Array:
        return self.camera.project(CORNERS * self.half_mm, NOSE_HEIGHT_MM)

    def outline_mm(self, beyond_noses_mm: float = 0.0, steps: int = 24) -> Array:
        """A closed run of points round the table."""
        corners = CORNERS * (self.half_mm + beyond_noses_mm)
        sides = [np.linspace(corners[n], corners[(n + 1) % 4], steps, endpoint=False) for n in range(4)]
        return np.concatenate([*sides, corners[:1]])

    def beyond_mm(self, points_mm: Array, sides: Array) -> Array:
        """How far each point lies outside the nose of its side."""
        return np.asarray((points_mm * OUTWARD[sides]).sum(-1) - np.abs(OUTWARD[sides]) @ self.half_mm)

    def feet(self, pixels: Array, sides: Array, beyond_mm: Array | float, heights_mm: Array | float) -> Feet:
        """On lines that run this far outside the noses of these sides."""
        points_mm = self.camera.locate(pixels, heights_mm)
        points_mm += OUTWARD[sides] * (beyond_mm - self.beyond_mm(points_mm, sides))[:, None]
        return Feet(np.column_stack([points_mm, np.broadcast_to(heights_mm, len(sides))]), OUTWARD[(sides + 1) % 4])

    def pixels_per_mm_across(self, points_mm: Array, sides: Array) -> Array:
        """How far a side's line moves in the picture when it moves a millimetre outward."""
        stretch = self.camera.pixels_per_mm(points_mm, NOSE_HEIGHT_MM)
        along = np.einsum("nij,nj->ni", stretch, OUTWARD[(sides + 1) % 4])
        return np.asarray(np.abs(np.linalg.det(stretch)) / (np.linalg.norm(along, axis=1) + 1e-9) + 1e-6)

    def resized(self, length_mm: float) -> "Table":
        """The same picture, taken to show a table of another length."""
        scale, camera = length_mm / self.length_mm, self.camera
        lift = camera.axes[:, 2] * NOSE_HEIGHT_MM
        translation = (camera.translation_mm + lift) * scale - lift
        moved = Camera.posed(camera.lens, np.array(camera.rotation), translation)
        cushion_mm, error_mm = self.cushion_mm * scale, self.error_mm * scale
        return replace(self, camera=moved, length_mm=length_mm, cushion_mm=cushion_mm, error_mm=error_mm)

    def seen_at(self, size: tuple[int, int]) -> "Table":
        return replace(self, camera=self.camera.resized(size))
