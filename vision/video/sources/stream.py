"""An RTSP or HTTP stream, through FFmpeg."""

import time
from contextlib import suppress
from dataclasses import replace

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from messages import Message
from messages.errors import UnusableInputError
from vision.video.cadence import evenly_timed
from vision.video.containers import video_track
from vision.video.decoding import Upright, check_size
from vision.video.sources.source import Frames, VideoSource
from vision.video.streams import open_stream, without_secrets

SCHEMES = ("rtsp", "rtsps", "http", "https")
UNTIMED_FORMATS = {"mpjpeg", "mjpeg", "jpeg_pipe"}  # FFmpeg makes up 25 fps for these


class Stream(VideoSource):
    frozen_after_s = 30.0  # an encoder may repeat a still picture until its next key frame

    def __init__(self, url: str) -> None:
        self.name = without_secrets(url)
        scheme, _, rest = url.partition("://")
        if scheme.lower() not in SCHEMES:
            raise UnusableInputError(Message("stream.unknown_kind"))
        self.secret_url = f"{scheme.lower()}://{rest}"

    def frames(self) -> Frames:
        with open_stream(self.secret_url) as container, suppress(av.FFmpegError):
            stream = video_track(container)
            if stream is None:
                raise UnusableInputError(Message("stream.no_video", name=self.name))
            frames = self._decoded(container, stream)
            if container.format.name in UNTIMED_FORMATS:
                frames = evenly_timed(replace(frame, time_s=time.perf_counter()) for frame in frames)
            yield from frames

    def _decoded(self, container: InputContainer, stream: VideoStream) -> Frames:
        upright = Upright(stream)
        for packet in container.demux(stream):
            with suppress(av.InvalidDataError):
                for decoded in stream.decode(packet):
                    check_size(decoded.width, decoded.height, self.name)
                    yield from upright.frames(decoded, 0.0)
