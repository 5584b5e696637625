"""Recognising discs, a disc in the hole, and hands, on a calibrated crokinole board."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.board.model import STARTING_LINE_MM, Board
from calibration.pictures import sample, within
from vision.detection.chances import sigmoid
from vision.detection.network import FINENESS, STRIDE, NetworkInput, peaks_in, resampled, run_network
from vision.video.frames import Frame

SIDE_PX = 368
PIXEL_MM = 2.0
CELL_MM = PIXEL_MM * STRIDE
SAMPLED_AT_MM = 4.75  # half a disc's height, so that a disc shows round the place where it stands
SIGMA_CELLS = 1.3
LEAST_CHANCE, LIKELY = 0.1, 0.5
DISC, SUNK, HAND = range(3)  # the network's maps
COLOUR = slice(3, 6)  # and those with a disc's own colour, without glare, blur or what stands before it


@dataclass(frozen=True)
class BoardPlan:
    """The board as if seen from above, turned so that the camera is at the bottom."""

    board: Board

    @cached_property
    def axes(self) -> Array:
        """Rows are the plan's right and down directions on the board."""
        x, y, _ = self.board.camera.position_mm
        bearing = np.arctan2(y, x)
        return np.array([(-np.sin(bearing), np.cos(bearing)), (np.cos(bearing), np.sin(bearing))])

    def places_mm(self, cells: Array) -> Array:
        return np.asarray((cells + 0.5 - SIDE_PX / STRIDE / 2) * CELL_MM @ self.axes)

    def cells(self, places_mm: Array) -> Array:
        return np.asarray(places_mm @ self.axes.T / CELL_MM + SIDE_PX / STRIDE / 2 - 0.5)

    def pixels(self, count: int) -> Array:
        """Where a grid of this many by this many places lies in the frame."""
        knots = SIDE_PX // 8  # projecting only these is exact enough; one more all round keeps the border right
        across_mm = (np.arange(-1, knots + 1) + 0.5 - knots / 2) * 8 * PIXEL_MM
        coarse = self.board.camera.project(np.stack(np.meshgrid(across_mm, across_mm), -1) @ self.axes, SAMPLED_AT_MM)
        step = count // knots
        return cv2.resize(coarse.astype(np.float32), None, fx=step, fy=step)[step:-step, step:-step]

    def of(self, frame: Frame) -> NetworkInput:
        pixels = self.pixels(SIDE_PX * FINENESS)
        colours = resampled(frame, pixels)
        across_mm = ((np.arange(SIDE_PX) + 0.5 - SIDE_PX / 2) * PIXEL_MM).astype(np.float32)
        right_mm, down_mm = np.meshgrid(across_mm, across_mm)
        radii_mm = cv2.magnitude(right_mm, down_mm)
        x, y, height_mm = self.board.camera.position_mm.tolist()
        geometry = (
            right_mm / (2 * height_mm),  # which way upright things lean
            (down_mm - float(np.hypot(x, y))) / (2 * height_mm),
            np.maximum(1 - radii_mm / 50, 0),  # nearness to the hole
            np.clip((radii_mm - self.board.edge_mm) / 40 + 1, 0, 2),  # and to the ditch
        )
        colours[~within(pixels[::8, ::8], frame.size, -4).repeat(4, 0).repeat(4, 1)] = (16, 128, 128)
        wood = colours[::4, ::4, 0][radii_mm[::4, ::4] < STARTING_LINE_MM]
        return NetworkInput(colours, geometry, float(np.median(wood)))


@dataclass(frozen=True, eq=False)
class BoardDetections:
    plan: BoardPlan
    places_mm: Array  # where discs stand on the surface, the likeliest first
    chances: Array
    sunk_chance: float  # that a disc lies flat in the hole
    hands: Array  # a map of chances
    own_colours: Array  # a map of (luma, blueness, redness), which holds only where a disc is

    def hand_chances(self, places_mm: Array) -> Array:
        """For a grid (rows, columns, 2) of places."""
        return sample(self.hands, self.plan.cells(places_mm))

    def colour_at(self, place_mm: Array) -> Array:
        return np.asarray(sample(self.own_colours, self.plan.cells(place_mm[None, None]))[0, 0])


def detect_on_board(frame: Frame, board: Board, *, twice: bool = False) -> BoardDetections:
    """`twice` looks at the mirror image too. What is no disc seldom deceives the network both ways."""
    plan = BoardPlan(board)
    maps = _maps_of(view := plan.of(frame))
    if twice:
        mirrored = NetworkInput(view.colours[:, ::-1], view.geometry, view.usual_luma)  # whose geometry is the same
        maps = (maps + _maps_of(mirrored)[..., ::-1]) / 2
    discs = peaks_in(maps[DISC], SIGMA_CELLS, LEAST_CHANCE)
    middle = slice(SIDE_PX // STRIDE // 2 - 2, SIDE_PX // STRIDE // 2 + 2)
    sunk_chance = float(maps[SUNK, middle, middle].mean())
    colours = view.unscaled(np.dstack(list(maps[COLOUR])))
    return BoardDetections(plan, plan.places_mm(discs.cells), discs.chances, sunk_chance, maps[HAND], colours)


def _maps_of(view: NetworkInput) -> Array:
    maps = run_network("discs", view)
    return np.concatenate([sigmoid(maps[: COLOUR.start]), maps[COLOUR]])
