"""Watching a source for as long as it is used, through the same pipeline as a file."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from calibration.camera import Camera
from calibration.pictures import size_of
from messages import Message, Text
from messages.errors import UnusableInputError
from referee.live.calibrator import Calibrator
from referee.live.replay_buffer import ReplayBuffer
from referee.scoring.hints import CalibrationHints
from referee.surfaces.calibrating import Calibration
from vision.blindness import Blindness
from vision.events import Event, Notice, Shot
from vision.pipeline import WORTH_A_WARNING_S, Pipeline
from vision.video.frames import Frame
from vision.video.sources.feed import Feed
from vision.video.sources.source import VideoSource

FIRST_ATTEMPT_S = 0.1
LATER_ATTEMPTS_S = 2.0
FEATURELESS = 6.0  # the spread of luma in a picture of a lens cap or a coat
COVERED = Message("camera.covered")
GREY = Message("camera.grey")
OUT_OF_VIEW = Message("camera.out_of_view")

log = logging.getLogger(__name__)


class CameraWorker:
    """Calls back from its own threads."""

    def __init__(
        self,
        source: VideoSource,
        hints: CalibrationHints,
        on_calibration: Callable[[Calibration], None],
        on_event: Callable[[Event | Notice], None],
    ) -> None:
        self.replays = ReplayBuffer()
        self.feed = Feed(source, self.replays.add)
        self.calibrator = Calibrator(self.feed, hints, on_calibration)
        self.seen_s = 0.0  # all that happened before this time has been reported
        self.has_finished = False  # with every frame of a file
        self.on_moving: Callable[[bool, float], None] = lambda is_moving, time_s: None
        self.before_shot: Callable[[float], None] = lambda start_s: None
        self._on_event = on_event
        self._calibration: Calibration | None = None
        self._pipeline: Pipeline | None = None
        self._in_view_s = 0.0
        self._size: tuple[int, int] | None = None
        self._turned_s: float | None = None
        self._stopped = threading.Event()
        self._threads = [threading.Thread(target=work, daemon=True) for work in (self._watch, self._calibrate)]

    def start(self) -> None:
        if samples := self.feed.source.samples():
            self.calibrator.attempt(samples)
        self.feed.start()
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self.feed.stop()
        for thread in self._threads:
            if thread.is_alive():
                thread.join()

    @property
    def is_busy(self) -> bool:
        """Whether pieces are moving."""
        pipeline = self._pipeline
        return pipeline is not None and pipeline.busy

    @property
    def trouble(self) -> Text | None:
        """Why a shot played now would be missed."""
        if self.feed.trouble or self.has_finished:
            return self.feed.trouble
        if self._pipeline and self.seen_s < self._in_view_s + WORTH_A_WARNING_S:
            return None
        cause = self._pipeline.blindness if self._pipeline else None
        if cause is Blindness.DARK or self.feed.latest.luma[::16, ::16].std() < FEATURELESS:
            return COVERED
        if cause is Blindness.GREY:
            return GREY
        return OUT_OF_VIEW if self._pipeline or self._turned_s else None

    def camera_of(self, calibration: Calibration) -> Camera:
        """As it stands now, which after a knock is not as it was calibrated."""
        pipeline = self._pipeline
        return pipeline.camera if pipeline and calibration is self._calibration else calibration.scene.camera

    def _calibrate(self) -> None:
        while not self._stopped.wait(
            LATER_ATTEMPTS_S if self.calibrator.refusal or self._calibration else FIRST_ATTEMPT_S
        ):
            try:
                if not self.is_busy:
                    self.calibrator.attempt()
            except UnusableInputError as refusal:
                log.warning(refusal.text)
            except Exception:  # the next pictures may do better
                log.exception("The referee failed to calibrate, and tries again. Please report this:")
                self._stopped.wait(LATER_ATTEMPTS_S)

    def _watch(self) -> None:
        for frame in self.feed.frames():
            try:
                for event in self._see(frame) if frame else self._break_off():
                    if isinstance(event, Shot):
                        self.before_shot(event.start_s)
                    self._on_event(event)
            except Exception:  # one shot that cannot be worked out must not end the match
                log.exception("The referee failed on this shot, and goes on. Please report this:")
                self._calibration = self._pipeline = None
                with suppress(Exception):
                    self._on_event(Notice("fault", self.seen_s, Message("warning.fault")))
            self.seen_s = frame.time_s if frame else self.seen_s
            if self.is_busy != self.replays.is_rolling:
                self.replays.is_rolling = self.is_busy
                self.on_moving(self.is_busy, self.seen_s)
        if self.feed.has_ended:
            for notice in self.feed.source.notices():
                self._on_event(notice)
            self.has_finished = True

    def _see(self, frame: Frame) -> list[Event | Notice]:
        happened: list[Event | Notice] = []
        found = self.calibrator.calibration
        if found and frame.size != size_of(found.picture) and self._size not in (None, frame.size):
            self._turned_s = self._turned_s or self.seen_s  # as when a phone is turned
            self.calibrator.forget(replace(self.calibrator.hints, earlier=found))
        self._size = frame.size
        if (calibration := self.calibrator.calibration) is not self._calibration and not (calibration and self.is_busy):
            if calibration and self._turned_s:
                if (gap_s := frame.time_s - self._turned_s) >= WORTH_A_WARNING_S:
                    text = Message("blind.out_of_view", seconds=round(gap_s))
                    happened.append(Notice("skipped", self._turned_s, text))
                self._turned_s = None
            happened += self._pipeline.finish() if self._pipeline else []
            self._pipeline = Pipeline(calibration.scene, calibration.picture) if calibration else None
            self._calibration, self._in_view_s = calibration, frame.time_s
        if self._pipeline:
            happened += self._pipeline.see(frame)
            if self._pipeline.in_view:
                self._in_view_s = frame.time_s
        return happened

    def _break_off(self) -> list[Event | Notice]:
        return self._pipeline.finish() if self._pipeline else []
