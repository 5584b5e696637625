"""A USB or built-in camera, through OpenCV."""

import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from messages import Message
from messages.errors import UnusableInputError
from vision.video.cadence import evenly_timed
from vision.video.frames import Frame
from vision.video.sources.source import Frames, VideoSource

# The headless wheels have these. That for Windows lacks Media Foundation, which can take minutes to open a webcam.
BACKEND = {"linux": cv2.CAP_V4L2, "darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_ANY)
MJPG = cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG")  # few cameras reach 30 fps at this size uncompressed
SIZE = (cv2.CAP_PROP_FRAME_WIDTH, 1280), (cv2.CAP_PROP_FRAME_HEIGHT, 720)
RATE = cv2.CAP_PROP_FPS, 60
MOST_FAILED_READS = 5  # in a row; a single one is only a spoilt frame
RUN_LOOP_S = 0.01
STAMP_AGE_S = 1.0  # a driver's time stamp that is further than this from our clock is on another clock

_errands: SimpleQueue[tuple[Callable[[], None], Future[None]]] = SimpleQueue()


def cameras() -> dict[int, str]:
    """Names by number."""
    return dict(sorted((camera.index, camera.name) for camera in enumerate_cameras(BACKEND)))


def on_main_thread(work: Callable[[], None]) -> None:
    """macOS asks for the camera and the microphone only there. It waits for `serve_main_thread`."""
    if sys.platform != "darwin" or threading.current_thread() is threading.main_thread():
        work()
        return
    done: Future[None] = Future()
    _errands.put((work, done))
    done.result()


def serve_main_thread() -> None:
    """Call it now and then on that thread. macOS also learns of a camera only while that thread's run loop runs."""
    while not _errands.empty():
        work, done = _errands.get()
        try:
            work()
            done.set_result(None)
        except Exception as error:
            done.set_exception(error)
    if sys.platform == "darwin":
        from Foundation import NSDate, NSRunLoop

        NSRunLoop.currentRunLoop().runUntilDate_(NSDate.dateWithTimeIntervalSinceNow_(RUN_LOOP_S))


class Webcam(VideoSource):
    frozen_after_s = 3.0  # a working sensor never gives the same noise twice

    def __init__(self, number: int) -> None:
        self.name = str(number)
        self._number = number
        self._model = cameras().get(number)

    def frames(self) -> Frames:
        capture = cv2.VideoCapture(self._present_number(), BACKEND)
        try:
            if not capture.isOpened():
                raise self._refusal()
            # The driver takes the nearest that it has. DirectShow forgets the format at each other setting, and
            # Linux offers the sizes of the format and the rates of the size.
            for setting, value in (RATE, *SIZE, MJPG) if BACKEND == cv2.CAP_DSHOW else (MJPG, *SIZE, RATE):
                capture.set(setting, value)
            yield from self._read(capture) if BACKEND == cv2.CAP_V4L2 else evenly_timed(self._read(capture))
        finally:
            capture.release()

    def _read(self, capture: cv2.VideoCapture) -> Frames:
        failed, last_s = 0, None
        while failed < MOST_FAILED_READS:
            found, picture = capture.read()  # DirectShow waits for a frame only after `grab`
            failed, time_s = 0 if found else failed + 1, _exposed_s(capture)
            if found and (last_s is None or time_s > last_s):
                last_s = time_s
                yield Frame.from_picture(picture, time_s)
        if last_s is None:
            raise self._refusal()

    def _present_number(self) -> int:
        """A camera that is plugged in again may get another number, and its old one may go to another camera."""
        if self._model is None:
            return self._number
        same = [number for number, model in cameras().items() if model == self._model]
        if not same:
            raise UnusableInputError(Message("camera.unplugged"))
        return self._number if self._number in same else same[0]

    def _refusal(self) -> UnusableInputError:
        known = cameras()
        if self._number not in known:
            choices = ", ".join(f"{number} ({model})" for number, model in known.items())
            if not known:
                return UnusableInputError(Message("camera.none", number=self._number))
            return UnusableInputError(Message("camera.other", number=self._number, choices=choices))
        device = f"/dev/video{self._number}"
        if sys.platform == "linux" and os.access(device, os.F_OK) and not os.access(device, os.R_OK | os.W_OK):
            return UnusableInputError(Message("camera.forbidden", device=device))
        return UnusableInputError(Message("camera.busy", number=self._number))


def _exposed_s(capture: cv2.VideoCapture) -> float:
    """Linux stamps each frame on the monotonic clock, free of the delays that its arrival has."""
    now_s, stamp_s = time.perf_counter(), capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
    return stamp_s if abs(now_s - stamp_s) < STAMP_AGE_S else now_s
