"""A coarse view of the whole table from above, to find a ball that is not where it was expected."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.table.table import BALL_RADIUS_MM, Table
from vision.balls.cloth import Cloth
from vision.balls.colours import CLOTH, Classifier
from vision.balls.outline import PAST_THE_NOSE_MM, Silhouette
from vision.video.frames import Frame

CELL_MM = 10.0
COARSE = 8  # cells; the projection is smooth enough to be interpolated between these
BALL_CELLS = np.pi * (BALL_RADIUS_MM / CELL_MM) ** 2
THICKER_THAN_A_CUE = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Blob:
    """A patch of one ball's colour. Blur spreads a ball out, but keeps its amount of colour."""

    point_mm: Array
    amount: float  # in balls
    width: float  # in a ball's widths
    length: float
    crowded: float  # share of its surroundings that is not cloth

    def may_be_ball(self, *, in_flight: bool) -> bool:
        most = 2.2 + self.smear / 2 * in_flight  # a camera's tone curve makes more of a bright streak than there is
        return 0.3 < self.amount < most and 0.55 < self.width < 1.5 and self.length < 6

    @property
    def smear(self) -> float:
        return self.length - self.width

    @property
    def oddness(self) -> float:
        return self.crowded + abs(math.log(self.amount))

    @property
    def sigma(self) -> float:
        """Of its centre, in radii."""
        return 0.08 * (1 + self.smear) + (self.crowded + max(0.8 - self.amount, 0)) / 2


class Grid:
    """The cells of the overview, at the height of a ball's centre."""

    def __init__(self, table: Table, cloth: Cloth) -> None:
        self.table, self.cloth = table, cloth
        columns, rows = np.ceil(2 * (table.half_mm + PAST_THE_NOSE_MM + CELL_MM) / CELL_MM / COARSE).astype(int) + 1
        self.shape = (int(columns) * COARSE, int(rows) * COARSE)
        self.origin_mm = -(np.array(self.shape) - 1) / 2 * CELL_MM
        cells = (np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), -1) + 0.5) * COARSE - 0.5
        points_mm = self.origin_mm + cells * CELL_MM
        self.pixels = cv2.resize(table.camera.project(points_mm, BALL_RADIUS_MM).astype(np.float32), self.shape)
        self.excess = cv2.resize(cloth.excess_at(points_mm), self.shape).astype(np.int16)
        self.on_table = np.zeros(self.shape[::-1], np.uint8)
        corners = np.rint((np.outer((-1, 1), table.half_mm + PAST_THE_NOSE_MM) - self.origin_mm) / CELL_MM).astype(int)
        cv2.rectangle(self.on_table, corners[0].tolist(), corners[1].tolist(), 1, cv2.FILLED)


class Overview:
    def __init__(self, frame: Frame, grid: Grid, classify: Classifier) -> None:
        self._grid = grid
        colours = cv2.subtract(frame.colours_at(grid.pixels), grid.excess, dtype=cv2.CV_8U)
        self._labels, self._shares = classify(colours)
        self._covered = (self._labels != CLOTH) & grid.on_table

    def blobs(self, label: int, *, in_flight: bool = False) -> Iterator[Blob]:
        # Closing fills highlights and dots; opening removes the cue.
        mask = cv2.morphologyEx((self._labels == label) & self._grid.on_table, cv2.MORPH_CLOSE, THICKER_THAN_A_CUE)
        mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, THICKER_THAN_A_CUE)
        for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, width, height = cv2.boundingRect(contour)
            if max(width, height) * CELL_MM < 600:
                corner = max(left - 5, 0), max(top - 5, 0)
                window = np.s_[corner[1] : top + height + 5, corner[0] : left + width + 5]
                if (blob := self._blob(contour, corner, window)).may_be_ball(in_flight=in_flight):
                    yield blob

    def covers(self, point_mm: Array) -> bool:
        """Whether something may hide a ball at this point."""
        return self.cover_near(point_mm, BALL_RADIUS_MM) > 0.3

    def cover_near(self, point_mm: Array, reach_mm: float) -> float:
        """How much that is not cloth lies near this point, in balls."""
        box_mm = point_mm + np.c_[[-reach_mm, reach_mm]]
        low, high = np.maximum((box_mm - self._grid.origin_mm) / CELL_MM, 0).astype(int)
        near = self._covered[low[1] : high[1] + 1, low[0] : high[0] + 1]
        return float(cv2.erode(near, THICKER_THAN_A_CUE).sum() / BALL_CELLS) if near.size else 0.0

    def _blob(self, contour: Array, corner: tuple[int, int], window: tuple[slice, slice]) -> Blob:
        core = np.zeros_like(self._labels[window])
        cv2.drawContours(core, [contour], 0, 1, cv2.FILLED, offset=(-corner[0], -corner[1]))
        body = cv2.dilate(core, THICKER_THAN_A_CUE)
        ring = cv2.dilate(body, THICKER_THAN_A_CUE, iterations=3) - cv2.dilate(body, THICKER_THAN_A_CUE)
        moments = cv2.moments(self._shares[window] * body)
        mass = moments["m00"] + 1e-6
        point_mm = self._grid.origin_mm + (np.array([moments["m10"], moments["m01"]]) / mass + corner) * CELL_MM
        to_radii = np.linalg.inv(Silhouette.at(self._grid.table.camera, point_mm).to_mm) * CELL_MM
        spread = np.array([[moments["mu20"], moments["mu11"]], [moments["mu11"], moments["mu02"]]]) / mass
        width, length = 2 * np.sqrt(np.abs(np.linalg.eigvalsh(to_radii @ spread @ to_radii.T)))
        amount = mass / 255 * abs(np.linalg.det(to_radii)) / np.pi
        crowded = (self._covered[window] & ring).sum() / max(ring.sum(), 1)
        return Blob(point_mm, float(amount), float(width), float(length), float(crowded))
