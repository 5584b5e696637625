"""All matches, competitions and calibrations in one file, and back again."""

import sqlite3
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from messages import Message
from messages.errors import UnusableInputError
from referee.club.names import key_of
from referee.club.round_robin import RoundRobin
from referee.match.records import Result
from referee.match.setup import Setup
from referee.match.sheet import Status
from referee.storage import data_folder
from referee.storage.archive import LISTED
from referee.storage.codec import decoded, encoded
from referee.storage.competitions import SAVING, save_competition
from referee.storage.database import StorageError, database_file, transaction
from referee.storage.files import whole_file
from referee.storage.locks import scratch_folder
from referee.storage.matches import list_again
from referee.storage.profiles import MOST_BYTES, NAME, profile_names, profile_path
from referee.storage.renaming import carry_over, names_in_competitions, renamings

DATABASE, CALIBRATIONS = "matches.sqlite", "calibrations/"
MOST_BACKUP_BYTES = 4_000_000_000  # unpacked. A match takes about a megabyte
COPY_EVERY = timedelta(hours=1)
LATEST_COPIES, DAILY_COPIES = 3, 7


class Restored(NamedTuple):
    added: int  # matches
    updated: int
    set_aside: tuple[int, ...]  # the unlisted versions of what was changed on both computers


def back_up(path: Path) -> None:
    with (
        scratch_folder() as folder,
        whole_file(path) as part,
        zipfile.ZipFile(part, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as backup,
    ):
        with transaction(writes=False) as database, closing(sqlite3.connect(folder / DATABASE)) as copy:
            database.backup(copy)
            copy.execute("VACUUM")  # free pages still hold what was deleted
        backup.write(folder / DATABASE, DATABASE)
        for name in profile_names():
            backup.write(profile_path(name), f"{CALIBRATIONS}{name}.json")


def keep_rolling_copy() -> None:
    """If anything has changed, and the last is not recent. The latest few stay, and the last of each of some days."""
    folder, now = data_folder() / "backups", datetime.now()
    copies = sorted(folder.glob("????-??-?? ??.??.zip"))
    copied_at = copies[-1].stat().st_mtime if copies else 0.0
    if (
        not database_file().exists()
        or database_file().stat().st_mtime <= copied_at
        or now.timestamp() < copied_at + COPY_EVERY.total_seconds()
    ):
        return
    back_up(newest := folder / f"{now:%Y-%m-%d %H.%M}.zip")
    daily = list({each.name[:10]: each for each in (*copies, newest)}.values())
    for old in set(copies) - {*daily[-DAILY_COPIES:], *copies[1 - LATEST_COPIES :], newest}:
        old.unlink(missing_ok=True)


def restore_backup(path: Path) -> Restored:
    """Adds what is not here yet. Of two versions, the better is listed."""
    with scratch_folder() as folder:
        try:
            with zipfile.ZipFile(path) as backup:
                if sum(each.file_size for each in backup.infolist()) > MOST_BACKUP_BYTES:
                    raise UnusableInputError(Message("backup.too_large", most=MOST_BACKUP_BYTES // 10**9))
                restored = _take_in_matches(Path(backup.extract(DATABASE, folder)))
                for each in backup.infolist():
                    name = each.filename.removeprefix(CALIBRATIONS).removesuffix(".json")
                    if NAME.fullmatch(name) and each.file_size <= MOST_BYTES:
                        _take_in_profile(name, backup.read(each))
        except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError) as error:
            raise UnusableInputError(Message("backup.damaged")) from error
    return restored


def _take_in_matches(other_file: Path) -> Restored:
    try:
        with transaction(other_file=other_file) as theirs:  # which brings it to this release's format
            is_sound = theirs.execute("PRAGMA quick_check").fetchone()[0] == "ok"
    except StorageError as error:
        is_newer = isinstance(error.text, Message) and error.text.code == "storage.newer"
        raise UnusableInputError(Message("backup.newer" if is_newer else "backup.damaged")) from error
    if not is_sound:
        raise UnusableInputError(Message("backup.damaged"))
    with transaction(writes=False, other_file=other_file) as theirs, transaction() as ours:
        before, versions = names_in_competitions(), [*_plans_in(ours), *_plans_in(theirs)]
        was_listed = _listed(ours)
        ours.executemany(SAVING, theirs.execute("SELECT * FROM competitions"))
        logs = theirs.execute("SELECT * FROM matches WHERE id = log ORDER BY id").fetchall()
        set_aside = tuple(each for first in logs for each in _take_in_log(first, theirs, ours))
        for match_id in [each for first in logs for each in _take_in_filing(first, theirs, ours)]:
            list_again(match_id)
        mixed = {each for each, names in names_in_competitions().items() if names != before.get(each, names)}
        for renaming in dict.fromkeys(renamings() + renamings(other_file)):
            carry_over(renaming, mixed)
        _keep_late_entrants(versions, ours)
        listed = _listed(ours)
    added = (Counter(started for started, *_ in listed) - Counter(started for started, *_ in was_listed)).total()
    return Restored(added, len(listed - was_listed) - added, set_aside)


def _listed(database: sqlite3.Connection) -> set[tuple[object, ...]]:
    rows = database.execute(f"SELECT started, part, changed, setup, played, counts FROM matches WHERE {LISTED}")
    return set(map(tuple, rows))


def _plans_in(database: sqlite3.Connection) -> Iterator[tuple[RoundRobin, set[str]]]:
    """Each competition, with who has played in it."""
    for (text,) in database.execute("SELECT competition FROM competitions").fetchall():
        plan = decoded(text, RoundRobin)
        setups = database.execute(f"SELECT setup FROM matches WHERE competition = ? AND {LISTED}", (plan.id,))
        yield plan, {key_of(name) for (setup,) in setups for name in decoded(setup, Setup).players}


def _keep_late_entrants(versions: Sequence[tuple[RoundRobin, set[str]]], ours: sqlite3.Connection) -> None:
    """The later version of a competition stands. But nobody whose matches it never saw was left out on purpose."""
    for plan, players in list(_plans_in(ours)):
        own = [(each, played) for each, played in versions if each.id == plan.id]
        known_to_all = set.intersection(*(played for _, played in own))
        unseen = players - known_to_all - {key_of(entrant.name) for entrant in plan.entrants}
        late = {
            key_of(entrant.name): entrant
            for each, played in own
            for entrant in each.entrants
            if key_of(entrant.name) in unseen & played
        }
        if late:
            save_competition(replace(plan, entrants=(*plan.entrants, *late.values())))


def _take_in_log(first: sqlite3.Row, theirs: sqlite3.Connection, ours: sqlite3.Connection) -> list[int]:
    """Gives the versions that are set aside. A log is known by the moment at which it was started.

    One of a recording's matches stays deleted only if it was deleted on both computers.
    """
    entries, rows = _entries(theirs, first["id"]), _matches(theirs, first["id"])
    versions = [(each, _entries(ours, each["id"])) for each in _versions(first, ours)]
    kept = [dict(row) for row in rows if row["is_current"] and not row["is_deleted"]]
    ours.executemany("UPDATE matches SET is_deleted = 0 WHERE started = :started AND part = :part", kept)
    if known := next((each for each, own in versions if own[: len(entries)] == entries), None):
        in_its_place = f"SELECT 1 FROM matches WHERE (started = :started OR recording = :recording) AND {LISTED}"
        if not ours.execute(in_its_place, dict(first)).fetchone():  # it may have made way for one that is now deleted
            parts = [(known["id"], row["part"]) for row in kept]
            ours.executemany("UPDATE matches SET is_current = 1 WHERE log = ? AND part = ?", parts)
        return []
    rivals = [each for each, own in versions if entries[: len(own)] != own]  # not those that it goes on from
    is_best = all(_merit(first) > _merit(each) for each in rivals)
    if is_best:
        ours.execute("UPDATE matches SET is_current = 0 WHERE started = ?", (first["started"],))
    deleted = {row["part"] for each, _ in versions for row in _matches(ours, each["id"]) if row["is_deleted"]}
    copies = [dict(row) for row in rows]
    for copy in copies:
        copy["is_current"] = copy["is_current"] and is_best
        copy["is_deleted"] = copy["is_deleted"] and (not versions or copy["part"] in deleted)
    log_id = _insert_log(copies, entries, ours)
    for (jpeg,) in theirs.execute("SELECT jpeg FROM pictures WHERE match = ?", (first["id"],)):
        ours.execute("INSERT INTO pictures VALUES (?, ?)", (log_id, jpeg))
    losers = [each["id"] for each in rivals if each["is_current"]] if is_best else [log_id] * first["is_current"]
    firsts = (ours.execute("SELECT id FROM matches WHERE log = ? AND NOT is_deleted LIMIT 1", (n,)) for n in losers)
    return [match_id for (match_id,) in chain(*firsts)]


def _insert_log(rows: Sequence[dict[str, object]], entries: Sequence[str], ours: sqlite3.Connection) -> int | None:
    """Gives its number here."""
    log_id, columns = None, _columns(ours)
    for row in rows:
        values = {name: row[name] for name in columns} | {"id": None, "log": log_id}
        added = ours.execute(f"INSERT INTO matches VALUES ({', '.join('?' * len(values))})", [*values.values()])
        log_id = log_id or added.lastrowid
    ours.execute("UPDATE matches SET log = id WHERE id = ?", (log_id,))
    ours.executemany("INSERT INTO entries VALUES (?, ?, ?)", [(log_id, *each) for each in enumerate(entries)])
    return log_id


def _merit(version: sqlite3.Row) -> tuple[bool, str]:
    """A finished match goes before one that was changed later."""
    return decoded(version["result"], Result).status != Status.PLAYING, version["changed"] or ""


def _take_in_filing(first: sqlite3.Row, theirs: sqlite3.Connection, ours: sqlite3.Connection) -> list[int]:
    """Every version gets the dates, names and rules that were given last. Gives a match to list again."""
    versions = [(theirs, first), *((ours, each) for each in _versions(first, ours))]
    source, latest = max(versions, key=lambda each: each[1]["filed"] or "")
    outdated = "started = :started AND coalesce(filed, '') < :filed"
    for row in _matches(source, latest["id"]):
        ours.execute(
            f"UPDATE matches SET played = :played, counts = :counts WHERE {outdated} AND part = :part", dict(row)
        )
    ours.execute(f"UPDATE matches SET filed = :filed WHERE {outdated}", dict(latest))

    named = max((row for _, row in versions), key=lambda row: (row["named"] or "", row["ruled"] or ""))
    ruled = max((row for _, row in versions), key=lambda row: (row["ruled"] or "", row["named"] or ""))
    names, setup = decoded(named["setup"], Setup), decoded(ruled["setup"], Setup)
    if names.is_seated_like(setup):  # or a handicap could go to the other player
        setup = replace(setup, players=names.players)
    values = {"started": first["started"], "setup": encoded(setup), "named": named["named"], "ruled": ruled["ruled"]}
    outdated = "started = :started AND (coalesce(named, '') < :named OR coalesce(ruled, '') < :ruled)"
    listed = ours.execute(f"SELECT id FROM matches WHERE {outdated} AND {LISTED} LIMIT 1", values).fetchall()
    ours.execute(f"UPDATE matches SET setup = :setup, named = :named, ruled = :ruled WHERE {outdated}", values)
    return [match_id for (match_id,) in listed]


def _versions(first: sqlite3.Row, database: sqlite3.Connection) -> list[sqlite3.Row]:
    return database.execute("SELECT * FROM matches WHERE id = log AND started = ?", (first["started"],)).fetchall()


def _matches(database: sqlite3.Connection, log_id: int) -> list[sqlite3.Row]:
    return database.execute("SELECT * FROM matches WHERE log = ? ORDER BY part", (log_id,)).fetchall()


def _columns(database: sqlite3.Connection) -> list[str]:
    return [column["name"] for column in database.execute("PRAGMA table_info(matches)")]


def _entries(database: sqlite3.Connection, log_id: int) -> list[str]:
    return [
        entry for (entry,) in database.execute("SELECT entry FROM entries WHERE match = ? ORDER BY place", (log_id,))
    ]


def _take_in_profile(name: str, content: bytes) -> None:
    """Beside any other that has its name."""
    taken = {each.casefold() for each in profile_names()}
    if all(profile_path(each).read_bytes() != content for each in profile_names()):
        names = chain([name], (f"{name[:36]} {number}" for number in count(2)))
        with whole_file(profile_path(next(each for each in names if each.casefold() not in taken))) as part:
            part.write_bytes(content)
