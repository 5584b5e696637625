"""Stored matches. Entries are only ever appended; the score is worked out again on opening."""

import hashlib
import math
import os
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from pathlib import Path, PureWindowsPath

from calibration.pictures import from_jpeg, to_jpeg
from messages import Message
from messages.errors import UnusableInputError
from referee.club.matches import Filing
from referee.games import GAMES
from referee.match.entries import Added, Entry, Seen
from referee.match.match import Match
from referee.match.records import result_of
from referee.match.setup import Setup
from referee.storage.codec import decoded, encoded
from referee.storage.database import now, transaction
from referee.storage.legacy import with_boards_set
from referee.surfaces.calibrating import Calibration
from vision.video.containers import recorded_at
from vision.video.files import check_readable

FINGERPRINT_BYTES = 1_000_000
LARGEST_ID = 2**63 - 1
IN_A_COMPETITION = "competition IN (SELECT id FROM competitions) AS has_competition"  # a backup may bring it back
VERSIONS = "started = (SELECT started FROM matches WHERE id = ?)"  # of one log, which backups may have brought


@dataclass(frozen=True)
class Origin:
    """Where a match's pictures came from: a live source, the files of a recording, or nowhere if it is kept by hand."""

    source: str | None = None  # never with a password
    files: tuple[str, ...] = ()
    from_s: float = 0.0
    to_s: float | None = None
    upload_name: str | None = None  # of a recording that came through the page, and is kept under another

    @classmethod
    def recorded(cls, paths: Sequence[Path], from_s: float = 0.0, to_s: float = math.inf) -> "Origin":
        return cls(None, tuple(str(path.resolve()) for path in paths), from_s, to_s if math.isfinite(to_s) else None)

    def covers(self, other: "Origin") -> bool:
        """Of two parts of one recording."""
        return self.from_s <= other.from_s and (self.to_s or math.inf) >= (other.to_s or math.inf)

    @property
    def has_lost_video(self) -> bool:
        return not all(map(os.path.isfile, self.files))

    @property
    def video_name(self) -> str:
        """Empty without a recording. A file's name need not be valid text."""
        name = self.upload_name or (PureWindowsPath(self.files[0]).name if self.files else "")
        return name.encode(errors="replace").decode()


@dataclass(frozen=True)
class StoredMatch:
    id: int
    log_id: int  # that of the first match in the same log
    match: Match
    origin: Origin
    started: datetime
    changed: datetime
    filing: Filing

    @property
    def key(self) -> str:
        """Of its log. It is the same on every computer, which a number is not."""
        return log_key(self.started)


def log_key(started: datetime) -> str:
    return f"{started:%Y%m%d-%H%M%S-%f}"


def filing_in(row: sqlite3.Row) -> Filing:
    played = (
        date.fromisoformat(row["played"])
        if row["played"]
        else datetime.fromisoformat(row["started"]).astimezone().date()
    )
    return Filing(played, None if row["counts"] is None else bool(row["counts"]), row["competition"])


def store(
    match: Match,
    origin: Origin,
    calibration: Calibration | None = None,
    *,
    played: date | None = None,
    competition: str | None = None,
) -> StoredMatch:
    """A new log, given by its first match. Live play needs the calibration in order to resume."""
    started, recording = now(), fingerprint(list(map(Path, origin.files))) if origin.files else None
    filmed = recorded_at(Path(origin.files[0])) if origin.files else datetime.now(UTC)
    filing = Filing(played or filmed.astimezone().date(), competition=competition)
    with transaction() as database:
        log_id = database.execute(
            "INSERT INTO matches (started, game, setup, scene, origin, recording, result) VALUES (?,?,?,?,?,?,'')",
            (started, match.game.name, *map(encoded, (match.setup, match.scene, origin)), recording),
        ).lastrowid
        assert log_id is not None
        values = filing.played.isoformat(), competition, log_id
        database.execute("UPDATE matches SET log = id, played = ?, competition = ? WHERE id = ?", values)
        _write_entries(database, log_id, match.entries, 0)
        if calibration:
            _write_calibration(database, log_id, calibration)
        when = datetime.fromisoformat(started)
        return _list_matches(database, StoredMatch(log_id, log_id, match, origin, when, when, filing))


