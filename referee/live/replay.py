"""Replays: a few seconds of footage as a clip that every browser plays."""

import io
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np
from av.video.frame import VideoFrame

from calibration.arrays import Array
from calibration.pictures import size_of
from messages import Message
from messages.errors import UnusableInputError
from referee.live.camera.replay_buffer import ReplayBuffer, for_replay
from referee.match.entries import Play
from referee.match.sheet import Call
from referee.storage.matches import Stored
from vision.events import Event, Shot
from vision.video.colour_matrices import BT601
from vision.video.containers import create_mp4
from vision.video.footage import Footage
from vision.video.frames import Frame

TICK_S = Fraction(1, 90_000)
# One thread and the quickest preset, for the next shot may be under way.
ENCODER_OPTIONS = {"preset": "ultrafast", "crf": "23", "g": "15", "threads": "1"}
BEFORE_S, AFTER_S = 0.8, 0.7
LONGEST_S = 30.0
ENLARGEMENT = 3.0
MOST_OPEN = 100  # clips of shots that nobody settles


class Replays:
    """A live shot's pictures soon leave the buffer. One that the players must look at keeps a clip until they have."""

    def __init__(self) -> None:
        self._buffered: dict[tuple[int, int], ReplayBuffer] = {}  # by match and number
        self._open: dict[tuple[int, int], Future[bytes]] = {}
        self._encoder = ThreadPoolExecutor(1)

    def keep(self, stored: Stored, shot: Shot, buffer: ReplayBuffer) -> None:
        """Call it after each shot. The end of a round can flag the call before."""
        moments: list[Call | Play] = [*stored.match.calls, *stored.match.sheet.questions]
        self._buffered = {key: each for key, each in self._buffered.items() if each is buffer and key[0] == stored.id}
        self._buffered |= {(stored.id, each.number): buffer for each in moments if _event(each).start_s == shot.start_s}
        unsettled = {(stored.id, each.number): each for each in moments if isinstance(each, Play) or each.doubts}
        clips = {key: each for key, each in self._open.items() if key[0] != stored.id or key in unsettled}
        for key in (unsettled.keys() & self._buffered.keys()) - clips.keys():
            clips[key] = self._encoder.submit(
                clip, _framed(buffer.frames(*_span_s(unsettled[key], is_whole=False)), stored, unsettled[key])
            )
        self._open = dict(list(clips.items())[-MOST_OPEN:])

    def of(self, stored: Stored, moment: Call | Play, *, is_whole: bool) -> bytes:
        key, span_s = (stored.id, moment.number), _span_s(moment, is_whole=is_whole)
        if stored.origin.files:
            with closing(Footage(list(map(Path, stored.origin.files)), *span_s).frames_in_turn()) as read:
                return clip(read if is_whole else _framed(read, stored, moment))
        if kept := self._open.get(key):
            return kept.result()
        frames = buffer.frames(*span_s) if (buffer := self._buffered.get(key)) else ()
        return clip(frames if is_whole else _framed(frames, stored, moment))


def _event(moment: Call | Play) -> Event:
    event = moment.shot if isinstance(moment, Call) else moment.event
    assert event is not None
    return event


def _span_s(moment: Call | Play, *, is_whole: bool) -> tuple[float, float]:
    """All of what may have been a shot. Of a call, all or the deciding moment."""
    event = _event(moment)
    from_s, to_s = (
        (moment.deciding_s,) * 2 if isinstance(moment, Call) and not is_whole else (event.start_s, event.end_s)
    )
    return max(from_s - BEFORE_S, 0.0), min(to_s + AFTER_S, from_s + LONGEST_S)


def _framed(frames: Iterable[Frame], stored: Stored, moment: Call | Play) -> Iterable[Frame]:
    """A flagged call is shown from near by."""
    if not (isinstance(moment, Call) and moment.doubts and (place_mm := moment.deciding_mm)):
        return frames
    camera = stored.match.scene.camera
    middle = camera.project(np.array(place_mm), 0.0) / camera.lens.size
    return (_enlarged(frame, middle) for frame in frames)


def _enlarged(frame: Frame, middle: Array) -> Frame:
    """`middle` is in shares of the picture's sides."""
    corner = np.clip(middle - 0.5 / ENLARGEMENT, 0, 1 - 1 / ENLARGEMENT)

    def part(plane: Array) -> Array:
        width, height = size_of(plane)
        placing = np.column_stack([np.eye(2), -corner * (width, height)]) * ENLARGEMENT
        return cv2.warpAffine(plane, placing, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)

    return Frame(frame.time_s, part(frame.luma), part(frame.blueness), part(frame.redness))


def clip(frames: Iterable[Frame]) -> bytes:
    """H.264 in MP4, with each frame at its own time."""
    file, first = io.BytesIO(), None
    with create_mp4(file) as container:
        stream = container.add_stream("libx264", options=dict(ENCODER_OPTIONS))
        coder = stream.codec_context
        coder.time_base, coder.colorspace = TICK_S, BT601
        for frame in map(for_replay, frames):
            if first is None:
                first = frame
                coder.width, coder.height = frame.size
            picture = VideoFrame.from_ndarray(frame.stacked(), format="yuv420p")
            picture.pts, picture.time_base = round((frame.time_s - first.time_s) / TICK_S), TICK_S
            container.mux(stream.encode(picture))
        if first is None:
            raise UnusableInputError(Message("refusal.no_pictures"))
        container.mux(stream.encode())
    return file.getvalue()
