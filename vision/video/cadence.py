"""Timing frames by a camera's steady beat, where all that is known is when each arrived.

A frame can arrive late but never early, so the frames that follow it show how late it was.
"""

from collections import deque
from collections.abc import Generator, Iterable
from dataclasses import replace

import numpy as np

from vision.video.frames import Frame

LOOK_AHEAD = 4  # frames; each delays a call by one more
BEAT_FRAMES, BEAT_SPAN = 60, 8  # the beat is taken from this many frames, over spans this long
PULL = 0.2  # towards the time of arrival


def evenly_timed(frames: Iterable[Frame]) -> Generator[Frame, None, None]:
    """A frame that the camera dropped stays a gap, and times that are even already stay as they are."""
    arrivals_s: deque[float] = deque(maxlen=BEAT_FRAMES)
    held: deque[Frame] = deque()
    last_s = -np.inf

    def oldest() -> Frame:
        nonlocal last_s
        beat_s = _beat_s(arrivals_s)
        time_s = min(frame.time_s - ahead * beat_s for ahead, frame in enumerate(held))
        if (late_s := time_s - last_s - beat_s) < beat_s / 2:
            time_s = last_s + beat_s + PULL * max(late_s, -2 * beat_s)
        last_s = time_s
        return replace(held.popleft(), time_s=time_s)

    for frame in frames:
        arrivals_s.append(frame.time_s)
        held.append(frame)
        if len(held) > LOOK_AHEAD:
            yield oldest()
    while held:
        yield oldest()


def _beat_s(arrivals_s: deque[float]) -> float:
    """Of the shorter spans, since the longer ones may hold a dropped frame."""
    times_s, span = np.array(arrivals_s), min(BEAT_SPAN, len(arrivals_s) - 1)
    return float(np.percentile(times_s[span:] - times_s[:-span], 25)) / span if span else 0.0
