"""One attempt to fit a board: how well it went, and the board that it gives."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from calibration.arrays import Picture
from calibration.board.line_width import line_width_mm
from calibration.board.marks import CLEAR, Repeat, find_pegs, find_quadrant_lines
from calibration.board.model import STANDARD_RADII_MM, STARTING_LINE_MM, Board, Ring, directions
from calibration.board.rings import BEARINGS, OTHERS, RADIUS_SIGMAS_MM, SAME_WOOD, Tracing, snap
from calibration.camera import Camera
from calibration.pictures import sample

RIM_MM = 11.0
WOBBLE_SPAN = np.radians(10)
UNSEEN_LINE_ERROR_MM = 2.0
LINE_SIGMA_PX = 0.3
CENTRING_SIGMA_PX = 0.05  # errs alike in neighbouring sectors, so their scatter does not show it
FIRST_QUADRANT_LINE_DEG = 45.0  # so that the players sit on the axes


@dataclass(frozen=True, eq=False)
class BoardFit:
    picture: Picture
    tracing: Tracing
    pegs: Repeat

    @property
    def oddness(self) -> float:
        """How far the proportions are from standard, in standard deviations."""
        return float(np.linalg.norm((self.tracing.radii_mm - STANDARD_RADII_MM)[OTHERS] / RADIUS_SIGMAS_MM))

    @property
    def merit(self) -> float:
        pegs = min(self.pegs.clarity / CLEAR, 3) / 6
        return float(self.tracing.cover.sum() + pegs - self.oddness**2 / 12 - min(3 * self.rim_contrast, 1))

    @cached_property
    def rim_contrast(self) -> float:
        """The same wood lies on both sides of the starting line, unless the surface's edge was taken for it."""
        radii_mm = STARTING_LINE_MM + np.array([-RIM_MM, RIM_MM])
        pixels = self.tracing.camera.project(radii_mm[:, None, None] * directions(BEARINGS))
        inner, outer = sample(self.picture, pixels).astype(float)
        return float(np.median(np.abs(outer - inner).max(-1) / (inner.max(-1) + 1)))

    @property
    def is_a_board(self) -> bool:
        """Faint lines will do if the edge is plain, or there are pegs on the 15 line."""
        cover = self.tracing.cover
        has_pegs = self.pegs.clarity > CLEAR * (1 if cover.max() > 0.75 else 2) and cover.max() > 0.6
        lines = cover.mean() > 0.65 or has_pegs
        return bool(lines and self.oddness < 4 and self.tracing.camera.elevation_deg > 0)

    @property
    def is_confirmed(self) -> bool:
        """Every line shows in part, the pegs or the edge agree with them, and the starting line is no edge."""
        cover = self.tracing.cover
        has_witness = self.pegs.clarity > CLEAR or cover[3] > 0.9
        return bool(self.is_a_board and cover[1:3].min() > 0.4 and has_witness and self.rim_contrast < SAME_WOOD)

    @property
    def is_beyond_doubt(self) -> bool:
        return self.is_confirmed and bool(self.tracing.cover.mean() > 0.8 and self.tracing.cover[2] > 0.7)

    def board(self) -> Board:
        tracing = self.tracing
        fifteen_mm, ten_mm, start_mm, edge_mm = tracing.radii_mm.tolist()
        quadrant_lines = find_quadrant_lines(self.picture, tracing.camera, ten_mm, start_mm).bearings_deg
        pegs_mm = fifteen_mm * directions(np.radians(self.pegs.bearings_deg))
        width_mm, width_sigma_mm = line_width_mm(tracing)
        rings = tuple(_ring(tracing, circle, width_sigma_mm) for circle in range(3))
        board = Board(
            tracing.camera,
            rings,
            edge_mm,
            width_mm,
            tuple((x, y) for x, y in pegs_mm.tolist()),
            quadrant_lines,
            float(np.hypot(np.mean([ring.error_mm for ring in rings]), LINE_SIGMA_PX * tracing.pixel_mm[:3].mean())),
            self.is_confirmed,
        )
        marks_deg = quadrant_lines or self.pegs.bearings_deg
        return board.turned(FIRST_QUADRANT_LINE_DEG - marks_deg[0]) if marks_deg else board


def fit_from(picture: Picture, camera: Camera, reaches_mm: tuple[float, ...] = (16, 7, 4)) -> BoardFit:
    """Snaps a rough camera to the lines, looking less far each time."""
    radii_mm = np.array(STANDARD_RADII_MM)
    for reach_mm in reaches_mm:
        tracing = snap(picture, camera, radii_mm, reach_mm)
        camera, radii_mm = tracing.camera, tracing.radii_mm
        if tracing.is_hopeless:
            break
    return BoardFit(picture, tracing, find_pegs(picture, camera, float(radii_mm[0])))


def _ring(tracing: Tracing, circle: int, width_sigma_mm: float) -> Ring:
    found, misses_mm = tracing.found[circle], tracing.misses_mm[circle]
    weights = np.exp((np.cos(BEARINGS[:, None] - BEARINGS) - 1) / WOBBLE_SPAN**2) * found
    wobble_mm = weights @ misses_mm / (weights.sum(1) + 1)
    scatter_mm = float(np.median(np.abs(misses_mm - wobble_mm)))
    unseen_mm = UNSEEN_LINE_ERROR_MM * (1 - float(tracing.cover[circle])) ** 2
    centring_mm = CENTRING_SIGMA_PX * float(tracing.pixel_mm[circle].mean())
    error_mm = math.hypot(scatter_mm + unseen_mm, centring_mm, width_sigma_mm / 2)
    return Ring(float(tracing.radii_mm[circle]), error_mm, tuple(wobble_mm.round(2).tolist()))
