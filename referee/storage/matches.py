"""Stored matches. Entries are only ever appended; the score is worked out again on opening."""

import hashlib
import math
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from calibration.errors import UnusableInputError
from referee.games.registry import GAMES
from referee.match import Match
from referee.rules.entries import Entry, Seen
from referee.rules.sheet import Setup, Status
from referee.storage.codec import decoded, encoded
from referee.storage.database import transaction
from referee.storage.jpeg import from_jpeg, to_jpeg
from referee.survey import Survey
from vision.events import Notice
from vision.files import check_readable
from vision.scene import Scene

if TYPE_CHECKING:
    from referee.scoring import Options

FINGERPRINT_BYTES = 1_000_000
MOST_LISTED = 200


@dataclass(frozen=True)
class Origin:
    """Where a match's pictures came from: a live source, or the files of a scored recording."""

    source: str | None = None  # never with a password
    files: tuple[str, ...] = ()
    from_s: float = 0.0
    to_s: float | None = None


@dataclass(frozen=True)
class Result:
    """Kept beside the entries, so that listing matches need not score them all."""

    sides: tuple[str, ...]
    scores: tuple[int, ...]
    status: Status


@dataclass(frozen=True)
class Listing:
    id: int
    started: str
    game: str
    origin: Origin
    result: Result


@dataclass(frozen=True)
class Stored:
    id: int
    match: Match
    origin: Origin


def save_live(match: Match, source: str, survey: Survey) -> Stored:
    with transaction() as database:
        stored = _insert(database, match, Origin(source))
        _write_survey(database, stored.id, survey)
    return stored


def save_scored(match: Match, paths: Sequence[Path], options: "Options") -> Stored:
    """Replaces an earlier scoring of the same match, unless somebody has corrected that."""
    files = tuple(str(path.resolve()) for path in paths)
    origin = Origin(None, files, options.from_s, options.to_s if math.isfinite(options.to_s) else None)
    key = _fingerprint(paths), round(match.calls[0].shot.start_s) if match.calls else None
    with transaction() as database:
        database.execute("DELETE FROM matches WHERE recording = ? AND first_shot_s IS ? AND changed IS NULL", key)
        stored = _insert(database, match, origin)
        database.execute("UPDATE matches SET recording = ?, first_shot_s = ? WHERE id = ?", (*key, stored.id))
    return stored


def append(stored: Stored, added: Sequence[Entry | Notice]) -> Stored:
    """The match with these added, once they are on the disk. The match that was given is left as it was."""
    before = stored.match
    match = _match_of(before.game.name, before.scene, before.setup, [*_log(before), *added])
    with transaction() as database:
        _write_log(database, stored.id, added, len(_log(before)))
        database.execute("UPDATE matches SET result = ?, changed = ? WHERE id = ?", (_result(match), _now(), stored.id))
        if any(isinstance(entry, Seen) for entry in added):
            database.execute("UPDATE matches SET refereed = changed WHERE id = ?", (stored.id,))
    return Stored(stored.id, match, stored.origin)


def rename_players(stored: Stored, players: tuple[str, ...]) -> Stored:
    before = stored.match
    if len(players) != len(before.setup.players):
        raise UnusableInputError(
            f"This match was scored for {len(before.setup.players)} players. Name that many, or score it again."
        )
    match = _match_of(before.game.name, before.scene, replace(before.setup, players=players), _log(before))
    with transaction() as database:
        values = encoded(match.setup), _result(match), stored.id
        database.execute("UPDATE matches SET setup = ?, result = ? WHERE id = ?", values)
    return replace(stored, match=match)


def save_survey(match_id: int, survey: Survey) -> None:
    """The calibration that a live match will resume with."""
    with transaction() as database:
        _write_survey(database, match_id, survey)


def load_survey(stored: Stored) -> Survey:
    with transaction() as database:
        (jpeg,) = database.execute("SELECT jpeg FROM pictures WHERE match = ?", (stored.id,)).fetchone()
    return Survey(stored.match.game, stored.match.scene, from_jpeg(jpeg))


