"""Sample footage that plays only as far as a test says, and a few ways to wait."""

import os
import shutil
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import av
import pytest

from referee.live.plan import Plan
from referee.live.session import Session
from referee.match.match import Match
from referee.match.setup import Setup
from referee.recorder.stored import StoredRecorder
from referee.scoring.hints import CalibrationHints
from referee.scoring.recording import VideoScorer
from referee.scoring.settings import Settings
from referee.storage.matches import Origin, store
from vision.video.footage import Footage
from vision.video.sources.source import VideoSource

SAMPLES = Path(__file__).parents[2] / "sample_videos"
KIKKEREN = SAMPLES / "kikkeren-overhead.mp4"  # Direct from 3.3 to 7.9 s, and Red First from 10.1 to 16.6 s
CROKINOLE = SAMPLES / "crokinole-overhead.mp4"  # shots at 2, 6, 10, 13 and 16 s
ANN_AND_BO = Setup(("Ann", "Bo"))
PATIENCE_S = 40  # only so that a failure ends


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def program(*names):
    """Under .ci/run a missing program is a failure."""
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if os.environ.get("REFEREE_SKIP_NOTHING") else pytest.skip)(f"{names[0]} is not on the PATH")
    return found


@cache
def calibrated_on(video):
    return VideoScorer([video], Settings(to_s=18)).calibration


def excerpt(video, to_s, path):
    with av.open(video) as whole, av.open(path, "w") as part:
        stream = part.add_stream_from_template(whole.streams.video[0])
        for packet in whole.demux(video=0):
            if packet.dts * packet.time_base > to_s:
                break
            packet.stream = stream
            part.mux(packet)
    return path


class Staged(VideoSource):
    """A sample video, as fast as it can be watched, but only as far as `play_to` has said."""

    is_live = False

    def __init__(self, video, from_s=0.0, change=lambda frame: frame):
        self.name, self.video = str(video), video
        self._footage, self._change = Footage([video], from_s), change
        self._allowed_s, self._waiting_s = from_s + 0.1, -1.0
        self.is_closed = False

    def frames(self):
        for frame in self._footage.frames():
            while frame.time_s > self._allowed_s and not self.is_closed:
                self._waiting_s = frame.time_s
                time.sleep(0.01)
            yield self._change(frame)

    def samples(self):
        return [calibrated_on(self.video).picture]

    def close(self):
        self.is_closed = True

    def play_to(self, time_s):
        self._allowed_s = time_s
        until(lambda: self._waiting_s > time_s)


@contextmanager
def staged_session(video, from_s=0.0, change=lambda frame: frame, **plan):
    """Gives the session, and a function that plays on and returns once the referee has seen it all."""
    source = Staged(video, from_s, change)

    def play_to(time_s):
        source.play_to(time_s)
        until(lambda: session.snapshot.worker.seen_s == session.snapshot.now_s)

    with Session(
        source, Plan(**{"hints": CalibrationHints(earlier=calibrated_on(video)), "setup": ANN_AND_BO} | plan)
    ) as session:
        try:
            yield session, play_to
        finally:
            source.is_closed = True


def new_recorder(video=KIKKEREN, setup=ANN_AND_BO, entries=(), game=None):
    found = calibrated_on(video)
    return StoredRecorder(store(Match(game or found.game, found.scene, setup, entries), Origin(str(video)), found))
