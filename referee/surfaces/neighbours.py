"""Other tables or boards in the same picture, and which of them is being played on."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.pictures import shrunk, size_of
from messages.errors import UnusableInputError
from vision.scene import Scene

MOST_SURFACES = 4
WITH_FRAME = 1.2  # of a playing surface, to take in its rails or ditch
LEAST_AREA = 0.25  # of the first one's; a smaller one is in the background
LEAST_BREADTH = 0.3  # likewise; a table's apron is large and plain, but narrow
WORK_SIDE_PX = 480
CHANGED_LEVELS = 30


def surfaces_beside(first: Scene, picture: Picture, find: Callable[[Picture], Scene]) -> list[Scene]:
    """With the first, in order from the left, or from the top if they lie above each other."""
    scenes, least_area = [first], LEAST_AREA * cv2.contourArea(_outline(first))
    with suppress(UnusableInputError):
        while len(scenes) < MOST_SURFACES and _has_room(picture, scenes):
            scene = find(_painted_out(picture, scenes))
            if not scene.is_confirmed or cv2.contourArea(_outline(scene)) < least_area:
                break
            scenes.append(scene)
    middles = np.array([scene.camera.project((0, 0)) for scene in scenes])
    return [scenes[n] for n in np.argsort(middles[:, np.ptp(middles, axis=0).argmax()])]


def activity(scene: Scene, pictures: list[Picture]) -> int:
    """How often the surface differs from one picture to the next."""
    small = [cv2.blur(shrunk(picture, WORK_SIDE_PX), (2, 2)) for picture in pictures]
    surface = _covered([scene], size_of(small[0]), 0.95)
    changes = (cv2.absdiff(one, other).max(-1) > CHANGED_LEVELS for one, other in pairwise(small))
    return sum(int(np.count_nonzero(changed & surface)) > 4 for changed in changes)


def _outline(scene: Scene, share: float = 1.0) -> Array:
    return scene.camera.project(share * scene.lines_mm()[0][:, :2]).astype(np.float32)


def _covered(scenes: list[Scene], size: tuple[int, int], share: float) -> Array:
    mask = np.zeros(size[::-1], np.uint8)
    for scene in scenes:
        pixels = _outline(scene, share) * size[0] / scene.camera.lens.size[0]
        cv2.fillPoly(mask, [pixels.clip(-1e4, 1e4).astype(np.int32)], 1)
    return mask.view(bool)


def _has_room(picture: Picture, scenes: list[Scene]) -> bool:
    """A search takes time, so it is made only if something else is as large and plain as a playing surface."""
    small = shrunk(picture, WORK_SIDE_PX)
    first = _outline(scenes[0]) * len(small) / len(picture)
    return any(
        len(pixels) > 0.8 * LEAST_AREA * cv2.contourArea(first) and _breadth(pixels) > LEAST_BREADTH * _breadth(first)
        for pixels in _plain_regions(small, _covered(scenes, size_of(small), WITH_FRAME))
    )


def _breadth(pixels: Array) -> float:
    return min(cv2.minAreaRect(pixels)[1])


def _plain_regions(picture: Picture, taken: Array) -> Iterator[Array]:
    """The pixels of each smooth region that lies wholly in the picture, as floors and walls do not."""
    steps = cv2.morphologyEx(cv2.medianBlur(picture, 5), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    is_plain = (np.maximum.reduce(cv2.split(steps)) < CHANGED_LEVELS / 2) & ~taken
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(is_plain.view(np.uint8), connectivity=4)
    for label, (left, top, width, height, _) in enumerate(boxes[1:].tolist(), start=1):
        is_inside = left > 0 and top > 0 and left + width < taken.shape[1] and top + height < taken.shape[0]
        if is_inside and not taken[top + height // 2, left + width // 2]:
            yield np.argwhere(labels[top : top + height, left : left + width] == label).astype(np.float32)


def _painted_out(picture: Picture, scenes: list[Scene]) -> Picture:
    """With coarse noise, which passes for neither cloth nor wood."""
    noise = np.random.default_rng(0).integers(0, 256, (WORK_SIDE_PX // 8, WORK_SIDE_PX // 4, 3), np.uint8)
    covered = _covered(scenes, size_of(picture), WITH_FRAME)
    return cv2.copyTo(cv2.resize(noise, size_of(picture)), covered.view(np.uint8), picture.copy())
