"""A second pass over the footage, which draws the finished calls on it."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.camera import Camera
from calibration.pictures import median_picture
from messages.errors import UnusableInputError
from referee.exports.match_video import MatchWithVideo
from referee.exports.video.overlay import Overlay
from referee.surfaces.refitting import with_camera
from vision.events import Event
from vision.pipeline import Pipeline
from vision.scene import Scene
from vision.video.footage import Footage
from vision.video.frames import Frame
from vision.video.steadiness import SAMPLES, steady_groups

MOST_PIXELS = 1920 * 1080  # what every phone and browser plays
SHORTEST_STEP_S = 1 / 70  # keeps all of 60 frames a second, whose times are often rounded


class _Unwatched:
    """The shots are known already: the pipeline is run again only for where the camera is."""

    busy, may_stop_dead = False, True

    def see(self, frame: Frame, camera: Camera) -> list[Event]:
        return []

    def pieces_in(self, frames: list[Frame]) -> list[Array]:
        return [np.empty((0, 2)) for _ in frames]

    def interrupt(self) -> list[Event]:
        return []


def drawn_pictures(
    filmed: MatchWithVideo, footage: Footage, frames: Iterable[Frame], language: str
) -> Iterator[tuple[float, Picture]]:
    """Each with its time, and all of one size."""
    scene, picture = (
        (filmed.match.scene, filmed.picture)
        if filmed.picture is not None
        else _found_again(filmed.match.scene, footage)
    )
    pipeline, size = Pipeline(scene, picture, _Unwatched()), _playable(scene.camera.lens.size)
    overlay, last_s = Overlay(filmed.match, size, footage.end_s, language), -math.inf
    for frame in frames:
        pipeline.see(frame)
        if frame.time_s < last_s + SHORTEST_STEP_S:
            continue
        picture, last_s = frame.picture(), frame.time_s
        if frame.size != size:
            picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
        overlay.draw(picture, pipeline.camera.resized(size) if pipeline.in_view else None, frame.time_s)
        yield frame.time_s, picture


def _found_again(scene: Scene, footage: Footage) -> tuple[Scene, Picture]:
    """For a stored match, which has no picture. A fit that cannot be found again is taken as it is."""
    picture = median_picture(steady_groups([frame.picture() for frame in footage.samples(SAMPLES)])[0])
    with suppress(UnusableInputError):
        scene = with_camera(scene, scene.camera_in(picture))
    return scene, picture


def _playable(size: tuple[int, int]) -> tuple[int, int]:
    scale = min(math.sqrt(MOST_PIXELS / math.prod(size)), 1)
    width, height = (2 * round(side * scale / 2) for side in size)
    return width, height
