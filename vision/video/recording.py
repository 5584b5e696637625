"""Reading a video file as upright frames on one clock, whatever wrote it."""

import math
import os
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from messages import Message
from messages.errors import UnusableInputError
from vision.events import Notice
from vision.video.containers import open_file, stated_duration_s, video_track
from vision.video.decoding import Display, Upright, check_size, step_s
from vision.video.files import check_readable
from vision.video.frames import Frame
from vision.video.packets import Group, Packet, checked_packets, groups_of, packets
from vision.video.skimming import HeldKey, Skimmer
from vision.video.stillness import Stillness

SHORTFALL_S = 1.0  # a sound file's pictures may end this much before its stated length
SAME_DAMAGE_S = 2.0
STRAIGHT_THROUGH_S = 20.0  # a clip as short as this is sampled without seeking
# FFmpeg takes one more than there are cores. They wait for each other's frames, which leaves two cores partly idle.
FEWEST_THREADS = 6
MOST_THREADED_PIXELS = 2560 * 1440  # each thread holds two frames
CONTAINER_MARKS = (b"ftyp", b"\x1aE\xdf\xa3", b"RIFF")
RESIZABLE = {"matroska,webm", "mpegts", "flv"}  # what streams are recorded in
NOT_FOOTAGE = {"tty", "concat", "hls", "dash"}  # text that FFmpeg would draw, or follow to other files


class ColourTags(NamedTuple):
    """As FFmpeg numbers them."""

    matrix: int
    primaries: int
    transfer: int


