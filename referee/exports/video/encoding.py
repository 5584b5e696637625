"""Writing H.264 and AAC in an MP4 file, as browsers play it."""

from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import cv2
from av.container import OutputContainer
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from calibration.arrays import Array, Picture
from calibration.errors import UnusableInputError
from referee.exports.progress import Progress
from referee.exports.scored import Scored
from referee.exports.video.drawn import SHORTEST_STEP_S, drawn_pictures
from referee.exports.video.sound import LAYOUT, RATE_HZ, Sound
from referee.saving import SIGNATURE, whole_file
from vision.footage import Footage

TICKS_A_SECOND = 90_000
USUAL_RATE = 30
X264_OPTIONS = {"preset": "veryfast", "crf": "22"}
INDEX_FIRST = {"movflags": "+faststart"}  # so that it plays before it has all been downloaded
RGB_MATRIX = 0


def save_video(scored: Scored, path: Path, progress: Progress) -> None:
    footage = Footage(scored.paths, scored.from_s, scored.to_s)
    pictures = drawn_pictures(scored, footage)
    first = next(pictures, None)
    if first is None:
        raise UnusableInputError(f"{scored.paths[0].name} has no picture in the chosen part. Choose a longer part.")
    start_s, elapsed_s = first[0], 0.0
    with (
        progress(path.name, lambda: elapsed_s / max(footage.end_s - start_s, 1)),
        whole_file(path) as part,
        av.open(str(part), "w", "mp4", options=INDEX_FIRST) as file,
    ):
        file.metadata["comment"] = SIGNATURE
        video = _video_stream(file, first[1], scored.paths[0])
        has_sound = any(recording.has_sound for recording in footage.recordings)
        audio = file.add_stream("aac", RATE_HZ, layout=LAYOUT) if has_sound else None
        sound = Sound(footage, start_s)
        for time_s, picture in chain([first], pictures):
            elapsed_s = time_s - start_s
            file.mux(video.encode(_frame(picture, elapsed_s)))
            if audio:
                file.mux(
                    [packet for stretch in sound.until(elapsed_s + 1 / USUAL_RATE) for packet in audio.encode(stretch)]
                )
        file.mux(video.encode(None))
        if audio:
            file.mux(audio.encode(None))


def _video_stream(file: OutputContainer, picture: Picture, source: Path) -> VideoStream:
    with av.open(str(source.absolute()), metadata_errors="ignore") as original:
        seen = original.streams.video[0]
        # The rate is only the encoder's guide: every frame keeps its own time.
        video = file.add_stream("libx264", min(round(seen.guessed_rate or USUAL_RATE) or 1, int(1 / SHORTEST_STEP_S)))
        coder, colours = video.codec_context, seen.codec_context
        # The colours pass through unconverted, so they keep their labels: HDR would look washed out without.
        if colours.colorspace != RGB_MATRIX:
            coder.colorspace = colours.colorspace
            coder.color_primaries, coder.color_trc = colours.color_primaries, colours.color_trc
    coder.height, coder.width = picture.shape[:2]
    coder.pix_fmt, coder.options, coder.thread_type = "yuv420p", dict(X264_OPTIONS), "AUTO"
    coder.time_base = video.time_base = Fraction(1, TICKS_A_SECOND)
    return video


def _frame(picture: Picture, elapsed_s: float) -> VideoFrame:
    planes: Array = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
    frame = VideoFrame.from_ndarray(planes, "yuv420p")
    frame.pts, frame.time_base = round(elapsed_s * TICKS_A_SECOND), Fraction(1, TICKS_A_SECOND)
    return frame
