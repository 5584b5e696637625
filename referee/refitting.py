"""Using a calibration again, when the camera may have moved since."""

from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from typing import Any

import cv2

from calibration.arrays import Picture
from calibration.camera import Camera
from calibration.errors import NotInViewError, UnusableInputError
from calibration.pictures import median_picture, size_of
from referee.survey import Survey
from vision.following import Follower
from vision.frames import Frame
from vision.steadiness import steady_groups

SAME_SHAPE = 0.01  # two pictures whose aspects differ by less than this share show the same view


def refitted(earlier: Survey, pictures: list[Picture]) -> Survey:
    """The same surface, size and colours, with the camera that these pictures have."""
    for group in steady_groups(pictures):
        picture = median_picture(group)
        with suppress(UnusableInputError):
            camera = _followed(earlier, picture) or earlier.scene.camera_in(picture)
            return Survey(earlier.game, with_camera(earlier.scene, camera), picture)
    raise NotInViewError(
        f"The {earlier.game.surface} of this calibration is not in view. Point the camera at it, or calibrate again."
    )


def resized(survey: Survey, size: tuple[int, int]) -> Survey:
    if size == size_of(survey.picture):
        return survey
    picture = cv2.resize(survey.picture, size, interpolation=cv2.INTER_AREA)
    return Survey(survey.game, with_camera(survey.scene, survey.scene.camera.resized(size)), picture)


def _followed(earlier: Survey, picture: Picture) -> Camera | None:
    """Goes by the edges of the earlier picture, so it also keeps a fit that was dragged into place."""
    (width, height), (earlier_width, earlier_height) = size_of(picture), size_of(earlier.picture)
    if abs(width * earlier_height / (height * earlier_width) - 1) > SAME_SHAPE:
        return None
    earlier = resized(earlier, (width, height))
    follower = Follower(Frame.from_picture(earlier.picture), earlier.scene.camera, earlier.scene.lines_mm()[0])
    return follower.camera if follower.follow(Frame.from_picture(picture)) else None


def with_camera(value: Any, camera: Camera) -> Any:
    """A scene is a frozen dataclass, with its camera somewhere inside."""
    if isinstance(value, Camera):
        return camera
    if not is_dataclass(value) or isinstance(value, type):
        return value
    return replace(value, **{field.name: with_camera(getattr(value, field.name), camera) for field in fields(value)})
