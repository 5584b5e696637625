"""A few seconds of one shot, as a clip that every browser plays."""

import io
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np
from av.video.frame import VideoFrame

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.pictures import size_of
from messages import Message
from messages.errors import UnusableInputError
from referee.exports.video.overlay import Overlay
from referee.match.entries import Play
from referee.match.sheet import Call
from referee.storage.clips import find_clip
from referee.storage.files import SIGNATURE, whole_file
from referee.storage.matches import StoredMatch
from vision.video.colour_matrices import BT601
from vision.video.containers import create_mp4
from vision.video.footage import Footage
from vision.video.frames import Frame

TICK_S = Fraction(1, 90_000)
SIDE_PX = 1280
# One thread and the quickest preset, for the next shot may be under way.
ENCODER_OPTIONS = {"preset": "ultrafast", "crf": "26", "g": "30", "threads": "1"}
BEFORE_S, AFTER_S = 0.8, 0.7
LONGEST_S = 30.0
ENLARGEMENT = 3.0
SLOWING = 2.5


def span_of(moment: Call | Play, *, is_whole: bool = True) -> tuple[float, float]:
    """All of what may have been a shot. Of a call, all or the deciding moment."""
    event = moment.shot if isinstance(moment, Call) else moment.event
    assert event is not None
    from_s, to_s = (
        (moment.deciding_s,) * 2 if isinstance(moment, Call) and not is_whole else (event.start_s, event.end_s)
    )
    return max(from_s - BEFORE_S, 0.0), min(to_s + AFTER_S, from_s + LONGEST_S)


def frames_of(stored: StoredMatch, number: int, from_s: float, to_s: float) -> Iterator[Frame]:
    """From the match's recording, or from the clip that was kept of this shot."""
    paths, start_s = list(map(Path, stored.origin.files)), 0.0
    if not paths:
        if (kept := find_clip(stored.key, number)) is None:
            return
        paths, start_s = [kept[0]], kept[1]
    with closing(Footage(paths, max(from_s - start_s, 0.0), to_s - start_s).frames_in_turn()) as frames:
        yield from (replace(frame, time_s=frame.time_s + start_s) for frame in frames)


def from_near_by(frames: Iterable[Frame], camera: Camera, call: Call) -> Iterable[Frame]:
    if (place_mm := call.deciding_mm) is None:
        return frames
    middle = camera.project(np.array(place_mm), 0.0) / camera.lens.size
    corner = np.clip(middle - 0.5 / ENLARGEMENT, 0, 1 - 1 / ENLARGEMENT)

    def enlarged(plane: Array) -> Array:
        placing = np.column_stack([np.eye(2), -corner * size_of(plane)]) * ENLARGEMENT
        return cv2.warpAffine(plane, placing, size_of(plane), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)

    return (Frame(each.time_s, *map(enlarged, (each.luma, each.blueness, each.redness))) for each in frames)


def clip_to_send(stored: StoredMatch, call: Call, language: str) -> bytes:
    """Slowed, with the paths and the call drawn in."""

    def drawn() -> Iterator[Frame]:
        overlay = None
        for frame in (each.within(SIDE_PX) for each in frames_of(stored, call.number, from_s, to_s)):
            overlay = overlay or Overlay(stored.match, frame.size, to_s + 1, language)
            overlay.draw(picture := frame.picture(), camera.resized(frame.size), frame.time_s)
            yield Frame.from_picture(picture, frame.time_s * SLOWING)

    (from_s, to_s), camera = span_of(call), call.shot.camera or stored.match.scene.camera
    return encoded_clip(drawn())


def save_clip(stored: StoredMatch, place: int | None, path: Path, language: str) -> None:
    """Of the shot at this place, from 1. By default the last."""
    calls = stored.match.calls
    if not 1 <= (place := place or len(calls)) <= len(calls):
        raise UnusableInputError(Message("export.no_such_shot", total=len(calls)))
    with whole_file(path) as part:
        part.write_bytes(clip_to_send(stored, calls[place - 1], language))


def encoded_clip(frames: Iterable[Frame]) -> bytes:
    """H.264 in MP4, with each frame at its own time."""
    file, first = io.BytesIO(), None
    with create_mp4(file) as container:
        container.metadata["comment"] = SIGNATURE
        stream = container.add_stream("libx264", options=dict(ENCODER_OPTIONS))
        coder = stream.codec_context
        coder.time_base, coder.colorspace = TICK_S, BT601
        for frame in (each.within(SIDE_PX) for each in frames):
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
