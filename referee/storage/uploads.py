"""The videos that came through the page. Each has a note beside it, so that it can be scored after any restart."""

import re
import secrets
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


def uploads_folder() -> Path:
    return data_folder() / "recordings"


def new_name() -> str:
    return secrets.token_hex(8)


def upload_names() -> set[str]:
    """Other files in that folder are not the referee's."""
    return {path.name for path in uploads_folder().glob("*") if NAME.fullmatch(path.name)}


def keep_upload(received: Path, name: str, note: UploadNote) -> None:
    _note_path(name).write_text(encoded(note), encoding="utf-8")
    received.replace(uploads_folder() / name)


def note_of(name: str) -> UploadNote:
    with suppress(OSError, ValueError):
        note: UploadNote = decoded(_note_path(name).read_text(encoding="utf-8"), UploadNote)
        return note
    return UploadNote(name)


def remove_upload(name: str) -> None:
    """One that is open elsewhere, on Windows, stays, and is offered as a video that has no match."""
    if NAME.fullmatch(name):
        with suppress(OSError):
            (uploads_folder() / name).unlink(missing_ok=True)
            _note_path(name).unlink(missing_ok=True)


def _note_path(name: str) -> Path:
    return uploads_folder() / f"{name}.json"
