"""Looking ahead at key frames, to find the groups of pictures that need not be decoded."""

import math
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import av
import numpy as np
from av.video.codeccontext import VideoCodecContext
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from calibration.arrays import Array
from vision.video.decoding import Display, Upright
from vision.video.frames import Frame
from vision.video.packets import Group, Packet
from vision.video.stillness import Stillness

SCOUTS = 2  # threads that decode key frames
AHEAD = 5  # groups
REST_CHECK_S = 0.2  # between looks at whether all has come to rest
MORE_EFFORT, SPARE_BYTES = 1.25, 4.0  # than the quietest group lately
REMEMBERED_GROUPS = 4


@dataclass(frozen=True)
class HeldKey:
    """A key frame that stands for the frames that are left out, from this tick of the clock."""

    key: VideoFrame
    tick: int
    span_s: float
    groups: int = 1  # that it stands for, or for the rest of


class Skimmer:
    """A group is left out if its key frame is like the next one, and its other frames took no more bytes than usual.

    The bytes betray what leaves no trace, such as a ball that comes back to where it lay.
    """

    def __init__(self, stream: VideoStream, display: Display, stillness: Stillness) -> None:
        self._stream, self._display, self._stillness = stream, display, stillness
        self._scouts = ThreadPoolExecutor(SCOUTS)
        self._decoders = threading.local()
        self._keys: dict[Group, Future[tuple[VideoFrame, Array] | None]] = {}
        self._latest: Frame | None = None
        self._glance: tuple[float, Array] = math.inf, np.empty(0)
        self._passed: deque[Group] = deque(maxlen=REMEMBERED_GROUPS)

    def note(self, frame: Frame) -> None:
        """Give it each frame that was decoded. While those show movement, nothing is spent on looking ahead."""
        self._latest = frame

    def sifted(self, groups: Iterable[Group]) -> Iterator[Group | HeldKey]:
        coming, is_still = iter(groups), False
        ahead = list(islice(coming, AHEAD))
        with self._scouts:
            while ahead:
                # Key frames are dear, so in a long stillness every other one will do.
                held = (self._held(ahead, 2) or self._held(ahead, 1)) if is_still else None
                if held:
                    yield held
                else:
                    is_still = yield from self._until_still(ahead)
                passed = held.groups if held else 1
                self._passed.extend(ahead[:passed])
                ahead = [*ahead[passed:], *islice(coming, passed)]
                self._keys = {group: key for group, key in self._keys.items() if group in ahead}

    def thinned(self, group: Group) -> Iterator[tuple[Packet, bool]]:
        """Its packets. Where half the frames will do, every other is left undecoded, unless others build on it."""
        ticks, close_ticks = sorted(group.ticks), 2 * self._stillness.least_step_s / float(self._stream.time_base or 1)
        runs = zip(ticks[::2], ticks[1::2], ticks[2::2], strict=False)
        spare = {tick for before, tick, after in runs if after - before < close_ticks}
        for packet, is_damaged in group.packets:
            is_spare = packet is not None and packet.pts in spare
            self._stream.codec_context.skip_frame = "NONREF" if is_spare else "DEFAULT"
            yield packet, is_damaged

    def _until_still(self, ahead: list[Group]) -> Generator[Group | HeldKey, None, bool]:
        """The first group, broken off if all comes to rest as the next key frame shows it. Returns whether it did."""
        rest = ahead[0]
        if math.isinf(rest.span_s):
            yield rest
            return False
        for part, tail in rest.cuts(math.ceil(len(rest.packets) * REST_CHECK_S / rest.span_s)):
            yield part
            rest = tail
            left_s = (ahead[1].ticks[0] - min(tail.ticks)) * float(self._stream.time_base or 0)
            if (now := self._gist_at_rest()) is None or left_s > self._stillness.longest_s:
                continue
            is_idle = self._took_no_effort(ahead[:1], ahead[1], last=len(tail.packets))
            if is_idle and (after := self._scouted(ahead[1]).result()) and self._stillness.holds(now, after[1]):
                yield HeldKey(after[0], min(tail.ticks), left_s)
                return True
        yield rest
        return False

    def _gist_at_rest(self) -> Array | None:
        """Of the latest frame, if it is as it was at the glance before."""
        if self._latest is None:
            return None
        before_s, before = self._glance
        self._glance = now_s, now = self._latest.time_s, self._stillness.gist(self._latest)
        return now if now_s > before_s + REST_CHECK_S / 2 and self._stillness.holds(before, now) else None

    def _held(self, ahead: list[Group], count: int) -> HeldKey | None:
        """For the first so many groups, if they can be left out."""
        if not self._can_vouch_for(ahead[:count]):
            return None
        first, last = self._scouted(ahead[0]), self._scouted(ahead[count])
        stride = 2 if self._can_vouch_for(ahead[count : count + 2]) else 1
        if count + stride < len(ahead):
            self._scouted(ahead[count + stride])
        before, after = first.result(), last.result()
        if not (before and after and self._stillness.holds(before[1], after[1])):
            return None
        held = HeldKey(before[0], ahead[0].ticks[0], sum(group.span_s for group in ahead[:count]), count)
        return held if self._took_no_effort(ahead[:count], ahead[count]) else None

    def _can_vouch_for(self, groups: list[Group]) -> bool:
        return sum(group.span_s for group in groups) <= self._stillness.longest_s

    def _took_no_effort(self, groups: list[Group], following: Group, last: int | None = None) -> bool:
        """Perhaps only the last so many frames of each. Like is set against like: they grow dearer through a group."""
        usual = min(each.effort(last) or math.inf for each in (*self._passed, *groups, following))
        return all(group.effort(last) <= MORE_EFFORT * usual + SPARE_BYTES for group in groups)

    def _scouted(self, group: Group) -> Future[tuple[VideoFrame, Array] | None]:
        if group not in self._keys:
            self._keys[group] = self._scouts.submit(self._key_of, group)
        return self._keys[group]

    def _key_of(self, group: Group) -> tuple[VideoFrame, Array] | None:
        if group.key is None:
            return None
        with suppress(av.FFmpegError, ValueError):  # which is also no frame, or several
            decoder = self._decoder()
            decoder.flush_buffers()
            (key,) = decoder.decode(group.key) + decoder.decode(None)
            key.pts, key.time_base = group.key.pts, group.key.time_base
            (frame,) = Upright(self._stream, self._display).frames(key, 0.0)
            return None if key.is_corrupt or key.interlaced_frame else (key, self._stillness.gist(frame))
        return None

    def _decoder(self) -> VideoCodecContext:
        if not hasattr(self._decoders, "own"):
            self._decoders.own = av.CodecContext.create(self._stream.codec_context.name, "r")
            self._decoders.own.extradata, self._decoders.own.thread_count = self._stream.codec_context.extradata, 1
        decoder: VideoCodecContext = self._decoders.own
        return decoder
