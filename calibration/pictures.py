"""Reading values out of a picture, and pictures as JPEG bytes."""

from typing import Any

import cv2
import numpy as np

from calibration.arrays import Array, Picture

BAND_BYTES = 200_000  # of several pictures at once fit in the processor's cache
SLIGHT_SHRINKING = 0.8  # needs no averaging, which takes ten times as long
FAITHFUL = 92  # a JPEG of this quality keeps edges well enough to follow a camera by them


def size_of(picture: Array) -> tuple[int, int]:
    return picture.shape[1], picture.shape[0]


def shrunk(picture: Picture, long_side_px: int) -> Picture:
    """The picture, made smaller if its long side is longer than this."""
    scale = long_side_px / max(picture.shape[:2])
    if scale >= 1:
        return picture
    size = max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))
    return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR if scale > SLIGHT_SHRINKING else cv2.INTER_AREA)


def sample(picture: Array, pixels: Array) -> Array:
    """Interpolated values at a grid (rows, columns, 2) of pixels. The border repeats outside the picture."""
    grid = pixels.astype(np.float32, copy=False)
    # The stubs want a second map, but OpenCV 5 misreads the grid if it gets even an empty one.
    no_map: Any = None
    return cv2.remap(picture, grid, no_map, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def within(pixels: Array, size: tuple[int, int], margin_px: float = 0.0) -> Array:
    """Which of these pixels lie in a picture of this size."""
    return np.asarray(((pixels >= margin_px) & (pixels <= np.subtract(size, 1 + margin_px))).all(-1))


def median_picture(pictures: list[Picture]) -> Picture:
    """The scene without whatever passes through it."""
    median = np.empty_like(pictures[0])
    rows = BAND_BYTES // median[0].nbytes + 1
    for top in range(0, len(median), rows):
        median[top : top + rows] = _median([picture[top : top + rows] for picture in pictures])
    return median


def _median(layers: list[Picture]) -> Picture:
    # An odd-even sorting network is many times faster than NumPy's median.
    for sweep in range(len(layers)):
        for i in range(sweep % 2, len(layers) - 1, 2):
            layers[i], layers[i + 1] = cv2.min(layers[i], layers[i + 1]), cv2.max(layers[i], layers[i + 1])
    return layers[len(layers) // 2]


def to_jpeg(picture: Array, quality: int = FAITHFUL) -> bytes:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, quality))[1].tobytes()


def from_jpeg(data: bytes) -> Array:
    """Grey or in colour, as it was saved. Raises ValueError if this is no picture."""
    picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED) if data else None
    if picture is None:
        raise ValueError("not a picture")
    return picture
