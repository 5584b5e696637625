"""A track's packets, which of them are damaged, and their groups: a key frame's packet with those that depend on it."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice, pairwise
from typing import TypeAlias

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from vision.video.decoding import step_s

LONGEST_S = 2.1  # of a group that is looked into; packets are held for several
LONGEST_STEP_S = 0.5
FEWEST_PACKETS, MOST_PACKETS = 5, 600
WORTH_A_KEY = 12  # packets, which take about as long to decode as a key frame
LENGTH_BYTES = 4
SEAM_LAG = 2  # FFmpeg's parser holds packets back, so it marks one as much as this many before the fault
SLACK_STEPS = 1.5

Packet: TypeAlias = "av.Packet[VideoStream] | None"


@dataclass(eq=False)
class Group:
    """A longer run of packets is cut into several, of which only the first begins with a key frame."""

    packets: list[tuple[Packet, bool]] = field(default_factory=list)  # each with whether it is damaged
    span_s: float = math.inf  # until the next key frame; endless if it must be decoded whatever it shows

    @property
    def key(self) -> Packet:
        packet, is_damaged = self.packets[0]
        return packet if packet is not None and packet.is_keyframe and not is_damaged else None

    def effort(self, last: int | None = None) -> float:
        """The bytes that each frame takes, or each of the last so many, the key frame aside. Movement costs some."""
        packets = self.packets[-last:] if last else self.packets
        sizes = [packet.size for packet, _ in packets if packet is not None and not packet.is_keyframe]
        return sum(sizes) / max(len(sizes), 1)

    @cached_property
    def ticks(self) -> list[int]:
        """When its frames are shown, in the order of decoding."""
        return [packet.pts for packet, _ in self.packets if packet is not None and packet.pts is not None]

    def cuts(self, least: int) -> Iterator[tuple["Group", "Group"]]:
        """Runs of at least so many packets, each with all that is left. No frame before a cut is shown after it."""
        start = 0
        for end in range(least, len(self.packets) - WORTH_A_KEY + 1):
            if end >= start + least and max(self.ticks[:end]) < min(self.ticks[end:]):
                yield Group(self.packets[start:end]), Group(self.packets[end:])
                start = end

    def is_well_formed(self, stream: VideoStream) -> bool:
        """MP4 and Matroska do not notice damage, but H.264 and HEVC in them state the length of each unit."""
        coder = stream.codec_context
        if coder.name not in ("h264", "hevc") or not (coder.extradata or b"").startswith(b"\1"):
            return True
        return all(_lengths_add_up(bytes(packet)) for packet, _ in self.packets if packet is not None)


def groups_of(packets: Iterable[tuple[Packet, bool]], stream: VideoStream) -> Iterator[Group]:
    most = min(2 * LONGEST_S * float(stream.guessed_rate or MOST_PACKETS), MOST_PACKETS)
    for group, following in pairwise(chain(_runs(packets, most), [Group()])):
        group.span_s = _span_s(group, following, stream)
        yield group


def _runs(packets: Iterable[tuple[Packet, bool]], most: float) -> Iterator[Group]:
    group = Group()
    for packet, is_damaged in packets:
        if group.packets and ((packet is not None and packet.is_keyframe) or len(group.packets) > most):
            yield group
            group = Group()
        group.packets.append((packet, is_damaged))
    if group.packets:
        yield group


def _span_s(group: Group, following: Group, stream: VideoStream) -> float:
    """Only a group that is short, closed, whole and sound can be left out."""
    ticks, later = group.ticks, following.ticks
    is_whole = FEWEST_PACKETS <= len(ticks) == len(group.packets) and not any(damaged for _, damaged in group.packets)
    if not (is_whole and later) or group.key is None or following.key is None:
        return math.inf
    if min(ticks) < ticks[0] or min(later) < later[0] or max(ticks) >= later[0]:  # open, or the clock was reset
        return math.inf
    steps_s = [
        (after - before) * float(stream.time_base or 0) for before, after in pairwise([*sorted(ticks), later[0]])
    ]
    is_usable = 0 < sum(steps_s) <= LONGEST_S and max(steps_s) < LONGEST_STEP_S and group.is_well_formed(stream)
    return sum(steps_s) if is_usable else math.inf


def _lengths_add_up(data: bytes) -> bool:
    place = 0
    while place < len(data) and (length := int.from_bytes(data[place : place + LENGTH_BYTES])):
        place += LENGTH_BYTES + length
    return place == len(data)


def packets(container: InputContainer, stream: VideoStream) -> Iterator[Packet]:
    """Ends with None if the container cannot be read on."""
    try:
        yield from container.demux(stream)
    except av.FFmpegError:
        yield None


def checked_packets(container: InputContainer, stream: VideoStream) -> Iterator[tuple[Packet, bool]]:
    """Each with whether it is damaged."""
    coming = packets(container, stream)
    ahead = deque(islice(coming, SEAM_LAG + 1))
    while ahead:
        packet = ahead[0]
        yield packet, packet is None or (packet.is_corrupt and not _has_seam(ahead, stream))
        ahead.popleft()
        ahead.extend(islice(coming, 1))


def _has_seam(run: deque[Packet], stream: VideoStream) -> bool:
    """An encoder that starts again also counts its transport packets anew, though no picture is missing."""
    most_ticks = SLACK_STEPS * step_s(stream) / float(stream.time_base or 1)
    for earlier, later in pairwise(run):
        if earlier is None or later is None or earlier.dts is None or later.dts is None:
            return False
        if later.dts - earlier.dts > most_ticks:
            return False
        if later.is_keyframe:
            return not earlier.is_keyframe  # among key frames only, a new one says nothing
    return False
