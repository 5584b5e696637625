"""A source kept open on a thread of its own, with its frames on one clock however often it is reopened."""

import itertools
import logging
import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np

from calibration.arrays import Picture
from messages import Message, Text
from messages.errors import UnusableInputError
from vision.look import Look
from vision.video.frames import Frame
from vision.video.sources.source import Frames, VideoSource

WAITING_PIXELS = 36_000_000  # two thirds of a second of 720p60, which covers the pause while a shot is worked out
RETRY_S = 1.0
SILENT_AFTER_S = 2.0
POLL_S = 0.1
KEPT_FRAMES = 5
KEPT_STEP_S = 0.25
RATE_FRAMES = 90
WARM_UP_S = 2.0  # a camera takes a moment to find its exposure
LOST = Message("camera.lost")
FROZEN = Message("camera.frozen")

log = logging.getLogger(__name__)


class Feed:
    def __init__(self, source: VideoSource, on_frame: Callable[[Frame], None] = lambda frame: None) -> None:
        """Opens the source on the calling thread: a refusal is raised here, and macOS asks only the main thread."""
        self.source, self._on_frame = source, on_frame
        self.may_drop = source.is_live and not source.can_wait  # frames, while its reader is behind
        self._connection, first = _opened(source)
        self.latest = replace(first, time_s=0.0) if source.is_live else first
        self.dropped = 0
        self.has_ended = False
        self._first: Frame | None = first
        self._arrived_at = self._changed_at = time.monotonic()
        self._lead_s = self.latest.time_s - self._now_s()  # of the source's clock
        self._skips = [(-math.inf, 0.0)]  # from what time on that has been put forward, and by how much in all
        self._loss: Text | None = None
        self._times_s: deque[float] = deque(maxlen=RATE_FRAMES)
        self._kept = deque([self.latest], maxlen=KEPT_FRAMES)
        room = max(WAITING_PIXELS // first.luma.size, 2) if self.may_drop else 2
        self._waiting: queue.Queue[Frame | None] = queue.Queue(room)
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="feed", daemon=True)

    @property
    def rate_fps(self) -> float | None:
        """As delivered lately, which in dim light can be half of what the camera claims."""
        times_s = list(self._times_s)
        return (len(times_s) - 1) / (times_s[-1] - times_s[0]) if len(times_s) > KEPT_FRAMES else None

    @property
    def present_s(self) -> float:
        """On the frames' clock, which runs on while a camera is silent, or sends what it has held back."""
        return self._now_s() + self._lead_s + self._skips[-1][1]

    @property
    def trouble(self) -> Text | None:
        silent = self.source.is_live and time.monotonic() > self._arrived_at + SILENT_AFTER_S
        return self._loss or (self.source.silence if silent else FROZEN if self._is_frozen(self._changed_at) else None)

    def steady_look(self) -> Look | None:
        """That of the last second's pictures, if they share one."""
        looks = list(map(Look.of, list(self._kept)))
        return looks[-1] if len(looks) == KEPT_FRAMES and all(map(looks[-1].is_like, looks)) else None

    def pictures(self) -> list[Picture]:
        """A few from the last second, of one size."""
        kept = list(self._kept)
        return [frame.picture() for frame in kept if frame.size == kept[-1].size]

    def frames(self) -> Iterator[Frame | None]:
        """With None wherever the footage breaks off. For one reader."""
        while not self._stopped.is_set() and (self._thread.is_alive() or not self._waiting.empty()):
            with suppress(queue.Empty):
                yield self._waiting.get(timeout=POLL_S)

    def skip_to(self, time_s: float) -> None:
        """Puts the clock forward past an earlier match's last shot. Frames that are held back keep their times."""
        from_s = self._now_s() + self._lead_s
        if time_s > from_s + self._skips[-1][1]:
            self._skips.append((from_s, time_s - from_s))

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self.source.close()
        if self._thread.ident is None:
            self._connection.close()
        else:
            self._thread.join(SILENT_AFTER_S)

    def _run(self) -> None:
        while not self._stopped.is_set():
            connection = self._connection
            loss: Text = LOST
            try:
                with closing(connection):
                    self._read(connection)
            except UnusableInputError as refusal:
                loss = refusal.text
            except Exception as error:  # a driver's own; its text may hold a password
                log.error("Reading the camera failed with %s.", type(error).__name__)
            self._hand_on(None)
            if not self.source.is_live:
                self.has_ended = not self._stopped.is_set()
                return
            if not self._stopped.is_set():
                self._lose(FROZEN if self._is_frozen(self._changed_at) and loss == LOST else loss)
                self._connection = self.source.frames()

    def _lose(self, loss: Text) -> None:
        if loss != self._loss:
            log.warning(Message("camera.trying_again", cause=loss))
        self._loss = loss
        self._stopped.wait(RETRY_S)

    def _read(self, connection: Frames) -> None:
        first, self._first = self._first, None
        opened_at, shift_s = time.monotonic(), None if self.source.is_live else 0.0
        last_skip_s = None
        self._times_s.clear()
        for frame in itertools.chain(filter(None, [first]), connection):
            if shift_s is None:
                shift_s = self._now_s() + self._lead_s - frame.time_s
            self._lead_s = frame.time_s + shift_s + self.source.lag_s - self._now_s()
            skipped_s = max(by_s for from_s, by_s in self._skips if from_s <= frame.time_s + shift_s)
            if last_skip_s not in (None, skipped_s):
                self._times_s.clear()
                self._hand_on(None)
            last_skip_s = skipped_s
            self._take(replace(frame, time_s=frame.time_s + shift_s + skipped_s))
            if self._stopped.is_set() or self._is_frozen(max(self._changed_at, opened_at)):
                return

    def _take(self, frame: Frame) -> None:
        self._arrived_at = time.monotonic()
        if not np.array_equal(frame.luma[::16, ::16], self.latest.luma[::16, ::16]):
            self._changed_at = self._arrived_at
        self.latest, self._loss = frame, None
        self._times_s.append(frame.time_s)
        if not 0 <= frame.time_s - self._kept[-1].time_s < KEPT_STEP_S:
            self._kept.append(frame)
        if self.may_drop and self._waiting.full():
            self.dropped += 1
        else:
            self._hand_on(frame)
        self._on_frame(frame)

    def _hand_on(self, frame: Frame | None) -> None:
        while not self._stopped.is_set():
            with suppress(queue.Full):
                self._waiting.put(frame, timeout=POLL_S)
                return

    def _now_s(self) -> float:
        """For a file, time stands still between frames."""
        return time.monotonic() if self.source.is_live else 0.0

    def _is_frozen(self, since: float) -> bool:
        return time.monotonic() > since + self.source.frozen_after_s


def first_pictures(source: VideoSource) -> tuple[list[Picture], float | None]:
    """A few to calibrate on, and the rate at which they came."""
    feed = Feed(source)
    feed.start()
    try:
        for frame in feed.frames():
            if frame is None or frame.time_s > WARM_UP_S:
                break
        return feed.pictures(), feed.rate_fps
    finally:
        feed.stop()


def _opened(source: VideoSource) -> tuple[Frames, Frame]:
    connection = source.frames()
    first = next(connection, None)
    if first is None:
        raise UnusableInputError(Message("camera.no_picture", name=source.name))
    return connection, first
