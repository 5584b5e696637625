"""Scoring a recording that came through the page."""

import logging
import shutil
from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Event

from messages import Message, Text
from messages.errors import Refusal, UnusableInputError
from referee.scoring.recording import VideoScorer
from referee.scoring.settings import Settings
from referee.scoring.work import Task, WorkQueue
from referee.storage.archive import scorings_of, uploads_in_use
from referee.storage.database import StorageError
from referee.storage.locks import is_locked, lock
from referee.storage.matches import store
from referee.storage.uploads import (
    UploadNote,
    keep_upload,
    new_name,
    note_of,
    remove_upload,
    upload_names,
    uploads_folder,
)

GIGABYTE = 10**9
MOST_VIDEO_BYTES = 100 * GIGABYTE  # three hours of 4K from a phone
SPARE_BYTES = GIGABYTE // 2  # so that matches can still be stored
MOST_REMEMBERED = 20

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
    """Its file is kept with its match, for the replays. A new one that is refused or cancelled leaves nothing."""

    def __init__(
        self, note: UploadNote, sizes: Sequence[int] = (), *, is_a_guests: bool = False, name: str | None = None
    ) -> None:
        """With `name`, of one that is here already."""
        self.id, self.note, self.sizes, self.is_a_guests = name or new_name(), note, sizes, is_a_guests
        self.is_awaited = self._is_new = name is None
        self.match_ids: list[int] = []
        self.refusal: Text | None = None
        self._scorer: VideoScorer | None = None
        self._task: Task[None] | None = None

    @property
    def share_done(self) -> float:
        return self._scorer.share_done if self._scorer else 0.0

    def score(self, work: WorkQueue, received: Sequence[Path] = ()) -> None:
        """If the referee is closed before it is done, the file stays, and is offered again."""
        held = lock(self.id)
        try:
            if received:
                keep_upload(received, self.id, self.note)
            self._task = work.submit(self._run, is_long=True)
        except BaseException:
            held.release()
            raise
        self._task.future.add_done_callback(lambda _: held.release())

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
            with suppress(CancelledError):
                self._task.future.result()
        if not self.match_ids:
            self._refuse(Message("upload.cancelled"))

    def _run(self, stop: Event) -> None:
        names, setup = self.note.names_by_path(self.id), self.note.setup
        try:
            self._scorer = VideoScorer(
                [*names], Settings(players=setup.players, game=self.note.game, rules=setup.rules)
            )
            first, *_ = self._scorer.run(stop=stop)
            log_id = store(first, replace(self._scorer.origin, upload_name=self.note.name)).log_id
            self.match_ids = sorted(each.id for each in scorings_of([*names]) if each.log_id == log_id)
        except StorageError as refusal:
            self.refusal = refusal.text  # which is no fault of the video, so that stays
        except UnusableInputError as refusal:
            self._refuse(renamed(refusal.text, names))
        except CancelledError:
            raise
        except Exception:
            log.exception("The referee failed on this recording. Please report this:")
            self._refuse(Message("upload.failed"))

    def _refuse(self, refusal: Text) -> None:
        if self._is_new:  # an older one may be the only copy
            remove_upload(self.id)
        self.refusal = refusal


class Uploads:
    """The latest ones, for the pages that wait for them."""

    def __init__(self) -> None:
        self._latest: deque[Upload] = deque(maxlen=MOST_REMEMBERED)

    @property
    def guests_matches(self) -> list[int]:
        return [each for upload in self._latest.copy() if upload.is_a_guests for each in upload.match_ids]

    def add(self, upload: Upload) -> Upload:
        self._latest.appendleft(upload)
        return upload

    def get(self, upload_id: str) -> Upload:
        if (found := next((each for each in self._latest.copy() if each.id == upload_id), None)) is None:
            raise UnusableInputError(Message("upload.forgotten"))
        return found

    def take_up(self, upload_id: str) -> Upload:
        """One of the `unscored`."""
        if (note := unscored().get(upload_id)) is None:
            raise UnusableInputError(Message("refusal.stale"))
        return self.add(Upload(note, name=upload_id))


def unscored() -> dict[str, UploadNote]:
    """The videos that came through the page, have no match, and are not being scored."""
    idle = {name for name in upload_names() if not is_locked(name)}
    return {name: note_of(name) for name in sorted(idle - uploads_in_use())} if idle else {}


def renamed(refusal: Refusal, names: Mapping[Path, str]) -> Refusal:
    """In terms of the files as the user knows them."""
    if not isinstance(refusal, Message):
        return refusal
    known: dict[Text | float, str] = {path.name: name for path, name in names.items()}
    return Message(refusal.code, **{key: known.get(value, value) for key, value in refusal.values})
