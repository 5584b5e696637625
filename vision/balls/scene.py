"""A calibrated carom table with the colours of its cloth and balls."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.camera import Camera
from calibration.errors import UnusableInputError
from calibration.table.find import find_table
from calibration.table.table import LENGTHS_MM, NOSE_HEIGHT_MM, Table
from vision.balls.cloth import Cloth
from vision.balls.colours import Colour, Palette, as_colour
from vision.balls.events import BALLS
from vision.balls.spotting import SURELY_ROUND, Spot, ball_count, named, spots
from vision.balls.watcher import BallWatcher
from vision.frames import Frame

USUAL_COLOURS: tuple[Colour, ...] = ((205, 122, 130), (170, 60, 155), (85, 108, 200))  # until a ball has been seen
TYPICAL_CUSHION_MM = 51.0
CUSHION_SPREAD = 0.08
HALO_PX = 0.45  # blur and coarse chroma make a ball look this much larger

TOO_MANY_BALLS = (
    "This table has {} balls on it, as for four-ball, pool or snooker. "
    "Kikkeren is played with three: white, yellow and red."
)


@dataclass(frozen=True)
class TableScene:
    table: Table
    palette: Palette

    @property
    def camera(self) -> Camera:
        return self.table.camera

    @property
    def error_mm(self) -> float:
        return self.table.error_mm

    def lines_mm(self) -> list[Array]:
        noses = self.table.outline_mm()
        return [np.column_stack([noses, np.full(len(noses), NOSE_HEIGHT_MM)])]

    def camera_in(self, picture: Picture) -> Camera:
        found = find_table(picture, self.table.length_mm).camera
        if found.axes[:, 0] @ self.camera.axes[:, 0] >= 0:
            return found
        half_turned = cv2.Rodrigues(found.axes * (-1, -1, 1))[0]
        return Camera.posed(found.lens, half_turned, np.array(found.translation_mm))

    def watcher(self) -> BallWatcher:
        return BallWatcher(self.table, self.palette)

    def balls_in(self, picture: Picture) -> dict[str, Spot]:
        frame = Frame.from_picture(picture)
        return named(spots(frame, self.table, Cloth.measured(frame, self.table)))


def scene_on(table: Table, pictures: list[Picture], *, size_known: bool) -> TableScene:
    """Learns the colours on a fitted table, and its size from the balls."""
    frames = [Frame.from_picture(picture) for picture in pictures]
    cloths = [Cloth.measured(frame, table) for frame in frames]
    found = [spots(frame, table, cloth) for frame, cloth in zip(frames, cloths, strict=True)]
    count = sorted(map(ball_count, found))[len(found) // 2]
    if count > len(BALLS):
        raise UnusableInputError(TOO_MANY_BALLS.format(count))
    sets = [named(each) for each in found]
    colours = [
        _typical([balls[ball] for balls in sets if ball in balls]) or usual
        for ball, usual in zip(BALLS, USUAL_COLOURS, strict=True)
    ]
    scene = TableScene(table, Palette(as_colour(np.median([cloth.usual for cloth in cloths], axis=0)), tuple(colours)))
    if size_known:
        return scene
    return replace(scene, table=table.resized(_length_mm(table, [spot for balls in sets for spot in balls.values()])))


def _typical(sightings: list[Spot]) -> Colour | None:
    """A ball that was blurred or half hidden shows less of its colour."""
    clear = [spot for spot in sightings if spot.roundness > SURELY_ROUND] or sightings
    return as_colour(np.median([spot.colour for spot in clear], axis=0)) if clear else None


def _length_mm(table: Table, balls: list[Spot]) -> float:
    """Balls are the same size on every table, and cushions nearly so."""
    scales, sigmas = [np.log(TYPICAL_CUSHION_MM / table.cushion_mm)], [CUSHION_SPREAD]
    if clear := [spot for spot in balls if spot.roundness > SURELY_ROUND]:
        scales.append(-np.log(np.median([spot.radius - HALO_PX / spot.radius_px for spot in clear])))
        sigmas.append(float(np.hypot(0.02, 0.4 / np.median([spot.radius_px for spot in clear]))))
    measured = np.log(table.length_mm) + np.average(scales, weights=np.power(sigmas, -2.0))
    return min(LENGTHS_MM, key=lambda length_mm: abs(np.log(length_mm) - measured))
