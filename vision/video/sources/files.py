"""Files that stand in for a camera."""

import itertools
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from calibration.arrays import Picture
from calibration.pictures import shrunk
from vision.events import Notice
from vision.video.footage import Footage
from vision.video.frames import Frame
from vision.video.sources.source import Frames, VideoSource
from vision.video.steadiness import SAMPLES, steady_groups

LAST_MOMENT_S = 0.5
STILL_SIDE_PX = 1920
STILL_STEP_S = 0.25


class Playback(VideoSource):
    """A video at its own pace. It waits for a slow computer, so its calls are those of `referee score`."""

    is_live = False

    def __init__(self, path: Path, from_s: float = 0.0, sleep: Callable[[float], None] = time.sleep) -> None:
        self.name = str(path.resolve())
        self._whole = Footage([path])
        # A match that is resumed after its last shot still needs a picture.
        self._rest = Footage([path], max(min(from_s, self._whole.end_s - LAST_MOMENT_S), 0.0))
        self._sleep = sleep

    def frames(self) -> Frames:
        origin_s = None
        with closing(self._rest.frames_in_turn()) as frames:
            for frame in frames:
                if origin_s is not None:
                    self._sleep(max(origin_s + frame.time_s - time.monotonic(), 0.0))
                yield frame
                if origin_s is None:  # the first frame is held while the referee calibrates
                    origin_s = time.monotonic() - frame.time_s

    def samples(self) -> list[Picture]:
        return [frame.picture() for frame in self._whole.samples(SAMPLES)]

    def notices(self) -> list[Notice]:
        return self._rest.notices


class Still(VideoSource):
    """A photo, or one view from a video, held still so that a fit can be dragged on it."""

    is_live = False

    def __init__(self, name: str, pictures: list[Picture]) -> None:
        self.name = name
        self._frames = [Frame.from_picture(shrunk(picture, STILL_SIDE_PX)) for picture in steady_groups(pictures)[0]]

    def frames(self) -> Frames:
        for step in itertools.count():
            yield replace(self._frames[0], time_s=step * STILL_STEP_S)
            time.sleep(STILL_STEP_S)

    def samples(self) -> list[Picture]:
        return [frame.picture() for frame in self._frames]
