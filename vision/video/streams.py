"""Opening a network camera's stream, without ever passing on its password."""

import os
import re
import ssl

import av
from av.container import InputContainer

from messages import Message, joined
from messages.errors import UnusableInputError
from vision.video.containers import PYAV_VERSION, open_url

TRUST_VARIABLE = "REFEREE_TRUST_CAMERA"
OPEN_WITHIN_S = 10.0
READ_WITHIN_S = 5.0
CHECKS_RTSPS_FROM, CHECKS_PLAYLISTS_FROM = 16, 19  # earlier versions of PyAV ignore `tls_verify` there
OPTIONS = {
    "rtsp_transport": "tcp",  # a packet lost over UDP smears the picture until the next key frame
    "timeout": str(round(READ_WITHIN_S * 1e6)),  # microseconds, for the socket
    "analyzeduration": "1000000",  # microseconds; by default it looks for five seconds before the first frame
    "protocol_whitelist": "http,https,tcp,tls,rtp,udp,crypto",  # a playlist may not point at local files
}


def without_secrets(url: str) -> str:
    """Only the scheme and the host. Cameras take passwords before the host, in the path and in the query."""
    scheme, _, rest = url.partition("://")
    authority, *beyond = re.split(r"[/?#]", rest, maxsplit=1)
    # An @ beyond the host may end a password that has a slash in it, and then what looks like the host is part of that.
    return f"{scheme}://{'…' if '@' in ''.join(beyond) else authority.rpartition('@')[2]}"


def open_stream(url: str) -> InputContainer:
    name = without_secrets(url)
    is_checked = url.startswith(("https:", "rtsps:")) and os.environ.get(TRUST_VARIABLE) != "1"
    if is_checked and url.startswith("rtsps:") and PYAV_VERSION < CHECKS_RTSPS_FROM:
        raise UnusableInputError(Message("stream.uncheckable", name=name, variable=TRUST_VARIABLE))
    # FFmpeg's errors quote the whole address, so neither their text nor they themselves are passed on.
    try:
        return open_url(
            url, OPTIONS | (_checking() if is_checked else {"tls_verify": "0"}), OPEN_WITHIN_S, READ_WITHIN_S
        )
    except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
        refusal = [Message("stream.refused", name=name)]
    except (av.HTTPNotFoundError, av.InvalidDataError):
        refusal = [Message("stream.missing", name=name)]
    except av.FFmpegError:
        refusal = [Message("stream.silent", name=name)]
        if is_checked:
            refusal.append(Message("stream.own_certificate", variable=TRUST_VARIABLE))
    raise UnusableInputError(joined(refusal, " "))


def _checking() -> dict[str, str]:
    """The options with which no connection is made to a server whose certificate fails."""
    options = {"tls_verify": "1"}
    if authorities := ssl.get_default_verify_paths().cafile:  # Linux wheels look only where Red Hat keeps them
        options["ca_file"] = authorities
    if PYAV_VERSION < CHECKS_PLAYLISTS_FROM:
        options["format_whitelist"] = ",".join(av.formats_available - {"hls"})
    return options
