"""Using a calibration again, when the camera may have moved since."""

from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from typing import Any

import cv2

from calibration.arrays import Picture
from calibration.camera import Camera
from calibration.pictures import median_picture, size_of
from messages import Message
from messages.errors import NotInViewError, UnusableInputError
from referee.match.game import Game
from referee.surfaces.calibrating import Calibration
from vision.following import Follower
from vision.video.frames import Frame
from vision.video.steadiness import steady_groups

SAME_SHAPE = 0.01  # two pictures whose aspects differ by less than this share show the same view


def refitted(earlier: Calibration, pictures: list[Picture]) -> Calibration:
    """The same surface, size and colours, with the camera that these pictures have."""
    for group in steady_groups(pictures):
        picture = median_picture(group)
        with suppress(UnusableInputError):
            camera = _followed(earlier, picture) or earlier.scene.camera_in(picture)
            return Calibration(earlier.game, with_camera(earlier.scene, camera), picture)
    raise NotInViewError(Message("surface.moved", surface=earlier.surface.title))


def adapted(earlier: Calibration, game: Game | None, length_mm: float | None) -> Calibration:
    """For another game on the same surface, or a size that is now given."""
    game = game or earlier.game
    if game.surface != earlier.game.surface:
        raise UnusableInputError(Message("surface.other_game", surface=earlier.surface.title, game=game.title))
    scene = earlier.surface.resized(earlier.scene, length_mm) if length_mm else earlier.scene
    return replace(earlier, game=game, scene=scene)


def resized(calibration: Calibration, size: tuple[int, int]) -> Calibration:
    if size == size_of(calibration.picture):
        return calibration
    picture = cv2.resize(calibration.picture, size, interpolation=cv2.INTER_AREA)
    return Calibration(
        calibration.game, with_camera(calibration.scene, calibration.scene.camera.resized(size)), picture
    )


def _followed(earlier: Calibration, picture: Picture) -> Camera | None:
    """Goes by the edges of the earlier picture, so it also keeps a fit that was dragged into place."""
    (width, height), (earlier_width, earlier_height) = size_of(picture), size_of(earlier.picture)
    if abs(width * earlier_height / (height * earlier_width) - 1) > SAME_SHAPE:
        return None
    earlier = resized(earlier, (width, height))
    follower = Follower(Frame.from_picture(earlier.picture), earlier.scene.camera, earlier.scene.lines_mm())
    return follower.camera if follower.follow(Frame.from_picture(picture)) else None


def with_camera(value: Any, camera: Camera) -> Any:
    """A scene is a frozen dataclass, with its camera somewhere inside."""
    if isinstance(value, Camera):
        return camera
    if not is_dataclass(value) or isinstance(value, type):
        return value
    return replace(value, **{field.name: with_camera(getattr(value, field.name), camera) for field in fields(value)})
