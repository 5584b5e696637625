"""A phone's camera. Its browser records video, and sends that in small pieces as it is made.

A recording cannot change its bit rate or outlive a locked screen, so the phone sends a series of them: takes.
"""

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import av
from av.audio.frame import AudioFrame
from av.video.frame import VideoFrame

from messages import Message
from messages.errors import UnusableInputError
from vision.video.cadence import evenly_timed
from vision.video.containers import open_pipe, video_track
from vision.video.decoding import Upright, check_size
from vision.video.sound import sound_track
from vision.video.sources.source import Frames, VideoSource

MOST_WAITING_BYTES = 8_000_000
MOST_WAITING_TAKES = 8
MOST_UNREADABLE_TAKES = 3
OVERLAP_S = 2.0  # a take that begins earlier than this before the last one's end is on another clock
DRIFT = 0.01  # by which the phone's clock may be slow, without that passing for lag


class BacklogError(Exception):
    """The referee is behind. The phone is to send this piece again later."""


class UnknownTakeError(Exception):
    """An earlier piece is lacking. The phone is to begin a new take."""


class _Take:
    def __init__(self, began_s: float, sender: str, changed: threading.Condition) -> None:
        self.sender, self.arrived_at = sender, time.monotonic()
        self.began_s = began_s  # by the phone's clock
        self.received = 0
        self.waiting = bytearray()
        self.has_ended = False
        self._changed = changed

    def read(self, count: int) -> bytes:
        with self._changed:
            self._changed.wait_for(lambda: self.waiting or self.has_ended)
            piece = bytes(self.waiting[:count])
            del self.waiting[:count]
        return piece


class Phone(VideoSource):
    name = "phone"
    can_wait = True
    silence = Message("phone.lost")

    def __init__(self, sender: str) -> None:
        self.sender = sender  # tells this phone's page from another's
        self.is_closed = False
        self.on_sound: Callable[[AudioFrame], None] | None = None
        self._unreadable_takes = 0  # that have ended since the last picture
        self._takes: deque[_Take] = deque()
        self._changed = threading.Condition()

    def receive(self, began_s: float, offset: int, piece: bytes) -> None:
        """The bytes of a take from `offset` on. Those that are sent twice are taken once."""
        with self._changed:
            take = self._takes[-1] if self._takes else None
            if self._unreadable_takes > MOST_UNREADABLE_TAKES:
                self._unreadable_takes = 0
                raise UnusableInputError(Message("phone.unreadable"))
            if (
                len(self._takes) > MOST_WAITING_TAKES
                or sum(len(each.waiting) for each in self._takes) > MOST_WAITING_BYTES
            ):
                raise BacklogError
            if offset == 0 and (take is None or take.began_s != began_s):
                self._end_takes()
                self._takes.append(take := _Take(began_s, self.sender, self._changed))
            if take is None or take.began_s != began_s or offset > take.received:
                raise UnknownTakeError
            take.waiting += piece[take.received - offset :]
            take.received = max(take.received, offset + len(piece))
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self.is_closed = True
            self._end_takes()

    def frames(self) -> Frames:
        """Each at the time at which it was taken, however late it comes."""
        last_s, last_at, shift_s, sender = -math.inf, 0.0, 0.0, None
        while take := self._next_take():
            if sender not in (None, take.sender) or take.began_s + shift_s < last_s - OVERLAP_S:  # another clock
                shift_s = last_s + max(take.arrived_at - last_at + self.lag_s, OVERLAP_S) - take.began_s
            for frame in evenly_timed(self._frames_of(take)):  # Safari stamps each as it reaches the recorder
                if (time_s := take.began_s + shift_s + frame.time_s) > last_s:
                    now = time.monotonic()
                    self.lag_s = max(self.lag_s + now - last_at - (1 + DRIFT) * (time_s - last_s), 0)
                    last_s, last_at, sender, self._unreadable_takes = time_s, now, take.sender, 0
                    yield replace(frame, time_s=time_s)
            with self._changed:
                self._takes.popleft()
                self._unreadable_takes += 1

    def _next_take(self) -> _Take | None:
        with self._changed:
            self._changed.wait_for(lambda: self._takes or self.is_closed)
            return None if self.is_closed else self._takes[0]

    def _end_takes(self) -> None:
        for take in self._takes:
            take.has_ended = True
        self._changed.notify_all()

    def _frames_of(self, take: _Take) -> Frames:
        with suppress(av.FFmpegError, UnusableInputError), open_pipe(take) as container:
            if (video := video_track(container)) is None:
                return
            upright = Upright(video)
            for packet in container.demux([video, *filter(None, [sound_track(container)])]):
                with suppress(av.InvalidDataError):
                    for decoded in packet.decode():
                        if isinstance(decoded, VideoFrame):
                            check_size(decoded.width, decoded.height, self.name)
                            yield from upright.frames(decoded, 0.0)
                        elif isinstance(decoded, AudioFrame) and self.on_sound:
                            self.on_sound(decoded)