def append(stored: StoredMatch, entries: Sequence[Entry]) -> StoredMatch:
    """The match with these added, once they are on the disk. Nothing is stored that cannot be read and scored."""
    read_back = [decoded(encoded(entry)) for entry in entries]
    extended = replace(stored, match=stored.match.extended(*read_back), changed=datetime.now(UTC))
    with transaction() as database:
        _write_entries(database, stored.log_id, entries, len(stored.match.entries))
        database.execute("UPDATE matches SET changed = ? WHERE log = ?", (now(), stored.log_id))
        if any(isinstance(entry, Seen) or (isinstance(entry, Added) and not entry.is_earlier) for entry in entries):
            database.execute("UPDATE matches SET refereed = changed WHERE id = ?", (stored.id,))
        return _list_matches(database, extended)


def is_up_to_date(stored: StoredMatch) -> bool:
    """Whether it is still there, and nobody else has changed it."""
    length = "SELECT count(*) FROM entries WHERE match = log"
    query = f"SELECT *, {IN_A_COMPETITION}, ({length}) AS length FROM matches WHERE id = ? AND NOT is_deleted"
    with transaction(writes=False) as database:
        row = database.execute(query, (stored.id,)).fetchone()
    if row is None:
        return False
    found = row["length"], decoded(row["setup"], Setup), decoded(row["origin"], Origin), _open_filing(row)
    first = stored.match.first_in_log
    return found == (len(first.entries), first.setup, stored.origin, stored.filing)


def rename_players(stored: StoredMatch, players: tuple[str, ...]) -> StoredMatch:
    return correct_setup(stored, replace(stored.match.setup, players=players))


def correct_setup(stored: StoredMatch, right: Setup) -> StoredMatch:
    """For every match in its log. A later one may have the same players in another order."""
    first, names = stored.match.first_in_log, stored.match.setup.players
    if len(right.sides) != len(first.setup.sides) or len(right.players) not in first.game.player_counts:
        raise UnusableInputError(Message("refusal.name_count", total=len(names)))
    seat = -first.setup.players.index(names[0]) % len(right.players)
    setup = replace(right.opened_by(seat), edition=first.setup.edition)
    corrected = Match(first.game, first.scene, setup, first.entries).holding(stored.match.first_number)
    named = now() if setup.players != first.setup.players else None
    ruled = now() if setup.rules != first.setup.rules else None
    with transaction() as database:
        database.execute(
            "UPDATE matches SET setup = ?, named = coalesce(?, named), ruled = coalesce(?, ruled) WHERE log = ?",
            (encoded(setup), named, ruled, stored.log_id),
        )
        return _list_matches(database, replace(stored, match=corrected))


def refile(match_id: int, played: date, counts: bool | None) -> None:
    with transaction() as database:
        database.execute(
            "UPDATE matches SET played = ?, counts = ? WHERE id = ?", (played.isoformat(), counts, match_id)
        )
        database.execute(
            "UPDATE matches SET filed = ? WHERE log = (SELECT log FROM matches WHERE id = ?)", (now(), match_id)
        )


def list_again(match_id: int) -> None:
    stored = load(match_id)
    with transaction() as database:
        _list_matches(database, stored)


def move_video(stored: StoredMatch, paths: Sequence[Path]) -> StoredMatch:
    """The caller has checked that these are the same files."""
    origin = replace(stored.origin, files=Origin.recorded(paths).files)
    with transaction() as database:
        database.execute("UPDATE matches SET origin = ? WHERE log = ?", (encoded(origin), stored.log_id))
    return replace(stored, origin=origin)


def save_calibration(stored: StoredMatch, source: str, calibration: Calibration) -> StoredMatch:
    """The camera and the calibration that a live match will resume with."""
    origin = Origin(source)
    with transaction() as database:
        _write_calibration(database, stored.id, calibration)
        database.execute("UPDATE matches SET origin = ? WHERE id = ?", (encoded(origin), stored.id))
    return replace(stored, origin=origin)


def load_calibration(stored: StoredMatch) -> Calibration:
    with transaction(writes=False) as database:
        (jpeg,) = database.execute("SELECT jpeg FROM pictures WHERE match = ?", (stored.id,)).fetchone()
    return Calibration(stored.match.game, stored.match.scene, from_jpeg(jpeg))


