"""From whatever a decoder gives to upright 8-bit frames with square pixels."""

from collections.abc import Iterator
from fractions import Fraction

import av
import numpy as np
from av.filter import Graph
from av.video.frame import VideoFrame
from av.video.plane import VideoPlane
from av.video.stream import VideoStream

from calibration.arrays import Array
from calibration.errors import UnusableInputError
from vision.files import MOST_VIDEO_PIXELS
from vision.frames import Frame

# By the display matrix's quarter turns anticlockwise.
TURNS = {0: [], 1: [("transpose", "cclock")], 2: [("hflip", ""), ("vflip", "")], 3: [("transpose", "clock")]}
CLOCK_JUMP_S = 1.0  # a clock that runs back by more than this was reset


def check_size(width: int, height: int, name: str) -> None:
    if width * height > MOST_VIDEO_PIXELS:
        raise UnusableInputError(
            f"{name} has pictures of {width} × {height} pixels, which is larger than 8K. Save it at 4K or less."
        )


def _without_copying(plane: VideoPlane) -> Array:
    padded = np.frombuffer(plane, np.uint8)  # type: ignore[call-overload]  # the stubs omit its buffer
    return np.asarray(padded.reshape(-1, plane.line_size)[: plane.height, : plane.width])


class Upright:
    """Every frame comes out the size of the first, and later than the one before."""

    def __init__(self, stream: VideoStream, *, deinterlace: bool = True) -> None:
        self._stream = stream
        self._deinterlace = deinterlace
        self._step_s = 1 / float(stream.guessed_rate or stream.average_rate or 25)
        self._size: tuple[int, int] | None = None
        self._turns = 0
        self._form: tuple[int, int, str] | None = None
        self._graph: Graph | None = None
        self._last_s: float | None = None
        self._shift_s = 0.0

    def frames(self, decoded: VideoFrame, origin_s: float) -> Iterator[Frame]:
        """None, one or two: an interlaced frame holds two pictures."""
        form = decoded.width, decoded.height, decoded.format.name
        if form != self._form:
            self._form, self._graph = form, self._filters_for(decoded)
        for frame in self._filtered(decoded):
            if (time_s := self._timed(frame, origin_s)) is not None:
                yield Frame(time_s, *map(_without_copying, frame.planes))

    def _timed(self, frame: VideoFrame, origin_s: float) -> float | None:
        expected_s = 0.0 if self._last_s is None else self._last_s + self._step_s
        time_s = expected_s if frame.pts is None else frame.time - origin_s + self._shift_s
        if self._last_s is not None and time_s <= self._last_s:
            if time_s > self._last_s - CLOCK_JUMP_S:
                return None
            self._shift_s += expected_s - time_s
            time_s = expected_s
        self._last_s = time_s
        return time_s

    def _filtered(self, decoded: VideoFrame) -> Iterator[VideoFrame]:
        if self._graph is None:
            yield decoded
            return
        self._graph.push(decoded)
        while True:
            try:
                frame = self._graph.pull()
            except (av.BlockingIOError, av.EOFError):
                return
            assert isinstance(frame, VideoFrame)
            yield frame

    def _filters_for(self, frame: VideoFrame) -> Graph | None:
        if self._size is None:
            width = round(frame.width * (self._stream.sample_aspect_ratio or Fraction(1)))
            self._size = width - width % 2, frame.height - frame.height % 2
            self._turns = round(frame.rotation / 90) % 4
        steps = [("bwdif", "mode=send_field")] if self._deinterlace and frame.interlaced_frame else []
        if self._size != (frame.width, frame.height) or frame.format.name != "yuv420p":
            steps += [("scale", "{}:{}:out_range=tv".format(*self._size)), ("format", "yuv420p")]
        steps += TURNS[self._turns]
        if not steps:
            return None
        graph = Graph()
        source = graph.add_buffer(
            width=frame.width, height=frame.height, format=frame.format, time_base=self._stream.time_base
        )
        graph.link_nodes(source, *(graph.add(*step) for step in steps), graph.add("buffersink")).configure()
        return graph
