"""The user's own files. Results are written whole or not at all, and never over an input."""

import errno
import glob
import itertools
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from messages import Message
from messages.errors import UnusableInputError
from referee.games.kikkeren.announcements import Announcements, opens_with_figures, parse_announcements
from referee.match.sheet import Json
from vision.video.files import check_readable

SIGNATURE = "table-referee"  # in the pictures and videos that it saves
LONGEST_NAME = 255
MOST_TEXT_BYTES = 1_000_000
ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
EXIF_SOFTWARE = 0x0131
OWN_HEADER = re.compile(rb"\W*shot\W+start_s\W")  # of a match's CSV, also once a spreadsheet has saved it
ANNOUNCEMENTS_SUFFIXES = (".txt", ".csv", ".tsv")
STORE_SUFFIXES = {".zip", ".sqlite"}  # backups and the database
PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".heic"}
VIDEO_SUFFIXES = {f".{each}" for each in "mp4 m4v mov mkv webm avi mts m2ts ts mpg wmv flv 3gp".split()}  # noqa: SIM905


def read_announcements(path: Path) -> Announcements:
    return parse_announcements(_text_of(path), path.name)


def _text_of(path: Path) -> str:
    from charset_normalizer import from_bytes

    check_readable(path, may_be_empty=True)
    with path.open("rb") as file:
        data = file.read(MOST_TEXT_BYTES + 1)
    if len(data) > MOST_TEXT_BYTES:
        raise UnusableInputError(Message("announcements.too_large", name=path.name))
    decoded = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0).best()
    text = "\0" if decoded is None else str(decoded)
    if "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        raise UnusableInputError(Message("announcements.no_text", name=path.name))
    return text


@contextmanager
def refusing_impossible_names() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnusableInputError(
            Message("output.bad_name", path=str(error.filename), cause=str(error.strerror))
        ) from error


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Call before the work starts, so that no time is spent on a result that cannot be kept."""
    # An archive has thousands of files, so each output is compared only with the input that it could be.
    known = {_identity(path): path for path in inputs}
    taken: set[str] = set()
    for path in outputs:
        check_place(path, filter(None, [known.get(_identity(path))]))
        if sys.platform == "win32" and path.is_file():  # elsewhere an open file can be replaced
            try:
                path.open("r+b").close()
            except PermissionError as error:
                raise UnusableInputError(Message("output.held", path=str(path))) from error
        if (key := os.path.realpath(path).casefold()) in taken:  # many disks ignore letter case
            raise UnusableInputError(Message("output.clash", path=str(path)))
        taken.add(key)


@refusing_impossible_names()
def check_place(path: Path, inputs: Iterable[Path]) -> None:
    """That a result may go here, and costs nothing that is there now."""
    if len(path.name) > LONGEST_NAME:  # which Windows may report as a file that is merely not there yet
        raise UnusableInputError(Message("output.long_name", path=str(path)))
    with suppress(FileNotFoundError, NotADirectoryError):
        path.stat()  # from Python 3.14, `exists` says nothing of a name that is impossible
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise UnusableInputError(Message("output.is_input", path=str(path)))
    if _is_footage(path):
        raise UnusableInputError(Message("output.is_footage", path=str(path)))
    if _has_announcements(path):
        raise UnusableInputError(Message("output.holds_announcements", path=str(path)))
    if path.suffix.lower() in STORE_SUFFIXES and path.is_file():
        raise UnusableInputError(Message("output.holds_matches", path=str(path)))
    if path.is_dir():
        raise UnusableInputError(Message("output.is_folder", path=str(path)))
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)) and not _is_stream(path):
        raise UnusableInputError(Message("output.forbidden", path=str(path)))


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which replaces the real one only if all goes well."""
    try:
        if _is_stream(path):
            yield path
            return
        path = path.resolve()
        part = path.with_name(f".{path.stem[:100]}.{os.getpid()}.part{path.suffix}")
        path.parent.mkdir(parents=True, exist_ok=True)
        for left in path.parent.glob(f".{glob.escape(path.stem[:100])}.[0-9]*.part{glob.escape(path.suffix)}"):
            with suppress(OSError):
                left.unlink()  # by a run that was killed
        try:
            yield part
            _put_in_place(part, path)
        finally:
            part.unlink(missing_ok=True)
    except OSError as error:
        code = "output.no_room" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "output.failed"
        raise UnusableInputError(Message(code, path=str(path), cause=str(error.strerror))) from error


def _put_in_place(part: Path, path: Path) -> None:
    try:
        part.replace(path)
    except PermissionError as error:  # on Windows, as long as Excel or a video player has it open
        beside = part.rename(unused_name(path))
        raise UnusableInputError(Message("output.held_beside", path=str(path), other=beside.name)) from error


def save_json(path: Path, content: Json) -> None:
    with whole_file(path) as part:
        part.write_text(json.dumps(content, ensure_ascii=False, indent=1) + "\n", encoding="utf-8", errors="replace")


def unused_name(path: Path) -> Path:
    """This one if no file has it, or else "NAME (2)" or the like."""
    others = (path.with_stem(f"{path.stem} ({number})") for number in itertools.count(2))
    return next(name for name in itertools.chain([path], others) if not name.is_file())


def file_in(place: Path, name: str) -> Path:
    """The place itself, unless that is a folder."""
    return place / name if os.path.isdir(place) else place  # noqa: PTH112 - never raises


def numbered(path: Path, number: int) -> Path:
    """Where the result of a recording's first, second, … match goes."""
    return path if number == 1 else path.with_stem(f"{path.stem}-{number}")


def is_own_result(path: Path) -> bool:
    """Whether the referee saved this picture, video or CSV."""
    from av import FFmpegError
    from PIL import Image

    from vision.video.containers import open_file

    with suppress(OSError, FFmpegError):
        if path.suffix.lower() in ANNOUNCEMENTS_SUFFIXES:
            with path.open("rb") as file:
                return bool(OWN_HEADER.match(file.read(100)))
        if path.suffix.lower() in PHOTO_SUFFIXES:
            with Image.open(path) as image:
                return image.getexif().get(EXIF_SOFTWARE) == SIGNATURE
        with open_file(path) as video:
            return video.metadata.get("comment") == SIGNATURE
    return False


def _is_footage(path: Path) -> bool:
    """Somebody's own, as when `--json *.mp4` takes the first video for the result."""
    is_named_so = path.suffix.lower() in PHOTO_SUFFIXES | VIDEO_SUFFIXES
    return is_named_so and path.is_file() and path.stat().st_size > 0 and not is_own_result(path)


def _has_announcements(path: Path) -> bool:
    if path.suffix.lower() in ANNOUNCEMENTS_SUFFIXES and path.is_file() and not is_own_result(path):
        with suppress(UnusableInputError):
            return opens_with_figures(_text_of(path))
    return False


def _is_stream(path: Path) -> bool:
    """A pipe or a terminal, which cannot be replaced."""
    return path.is_fifo() or path.is_char_device()


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
