"""Checks that every input file gets before it is opened."""

from pathlib import Path

from messages import Message
from messages.errors import UnusableInputError

MOST_PHOTO_PIXELS = 210_000_000  # the largest phone sensors have 200 million
MOST_VIDEO_PIXELS = 36_000_000  # 8K


def check_readable(path: Path, *, may_be_empty: bool = False) -> None:
    try:
        if path.is_dir():
            raise UnusableInputError(Message("file.folder", name=str(path)))
        with path.open("rb") as file:
            empty = not file.read(1)
    except FileNotFoundError as error:
        raise UnusableInputError(Message("file.missing", name=str(path))) from error
    except OSError as error:
        raise UnusableInputError(Message("file.unreadable", name=str(path), cause=str(error.strerror))) from error
    if empty and not may_be_empty:
        raise UnusableInputError(Message("file.empty", name=path.name))
