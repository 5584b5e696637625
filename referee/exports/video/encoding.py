"""Writing H.264 and AAC in an MP4 file, as browsers play it."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import closing
from fractions import Fraction
from itertools import chain
from pathlib import Path
from threading import Event

from av.container import OutputContainer
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from calibration.arrays import Picture
from messages import Message
from messages.errors import UnusableInputError
from referee.exports import Progress
from referee.exports.match_video import MatchWithVideo
from referee.exports.video.drawn import SHORTEST_STEP_S, drawn_pictures
from referee.exports.video.sound import LAYOUT, RATE_HZ, SoundTrack
from referee.storage.files import SIGNATURE, whole_file
from vision.video.colour_matrices import BT601, RED_AND_BLUE_IN_LUMA, recoded
from vision.video.containers import create_mp4
from vision.video.footage import Footage
from vision.video.frames import Frame
from vision.video.recording import Recording

TICKS_A_SECOND = 90_000
USUAL_RATE = 30
X264_OPTIONS = {"preset": "veryfast", "crf": "22"}


def save_video(filmed: MatchWithVideo, path: Path, language: str, progress: Progress, stop: Event) -> None:
    if not filmed.paths:
        raise UnusableInputError(Message("export.no_video"))
    footage = Footage(filmed.paths, filmed.from_s, filmed.to_s)
    with closing(footage.frames()) as frames:
        _encode(drawn_pictures(filmed, footage, frames, language), footage, path, progress, stop)


def _encode(
    pictures: Iterator[tuple[float, Picture]], footage: Footage, path: Path, progress: Progress, stop: Event
) -> None:
    source = footage.recordings[0]
    first = next(pictures, None)
    if first is None:
        raise UnusableInputError(Message("export.no_picture", name=source.path.name))
    start_s, elapsed_s = first[0], 0.0
    with (
        progress(path.name, lambda: elapsed_s / max(footage.end_s - start_s, 1)),
        whole_file(path) as part,
        create_mp4(part) as file,
    ):
        file.metadata["comment"] = SIGNATURE
        video = _video_stream(file, first[1], source)
        has_sound = any(recording.has_sound for recording in footage.recordings)
        audio = file.add_stream("aac", RATE_HZ, layout=LAYOUT) if has_sound else None
        sound = SoundTrack(footage, start_s)
        for time_s, picture in chain([first], pictures):
            if stop.is_set():
                raise CancelledError
            elapsed_s = time_s - start_s
            file.mux(video.encode(_frame(picture, elapsed_s, video.codec_context.colorspace)))
            if audio:
                file.mux(
                    [packet for stretch in sound.until(elapsed_s + 1 / USUAL_RATE) for packet in audio.encode(stretch)]
                )
        file.mux(video.encode(None))
        if audio:
            file.mux(audio.encode(None))


def _video_stream(file: OutputContainer, picture: Picture, source: Recording) -> VideoStream:
    # The rate is only the encoder's guide: every frame keeps its own time.
    video = file.add_stream("libx264", min(round(source.rate_fps) or 1, int(1 / SHORTEST_STEP_S)))
    coder = video.codec_context
    # The colours keep their labels: HDR would look washed out without.
    matrix, coder.color_primaries, coder.color_trc = source.colours
    coder.colorspace = matrix if matrix in RED_AND_BLUE_IN_LUMA else BT601
    coder.height, coder.width = picture.shape[:2]
    coder.pix_fmt, coder.options, coder.thread_type = "yuv420p", dict(X264_OPTIONS), "AUTO"
    coder.time_base = video.time_base = Fraction(1, TICKS_A_SECOND)
    return video


def _frame(picture: Picture, elapsed_s: float, matrix: int) -> VideoFrame:
    plain = Frame.from_picture(picture)
    planes = recoded([plain.luma, plain.blueness, plain.redness], BT601, matrix)
    frame = VideoFrame.from_ndarray(Frame(elapsed_s, *planes).stacked(), "yuv420p")
    frame.pts, frame.time_base = round(elapsed_s * TICKS_A_SECOND), Fraction(1, TICKS_A_SECOND)
    return frame
