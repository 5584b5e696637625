"""One labelled input of a network."""

from typing import NamedTuple

import numpy as np

from calibration.arrays import Array
from training.drawing.chance import Chance
from vision.detection.network import STRIDE, NetworkInput

UNJUDGED = -1.0  # a label where any answer will do


class Example(NamedTuple):
    channels: Array
    labels: Array  # maps × rows × columns of cells
    interests: Array  # cells that crops should often hold

    @classmethod
    def of(cls, view: NetworkInput, labels: list[Array], interests: Array) -> "Example":
        return cls(view.channels().astype(np.float16), np.array(labels, np.float16), interests)

    def crop(self, chance: Chance, shape_px: tuple[int, int]) -> tuple[Array, Array]:
        size = np.array(shape_px[::-1]) // STRIDE
        room = np.array(self.labels.shape[:0:-1]) - size
        corner = room * chance.rng.random(2)
        if len(self.interests) and chance.odds(0.75):
            corner = chance.row(self.interests) - size * chance.rng.uniform(0.15, 0.85, 2)
        left, top = np.clip(corner, 0, room).astype(int)
        right, bottom = left + size[0], top + size[1]
        channels = self.channels[:, STRIDE * top : STRIDE * bottom, STRIDE * left : STRIDE * right]
        return channels, self.labels[:, top:bottom, left:right]


def gaps_to(shape: tuple[int, ...], cell: Array) -> Array:
    rows, columns = np.ogrid[: shape[0], : shape[1]]
    return np.asarray(np.hypot(columns - cell[0], rows - cell[1], dtype=np.float32))


def bumps(shape: tuple[int, ...], cells: Array, sigma_cells: float, unjudged: Array | None = None) -> Array:
    """A map with a bump on each of these cells, and no opinion round the `unjudged` ones."""
    heat = np.zeros(shape, np.float32)
    for cell in cells:
        np.maximum(heat, np.exp(-0.5 * np.minimum(gaps_to(shape, cell) / sigma_cells, 8) ** 2), out=heat)
    for cell in () if unjudged is None else unjudged:
        heat[(gaps_to(shape, cell) < 3 * sigma_cells) & (heat < 0.1)] = UNJUDGED
    return heat
