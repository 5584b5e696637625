"""The SQLite file: its tables, its format number, and what to tell a player when it fails."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

from messages import Message
from messages.errors import UnusableInputError
from referee.storage import data_folder

WAIT_FOR_OTHERS_S = 20.0
ROOM_BYTES = 8_000_000  # about a thousand shots
TOP_UP_BYTES = 1_000_000
JOURNAL_BYTES = 500_000
FORMAT_1 = (
    """CREATE TABLE matches (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        started TEXT NOT NULL,
        changed TEXT,
        refereed TEXT,
        game TEXT NOT NULL,
        setup TEXT NOT NULL,
        scene TEXT NOT NULL,
        origin TEXT NOT NULL,
        result TEXT NOT NULL,
        recording TEXT,
        first_shot_s INTEGER
    )""",
    """CREATE TABLE entries (
        match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
        place INTEGER NOT NULL,
        entry TEXT NOT NULL,
        PRIMARY KEY (match, place)
    )""",
    """CREATE TABLE pictures (
        match INTEGER PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
        jpeg BLOB NOT NULL
    )""",
)
FORMAT_2 = ("ALTER TABLE matches ADD COLUMN is_paused INTEGER NOT NULL DEFAULT 0",)
# `is_paused` and `first_shot_s` are no longer used. SQLite before 3.35 cannot drop a column.
FORMAT_3 = (
    "ALTER TABLE matches ADD COLUMN log INTEGER REFERENCES matches ON DELETE CASCADE",  # the match with its entries
    "ALTER TABLE matches ADD COLUMN part INTEGER NOT NULL DEFAULT 0",  # the number of the event that opens it
    "ALTER TABLE matches ADD COLUMN is_current INTEGER NOT NULL DEFAULT 1",  # not scored again, or joined to another
    "ALTER TABLE matches ADD COLUMN is_deleted INTEGER NOT NULL DEFAULT 0",  # while others of its log remain
    """UPDATE matches SET log = id, setup = '{"edition":1,' || substr(setup, 2)""",
    "CREATE INDEX starts ON matches (started)",
    "CREATE UNIQUE INDEX parts ON matches (log, part)",
    """INSERT INTO entries
        SELECT id, (SELECT count(*) FROM entries WHERE match = id), '{"kind":"paused","fields":{"time_s":0}}'
        FROM matches WHERE is_paused""",
    "ALTER TABLE matches ADD COLUMN played TEXT",  # the date, where that is not the day on which it was started here
    "ALTER TABLE matches ADD COLUMN counts INTEGER",
    "ALTER TABLE matches ADD COLUMN competition TEXT",
    "ALTER TABLE matches ADD COLUMN filed TEXT",  # when its date, or whether it counts, was last changed
    "CREATE TABLE competitions (id TEXT PRIMARY KEY, competition TEXT NOT NULL, changed TEXT NOT NULL)",
    "CREATE TABLE renamings (id INTEGER PRIMARY KEY, renaming TEXT NOT NULL)",
    "CREATE TABLE room (filling BLOB)",
)
FORMAT_4 = "ALTER TABLE matches ADD COLUMN named TEXT", "UPDATE matches SET named = filed"  # `filed`, for its set-up
FORMAT_5 = "ALTER TABLE matches ADD COLUMN ruled TEXT", "UPDATE matches SET ruled = named"  # `named`, for its rules
MIGRATIONS = FORMAT_1, FORMAT_2, FORMAT_3, FORMAT_4, FORMAT_5  # each leads to its format from the one before
FORMAT = len(MIGRATIONS)

_writing = ContextVar[dict[Path, sqlite3.Connection | None]]("writing")  # each thread has its own connections


class StorageError(UnusableInputError):
    """The matches cannot be read or written just now."""


def database_file() -> Path:
    return data_folder() / "matches.sqlite"


@contextmanager
def transaction(*, writes: bool = True, other_file: Path | None = None) -> Iterator[sqlite3.Connection]:
    """All of it is on the disk when this ends, or none of it. One inside a writing one is part of that."""
    path = other_file or database_file()
    if outer := _writing.get({}).get(path):
        yield outer
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=WAIT_FOR_OTHERS_S, isolation_level=None)) as database, database:
            database.row_factory = sqlite3.Row
            database.execute("PRAGMA foreign_keys = ON")
            database.execute("PRAGMA synchronous = FULL")
            database.execute("PRAGMA journal_mode = PERSIST")  # a full disk has no room for a new journal
            is_current = _format_of(database) == FORMAT
            database.execute("BEGIN" if is_current and not writes else "BEGIN IMMEDIATE")
            if not is_current:
                _bring_up_to_date(database, path)
            token = _writing.set({**_writing.get({}), path: database if writes else None})
            try:
                yield database
            finally:
                _writing.reset(token)
    except OSError as error:
        raise StorageError(Message("storage.no_folder", path=str(path.parent), cause=str(error.strerror))) from error
    except sqlite3.DatabaseError as error:
        raise StorageError(_explained(error, path)) from error


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def keep_room() -> None:
    """Keeps free pages in the file, so that a match goes on when the disk fills."""
    with transaction(writes=False) as database:
        pages, page_bytes = database.execute("SELECT * FROM pragma_freelist_count, pragma_page_size").fetchone()
    if pages * page_bytes < ROOM_BYTES - TOP_UP_BYTES:
        with transaction() as database:
            if shutil.disk_usage(data_folder()).free < ROOM_BYTES:
                raise StorageError(Message("storage.full"))
            row = database.execute("INSERT INTO room VALUES (zeroblob(?))", (ROOM_BYTES,)).lastrowid
        with transaction() as database:
            with database.blobopen("room", "filling", row or 0) as filling:
                filling.write(b"\1" * JOURNAL_BYTES)  # the journal keeps the size that this gives it
            database.execute("PRAGMA secure_delete = OFF")
            database.execute("DELETE FROM room")


def _format_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _bring_up_to_date(database: sqlite3.Connection, path: Path) -> None:
    found = _format_of(database)
    if found > FORMAT:
        raise StorageError(Message("storage.newer", path=str(path)))
    if found < FORMAT:
        for statement in chain(*MIGRATIONS[found:]):
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {FORMAT}")


def _explained(error: sqlite3.DatabaseError, path: Path) -> Message:
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if primary_code == sqlite3.SQLITE_FULL:
        return Message("storage.full")
    if primary_code == sqlite3.SQLITE_CONSTRAINT:
        return Message("storage.changed")
    if primary_code == sqlite3.SQLITE_BUSY:
        return Message("storage.held", path=str(path))
    if primary_code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return Message("storage.damaged", path=str(path))
    return Message("storage.unwritable", path=str(path), cause=str(error))
