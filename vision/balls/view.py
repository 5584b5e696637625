"""The table as it looks now: through the present camera, in the present light."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.table.table import Table
from vision.balls.cloth import Cloth
from vision.balls.colours import BallColours, Classifier, light
from vision.balls.outline import PAST_THE_NOSE_MM, BallOutline, find_outline
from vision.balls.overview import Grid, Overview
from vision.video.frames import Frame

QUICKEST_RELIGHT_S, SLOWEST_RELIGHT_S = 0.25, 2.0  # light that has just changed may go on changing
NEW_LIGHT = 0.08  # relative change of the cloth's colour
RADIUS_SIGMA = 0.03


class View:
    def __init__(self, table: Table, palette: BallColours, frame: Frame) -> None:
        self.table, self.frame = table, frame
        self.camera_moved_s = -math.inf
        self._learnt, self._classifier = palette, Classifier(palette)
        self._grid: Grid | None = None
        self._overview: Overview | None = None
        self._steady_s = SLOWEST_RELIGHT_S
        self.relight()

    def show(self, frame: Frame, camera: Camera) -> None:
        self.frame, self._overview = frame, None
        if camera is not self.table.camera:
            self.table, self.camera_moved_s, self._grid = replace(self.table, camera=camera), frame.time_s, None
        if frame.time_s > self._relit_s + self._steady_s:
            self.relight()

    def relight(self) -> None:
        cloth = Cloth.measured(self.frame, self.table)
        was, now = light(self._classifier.palette.cloth), light(cloth.usual)
        if np.linalg.norm(now - was) > NEW_LIGHT * np.linalg.norm(was):
            self._classifier = Classifier(self._learnt.relit(cloth.usual))
            self._steady_s = QUICKEST_RELIGHT_S
        else:
            self._steady_s = min(2 * self._steady_s, SLOWEST_RELIGHT_S)
        self._cloth: Cloth = cloth.relative_to(self._classifier.palette.cloth)
        self._relit_s: float = self.frame.time_s
        self._grid = None

    @property
    def palette(self) -> BallColours:
        return self._classifier.palette

    @property
    def overview(self) -> Overview:
        self._grid = self._grid or Grid(self.table, self._cloth)
        self._overview = self._overview or Overview(self.frame, self._grid, self._classifier)
        return self._overview

    def outline(
        self, label: int, guess_mm: Array, radius: float, blur: float, neighbours: Sequence[tuple[int, Array]]
    ) -> BallOutline | None:
        classify = partial(self._classifier, excess=self._cloth.excess_at(guess_mm))
        expected, is_fading = (radius, RADIUS_SIGMA), self._classifier.fading[label]
        found = find_outline(
            self.frame, self.table, classify, label, guess_mm, expected, blur, neighbours, is_fading=is_fading
        )
        if found is None or not 0.7 < found.radius < 1.45:
            return None
        return found if (np.abs(found.point_mm) < self.table.half_mm + PAST_THE_NOSE_MM).all() else None
