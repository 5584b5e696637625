"""Scoring a recording that came through the page, on a thread of its own."""

import logging
import secrets
import shutil
import threading
from dataclasses import replace
from pathlib import Path

from messages import Message, Text
from messages.errors import UnusableInputError
from referee.scoring.options import Options
from referee.scoring.recording import Scoring
from referee.storage.archive import forgetting_uploads
from referee.storage.home import uploads_folder
from referee.storage.matches import Origin, save_scored

GIGABYTE = 10**9
MOST_VIDEO_BYTES = 100 * GIGABYTE  # three hours of 4K from a phone
SPARE_BYTES = GIGABYTE // 2  # so that matches can still be stored

log = logging.getLogger(__name__)


def check_room(size: int) -> None:
    if size > MOST_VIDEO_BYTES:
        raise UnusableInputError(Message("upload.too_large", most=MOST_VIDEO_BYTES // GIGABYTE))
    try:
        uploads_folder().mkdir(parents=True, exist_ok=True)
        lacking = size + SPARE_BYTES - shutil.disk_usage(uploads_folder()).free
    except OSError as error:
        raise UnusableInputError(
            Message("storage.no_folder", path=str(uploads_folder()), cause=str(error.strerror))
        ) from error
    if lacking > 0:
        raise UnusableInputError(Message("upload.no_room", gigabytes=round(lacking / GIGABYTE + 0.05, 1)))


class Upload:
    """Its file is kept with its match, for replays and the video. If no match comes of it, nothing is left."""

    def __init__(self, name: str, size: int, options: Options, *, is_a_guests: bool) -> None:
        check_room(size)
        self.is_a_guests = is_a_guests
        self.id, self.name, self.size = secrets.token_hex(8), name, size
        self.path = uploads_folder() / self.id  # the name is the user's, and no part of any path
        self.match_ids: list[int] = []
        self.refusal: Text | None = None
        self._options = options
        self._scoring: Scoring | None = None
        self._is_cancelled = False
        self._thread = threading.Thread(target=self._run, name="upload", daemon=True)

    @property
    def is_being_scored(self) -> bool:
        return self._thread.is_alive()

    @property
    def share_done(self) -> float:
        return self._scoring.share_done if self._scoring else 0.0

    def score(self) -> None:
        self._thread.start()

    def cancel(self) -> None:
        self._is_cancelled = True
        if self._scoring:
            self._scoring.is_cancelled = True
        if self.is_being_scored:
            self._thread.join()

    def _run(self) -> None:
        try:
            self._scoring = Scoring([self.path], self._options)
            self._scoring.is_cancelled = self._is_cancelled
            origin = replace(Origin.recorded([self.path]), upload_name=self.name)
            matches = self._scoring.run()
            with forgetting_uploads():  # an earlier copy, whose match this replaces
                stored = [save_scored(match, origin).id for match in matches]
            self.match_ids = stored
        except UnusableInputError as refusal:
            self.refusal = renamed(refusal.text, self.path, self.name)
        except KeyboardInterrupt:
            self.refusal = Message("upload.cancelled")
        except Exception:
            log.exception("The referee failed on this recording. Please report this:")
            self.refusal = Message("upload.failed")
        if not self.match_ids:
            self.path.unlink(missing_ok=True)


def renamed(refusal: Text, path: Path, name: str) -> Text:
    """In terms of the file as the user knows it."""
    if not isinstance(refusal, Message):
        return refusal
    return Message(refusal.code, **{key: name if value == path.name else value for key, value in refusal.values})
