"""Recognising the balls, and hands, on a calibrated carom table."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.pictures import sample
from calibration.table.table import BALL_RADIUS_MM, Table
from vision.detection.chances import sigmoid, softmax
from vision.detection.network import BLOCK_PX, FINENESS, STRIDE, NetworkInput, peaks_in, resampled, run_network
from vision.video.frames import Frame

FARTHEST_RADIUS_PX = 5.0  # the view is scaled to make a ball in the farthest corner this large
NEAREST_RADIUS_PX = 16.0  # unless one in the nearest corner would then be larger than this
LONGEST_SIDE_PX = 1280  # or the view itself larger than this
WINDOW_PX = 96
TOUCHING_RADII = 1.9  # fingers that hold a ball show within this of its centre
MARGIN_MM = 110.0
SIGMA_CELLS = 0.9
LEAST_CHANCE = 0.12
SAME_BALL_CELLS = 1.2
SIZE_GAIN = 10.0  # the size map holds its logarithm, times this
KINDS = ("white", "yellow", "red", "other")
BALL, HAND, HIDDEN, SIZE, FIRST_KIND = range(5)  # the network's maps, with one for each kind


def radii_px(camera: Camera, points_mm: Array) -> Array:
    """Of balls at these places. A wide lens makes an ellipse of a ball; this is the circle of the same area."""
    height_mm = camera.position_mm[2] - BALL_RADIUS_MM
    stretch = np.hypot(np.linalg.norm(points_mm - camera.position_mm[:2], axis=-1), height_mm) / height_mm
    areas = np.abs(np.linalg.det(camera.pixels_per_mm(points_mm, BALL_RADIUS_MM)))
    return np.asarray(BALL_RADIUS_MM * np.sqrt(areas * stretch))


@dataclass(frozen=True)
class TableCrop:
    """The part of a frame that holds the table."""

    table: Table
    around_px: Array | None = None  # for only a small window round this pixel

    @cached_property
    def _layout(self) -> tuple[Array, float, Array]:
        """The top left pixel, the frame's pixels for each of the crop's, and the crop's size."""
        camera = self.table.camera
        rim = camera.project(self.table.outline_mm(MARGIN_MM), BALL_RADIUS_MM).clip(0, camera.lens.size)
        radii = radii_px(camera, camera.locate(rim, BALL_RADIUS_MM).clip(-self.table.half_mm, self.table.half_mm))
        least_step = max(np.ptp(rim, axis=0).max(), 1) / LONGEST_SIDE_PX
        step = float(max(radii.min() / FARTHEST_RADIUS_PX, radii.max() / NEAREST_RADIUS_PX, least_step))
        if self.around_px is not None:
            return self.around_px - WINDOW_PX * step / 2, step, np.full(2, WINDOW_PX)
        low = rim.min(0) - 2 * FARTHEST_RADIUS_PX * step
        return low, step, BLOCK_PX * np.ceil((rim.max(0) - low) / step / BLOCK_PX).astype(int)

    def pixels(self, cells: Array) -> Array:
        corner, step, _ = self._layout
        return np.asarray(corner + (cells + 0.5) * STRIDE * step)

    def cells(self, pixels: Array) -> Array:
        corner, step, _ = self._layout
        return np.asarray((pixels - corner) / (STRIDE * step) - 0.5)

    def of(self, frame: Frame) -> NetworkInput:
        (corner, step, size), camera, half_mm = self._layout, self.table.camera, self.table.half_mm

        def grid(spacing: float) -> Array:
            axes = (
                start + (np.arange(side / spacing) + 0.5) * spacing * step
                for start, side in zip(corner, size, strict=True)
            )
            return np.stack(np.meshgrid(*(axis.astype(np.float32) for axis in axes)), -1)

        colours, points_mm = resampled(frame, grid(1 / FINENESS)), camera.locate(grid(4), BALL_RADIUS_MM)
        beyond_mm = (np.abs(points_mm) - half_mm).max(-1)
        radii = radii_px(camera, points_mm[::4, ::4].clip(-half_mm, half_mm)) / step
        geometry = np.log(radii / FARTHEST_RADIUS_PX), np.clip(beyond_mm / 100 + 0.5, 0, 1.5)
        bed = colours[2::4, 2::4, 0][beyond_mm <= max(beyond_mm.min(), 0)]
        whole = [cv2.resize(each.astype(np.float32), size.tolist()) for each in geometry]
        return NetworkInput(colours, whole, float(np.median(bed)))


@dataclass(frozen=True, eq=False)
class BallDetection:
    pixel: Array
    chance: float  # that it is a ball
    kinds: Array  # the chance of each of KINDS, if it is
    hidden: float  # the share of it that is out of sight
    size: float  # as a share of a ball's, if the table's length is right


class Chances(NamedTuple):
    ball: float  # is there, and not a knuckle, a cuff or a diamond
    hand: float  # is on it, and not just a cue, a shadow or another ball


def detect_balls(frame: Frame, table: Table, around_mm: Array | None = None) -> list[BallDetection]:
    """On the whole table, or within a few balls of a place."""
    crop = TableCrop(table, None if around_mm is None else table.camera.project(around_mm, BALL_RADIUS_MM))
    maps = run_network("balls", crop.of(frame))
    found = []
    for cell, chance in _centres(maps):
        own = np.array([sample(each, cell[None, None])[0, 0] for each in maps])
        hidden, size = float(sigmoid(own[HIDDEN])), float(np.exp(own[SIZE] / SIZE_GAIN))
        found.append(BallDetection(crop.pixels(cell), chance, softmax(own[FIRST_KIND:]), hidden, size))
    return found


def chances_at(frame: Frame, table: Table, point_mm: Array) -> Chances:
    pixel, reach_px = table.camera.project(point_mm, BALL_RADIUS_MM), TOUCHING_RADII * radii_px(table.camera, point_mm)
    crop = TableCrop(table, pixel)
    maps = run_network("balls", crop.of(frame))
    balls = (chance for cell, chance in _centres(maps) if math.dist(crop.pixels(cell), pixel) < reach_px)
    cells = np.stack(np.meshgrid(*map(np.arange, maps[HAND].shape[::-1])), -1)
    hands = sigmoid(maps[HAND])[np.linalg.norm(crop.pixels(cells) - pixel, axis=-1) < reach_px]
    return Chances(max(balls, default=0.0), float(np.percentile(hands, 90)))


def _centres(maps: Array) -> list[tuple[Array, float]]:
    """Cells and their chances. A ball behind another makes one bump with it, unless they are parted by colour."""
    heat, whiteness = sigmoid(maps[BALL]), softmax(maps[FIRST_KIND:])[KINDS.index("white")]
    halves = [peaks_in(heat * share, SIGMA_CELLS, LEAST_CHANCE) for share in (whiteness, 1 - whiteness)]
    peaks = [peak for half in halves for peak in zip(half.cells, half.chances.tolist(), strict=True)]
    centres: list[tuple[Array, float]] = []
    for cell, chance in sorted(peaks, key=lambda peak: -peak[1]):
        same = next((n for n, (other, _) in enumerate(centres) if math.dist(cell, other) < SAME_BALL_CELLS), None)
        if same is None:
            centres.append((cell, chance))
        else:
            other, other_chance = centres[same]
            centres[same] = np.average([cell, other], 0, [chance, other_chance]), min(chance + other_chance, 1)
    return centres
