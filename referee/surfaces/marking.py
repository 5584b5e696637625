"""Drawing a fit on its picture."""

import textwrap
from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.pictures import size_of
from referee.surfaces.surface import Mark
from vision.scene import Scene

LINE_COLOUR = (255, 0, 255)  # no cloth, board or piece is magenta
SUBPIXEL_BITS = 4
FONT = cv2.FONT_HERSHEY_SIMPLEX
RING_RADII = 1.25
CORNERS = np.array([[-1], [1]])
TAG_WAYS = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)])  # the best first
FARTHEST_TAG = 6  # in its own heights
CAPTION_COLOUR = (120, 230, 255)
CAPTION_LETTERS = 90  # across the picture


def with_fit(picture: Picture, scene: Scene, marks: Iterable[Mark]) -> Picture:
    drawn, scale = picture.copy(), max(max(picture.shape) / 1000, 0.7)
    thickness = round(1.4 * scale)
    for line_mm in scene.lines_mm():
        pixels = np.rint(scene.camera.project(line_mm[:, :2], line_mm[:, 2]) * 2**SUBPIXEL_BITS).astype(np.int32)
        cv2.polylines(drawn, [pixels], False, LINE_COLOUR, thickness, cv2.LINE_AA, SUBPIXEL_BITS)
    marks, pad = list(marks), 2 * thickness
    texts = [cv2.getTextSize(mark.label, FONT, 0.5 * scale, thickness)[0] for mark in marks]
    tags = tag_boxes(marks, [(width + 2 * pad, height + 2 * pad) for width, height in texts], size_of(picture))
    for mark, tag in zip(marks, tags, strict=True):
        centre, radius = np.array(mark.pixel), RING_RADII * mark.radius_px
        cv2.circle(drawn, _whole(centre), round(radius), LINE_COLOUR, thickness, cv2.LINE_AA)
        towards = tag.mean(0) - centre
        start = centre + towards * radius / max(np.hypot(*towards), radius)
        cv2.line(drawn, _whole(start), _whole(tag.mean(0)), LINE_COLOUR, thickness, cv2.LINE_AA)
    for mark, ((left, top), (right, bottom)) in zip(marks, map(_whole, tags), strict=True):
        cv2.rectangle(drawn, (left, top), (right, bottom), (0, 0, 0), cv2.FILLED)
        cv2.putText(
            drawn, mark.label, (left + pad, bottom - pad), FONT, 0.5 * scale, (255,) * 3, thickness, cv2.LINE_AA
        )
    return drawn


def tag_boxes(marks: list[Mark], sizes: list[tuple[int, int]], picture_size: tuple[int, int]) -> list[Array]:
    """The corners of each mark's tag, in the nearest place where it covers no piece and no other tag."""
    taken = [np.add(mark.pixel, CORNERS * mark.radius_px) for mark in marks]
    for mark, size in zip(marks, np.array(sizes), strict=True):
        reaches = RING_RADII * mark.radius_px + size / 2 + size[1] * np.arange(0.2, FARTHEST_TAG)[:, None, None]
        middles = np.clip(mark.pixel + (reaches * TAG_WAYS).reshape(-1, 2), size / 2, picture_size - size / 2)
        boxes, others = middles[:, None] + CORNERS * size / 2, np.array(taken)[:, None]
        shared = np.minimum(boxes[:, 1], others[..., 1, :]) - np.maximum(boxes[:, 0], others[..., 0, :])
        taken.append(boxes[shared.clip(0).prod(-1).sum(0).argmin()])
    return taken[len(marks) :]


def _whole(pixels: Array) -> Any:
    return np.rint(pixels).astype(int).tolist()


def with_captions(picture: Picture, captions: list[str]) -> Picture:
    """On a band below the picture, so that they hide nothing and its pixels keep their places."""
    lines = [line for caption in captions for line in textwrap.wrap(caption, CAPTION_LETTERS)]
    width = picture.shape[1]
    letter_px = width / CAPTION_LETTERS
    scale = 0.9 * width / cv2.getTextSize("n" * CAPTION_LETTERS, FONT, 1, 1)[0][0]
    band = np.full((round(3 * letter_px * len(lines)), width, 3), CAPTION_COLOUR, np.uint8)
    for n, line in enumerate(lines):
        start = round(letter_px), round(letter_px * (3 * n + 2))
        cv2.putText(band, line, start, FONT, scale, (0, 0, 0), round(scale) or 1, cv2.LINE_AA)
    return np.vstack([picture, band]) if lines else picture
