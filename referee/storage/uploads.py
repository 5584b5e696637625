"""The videos that came through the page. Each has a note beside it, so that it can be scored after any restart."""

import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from referee.match.setup import Setup
from referee.storage import data_folder
from referee.storage.codec import decoded, encoded

NAME = re.compile(r"[0-9a-f]{16}")  # the user's own name for a file is no part of any path


@dataclass(frozen=True)
class UploadNote:
    name: str  # as the user knows it
    game: str | None = None
    setup: Setup = field(default_factory=Setup)
    later_names: tuple[str, ...] = ()  # of a recording in several files

    def names_by_path(self, name: str) -> dict[Path, str]:
        """Its files in order, if it is kept under this name."""
        later = {f"{name}.{number}": each for number, each in enumerate(self.later_names, 2)}
        return {uploads_folder() / kept: known for kept, known in ({name: self.name} | later).items()}


def uploads_folder() -> Path:
    return data_folder() / "recordings"


def new_name() -> str:
    return secrets.token_hex(8)


def upload_names() -> set[str]:
    """Other files in that folder are not the referee's."""
    return {path.name for path in uploads_folder().glob("*") if NAME.fullmatch(path.name)}


def keep_upload(received: Sequence[Path], name: str, note: UploadNote) -> None:
    """The first file goes last, since the recording is known by that."""
    _note_path(name).write_text(encoded(note), encoding="utf-8")
    for part, path in reversed(list(zip(received, note.names_by_path(name), strict=True))):
        part.replace(path)


def note_of(name: str) -> UploadNote:
    with suppress(OSError, ValueError):
        note: UploadNote = decoded(_note_path(name).read_text(encoding="utf-8"), UploadNote)
        return note
    return UploadNote(name)


def remove_upload(name: str) -> None:
    """One that is open elsewhere, on Windows, stays, and is offered as a video that has no match."""
    if NAME.fullmatch(name):
        with suppress(OSError):
            for path in (*note_of(name).names_by_path(name), _note_path(name)):
                path.unlink(missing_ok=True)


def _note_path(name: str) -> Path:
    return uploads_folder() / f"{name}.json"
