"""The marks that repeat round a board: its pegs and its quadrant lines."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.board.model import directions, full_turn
from calibration.camera import Camera
from calibration.pictures import median_picture, sample

PEG_STEPS, LINE_STEPS = 480, 1440  # round the board; multiples of every count below
PEG_COUNTS = (8, 12)  # boards for six players have 12 pegs and 6 sectors
QUADRANT_COUNTS = (4, 6)
PEG_SPAN_MM, PEG_HEIGHTS_MM = np.array([-3.0, 0.0, 3.0]), np.array([3.0, 7.0, 11.0])
PEG_WIDTH_DEG = 4.0
LINE_WIDTH_DEG = 0.75
CLEAR = 5.0  # standard deviations


@dataclass(frozen=True)
class Repeat:
    """Marks at even bearings."""

    count: int
    first_deg: float
    clarity: float

    @property
    def bearings_deg(self) -> tuple[float, ...]:
        """Empty if the marks cannot be made out."""
        return tuple(self.first_deg + 360 * n / self.count for n in range(self.count) if self.clarity >= CLEAR)


def find_pegs(picture: Picture, camera: Camera, radius_mm: float) -> Repeat:
    """Looks above the 15 line, where a peg shows from any angle."""
    ways = directions(full_turn(PEG_STEPS))
    rows = camera.project((radius_mm + PEG_SPAN_MM)[:, None, None] * ways, PEG_HEIGHTS_MM[:, None, None, None])
    colours = sample(picture, rows.reshape(-1, PEG_STEPS, 2))
    unusual = np.sqrt(cv2.transform(np.square(_unlike_neighbours(colours, 9 * PEG_WIDTH_DEG)), np.ones((1, 3))))
    return _clearest(unusual.mean(0), PEG_COUNTS, PEG_WIDTH_DEG)


def find_quadrant_lines(picture: Picture, camera: Camera, inner_mm: float, outer_mm: float) -> Repeat:
    radii_mm = np.linspace(inner_mm + 10, outer_mm - 10, 24)
    colours = sample(picture, camera.project(radii_mm[:, None, None] * directions(full_turn(LINE_STEPS))))
    unusual = np.abs(np.median(_unlike_neighbours(colours, 8 * LINE_WIDTH_DEG).mean(-1), axis=0))
    return _clearest(unusual, QUADRANT_COUNTS, LINE_WIDTH_DEG)


def _unlike_neighbours(colours: Array, span_deg: float) -> Array:
    shifts = np.rint(np.linspace(-0.5, 0.5, 7) * span_deg * colours.shape[1] / 360).astype(int)
    usual = median_picture([np.roll(colours, shift, axis=1) for shift in shifts])
    return colours.astype(np.float32) - usual


def _smoothed(rows: Array, span_deg: float) -> Array:
    half = round(span_deg / 720 * rows.shape[1])
    wrapped = np.concatenate([rows[:, -half:], rows, rows[:, :half]], 1)
    return cv2.blur(wrapped, (2 * half + 1, 1))[:, half:-half]


def _clearest(unusual: Array, counts: tuple[int, ...], width_deg: float) -> Repeat:
    # The root keeps one disc or hand from outweighing all the marks.
    signal = np.sqrt(_smoothed(unusual[None].astype(np.float32), width_deg)[0] + 0.5)
    noise = 1.5 * np.median(np.abs(signal - np.median(signal))) + 0.05
    repeats = []
    for count in counts:
        folded = np.sort(signal.reshape(count, -1), axis=0)[: count - count // 4].mean(0)
        clarity = (folded.max() - np.median(folded)) / noise * np.sqrt(count)
        repeats.append(Repeat(count, float(folded.argmax() * 360 / len(signal)), float(clarity)))
    usual, other = repeats
    return other if other.clarity > 1.3 * usual.clarity else usual