class Recording:
    """One video file. Times are seconds from its first frame."""

    def __init__(self, path: Path) -> None:
        check_readable(path)
        self.path = path
        self.notices: list[Notice] = []
        self.origin_s = self._reached_s = 0.0
        self._is_timed = True
        with self._opened() as (container, stream):
            check_size(stream.codec_context.width, stream.codec_context.height, path.name)
            first = next(self._decoded(container, stream), None)
            if first is None:
                raise UnusableInputError(Message("file.no_picture", name=path.name))
            # A bare H.264 stream has no times, and AVI's are in the order of decoding. Their frames are counted.
            is_shuffled = container.format.name == "avi" and stream.codec_context.name in ("h264", "hevc")
            self._is_timed = first.pts is not None and not (is_shuffled and stream.codec_context.has_b_frames)
            self.origin_s = (first.time or 0.0) if self._is_timed else 0.0
            self._display = Display.of(first, stream)
            self.rate_fps = 1 / step_s(stream)
            self.colours = ColourTags(
                first.colorspace, stream.codec_context.color_primaries, stream.codec_context.color_trc
            )
            self.has_sound = bool(container.streams.audio)
            stated_s = stated_duration_s(stream, self.origin_s) or (container.duration or 0) / av.time_base
        self.duration_s = stated_s or self._measured_duration_s()
        self._widen_display()
        self.pixels = math.prod(self._display.size)
        self.notices.clear()

    def frames(
        self, from_s: float = 0.0, to_s: float = math.inf, stillness: Stillness | None = None
    ) -> Iterator[Frame]:
        """Every frame that can be read. Damage is added to `notices`.

        With `stillness`, a stretch in which that holds is given as one frame that lasts.
        """
        with self._opened() as (container, stream):
            stream.codec_context.thread_type = "AUTO"
            if stillness and self.pixels <= MOST_THREADED_PIXELS and (os.cpu_count() or 1) < FEWEST_THREADS:
                stream.codec_context.thread_count = FEWEST_THREADS
            # A frame that no other builds on is made from smoothed ones. Smoothing it again takes a tenth of the time.
            stream.codec_context.options = {"skip_loop_filter": "noref"}
            if from_s > STRAIGHT_THROUGH_S:
                self._seek(container, stream, from_s - 2)
            skimmer = Skimmer(stream, self._display, stillness) if stillness and self._is_timed else None
            upright, time_s = Upright(stream, self._display), 0.0
            coming = self._skimmed(container, stream, skimmer) if skimmer else self._decoded(container, stream)
            with closing(coming):
                for each in coming:
                    for frame in upright.frames(each.key if isinstance(each, HeldKey) else each, self.origin_s):
                        if (time_s := frame.time_s) > to_s:
                            return
                        if time_s >= from_s:
                            if skimmer:
                                skimmer.note(frame)
                            lasts_s = min(each.span_s, to_s - time_s) if isinstance(each, HeldKey) else 0.0
                            yield replace(frame, lasts_s=lasts_s) if lasts_s else frame
        if time_s < self.duration_s - SHORTFALL_S:
            self._damaged(time_s, Message("warning.cut_off"))

    def samples(self, count: int, from_s: float = 0.0, to_s: float = float("inf")) -> list[Frame]:
        """Up to this many frames, spread over a stretch of the recording."""
        span_s = min(to_s, self.duration_s) - from_s
        wanted_s = [from_s + span_s * (n + 0.5) / count for n in range(count)]
        if span_s <= STRAIGHT_THROUGH_S or not self._is_timed:
            return list(self._sampled(wanted_s, from_s, leaping=False))
        with ThreadPoolExecutor(2) as pool:
            halves = wanted_s[: count // 2], wanted_s[count // 2 :]
            first, second = pool.map(lambda half: list(self._sampled(half, from_s, leaping=True)), halves)
        return first + [frame for frame in second if not first or frame.time_s > first[-1].time_s]

    def _sampled(self, wanted_s: list[float], from_s: float, *, leaping: bool) -> Iterator[Frame]:
        with self._opened() as (container, stream):
            upright, last_s = Upright(stream, self._display, deinterlace=False), -1.0
            frames = self._decoded(container, stream, quietly=True)
            for time_s in wanted_s:
                earliest_s = time_s
                if (leaping or time_s - last_s > STRAIGHT_THROUGH_S) and self._seek(container, stream, time_s):
                    frames = self._decoded(container, stream, quietly=True)
                    # The key frame before it will do, as long as that is a new one, and near.
                    earliest_s = max(last_s + 0.3, from_s, time_s - STRAIGHT_THROUGH_S)
                for decoded in frames:
                    if decoded.time is None or decoded.time - self.origin_s >= earliest_s:
                        for frame in upright.frames(decoded, self.origin_s):
                            last_s = frame.time_s
                            yield frame
                        break

    @contextmanager
    def _opened(self) -> Iterator[tuple[InputContainer, VideoStream]]:
        try:
            container = open_file(self.path)
        except av.FFmpegError as error:
            raise self._unreadable() from error
        with container:
            if container.format.name in NOT_FOOTAGE:
                raise self._unreadable()
            stream = video_track(container)
            if stream is None:
                raise UnusableInputError(Message("file.only_sound", name=self.path.name))
            if stream.codec_context is None:
                raise self._unreadable()
            yield container, stream

    def _unreadable(self) -> UnusableInputError:
        with self.path.open("rb") as file:
            head = file.read(12)
        if any(mark in head for mark in CONTAINER_MARKS):
            return UnusableInputError(Message("file.incomplete", name=self.path.name))
        return UnusableInputError(Message("file.no_video", name=self.path.name))

    def _measured_duration_s(self) -> float:
        """Browsers and recorders that lose power state none. The packets tell, without being decoded."""
        end_s = 0.0
        with self._opened() as (container, stream):
            tick_s, usual_s = float(stream.time_base or 0), step_s(stream)
            for packet in packets(container, stream):
                if packet is not None and packet.size:
                    start_s = end_s if packet.pts is None else packet.pts * tick_s - self.origin_s
                    end_s = max(end_s, start_s + usual_s)
        return end_s

    def _widen_display(self) -> None:
        """A recording of a call or a stream may begin with small pictures, which the rest must not be shrunk to."""
        with self._opened() as (container, stream):
            if container.format.name not in RESIZABLE or not self._seek(container, stream, self.duration_s / 2):
                return
            middle = next(self._decoded(container, stream, quietly=True), None)
            if middle is not None and middle.width * middle.height > math.prod(self._display.stored_size):
                self._display = Display.of(middle, stream)

    def _seek(self, container: InputContainer, stream: VideoStream, time_s: float) -> bool:
        if not (self._is_timed and stream.time_base):
            return False
        try:
            container.seek(int((self.origin_s + time_s) / float(stream.time_base)), stream=stream)
        except av.FFmpegError:
            return False
        return True

    def _skimmed(
        self, container: InputContainer, stream: VideoStream, skimmer: Skimmer
    ) -> Generator[VideoFrame | HeldKey, None, None]:
        is_decoding = False
        for each in skimmer.sifted(groups_of(checked_packets(container, stream), stream)):
            if isinstance(each, Group):
                yield from self._frames_in(skimmer.thinned(each), stream)
            else:
                if is_decoding:
                    yield from self._frames_in([(None, False)], stream)  # those that the decoder holds back
                    stream.codec_context.flush_buffers()
                each.key.pts = each.tick
                self._reached_s = (each.key.time or 0.0) - self.origin_s + each.span_s
                yield each
            is_decoding = isinstance(each, Group)

    def _decoded(
        self, container: InputContainer, stream: VideoStream, *, quietly: bool = False
    ) -> Generator[VideoFrame, None, None]:
        return self._frames_in(checked_packets(container, stream), stream, quietly=quietly)

    def _frames_in(
        self, checked: Iterable[tuple[Packet, bool]], stream: VideoStream, *, quietly: bool = False
    ) -> Generator[VideoFrame, None, None]:
        count = 0
        for packet, spoilt in checked:
            try:
                frames = stream.decode(packet)
            except av.FFmpegError:
                frames, spoilt = [], True
            for frame in frames:
                check_size(frame.width, frame.height, self.path.name)
                if stream.time_base:
                    frame.time_base = stream.time_base  # which a frame lacks if no packet brought it out
                    if not self._is_timed:
                        frame.pts, count = round(count * step_s(stream) / float(stream.time_base)), count + 1
                if not quietly:
                    self._reached_s = (frame.time or 0.0) - self.origin_s
                spoilt |= frame.is_corrupt
                yield frame
            if spoilt and not quietly:
                self._damaged(self._reached_s, Message("warning.damage"))

    def _damaged(self, time_s: float, text: Message) -> None:
        if self.notices and abs(time_s - (self.notices[-1].time_s or 0.0)) < SAME_DAMAGE_S:
            time_s = self.notices.pop().time_s or 0.0
        self.notices.append(Notice("damage", max(time_s, 0.0), text))