def row_of(database: sqlite3.Connection, match_id: int) -> sqlite3.Row:
    query = f"SELECT *, {IN_A_COMPETITION} FROM matches WHERE id = ? AND NOT is_deleted"
    row: sqlite3.Row | None = database.execute(query, (max(0, min(match_id, LARGEST_ID)),)).fetchone()
    if row is None:
        raise UnusableInputError(Message("storage.no_match", number=match_id))
    return row


def load(match_id: int) -> StoredMatch:
    with transaction(writes=False) as database:
        row = row_of(database, match_id)
        log = database.execute("SELECT entry FROM entries WHERE match = ? ORDER BY place", (row["log"],)).fetchall()
    try:
        entries = (decoded(entry) for (entry,) in log)
        match = with_boards_set(Match(GAMES[row["game"]], decoded(row["scene"]), decoded(row["setup"], Setup), entries))
        origin = decoded(row["origin"], Origin)
    except (KeyError, ValueError) as error:
        raise UnusableInputError(Message("storage.damaged_match")) from error
    started, changed = map(datetime.fromisoformat, (row["started"], row["changed"] or row["started"]))
    return StoredMatch(match_id, row["log"], match.holding(row["part"]), origin, started, changed, _open_filing(row))


def fingerprint(paths: Sequence[Path]) -> str:
    """From each file's size and beginning, which tell recordings apart without reading gigabytes."""
    digest = hashlib.sha256()
    for path in paths:
        check_readable(path)
        with path.open("rb") as file:
            digest.update(b"%d:%b" % (path.stat().st_size, file.read(FINGERPRINT_BYTES)))
    return digest.hexdigest()


def _open_filing(row: sqlite3.Row) -> Filing:
    """A match whose competition was deleted is a friendly."""
    return replace(filing_in(row), competition=row["competition"] if row["has_competition"] else None)


def _list_matches(database: sqlite3.Connection, stored: StoredMatch) -> StoredMatch:
    """Gives each match in the log its row. Live, what is played after the end is no match: nobody began one."""
    matches = stored.match.all_in_log if stored.origin.files else [stored.match]
    rows = database.execute("SELECT part, id, is_current FROM matches WHERE log = ?", (stored.log_id,)).fetchall()
    known = {row["part"]: row["id"] for row in rows}
    # A match that now opens with another shot keeps its number and its date.
    parts = {match.first_number for match in matches}
    for row in rows:
        if row["is_current"] and row["part"] not in parts and (new := parts - known.keys()):
            known[min(new, key=lambda part: abs(part - row["part"]))] = row["id"]
    database.execute(f"UPDATE matches SET is_current = 0 WHERE {VERSIONS}", (stored.log_id,))
    for match in matches:
        if (part := match.first_number) not in known:
            shared = "started, changed, game, setup, scene, origin, recording, log, played, named, ruled, filed"
            query = f"INSERT INTO matches ({shared}, result, part) SELECT {shared}, '', ? FROM matches WHERE id = ?"
            known[part] = database.execute(query, (part, stored.log_id)).lastrowid
        values = encoded(result_of(match)), part, known[part]
        database.execute("UPDATE matches SET result = ?, part = ?, is_current = 1 WHERE id = ?", values)
    own_id = known[stored.match.first_number]
    database.execute("UPDATE matches SET is_deleted = 0 WHERE id = ?", (own_id,))  # it may have been joined to that
    return replace(stored, id=own_id)


def _write_entries(database: sqlite3.Connection, log_id: int, entries: Sequence[Entry], first_place: int) -> None:
    rows = [(log_id, place, encoded(entry)) for place, entry in enumerate(entries, first_place)]
    database.executemany("INSERT INTO entries VALUES (?, ?, ?)", rows)


def _write_calibration(database: sqlite3.Connection, match_id: int, calibration: Calibration) -> None:
    database.execute("UPDATE matches SET scene = ? WHERE id = ?", (encoded(calibration.scene), match_id))
    database.execute("REPLACE INTO pictures VALUES (?, ?)", (match_id, to_jpeg(calibration.picture)))
