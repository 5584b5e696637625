"""From SOURCE, as it is typed, to a source."""

import os
import re

from messages import Message
from messages.errors import UnusableInputError
from vision.video.sources.camera import Webcam, cameras
from vision.video.sources.source import VideoSource
from vision.video.sources.stream import Stream

CAMERA = re.compile(r"(?:/dev/video)?([0-9]{1,2})")
# Also an address that lacks its scheme or a slash, which must not be quoted back as a missing file.
ADDRESS = re.compile(r"[a-z][a-z0-9+]+:/|[^/\\]*:.*@", re.IGNORECASE)


def live_source(text: str | None) -> VideoSource | None:
    """The camera or stream that this names, or None for a file. With no text, the first camera."""
    if text is None:
        if not (found := cameras()):
            raise UnusableInputError(Message("start.no_camera"))
        return Webcam(next(iter(found)))
    if number := CAMERA.fullmatch(text):
        return Webcam(int(number[1]))
    if ADDRESS.match(text) and not os.path.exists(text):  # noqa: PTH110  # Path.exists raises at a very long name
        return Stream(text)
    return None
