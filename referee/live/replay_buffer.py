"""The frames of the last few shots, compressed, in a fixed amount of memory."""

import threading
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.pictures import from_jpeg, to_jpeg
from vision.video.frames import Frame

MOST_BYTES = 16_000_000
LEAD_IN_S = 2.0  # the pipeline learns of a shot a little after it has begun
LONGEST_SHOT_S = 15.0
SIDE_PX = 1280
QUALITY = 70
STILL_STEP_S = 1.0  # between the frames that are kept while nothing changes
STILL_LEVELS = 28
GLANCE_SIZE = 160, 90


@dataclass(frozen=True)
class _Packed:
    """One grey JPEG of the three planes, which spares converting the colours."""

    time_s: float
    jpeg: bytes

    @classmethod
    def of(cls, frame: Frame) -> "_Packed":
        planes = np.vstack([frame.luma, np.hstack([frame.blueness, frame.redness])])
        return cls(frame.time_s, to_jpeg(planes, QUALITY))

    def frame(self) -> Frame:
        planes = from_jpeg(self.jpeg)
        luma, chroma = np.vsplit(planes, [len(planes) * 2 // 3])
        return Frame(self.time_s, luma, *np.hsplit(chroma, 2))


class ReplayBuffer:
    def __init__(self) -> None:
        self.is_rolling = False  # set while pieces move; other frames are soon forgotten
        self._lead_in: deque[_Packed] = deque()
        self._kept: deque[_Packed] = deque()
        self._kept_bytes = 0
        self._rested_s = 0.0
        self._glance: Array | None = None  # at the last frame that was packed
        self._lock = threading.Lock()

    def add(self, frame: Frame) -> None:
        glance = cv2.resize(frame.luma, GLANCE_SIZE)
        is_same = self._glance is not None and cv2.norm(glance, self._glance, cv2.NORM_INF) < STILL_LEVELS
        if is_same and not self.is_rolling and self._lead_in and frame.time_s < self._lead_in[-1].time_s + STILL_STEP_S:
            return
        packed, self._glance = _Packed.of(frame.within(SIDE_PX)), glance
        with self._lock:
            self._lead_in.append(packed)
            while self._lead_in[0].time_s < frame.time_s - LEAD_IN_S:
                self._lead_in.popleft()
            while self.is_rolling and self._lead_in:
                self._kept.append(self._lead_in.popleft())
                self._kept_bytes += len(self._kept[-1].jpeg)
            if not self.is_rolling:
                self._rested_s = frame.time_s
            while self._kept_bytes > MOST_BYTES:
                place = self._least_missed(max(self._rested_s - LEAD_IN_S, frame.time_s - LONGEST_SHOT_S))
                self._kept_bytes -= len(self._kept[place].jpeg)
                del self._kept[place]

    def _least_missed(self, shot_from_s: float) -> int:
        """Four seconds of a sharp picture fill the buffer, so a longer shot is thinned out and keeps its start."""
        if self._kept[0].time_s < shot_from_s:
            return 0
        times_s = np.array([each.time_s for each in self._kept])
        return int(np.argmin(times_s[2:] - times_s[:-2])) + 1

    def frames(self, from_s: float, to_s: float) -> Iterator[Frame]:
        with self._lock:
            chosen = [each for each in (*self._kept, *self._lead_in) if from_s <= each.time_s <= to_s]
        return (each.frame() for each in chosen)