def load(match_id: int) -> Stored:
    with transaction() as database:
        row = database.execute("SELECT * FROM matches WHERE id = ?", (match_id,)).fetchone()
        log = database.execute("SELECT entry FROM entries WHERE match = ? ORDER BY place", (match_id,)).fetchall()
    if row is None:
        raise UnusableInputError("There is no such match. Choose one from the list.")
    try:
        entries = [decoded(entry) for (entry,) in log]
        match = _match_of(row["game"], decoded(row["scene"]), decoded(row["setup"], Setup), entries)
        return Stored(match_id, match, decoded(row["origin"], Origin))
    except (KeyError, ValueError) as error:
        raise UnusableInputError("That match is damaged, or is from a newer referee. Update this one.") from error


def latest_live() -> Stored | None:
    """The live match that was last begun or had a shot."""
    return _first("recording IS NULL ORDER BY coalesce(refereed, started) DESC, id DESC")


def latest_scored(paths: Sequence[Path]) -> Stored | None:
    """The first match of this recording, as corrected, or else as last scored. The files may have moved."""
    return _first(
        "recording = ? ORDER BY first_shot_s NULLS LAST, changed DESC NULLS LAST, id DESC", _fingerprint(paths)
    )


def listings() -> list[Listing]:
    """The newest first."""
    with transaction() as database:
        rows = database.execute(
            "SELECT id, started, game, origin, result FROM matches ORDER BY id DESC LIMIT ?", (MOST_LISTED,)
        ).fetchall()
    return [
        Listing(match_id, started, game, decoded(origin, Origin), decoded(result, Result))
        for match_id, started, game, origin, result in rows
    ]


def _first(condition: str, *values: str) -> Stored | None:
    with transaction() as database:
        row = database.execute(f"SELECT id FROM matches WHERE {condition} LIMIT 1", values).fetchone()
    return load(row["id"]) if row else None


def _insert(database: sqlite3.Connection, match: Match, origin: Origin) -> Stored:
    parts = map(encoded, (match.setup, match.scene, origin))
    match_id = database.execute(
        "INSERT INTO matches (started, game, setup, scene, origin, result) VALUES (?, ?, ?, ?, ?, ?)",
        (_now(), match.game.name, *parts, _result(match)),
    ).lastrowid
    assert match_id is not None
    _write_log(database, match_id, _log(match), 0)
    return Stored(match_id, match, origin)


def _write_log(database: sqlite3.Connection, match_id: int, log: Sequence[Entry | Notice], first_place: int) -> None:
    rows = [(match_id, place, encoded(entry)) for place, entry in enumerate(log, first_place)]
    database.executemany("INSERT INTO entries VALUES (?, ?, ?)", rows)


def _write_survey(database: sqlite3.Connection, match_id: int, survey: Survey) -> None:
    database.execute("UPDATE matches SET scene = ? WHERE id = ?", (encoded(survey.scene), match_id))
    database.execute("REPLACE INTO pictures VALUES (?, ?)", (match_id, to_jpeg(survey.picture)))


def _log(match: Match) -> list[Entry | Notice]:
    return [*match.entries, *match.notices]


def _match_of(game: str, scene: Scene, setup: Setup, log: Sequence[Entry | Notice]) -> Match:
    match = Match(GAMES[game], scene, setup, (each for each in log if not isinstance(each, Notice)))
    match.notices += [each for each in log if isinstance(each, Notice)]
    return match


def _result(match: Match) -> str:
    return encoded(Result(match.setup.sides, match.sheet.scores, match.sheet.status))


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _fingerprint(paths: Sequence[Path]) -> str:
    """From each file's size and beginning, which tell recordings apart without reading gigabytes."""
    digest = hashlib.sha256()
    for path in paths:
        check_readable(path)
        with path.open("rb") as file:
            digest.update(b"%d:%b" % (path.stat().st_size, file.read(FINGERPRINT_BYTES)))
    return digest.hexdigest()
