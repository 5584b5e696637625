"""Pictures as JPEG bytes."""

import cv2
import numpy as np

from calibration.arrays import Array

FAITHFUL = 92  # keeps edges well enough to follow a camera by them


def to_jpeg(picture: Array, quality: int = FAITHFUL) -> bytes:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, quality))[1].tobytes()


def from_jpeg(data: bytes) -> Array:
    """Grey or in colour, as it was saved. Raises ValueError if this is no picture."""
    picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED) if data else None
    if picture is None:
        raise ValueError("not a picture")
    return picture
