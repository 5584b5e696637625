"""Leaving out the repeats with which a recorder or a stream fills a short stall. They would show all at rest."""

from collections import deque
from dataclasses import replace

import cv2

from calibration.arrays import Array
from vision.blindness import SAME_LEVELS, changed, small, thumbnail
from vision.video.frames import Frame

LONGEST_STALL_S = 0.8
ABRUPT = 4.0  # times less change than in the frames before
LEAST_JUMP = 0.5  # of the change in the frame after


class StallFilter:
    """A stall begins with all stopping dead, and ends with a jump. What has really stopped starts more slowly."""

    def __init__(self) -> None:
        self._last: tuple[Frame, Array] | None = None
        self._steps = deque([0.0, 0.0], maxlen=2)  # in levels. One alone may be a cut or a key frame
        self._held: list[Frame] = []  # one that lasts for the repeats, and then the first to differ
        self._jump_px = 0  # to that one

    def filtered(self, frame: Frame, *, may_stop_dead: bool) -> list[Frame]:
        now = thumbnail(frame)
        last, then = self._last if self._last and self._last[0].size == frame.size else (frame, now)
        passed = []
        if len(self._held) > 1:
            was_stall = self._jump_px > LEAST_JUMP * int(changed(then, now).sum())
            passed = self.released()[was_stall:]
        levels = cv2.norm(now, then, cv2.NORM_INF)
        has_stopped = levels <= SAME_LEVELS and min(self._steps) > max(SAME_LEVELS, ABRUPT * levels)
        is_short = frame.time_s < last.time_s + LONGEST_STALL_S and not frame.lasts_s
        if has_stopped and not may_stop_dead and is_short and _is_as_red(last, frame):
            first = self._held[0] if self._held else frame
            self._held = [replace(first, lasts_s=frame.time_s - first.time_s)]
            return passed
        self._last = frame, now
        self._steps.append(levels)
        if self._held and is_short:
            self._held, self._jump_px = [*self._held, frame], int(changed(then, now).sum())
            return passed
        return [*passed, *self.released(), frame]

    def released(self) -> list[Frame]:
        held, self._held = self._held, []
        return held


def _is_as_red(one: Frame, other: Frame) -> bool:
    """A red ball on green cloth shows little in luma."""
    return cv2.norm(small(one.redness), small(other.redness), cv2.NORM_INF) <= SAME_LEVELS
