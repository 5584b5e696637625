"""Opening FFmpeg's containers and choosing their tracks, alike on every version of PyAV."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

import av
from av.container import InputContainer, OutputContainer
from av.video.stream import VideoStream

from vision.video.files import check_readable

PYAV_VERSION = int(av.__version__.partition(".")[0])
# Cameras write tags in any encoding. PyAV 19 takes those by itself, and no longer has this setting.
ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if PYAV_VERSION < 19 else {}
LONGEST_STILL_S = 1.0


def open_file(path: Path) -> InputContainer:
    # FFmpeg takes a relative name with a colon for a protocol.
    container: InputContainer = av.open(str(path.absolute()), **ANY_TAGS)
    return container


def open_pipe(pipe: Any) -> InputContainer:
    """A browser's recording, through the pipe's `read`. Its header says enough, so little is held back."""
    options = {
        "format_whitelist": "matroska,webm,mov,mp4",
        "probesize": "32768",
        "analyzeduration": "100000",
        "fpsprobesize": "0",
    }
    container: InputContainer = av.open(pipe, "r", options=options, **ANY_TAGS)
    return container


def open_url(url: str, options: dict[str, Any], open_within_s: float, read_within_s: float) -> InputContainer:
    container: InputContainer = av.open(url, options=options, timeout=(open_within_s, read_within_s), **ANY_TAGS)
    return container


def create_mp4(target: Path | BinaryIO) -> OutputContainer:
    if isinstance(target, Path):  # with its index first, it plays before it has all been downloaded
        return av.open(str(target.absolute()), "w", "mp4", options={"movflags": "+faststart"})
    return av.open(target, "w", "mp4")


def video_track(container: InputContainer) -> VideoStream | None:
    """The footage itself, and not a cover, a thumbnail or a small preview, whichever comes first."""

    def merit(track: VideoStream) -> tuple[bool, bool, int]:
        decoder = track.codec_context
        is_still = track.frames == 1 or 0 < stated_duration_s(track) <= LONGEST_STILL_S
        return not is_still, decoder is not None, decoder.width * decoder.height if decoder else 0

    cover = av.stream.Disposition.attached_pic
    return max((track for track in container.streams.video if not track.disposition & cover), key=merit, default=None)


def stated_duration_s(track: VideoStream, origin_s: float = 0.0) -> float:
    """0 if the track does not say. `origin_s` is the time of its first frame."""
    if track.duration and track.time_base:
        return track.duration * float(track.time_base)
    with suppress(KeyError, ValueError):  # Matroska: the time at which the track ends
        hours, minutes, seconds = map(float, track.metadata["DURATION"].split(":"))
        return max(hours * 3600 + minutes * 60 + seconds - origin_s, 0.0)
    return 0.0


def recorded_at(video: Path) -> datetime:
    """As the camera stated it, or else when the file was last changed."""
    check_readable(video)
    with suppress(av.FFmpegError, KeyError, ValueError), open_file(video) as file:
        return datetime.fromisoformat(file.metadata["creation_time"])
    return datetime.fromtimestamp(video.stat().st_mtime, UTC)
