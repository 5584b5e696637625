"""Which matches, uploads and scratch folders are in use. A club may run several referees with one data folder."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from messages import Message
from messages.errors import UnusableInputError
from referee.storage import data_folder
from referee.storage.database import StorageError

PATIENCE_S = 0.2  # whoever only asks about a claim holds it for a moment


class LockedError(UnusableInputError):
    """Another referee is using this."""


def lock(name: int | str, patience_s: float = PATIENCE_S) -> BaseFileLock:
    """Held until it is released, or until the process ends in any way."""
    folder = data_folder() / "running"
    held = FileLock(folder / f"{name}.lock", thread_local=False)
    try:
        held.acquire(timeout=patience_s)
    except Timeout as error:
        raise LockedError(Message("storage.claimed")) from error
    except OSError as error:
        raise StorageError(Message("storage.no_folder", path=str(folder), cause=str(error.strerror))) from error
    return held


def check_unlocked(name: int | str) -> None:
    lock(name).release()


def is_locked(name: int | str) -> bool:
    try:
        lock(name, patience_s=0).release()
    except LockedError:
        return True
    return False


def note_table(match_id: int, number: int | None) -> None:
    """On whose scoreboard it is. That outlasts a crash, and is no reason to stop play if it cannot be written."""
    with suppress(OSError):
        if number:
            _table_note(match_id).write_bytes(bytes([number]))
        else:
            _table_note(match_id).unlink()


def table_left_at(match_id: int) -> int | None:
    """The one that had this match when the referee stopped."""
    with suppress(OSError, IndexError):
        return _table_note(match_id).read_bytes()[0]
    return None


def _table_note(match_id: int) -> Path:
    return data_folder() / "running" / f"{match_id}.table"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """In the data folder, so that what a kill leaves behind can be found again."""
    name = f"scratch-{secrets.token_hex(8)}"
    held, folder = lock(name), data_folder() / "running" / name
    try:
        folder.mkdir()
        yield folder
    finally:
        held.release()
        _remove(folder)


def clear_scratch_folders() -> None:
    """Those of referees that no longer run."""
    with suppress(StorageError):
        for path in list((data_folder() / "running").glob("scratch-*")):
            if not is_locked(path.stem):
                _remove(path.with_suffix(""))


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.with_suffix(".lock").unlink()
