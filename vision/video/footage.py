"""One or more files taken as a single recording, or a part of it."""

import math
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from messages import Message
from messages.errors import UnusableInputError
from vision.events import Notice
from vision.video.frames import Frame
from vision.video.recording import Recording
from vision.video.stillness import Stillness

READ_AHEAD_PIXELS = 8_400_000  # four frames of 1080p; twice as many are no quicker


class Footage:
    """Times are seconds from the first frame of the first file."""

    def __init__(self, paths: Sequence[Path], from_s: float = 0.0, to_s: float = math.inf) -> None:
        self.recordings = [Recording(path) for path in paths]
        *self._offsets_s, length_s = accumulate((each.duration_s for each in self.recordings), initial=0.0)
        if from_s >= length_s:
            raise UnusableInputError(Message("file.ends_sooner", name=paths[0].name, seconds=round(length_s)))
        self.from_s, self.to_s = from_s, to_s
        self.end_s = min(to_s, length_s)

    @property
    def notices(self) -> list[Notice]:
        return [
            replace(notice, time_s=(notice.time_s or 0) + offset_s)
            for recording, offset_s in zip(self.recordings, self._offsets_s, strict=True)
            for notice in list(recording.notices)
        ]

    def samples(self, count: int) -> list[Frame]:
        """From the file that has the most of the chosen part."""
        recording, offset_s = max(
            self.parts(), key=lambda part: min(self.to_s, part[1] + part[0].duration_s) - max(self.from_s, part[1])
        )
        return recording.samples(count, max(self.from_s - offset_s, 0), self.to_s - offset_s)

    def frames_in_turn(self, stillness: Stillness | None = None) -> Generator[Frame, None, None]:
        """Each decoded as it is asked for."""
        last_s = -math.inf
        for recording, offset_s in self.parts():
            shift_s = max(offset_s, last_s + 0.001)
            for frame in recording.frames(self.from_s - offset_s, self.to_s - offset_s, stillness):
                last_s = frame.time_s + shift_s
                yield replace(frame, time_s=last_s) if shift_s else frame

    def frames(self, stillness: Stillness | None = None) -> Generator[Frame, None, None]:
        """Decoded on another thread, a little ahead. With `stillness`, still stretches are not decoded."""
        coming, count = self.frames_in_turn(stillness), max(READ_AHEAD_PIXELS // self.recordings[0].pixels, 2)
        decoder = ThreadPoolExecutor(1, "decoder")
        try:
            ahead = deque(decoder.submit(next, coming, None) for _ in range(count))
            while frame := ahead.popleft().result():
                ahead.append(decoder.submit(next, coming, None))
                yield frame
        finally:
            decoder.shutdown(cancel_futures=True)
            coming.close()

    def parts(self) -> list[tuple[Recording, float]]:
        """The files that hold some of the chosen part, each with the time at which it begins."""
        return [
            (recording, offset_s)
            for recording, offset_s in zip(self.recordings, self._offsets_s, strict=True)
            if offset_s < self.to_s and offset_s + recording.duration_s > self.from_s
        ]
