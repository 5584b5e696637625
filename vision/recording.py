"""Reading a video file as upright frames on one clock, whatever wrote it."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import InputContainer
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from calibration.errors import UnusableInputError
from vision.decoding import Upright, check_size
from vision.events import Notice
from vision.files import check_readable
from vision.frames import Frame

SHORTFALL_S = 1.0  # a sound file's pictures may end this much before its stated length
SAME_DAMAGE_S = 2.0
STRAIGHT_THROUGH_S = 20.0  # a clip as short as this is sampled without seeking
CONTAINER_MARKS = (b"ftyp", b"\x1aE\xdf\xa3", b"RIFF")
NOT_FOOTAGE = {"tty", "concat", "hls", "dash"}  # text that FFmpeg would draw, or follow to other files


class Recording:
    """One video file. Times are seconds from its first frame."""

    def __init__(self, path: Path) -> None:
        check_readable(path)
        self.path = path
        self.notices: list[Notice] = []
        self.origin_s = 0.0
        with self._opened() as (container, stream):
            check_size(stream.width, stream.height, path.name)
            first = next(self._decoded(container, stream), None)
            if first is None:
                raise UnusableInputError(
                    f"{path.name} is damaged or cut off: it has no picture that can be read. "
                    "Copy it from the camera again."
                )
            self.origin_s = first.time or 0.0
            self.duration_s = self._stated_duration_s(container, stream)
            self.has_sound = bool(container.streams.audio)
            self.pixels = first.width * first.height
        self.notices.clear()

    def frames(self, from_s: float = 0.0, to_s: float = float("inf")) -> Iterator[Frame]:
        """Every frame that can be read. Damage is added to `notices`."""
        with self._opened() as (container, stream):
            stream.thread_type = "AUTO"
            if from_s > STRAIGHT_THROUGH_S:
                self._seek(container, from_s - 2)
            upright, time_s = Upright(stream), 0.0
            for decoded in self._decoded(container, stream):
                for frame in upright.frames(decoded, self.origin_s):
                    time_s = frame.time_s
                    if time_s > to_s:
                        return
                    if time_s >= from_s:
                        yield frame
        if self.duration_s and time_s < self.duration_s - SHORTFALL_S:
            self._damaged(time_s, "the file is cut off here, so the rest of the match is missing")

    def samples(self, count: int, from_s: float = 0.0, to_s: float = float("inf")) -> list[Frame]:
        """Up to this many frames, spread over a stretch of the recording."""
        span_s = min(to_s, self.duration_s or STRAIGHT_THROUGH_S) - from_s
        wanted_s = [from_s + span_s * (n + 0.5) / count for n in range(count)]
        if span_s <= STRAIGHT_THROUGH_S:
            return list(self._sampled(wanted_s, from_s, leaping=False))
        with ThreadPoolExecutor(2) as pool:
            halves = wanted_s[: count // 2], wanted_s[count // 2 :]
            first, second = pool.map(lambda half: list(self._sampled(half, from_s, leaping=True)), halves)
        return first + [frame for frame in second if not first or frame.time_s > first[-1].time_s]

    def _sampled(self, wanted_s: list[float], from_s: float, *, leaping: bool) -> Iterator[Frame]:
        with self._opened() as (container, stream):
            upright, last_s = Upright(stream, deinterlace=False), -1.0
            frames = self._decoded(container, stream, quietly=True)
            for time_s in wanted_s:
                # The nearest key frame will do, as long as it is a new one.
                leap = leaping or time_s - last_s > STRAIGHT_THROUGH_S
                if leap and self._seek(container, time_s):
                    frames = self._decoded(container, stream, quietly=True)
                earliest_s = max(last_s + 0.3, from_s) if leap else time_s
                for decoded in frames:
                    if decoded.time is None or decoded.time - self.origin_s >= earliest_s:
                        for frame in upright.frames(decoded, self.origin_s):
                            last_s = frame.time_s
                            yield frame
                        break

    @contextmanager
    def _opened(self) -> Iterator[tuple[InputContainer, VideoStream]]:
        try:
            # FFmpeg takes a relative name with a colon for a protocol.
            container = av.open(str(self.path.absolute()), metadata_errors="ignore")
        except av.FFmpegError as error:
            raise self._unreadable() from error
        with container:
            if container.format.name in NOT_FOOTAGE:
                raise self._unreadable()
            cover = av.stream.Disposition.attached_pic
            streams = [stream for stream in container.streams.video if not stream.disposition & cover]
            if not streams:
                raise UnusableInputError(
                    f"{self.path.name} has no video in it, only sound. Give the camera's own file."
                )
            if streams[0].codec_context is None:
                raise self._unreadable()
            yield container, streams[0]

    def _unreadable(self) -> UnusableInputError:
        with self.path.open("rb") as file:
            head = file.read(12)
        if any(mark in head for mark in CONTAINER_MARKS):
            return UnusableInputError(
                f"{self.path.name} is damaged or incomplete and cannot be opened. Copy it from the camera again."
            )
        return UnusableInputError(
            f"{self.path.name} is not a video that can be read. Give a recording such as an MP4, MOV or MKV file."
        )

    def _stated_duration_s(self, container: InputContainer, stream: VideoStream) -> float:
        if stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        if tagged := stream.metadata.get("DURATION"):  # Matroska: the time at which this track ends
            try:
                hours, minutes, seconds = map(float, tagged.split(":"))
                return hours * 3600 + minutes * 60 + seconds - self.origin_s
            except ValueError:
                pass
        return (container.duration or 0) / av.time_base

    def _seek(self, container: InputContainer, time_s: float) -> bool:
        try:
            container.seek(int((self.origin_s + time_s) * av.time_base))
        except av.FFmpegError:
            return False
        return True

    def _decoded(
        self, container: InputContainer, stream: VideoStream, *, quietly: bool = False
    ) -> Iterator[VideoFrame]:
        time_s = 0.0
        for packet in _packets(container, stream):
            spoilt = packet is None or packet.is_corrupt
            try:
                frames = stream.decode(packet)
            except av.FFmpegError:
                frames, spoilt = [], True
            for frame in frames:
                time_s = (frame.time or 0.0) - self.origin_s
                spoilt |= frame.is_corrupt
                yield frame
            if spoilt and not quietly:
                self._damaged(time_s, "part of the video is damaged here, so a call may be wrong or missing")

    def _damaged(self, time_s: float, text: str) -> None:
        if self.notices and abs(time_s - (self.notices[-1].time_s or 0.0)) < SAME_DAMAGE_S:
            time_s = self.notices.pop().time_s or 0.0
        self.notices.append(Notice("damage", max(time_s, 0.0), text))


def _packets(container: InputContainer, stream: VideoStream) -> "Iterator[av.Packet[VideoStream] | None]":
    """Ends with None if the container cannot be read on."""
    try:
        yield from container.demux(stream)
    except av.FFmpegError:
        yield None
