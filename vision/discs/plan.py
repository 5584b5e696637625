"""The board as if seen from straight above, coarsely, in millimetres that do not depend on the camera.

A plan is an array of channels × rows × columns, in the colours of `outline.colours`.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import cv2
import numpy as np

from calibration.arrays import Array, Mask
from calibration.board.model import Board
from calibration.camera import Camera
from vision.discs.outline import CHANNEL_WEIGHTS, DISC_HEIGHT_MM, DISC_RADIUS_MM, behind, length
from vision.video.frames import BLACK, Frame

CELL_MM = 4.0
REACH_MM = 380.0  # into the ditch, so that a hand is seen to come from outside
_AXIS_MM = np.arange(-REACH_MM, REACH_MM + 1, CELL_MM)
PLACES_MM = np.stack(np.meshgrid(_AXIS_MM, _AXIS_MM), -1)
POINTS_MM = PLACES_MM @ (1, 1j)
RADII_MM = length(PLACES_MM)
WOOD_SPAN_MM = 124.0  # discs seldom cover half of a square this wide
RIM_MM = 10.0
LEAST_HAND_DISCS = 1.8
MOST_SMEAR_DISCS = 7.0


def cell_of(place_mm: Array) -> tuple[Array, Array]:
    """Rows and columns, for indexing a plan."""
    index = np.clip(np.rint((place_mm + REACH_MM) / CELL_MM).astype(int), 0, len(_AXIS_MM) - 1)
    return index[..., 1], index[..., 0]


def colour_at(plan: Array, place_mm: Array) -> Array:
    return np.asarray(plan[:, *cell_of(place_mm)])


def apart(plan: Array, other: Array) -> Array:
    """How much two plans differ at each cell."""
    luma, blueness, redness = plan - other
    return cv2.magnitude(luma, cv2.magnitude(blueness, redness))


@cache
def square(side_mm: float) -> Array:
    return np.ones((round(side_mm / CELL_MM) | 1,) * 2, np.uint8)


def grown(mask: Mask, by_mm: float) -> Mask:
    return cv2.dilate(mask.view(np.uint8), square(2 * by_mm)).view(bool)


def solid(mask: Mask) -> Mask:
    """Without specks, or the slivers that a trembling camera leaves along edges."""
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, square(3 * CELL_MM)).view(bool)


class PlanView:
    """Samples frames at half a disc's height, so that a disc shows round the place where it stands."""

    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        # Projecting every fifth cell is exact enough, and quick enough for a camera that moves at every frame.
        coarse_mm = (np.arange(len(_AXIS_MM) // 5 + 3) - 1) * 5 * CELL_MM - REACH_MM
        coarse = camera.project(np.stack(np.meshgrid(coarse_mm, coarse_mm), -1), DISC_HEIGHT_MM / 2)
        inner = slice(7, 7 + len(_AXIS_MM))
        self._pixels = cv2.resize(coarse.astype(np.float32), None, fx=5, fy=5)[inner, inner].copy()
        self._luma_map, self._chroma_map = (
            np.rint(pixels).clip(-1e4, 3e4).astype(np.int16) for pixels in (self._pixels, self._pixels / 2 - 0.25)
        )
        lean_mm = DISC_HEIGHT_MM / np.tan(np.radians(camera.elevation_deg))
        self.disc_cells = float(np.pi * DISC_RADIUS_MM + 2 * lean_mm) * DISC_RADIUS_MM / CELL_MM**2

    def of(self, frame: Frame) -> Array:
        """The median takes out noise and the painted lines."""
        planes = zip(
            (frame.luma, frame.blueness, frame.redness), (self._luma_map, *[self._chroma_map] * 2), strict=True
        )
        return _as_plan([cv2.medianBlur(_nearest(plane, pixels), 3) for plane, pixels in planes])

    def footprint(self, place_mm: Array, margin_mm: float) -> Mask:
        """The cells on which a disc shows, and those within this margin of them."""
        row, column = cell_of(place_mm)
        near = np.s_[max(row - 16, 0) : row + 17, max(column - 16, 0) : column + 17]
        seen_mm = self.camera.locate(self._pixels[near])
        mask = np.zeros(RADII_MM.shape, bool)
        mask[near] = behind(self.camera, place_mm, DISC_RADIUS_MM + margin_mm, DISC_HEIGHT_MM, seen_mm)
        return mask

    def cover_among(self, foreign: Mask, board: Board, margin_mm: float = 0.0) -> Mask:
        """The parts that are too large for discs with this margin. One that comes over the ditch may be smaller."""
        cells = np.flatnonzero(foreign)
        if len(cells) < LEAST_HAND_DISCS * self.disc_cells:
            return np.zeros_like(foreign)
        count, labels = cv2.connectedComponents(foreign.view(np.uint8))
        parts = labels.ravel()[cells].astype(int)
        radii_mm = RADII_MM.ravel()[cells]
        at_rim, outside = (
            np.bincount(parts[where], minlength=count) > 0
            for where in (np.abs(radii_mm - board.edge_mm) < RIM_MM, radii_mm > REACH_MM - RIM_MM)
        )
        discs = np.bincount(parts, minlength=count) / (self.disc_cells * (1 + margin_mm / DISC_RADIUS_MM) ** 2)
        hands = discs > np.where(at_rim & outside, LEAST_HAND_DISCS, MOST_SMEAR_DISCS)
        mask = np.zeros(RADII_MM.shape, bool)
        mask.ravel()[cells] = hands[parts]
        return mask


def wood_of(plan: Array, board: Board) -> Array:
    """The plan without pegs, discs or fingers: only the wood, and the light on it."""
    # The surface is mirrored at the starting line, to keep the ditch out of the median.
    folded_mm = np.minimum(RADII_MM, 2 * (board.starting_line.radius_mm - CELL_MM) - RADII_MM)
    mirrored = np.moveaxis(colour_at(plan, PLACES_MM * (folded_mm / np.maximum(RADII_MM, 1))[..., None]), 0, -1)
    packed = np.clip(np.rint(mirrored / CHANNEL_WEIGHTS + BLACK), 0, 255).astype(np.uint8, order="C")
    return _as_plan(cv2.split(cv2.medianBlur(packed, len(square(WOOD_SPAN_MM)))))


def _nearest(plane: Array, pixels: Array) -> Array:
    """Several times quicker than interpolating, and a cell spans several pixels anyway."""
    no_fractions: Any = None
    return cv2.remap(plane, pixels, no_fractions, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)


def _as_plan(planes: Sequence[Array]) -> Array:
    plan = np.array(planes, np.float32)
    plan -= BLACK[:, None, None]
    plan *= CHANNEL_WEIGHTS[:, None, None]
    return plan
