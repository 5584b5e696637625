"""How a camera renders its scene: exposure, white balance and focus, all of which are wrong while it starts."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array
from vision.video.frames import BLACK, Frame

SAME_LIGHT, SAME_SHARPNESS = 1.3, 2.0  # ratios; a player who leans in, or a stabiliser, changes them by less
SAME_CAST = 0.1  # of the light
SAME_WASHED_OUT = 0.05
MOSTLY = 0.6  # of the light; someone who walks past the camera changes the rest
TOP_LEVEL = 210  # above black, of 219
SHARPEST_SHARE = 0.003  # of the picture: the edges by which focus is judged
PROBES = 48, 27


@dataclass(frozen=True, eq=False)
class Look:
    """Two are alike as wholes, wherever things are in them, or in most places, whatever stands before the others."""

    probes: Array  # luma, blueness and redness, from black
    light: float  # the mean, above black
    cast: tuple[float, float]  # the mean blueness and redness, as shares of that
    sharpness: float  # the steepest steps in brightness, likewise
    washed_out: float  # the share of it in which a colour is at the top of its range, and hides what lies there

    @classmethod
    def of(cls, frame: Frame) -> "Look":
        planes = (frame.luma, frame.blueness, frame.redness)
        probes = cv2.merge([cv2.resize(each, PROBES, interpolation=cv2.INTER_NEAREST) for each in planes]) - BLACK
        light, blueness, redness, _ = cv2.mean(probes)
        light = max(light, 1.0)
        luma, blue, red = cv2.split(probes)
        brightest = luma + np.maximum(1.73 * blue, 1.37 * red).clip(0)  # of blue, green and red, by BT.601
        rows = frame.luma[:: max(len(frame.luma) // 60, 1)]
        counts = cv2.calcHist([cv2.absdiff(rows[:, 2:], rows[:, :-2])], [0], None, [256], [0, 256]).ravel()
        steepest = float(np.searchsorted(counts.cumsum(), (1 - SHARPEST_SHARE) * counts.sum())) + 1
        washed_out = float((brightest > TOP_LEVEL).mean())
        return cls(probes, light, (blueness / light, redness / light), steepest / light, washed_out)

    def is_like(self, other: "Look") -> bool:
        is_as_sharp = 1 / SAME_SHARPNESS < self.sharpness / other.sharpness < SAME_SHARPNESS
        return is_as_sharp and (self._is_wholly_like(other) or self._is_mostly_like(other))

    def _is_mostly_like(self, other: "Look") -> bool:
        light = np.minimum(self.probes, other.probes)[..., 0].clip(0)
        is_same = np.linalg.norm(self.probes - other.probes, axis=-1) < SAME_CAST * light
        return bool(light[is_same].sum() > MOSTLY * light.sum())

    def _is_wholly_like(self, other: "Look") -> bool:
        return (
            1 / SAME_LIGHT < self.light / other.light < SAME_LIGHT
            and abs(self.washed_out - other.washed_out) < SAME_WASHED_OUT
            and float(np.linalg.norm(np.subtract(self.cast, other.cast))) < SAME_CAST
        )
