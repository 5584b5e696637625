"""A calibrated carom table with the colours of its cloth and balls."""

import math
from dataclasses import dataclass, replace
from statistics import median, median_low

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.camera import Camera
from calibration.table.find import find_table
from calibration.table.table import BALL_RADIUS_MM, NOSE_HEIGHT_MM, Table
from messages import Message
from messages.errors import UnusableInputError
from vision.balls.colours import BallColours, Colour, as_colour, fades_into
from vision.balls.events import BALLS, named
from vision.balls.outline import Silhouette
from vision.balls.size import sized
from vision.balls.spotting import BallLayout, BallSpot, layout_in
from vision.detection.rails import detect_rails
from vision.events import Point
from vision.scene import Watcher
from vision.video.frames import Frame

USUAL_COLOURS: tuple[Colour, ...] = ((205, 122, 130), (170, 60, 155), (85, 108, 200))  # until a ball has been seen
MOST_PICTURES = 4
WRONG_LENGTH = 0.16  # a given size stands unless the balls put it two sizes out
LEAST_REDNESS = 12  # levels, from the least red thing in a picture to the reddest

UNSURE_SIZE = Message("table.unsure_size")
TWO_WHITES = Message("table.two_whites")


@dataclass(frozen=True)
class TableScene:
    table: Table
    palette: BallColours

    @property
    def camera(self) -> Camera:
        return self.table.camera

    @property
    def piece_mm(self) -> float:
        return 2 * BALL_RADIUS_MM

    @property
    def quickest_shot_s(self) -> float:
        return 2.1

    @property
    def least_step_s(self) -> float:
        return 0.01

    @property
    def error_mm(self) -> float:
        return self.table.error_mm

    @property
    def is_confirmed(self) -> bool:
        return self.table.is_confirmed

    def lines_mm(self) -> list[Array]:
        noses = self.table.outline_mm()
        return [np.column_stack([noses, np.full(len(noses), NOSE_HEIGHT_MM)])]

    def camera_in(self, picture: Picture) -> Camera:
        found = find_table(picture, detect_rails, self.table.length_mm).camera
        if found.axes[:, 0] @ self.camera.axes[:, 0] >= 0:
            return found
        half_turned = cv2.Rodrigues(found.axes * (-1, -1, 1))[0]
        return Camera.posed(found.lens, half_turned, np.array(found.translation_mm))

    def doubts(self) -> list[Message]:
        unseen = (
            ball for ball, own, usual in zip(BALLS, self.palette.balls, USUAL_COLOURS, strict=True) if own == usual
        )
        guessed = [Message("table.unseen_ball", ball=named(ball)) for ball in unseen]
        return guessed + [UNSURE_SIZE] * (not self.table.is_length_sure)

    def has_pieces_in(self, picture: Picture) -> bool:
        return len(self.layout_in(picture).balls) == len(BALLS)

    def side_at(self, place_mm: Point) -> str | None:
        x, y = place_mm
        is_at_an_end = self.table.length_mm / 2 - abs(x) < self.table.width_mm / 2 - abs(y)
        return ("+x" if x > 0 else "-x") if is_at_an_end else ("+y" if y > 0 else "-y")

    def watcher(self) -> Watcher:
        from vision.balls.watcher import BallWatcher  # which a photo, or a match on a board, need not load

        return BallWatcher(self.table, self.palette)

    def layout_in(self, picture: Picture) -> BallLayout:
        return layout_in(Frame.from_picture(picture), self.table)


def scene_on(table: Table, pictures: list[Picture], *, size_known: bool) -> TableScene:
    """Learns the colours on a fitted table, and its size from the balls."""
    chosen = pictures[:: math.ceil(len(pictures) / MOST_PICTURES)]
    frames = [Frame.from_picture(picture) for picture in chosen]
    if all(np.ptp(frame.redness) < LEAST_REDNESS for frame in frames):
        raise UnusableInputError(Message("table.no_colour"))
    layouts = [layout_in(frame, table) for frame in frames]
    _check_set(layouts)
    by_ball = [[each.balls[ball] for each in layouts if ball in each.balls] for ball in BALLS]
    colours = [_typical(spots) or usual for spots, usual in zip(by_ball, USUAL_COLOURS, strict=True)]
    palette = BallColours(as_colour(np.median([each.cloth for each in layouts], axis=0)), tuple(colours))
    shows_undersides = Silhouette.at(table.camera, np.zeros(2)).underside.any()
    sizes = (
        [spot.size for spot in _clear(spots) if spot.size]
        for spots, colour in zip(by_ball, colours, strict=True)
        if not (shows_undersides and fades_into(colour, palette.cloth))
    )
    ball_sizes = [median(own) for own in sizes if own]
    measured = sized(table, ball_sizes)
    if not size_known:
        return TableScene(measured, palette)
    is_far_off = bool(ball_sizes) and abs(math.log(measured.length_mm / table.length_mm)) > WRONG_LENGTH
    return TableScene(replace(table, is_length_sure=not is_far_off), palette)


def _check_set(layouts: list[BallLayout]) -> None:
    """Goes by most of the pictures, since a cuff or a bald head may pass for a ball in one."""
    count = median_low(len(each.sure) for each in layouts)
    if count > len(BALLS):
        raise UnusableInputError(Message("table.too_many_balls", count=count))
    if median_low(each.has_twins for each in layouts):
        raise UnusableInputError(TWO_WHITES)


def _clear(sightings: list[BallSpot]) -> list[BallSpot]:
    return [spot for spot in sightings if spot.is_sure and not spot.is_hidden]


def _typical(sightings: list[BallSpot]) -> Colour | None:
    """A ball that was blurred or half hidden shows less of its colour."""
    colours = [spot.colour for spot in _clear(sightings) or sightings]
    return as_colour(np.median(colours, axis=0)) if colours else None
