"""Writing results whole or not at all, and never over an input."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av

from calibration.errors import UnusableInputError
from referee.games.game import Json

SIGNATURE = "table-referee"  # in the pictures and videos that it saves
EXIF_SOFTWARE = 0x0131
PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".heic"}
VIDEO_SUFFIXES = {
    ".mp4",
    ".m4v",
    ".mov",
    ".mkv",
    ".webm",
    ".avi",
    ".mts",
    ".m2ts",
    ".ts",
    ".mpg",
    ".wmv",
    ".flv",
    ".3gp",
}


@contextmanager
def refusing_impossible_names() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnusableInputError(f"{error.filename} cannot be used: {error.strerror}. Choose another name.") from error


@refusing_impossible_names()
def check_output(path: Path, inputs: Iterable[Path]) -> None:
    """Call before the work starts, so that no time is spent on a result that cannot be kept."""
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise UnusableInputError(f"{path} is an input, and would be overwritten. Choose another name for the result.")
    if _is_footage(path):
        raise UnusableInputError(f"{path} is a video or photo, and would be overwritten. Name a file for the result.")
    if path.is_dir():
        raise UnusableInputError(f"{path} is a folder. Give a file name for the result.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)) and not _is_stream(path):
        raise UnusableInputError(f"{path} cannot be written. Choose a folder that you may write to.")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which replaces the real one only if all goes well."""
    if _is_stream(path):
        yield path
        return
    path = path.resolve()
    part = path.with_name(f".{path.stem[:100]}.{os.getpid()}.part{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield part
            part.replace(path)
        finally:
            part.unlink(missing_ok=True)
    except OSError as error:
        raise UnusableInputError(
            f"{path} could not be written: {error.strerror}. Free some space, or choose another place."
        ) from error


def save_json(path: Path, content: Json) -> None:
    with whole_file(path) as part:
        part.write_text(json.dumps(content, ensure_ascii=False, indent=1) + "\n", encoding="utf-8", errors="replace")


def numbered(path: Path, number: int) -> Path:
    """Where the result of a recording's first, second, … match goes."""
    return path if number == 1 else path.with_stem(f"{path.stem}-{number}")


def _is_footage(path: Path) -> bool:
    """Somebody's own, as when `--json *.mp4` takes the first video for the result."""
    suffix = path.suffix.lower()
    if suffix not in PHOTO_SUFFIXES | VIDEO_SUFFIXES or not path.is_file() or not path.stat().st_size:
        return False
    with suppress(OSError, av.FFmpegError):
        if suffix in PHOTO_SUFFIXES:
            from PIL import Image

            with Image.open(path) as image:
                return image.getexif().get(EXIF_SOFTWARE) != SIGNATURE
        with av.open(str(path.absolute()), metadata_errors="ignore") as video:
            return video.metadata.get("comment") != SIGNATURE
    return True


def _is_stream(path: Path) -> bool:
    """A pipe or a terminal, which cannot be replaced."""
    return path.is_fifo() or path.is_char_device()
