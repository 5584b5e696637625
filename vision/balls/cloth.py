"""The cloth's colour from place to place: lamps leave the middle brighter than the corners."""

from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from calibration.pictures import within
from calibration.table.table import Table
from vision.balls.colours import Colour, as_colour
from vision.video.frames import Frame

PLACES = np.stack(np.meshgrid(np.linspace(-0.92, 0.92, 24), np.linspace(-0.86, 0.86, 12)), -1)
NOISE_LEVELS = 6.5
POWERS = np.array([(0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2), (2, 2), (3, 0), (4, 0)])


@dataclass(frozen=True)
class Cloth:
    usual: Colour
    half_mm: Array
    terms: Array  # of a smooth surface through the differences from `usual`

    @classmethod
    def measured(cls, frame: Frame, table: Table) -> "Cloth":
        pixels = table.camera.project(PLACES * table.half_mm)
        colours = frame.colours_at(pixels).reshape(-1, 3).astype(float)
        usual = np.median(colours, axis=0)
        basis, misses = _basis(PLACES.reshape(-1, 2)), colours - usual
        in_view = within(pixels, frame.size).ravel()
        # Players, balls and their shadows count for less in each round.
        for tolerance in (4 * NOISE_LEVELS, 2 * NOISE_LEVELS, NOISE_LEVELS):
            weighted = basis.T * in_view / (1 + np.square(misses / tolerance).sum(1)) ** 2
            terms = np.linalg.solve(weighted @ basis + 0.1 * np.eye(len(POWERS)), weighted @ (colours - usual))
            misses = colours - usual - basis @ terms
        return cls(as_colour(usual), table.half_mm, terms)

    def relative_to(self, usual: Colour) -> "Cloth":
        terms = self.terms.copy()
        terms[0] += np.subtract(self.usual, usual)
        return Cloth(usual, self.half_mm, terms)

    def excess_at(self, points_mm: Array) -> Array:
        """What to take from colours seen here, to make the cloth look usual."""
        return np.asarray(_basis(np.clip(points_mm / self.half_mm, -1, 1)) @ self.terms, np.float32)

    def colour_at(self, points_mm: Array) -> Array:
        return np.asarray(self.excess_at(points_mm) + self.usual)


def _basis(places: Array) -> Array:
    return np.asarray(np.prod(places[..., None, :] ** POWERS, axis=-1))
