"""Recognising the noses, the cloth's edge, diamonds and pockets along a roughly fitted table."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.pictures import within
from calibration.table.rails import LinePoints, Rails
from calibration.table.table import NOSE_HEIGHT_MM, OUTWARD, Table
from vision.detection.chances import sigmoid, softmax
from vision.detection.network import BLOCK_PX, FINENESS, STRIDE, NetworkInput, peaks_in, resampled, run_network
from vision.video.frames import Frame

ROWS_PX = 112
PIXEL_MM = np.array([6.0, 2.75])  # along the rail, and across it
INSIDE_MM = 124.0  # the strip begins this far inside the supposed nose
BEYOND_ENDS_MM = 130.0
SIGMA_CELLS = 1.0
POCKET_VAGUENESS_CELLS = 2.5  # a pocket has no clear middle
NOSE, EDGE, DIAMOND, POCKET = range(4)  # the network's maps


@dataclass(frozen=True)
class Strip:
    """One side of the table, straightened: columns run along it, and rows outward."""

    table: Table
    side: int

    @cached_property
    def _axes(self) -> Array:
        return OUTWARD[[(self.side + 1) % 4, self.side]]

    @cached_property
    def columns_px(self) -> int:
        length_mm = 2 * (np.abs(self._axes[0]) @ self.table.half_mm + BEYOND_ENDS_MM)
        return BLOCK_PX * int(np.ceil(length_mm / PIXEL_MM[0] / BLOCK_PX))

    @cached_property
    def _corner_mm(self) -> Array:
        return np.array([-self.columns_px * PIXEL_MM[0] / 2, np.abs(self._axes[1]) @ self.table.half_mm - INSIDE_MM])

    def places_mm(self, cells: Array) -> Array:
        return np.asarray(((cells + 0.5) * STRIDE * PIXEL_MM + self._corner_mm) @ self._axes)

    def cells(self, places_mm: Array) -> Array:
        return np.asarray((places_mm @ self._axes.T - self._corner_mm) / (STRIDE * PIXEL_MM) - 0.5)

    def pixels(self, cells: Array) -> Array:
        return self.table.camera.project(self.places_mm(cells), NOSE_HEIGHT_MM)

    def of(self, frame: Frame) -> NetworkInput:
        # Only every fourth cell is projected, with one more all round to keep the border right.
        knots = (np.arange(-1, side_px // STRIDE // 4 + 1) * 4 + 1.5 for side_px in (self.columns_px, ROWS_PX))
        cells = np.stack(np.meshgrid(*knots), -1)
        coarse, camera_mm = self.pixels(cells).astype(np.float32), self.table.camera.position_mm

        def spread(values: Array, fineness: int = 1) -> Array:
            step = 4 * STRIDE * fineness
            return cv2.resize(values.astype(np.float32), None, fx=step, fy=step)[step:-step, step:-step]

        colours, in_view = resampled(frame, spread(coarse, FINENESS)), within(spread(coarse), frame.size)
        colours[~in_view] = (16, 128, 128)
        lean = (self.places_mm(cells) - camera_mm[:2]) @ self._axes[1] / (camera_mm[2] - NOSE_HEIGHT_MM)
        along, across = np.gradient(coarse, axis=1), np.gradient(coarse, axis=0)
        area = np.abs(along[..., 0] * across[..., 1] - along[..., 1] * across[..., 0])
        detail = area / (np.linalg.norm(along, axis=-1) + 1e-6) / (4 * STRIDE)  # pixels of the frame for each row
        geometry = spread(np.arcsinh(lean) / 1.5), spread(np.log(np.clip(detail, 0.05, 1.5)) / 2), ~in_view
        bed = colours[:16, :, 0][in_view[:16]]
        return NetworkInput(colours, geometry, float(np.median(bed)) if bed.size else 100.0)


def detect_rails(picture: Picture, table: Table) -> Rails:
    frame = Frame.from_picture(picture)
    strips = [Strip(table, side) for side in range(4)]
    maps = [run_network("rails", strip.of(frame)) for strip in strips]

    def line(which: int) -> LinePoints:
        return LinePoints.joined([_line(strip, own[which]) for strip, own in zip(strips, maps, strict=True)])

    def marks(which: int, vagueness_cells: float) -> list[Array]:
        sigma_cells = float(np.hypot(SIGMA_CELLS, vagueness_cells))
        gathered = (_blurred(sigmoid(own[which]), vagueness_cells) * (sigma_cells / SIGMA_CELLS) ** 2 for own in maps)
        peaks = (peaks_in(heat, sigma_cells, least_chance=0.5) for heat in gathered)
        return [strip.pixels(each.cells) for strip, each in zip(strips, peaks, strict=True)]

    return Rails(line(NOSE), line(EDGE), marks(DIAMOND, 0), marks(POCKET, POCKET_VAGUENESS_CELLS))


def _blurred(heat: Array, sigma_cells: float) -> Array:
    return cv2.GaussianBlur(heat, (0, 0), sigma_cells, borderType=cv2.BORDER_REFLECT) if sigma_cells else heat


def _line(strip: Strip, logits: Array) -> LinePoints:
    """Each column says in which row the line crosses it. A logit of nought stands for nowhere."""
    shares = softmax(np.pad(logits, ((0, 1), (0, 0))))[:-1]
    columns = np.arange(1, shares.shape[1], round(LinePoints.STEP_MM / STRIDE / PIXEL_MM[0]))
    columns = columns[shares[:, columns].sum(0) > 0.5]
    shares, rows = shares[:, columns] / shares[:, columns].sum(0), np.arange(len(shares))[:, None]
    near = shares * (np.abs(rows - shares.argmax(0)) <= 2)
    middles = (near * rows).sum(0) / near.sum(0)
    # A sure answer is still shared between the two nearest rows.
    fractions = middles % 1
    variances = (shares * (rows - middles) ** 2).sum(0) - fractions * (1 - fractions)
    sigmas_mm = np.sqrt(np.maximum(variances, 0)) * STRIDE * PIXEL_MM[1]
    return LinePoints(strip.pixels(np.column_stack([columns, middles])), np.full(len(columns), strip.side), sigmas_mm)
