"""The table as it looks now: through the present camera, in the present light."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.table.table import BALL_RADIUS_MM, Table
from vision.balls.cloth import Cloth
from vision.balls.colours import BallColours, Classifier, light
from vision.balls.outline import (
    RAYS,
    BallOutline,
    Neighbours,
    Silhouette,
    at_cushions,
    beset,
    find_outline,
    is_on,
)
from vision.balls.overview import Grid, Overview
from vision.balls.spotting import SURE
from vision.balls.track import IN_A_CROWD
from vision.detection.balls import detect_balls
from vision.motion.sightings import Sighting
from vision.video.frames import Frame

QUICKEST_RELIGHT_S, SLOWEST_RELIGHT_S = 0.25, 2.0  # light that has just changed may go on changing
NEW_LIGHT = 0.08  # relative change of the cloth's colour
RADIUS_SIGMA = 0.03
FINDER_SIGMA = 0.1  # radii, for a ball in plain view
LEAST_RECOGNISED = 0.3  # the finder's chance of a ball, or of a hand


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
        self, label: int, guess_mm: Array, radius: float, blur: float, neighbours: Neighbours
    ) -> BallOutline | None:
        classify = partial(self._classifier, excess=self._cloth.excess_at(guess_mm))
        expected, is_fading = (radius, RADIUS_SIGMA), self._classifier.fading[label]
        found = find_outline(
            self.frame, self.table, classify, label, guess_mm, expected, blur, neighbours, is_fading=is_fading
        )
        return found if found and 0.7 < found.radius < 1.45 and is_on(self.table, found.point_mm) else None

    def recognised(self, label: int, guess_mm: Array, neighbours: Neighbours) -> Sighting | None:
        """By the finder, which is slower and less exact than an outline, but needs no colour that stands out.

        The learnt colours say which ball it is, since to the finder one set's red is another's yellow.
        """
        for each in detect_balls(self.frame, self.table, guess_mm):
            if each.chance <= LEAST_RECOGNISED:
                continue
            silhouette = Silhouette.at(self.table.camera, self.table.camera.locate(each.pixel, BALL_RADIUS_MM))
            colours = silhouette.colours_at(self.frame, RAYS)
            labels, _ = self._classifier(colours, self._cloth.excess_at(guess_mm))
            crowded = (beset(labels[:, -1], silhouette, neighbours) & ~at_cushions(self.table, silhouette)[1]).mean()
            is_expected = math.hypot(*silhouette.in_radii(guess_mm)) < 1
            is_likely = is_expected or (each.chance > SURE and crowded < IN_A_CROWD)
            is_own = self.palette.likest(np.median(colours[:, :4], axis=(0, 1))) == label
            is_taken = any(math.dist(silhouette.point_mm, other_mm) < BALL_RADIUS_MM for _, other_mm in neighbours)
            if is_likely and is_own and not is_taken and is_on(self.table, silhouette.point_mm):
                error_mm = FINDER_SIGMA * (1 + 2 * each.hidden) / each.chance * silhouette.to_mm
                return Sighting(self.frame.time_s, silhouette.point_mm, error_mm @ error_mm.T, float(crowded))
        return None
