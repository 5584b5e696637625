"""Running one of the small networks, and reading its maps. docs/training.md says how they are made."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from calibration.arrays import Array
from vision.video.frames import BLACK, Frame

WEIGHTS = Path(__file__).with_name("weights")
STRIDE = 2  # pixels of a view for each cell of a map
BLOCK_PX = 16  # a view's sides are multiples of this
FINENESS = 2  # samples across each pixel of a view, against aliasing
MOST_PEAKS = 200
_ONE_AT_A_TIME = threading.Lock()  # a network keeps its input and its layers' results between calls


@dataclass(frozen=True, eq=False)
class NetworkInput:
    """Part of a frame, resampled so that what is sought has a known size."""

    colours: Array  # rows × columns × (luma, blueness, redness), 8 bits
    geometry: Sequence[Array]  # planes with whatever the camera says of each pixel, within about ±1
    usual_luma: float  # of the wood or cloth

    def channels(self) -> Array:
        """Channels × rows × columns."""
        channels = np.array([*cv2.split(self.colours), *self.geometry], np.float32)
        channels[:3] -= self._usual[:, None, None]
        channels[:3] *= self._gain
        return channels

    def scaled(self, colours: Array) -> Array:
        """From the surface's brightness, and nearly free of the exposure."""
        return np.asarray((colours - self._usual) * self._gain)

    def unscaled(self, colours: Array) -> Array:
        return np.asarray(colours / self._gain + self._usual)

    @property
    def _usual(self) -> Array:
        return np.array([self.usual_luma, *BLACK[1:]], np.float32)

    @property
    def _gain(self) -> np.float32:
        return np.float32(2 / (max(self.usual_luma - BLACK[0], 0) + 40))


def resampled(frame: Frame, pixels: Array) -> Array:
    """The colours at a grid of pixels that is FINENESS times as fine as the view."""
    return cv2.resize(frame.colours_at(pixels), None, fx=1 / FINENESS, fy=1 / FINENESS, interpolation=cv2.INTER_AREA)


@cache
def _network(name: str) -> cv2.dnn.Net:
    # From bytes, since OpenCV on Windows cannot open a path with an accent in it.
    return cv2.dnn.readNetFromONNX(np.fromfile(WEIGHTS / f"{name}.onnx", np.uint8))


def release_networks() -> None:
    """Each holds tens of megabytes for the largest view that it was given. They load again when they are needed."""
    with _ONE_AT_A_TIME:
        _network.cache_clear()


def run_network(name: str, view: NetworkInput) -> Array:
    """Its maps: channels × rows × columns of cells."""
    channels = view.channels()
    with _ONE_AT_A_TIME:
        network = _network(name)
        network.setInput(channels[None])
        packed = network.forward()[0].copy()
    # Each place of the last layer holds two by two cells.
    rows, columns = packed.shape[1:]
    return np.asarray(
        packed.reshape(-1, 2, 2, rows, columns).transpose(0, 3, 1, 4, 2).reshape(-1, 2 * rows, 2 * columns)
    )


@dataclass(frozen=True, eq=False)
class Peaks:
    cells: Array  # (column, row), to a fraction of a cell
    chances: Array  # that something is there


def peaks_in(heat: Array, sigma_cells: float, least_chance: float) -> Peaks:
    """The likeliest first.

    A network learns to put a bump of this width on each thing. Doubt about the place flattens the bump but keeps its
    volume, so the volume is the chance that the thing exists.
    """
    reach = round(2.4 * sigma_cells)
    highest_near = cv2.dilate(heat, np.ones((2 * max(reach - 1, 1) + 1,) * 2, np.uint8))
    tops = np.argwhere((heat > least_chance / 3) & (heat == highest_near))
    tops = tops[np.argsort(-heat[*tops.T])[:MOST_PEAKS]]
    if not len(tops):
        return Peaks(np.empty((0, 2)), np.empty(0))
    steps = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1).T
    around = tops[:, None] + steps
    # Neighbours share out the cells between them.
    nearest = np.linalg.norm(around[:, :, None] - tops, axis=-1).min(-1, initial=np.inf)
    own = np.linalg.norm(steps, axis=-1) <= nearest
    weights = np.pad(heat, reach)[around[..., 0] + reach, around[..., 1] + reach] * own
    chances = np.minimum(weights.sum(1) / (2 * np.pi * sigma_cells**2), 1)
    cells = (tops + weights @ steps / weights.sum(1, keepdims=True))[:, ::-1]
    order = np.argsort(-chances)[: np.count_nonzero(chances >= least_chance)]
    return Peaks(cells[order], chances[order])
