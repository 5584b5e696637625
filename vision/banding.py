"""Taking out the bands that flickering lamps draw across a picture whose rows are exposed one after another."""

import math

import cv2
import numpy as np

from calibration.arrays import Array
from vision.video.frames import BLACK, Frame

LINES, PROBES = 90, 64  # across the bands, and along them
STRIPS = 4  # a band runs through all, and a player does not
MEMORY_S = 3.0  # the bands roll by, so they fade from a mean over this long
CHECK_S = 0.2
FAINTEST_BANDS = 0.008  # of the light
CLEAR_MULTIPLE = 3.0  # of what the strips differ by
LASTS_S = 2.0


class Debander:
    def __init__(self, calibrated_on: Frame) -> None:
        # A phone held upright has its sensor's rows running down the picture.
        self._ways = [_Bands(calibrated_on, turned=turned) for turned in (False, True)]

    def evened(self, frame: Frame) -> Frame:
        for bands in self._ways:
            frame = bands.evened(frame)
        return frame


class _Bands:
    def __init__(self, first: Frame, *, turned: bool) -> None:
        self._turned = turned
        self._usual = self._probed(first)
        self._looked_s = self._seen_s = -math.inf
        self._colour_sums = np.zeros(2)

    def evened(self, frame: Frame) -> Frame:
        elapsed_s = frame.time_s - self._looked_s
        if 0 <= elapsed_s < CHECK_S and frame.time_s > self._seen_s + LASTS_S:
            return frame
        now, self._looked_s = self._probed(frame), frame.time_s
        ratios = np.log(np.maximum(now[0], 4) / np.maximum(self._usual[0], 4))
        strips = _median(ratios.reshape(LINES, STRIPS, -1))
        strips -= strips.mean(0)
        profile = _median(strips)
        depth = _median(np.abs(profile - _median(profile)))  # of most lines: someone who walks past fills only some
        if depth > max(FAINTEST_BANDS, CLEAR_MULTIPLE * strips.std(1).mean()):
            self._seen_s = frame.time_s
        if frame.time_s <= self._seen_s + LASTS_S:
            frame = self._divided(frame, now, _median(ratios))
        self._usual += (now - self._usual) * min(abs(elapsed_s), CHECK_S) / MEMORY_S
        return frame

    def _probed(self, frame: Frame) -> Array:
        """Planes × lines × probes, from black."""
        size = (LINES, PROBES) if self._turned else (PROBES, LINES)
        planes = (frame.luma, frame.blueness, frame.redness)
        probed = np.array([cv2.resize(plane, size) for plane in planes], np.float32) - BLACK[:, None, None]
        return probed.swapaxes(1, 2) if self._turned else probed

    def _divided(self, frame: Frame, now: Array, logs: Array) -> Frame:
        level = math.exp(logs.mean())  # the exposure's own changes are left alone
        gains = np.exp(cv2.GaussianBlur(logs[:, None], (1, 0), sigmaX=1, sigmaY=0.7)) / level
        # Some cameras keep the colour's strength steady under the bands.
        expected = self._usual[1:] * level * (gains - 1)
        self._colour_sums = 0.9 * self._colour_sums + [
            (expected * (now[1:] - self._usual[1:] * level)).sum(),
            np.square(expected).sum(),
        ]
        colour_gains = gains ** float(np.clip(self._colour_sums[0] / (self._colour_sums[1] + 1), 0, 1))
        return Frame(
            frame.time_s,
            self._scaled(frame.luma, 1 / gains, BLACK[0]),
            *(self._scaled(plane, 1 / colour_gains, BLACK[1]) for plane in (frame.blueness, frame.redness)),
        )

    def _scaled(self, plane: Array, gains: Array, black: float) -> Array:
        fine = cv2.resize(gains.astype(np.float32), (1, plane.shape[self._turned]))
        scaled = (plane - np.float32(black)) * (fine.T if self._turned else fine)
        return cv2.convertScaleAbs(scaled, beta=float(black))


def _median(values: Array) -> Array:
    """Along the last axis, which is short and even. Sorting that is several times quicker than NumPy's median."""
    middle = values.shape[-1] // 2
    return np.asarray(np.sort(values)[..., middle - 1 : middle + 1].mean(-1))
