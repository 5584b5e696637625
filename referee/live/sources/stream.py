"""An RTSP or HTTP stream, through FFmpeg."""

import re
import time
from contextlib import suppress
from dataclasses import replace

import av
from av.container import InputContainer

from calibration.errors import UnusableInputError
from referee.live.sources.source import Frames, Source
from vision.decoding import Upright, check_size

SCHEMES = ("rtsp", "rtsps", "http", "https")
OPEN_WITHIN_S = 10.0
READ_WITHIN_S = 5.0
OPTIONS = {
    "rtsp_transport": "tcp",  # a packet lost over UDP smears the picture until the next key frame
    "timeout": str(round(READ_WITHIN_S * 1e6)),  # microseconds, for the socket
    "analyzeduration": "1000000",  # microseconds; by default it looks for five seconds before the first frame
    "protocol_whitelist": "http,https,tcp,tls,rtp,udp,crypto",  # a playlist may not point at local files
}
UNTIMED_FORMATS = {"mpjpeg", "mjpeg", "jpeg_pipe"}  # FFmpeg makes up 25 fps for these


def without_secrets(url: str) -> str:
    """Only the scheme and the host. Cameras take passwords before the host, in the path and in the query."""
    scheme, _, rest = url.partition("://")
    authority, *beyond = re.split(r"[/?#]", rest, maxsplit=1)
    # An @ beyond the host may end a password that has a slash in it, and then what looks like the host is part of that.
    return f"{scheme}://{'…' if '@' in ''.join(beyond) else authority.rpartition('@')[2]}"


class Stream(Source):
    frozen_after_s = 30.0  # an encoder may repeat a still picture until its next key frame

    def __init__(self, url: str) -> None:
        self.name = without_secrets(url)
        scheme, _, rest = url.partition("://")
        if scheme.lower() not in SCHEMES:
            raise UnusableInputError("That is no stream that can be read. Give an rtsp:// or http:// address.")
        self.secret_url = f"{scheme.lower()}://{rest}"

    def frames(self) -> Frames:
        with self._opened() as container, suppress(av.FFmpegError):
            if not container.streams.video:
                raise UnusableInputError(f"{self.name} sends no video. Check the stream's address.")
            stream = container.streams.video[0]
            upright, is_timed = Upright(stream), container.format.name not in UNTIMED_FORMATS
            for packet in container.demux(stream):
                arrived_s = time.perf_counter()
                with suppress(av.InvalidDataError):
                    for decoded in stream.decode(packet):
                        check_size(decoded.width, decoded.height, self.name)
                        for frame in upright.frames(decoded, 0.0):
                            yield frame if is_timed else replace(frame, time_s=arrived_s)

    def _opened(self) -> InputContainer:
        # FFmpeg's errors quote the whole address, so neither their text nor they themselves are passed on.
        try:
            return av.open(
                self.secret_url, options=OPTIONS, timeout=(OPEN_WITHIN_S, READ_WITHIN_S), metadata_errors="ignore"
            )
        except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
            refusal = "refuses the name or password. Check them; write @, / and # in them as %40, %2F and %23."
        except (av.HTTPNotFoundError, av.InvalidDataError):
            refusal = "has no stream at that address. Check the path in the camera's manual."
        except av.FFmpegError:
            refusal = "does not answer. Check the address, and that the camera is switched on."
        raise UnusableInputError(f"{self.name} {refusal}")
