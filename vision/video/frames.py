"""A timed picture, kept as the decoder's own planes so that only the pixels in use are converted."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.pictures import sample, size_of

BLACK = np.array([16, 128, 128], np.float32)  # luma, blueness, redness


@dataclass(frozen=True, eq=False)
class Frame:
    """Upright, with square pixels of 8 bits in video range. Chroma is half the size of luma."""

    time_s: float
    luma: Array
    blueness: Array
    redness: Array
    lasts_s: float = field(default=0.0, kw_only=True)  # for frames that were not decoded, since nothing moves in them

    @classmethod
    def from_picture(cls, picture: Picture, time_s: float = 0.0) -> "Frame":
        height, width = (side - side % 2 for side in picture.shape[:2])
        full_range = cv2.cvtColor(picture[:height, :width], cv2.COLOR_BGR2YCrCb)
        luma, redness, blueness = cv2.split(full_range)

        def halved(chroma: Array) -> Array:
            half = cv2.resize(chroma, (width // 2, height // 2), interpolation=cv2.INTER_AREA)
            return cv2.convertScaleAbs(half, alpha=224 / 255, beta=128 * 31 / 255)

        return cls(time_s, cv2.convertScaleAbs(luma, alpha=219 / 255, beta=16), halved(blueness), halved(redness))

    @property
    def size(self) -> tuple[int, int]:
        return size_of(self.luma)

    def within(self, side_px: int) -> "Frame":
        """No larger than that, with sides that H.264 takes."""
        scale = min(side_px / max(self.size), 1.0)
        width, height = (round(side * scale / 2) for side in self.size)
        if self.size == (2 * width, 2 * height):
            return self
        chroma = (cv2.resize(plane, (width, height)) for plane in (self.blueness, self.redness))
        return Frame(self.time_s, cv2.resize(self.luma, (2 * width, 2 * height)), *chroma)

    def stacked(self) -> Array:
        """The three planes in one array, laid out as I420."""
        planes = np.concatenate([plane.ravel() for plane in (self.luma, self.blueness, self.redness)])
        return planes.reshape(-1, self.size[0])

    def picture(self) -> Picture:
        """The whole frame in colour. Too slow to call on every frame."""
        return cv2.cvtColor(self.stacked(), cv2.COLOR_YUV2BGR_I420)

    def colours_at(self, pixels: Array) -> Array:
        """(luma, blueness, redness), 8 bits each, at a grid (rows, columns, 2) of pixels."""
        pixels = pixels.astype(np.float32, copy=False)
        halves = pixels * np.float32(0.5)
        halves -= np.float32(0.25)
        return cv2.merge([sample(self.luma, pixels), sample(self.blueness, halves), sample(self.redness, halves)])
