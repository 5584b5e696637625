"""All the stored matches together: finding one, deleting one, and the players' records."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from messages import Message
from messages.errors import UnusableInputError
from referee.match.records import Record, Result, result_of, summed
from referee.match.setup import Setup
from referee.storage.claims import check_unclaimed, is_claimed
from referee.storage.codec import decoded, encoded
from referee.storage.database import transaction
from referee.storage.matches import LARGEST_ID, Origin, Stored, fingerprint, load
from referee.storage.uploads import remove_upload

LONGEST_S = 1e9  # stands for the end of a recording


@dataclass(frozen=True)
class Listing:
    id: int
    log_id: int
    started: datetime
    game: str
    setup: Setup  # of the log's first match
    origin: Origin
    result: Result
    recording: str | None  # its fingerprint
    changed: str | None  # when something was last added. In a recording, that is a correction


def listings() -> Iterator[Listing]:
    """The newest first."""
    return _listings("ORDER BY id DESC")


def chosen(which: int | Path | None) -> Stored:
    """By its number, or by the recording that it was scored from. By default the newest."""
    if isinstance(which, Path):
        if stored := first_scored([which]):
            return stored
        raise UnusableInputError(f"{which.name} has not been scored yet. Score or review it first.")
    if which is None and (which := next((each.id for each in listings()), None)) is None:
        raise UnusableInputError("No match has been stored yet. Play or score one first.")
    return load(which)


def scorings_of(paths: Sequence[Path]) -> list[Listing]:
    """Every match that was found in this recording. The files may have moved."""
    return list(_listings("AND recording = ? ORDER BY id DESC", fingerprint(paths)))


def first_scored(paths: Sequence[Path], suits: Callable[[Listing], bool] = lambda listing: True) -> Stored | None:
    counted = _once_each(filter(suits, scorings_of(paths)))
    first = min(counted, key=lambda each: each.result.span_s or (math.inf,), default=None)
    if first is None:
        return None
    stored = load(first.id)
    return replace(stored, origin=replace(stored.origin, files=Origin.recorded(paths).files))


def to_resume(source: str | None) -> Stored | None:
    """The match that was last begun or had a shot, on this source if one is given. Never one that is running."""
    played = _listings("AND recording IS NULL ORDER BY coalesce(refereed, started) DESC, id DESC")
    own = (each.id for each in played if source in (None, each.origin.source))
    return next((load(match_id) for match_id in own if not is_claimed(match_id)), None)


def unlist(match_ids: Iterable[int]) -> None:
    """They still open by number."""
    with transaction() as database:
        database.executemany("UPDATE matches SET is_listed = 0 WHERE id = ?", [(each,) for each in match_ids])


def delete(match_id: int) -> None:
    """A log, and any video that came through the page, goes with the last match that is listed from its recording."""
    check_unclaimed(match_id)
    with transaction() as database:
        row = database.execute("SELECT * FROM matches WHERE id = ?", (max(0, min(match_id, LARGEST_ID)),)).fetchone()
        if row is None:
            raise UnusableInputError(Message("storage.no_match", number=match_id))
        database.execute("UPDATE matches SET is_listed = 0 WHERE id = ?", (match_id,))
        database.execute(
            """DELETE FROM matches WHERE log NOT IN (SELECT log FROM matches WHERE is_listed) AND (
                log = :log OR recording = :recording
                AND NOT EXISTS (SELECT 1 FROM matches WHERE recording = :recording AND is_listed))""",
            {"log": row["log"], "recording": row["recording"]},
        )
    origin = decoded(row["origin"], Origin)
    if origin.upload_name is not None and (name := Path(origin.files[0]).name) not in uploads_in_use():
        remove_upload(name)


def uploads_in_use() -> set[str]:
    """By name, since the data folder may have moved."""
    with transaction(writes=False) as database:
        origins = database.execute("SELECT DISTINCT origin FROM matches WHERE recording NOT NULL").fetchall()
    return {Path(file).name for (origin,) in origins for file in decoded(origin, Origin).files}


def player_records() -> list[tuple[str, Record]]:
    """Each with its game."""
    counted = sorted(_once_each(listings()), key=lambda each: -each.id)
    return summed((listing.game, record) for listing in counted for record in listing.result.records or ())


def _once_each(found: Iterable[Listing]) -> Iterator[Listing]:
    """Of scorings that share shots: the last corrected, or else that of the longest part, or else the newest."""

    def merit(listing: Listing) -> tuple[str, float, int]:
        return (
            listing.changed or "",
            min(listing.origin.to_s or math.inf, LONGEST_S) - listing.origin.from_s,
            listing.id,
        )

    taken_s = defaultdict[str, list[tuple[float, ...]]](list)
    for listing in map(_with_whole_result, sorted(found, key=merit, reverse=True)):
        if listing.recording and (span_s := listing.result.span_s):
            if any(span_s[0] < end_s and start_s < span_s[1] for start_s, end_s in taken_s[listing.recording]):
                continue
            taken_s[listing.recording].append(span_s)
        yield listing


def _with_whole_result(listing: Listing) -> Listing:
    """Earlier formats stored less of it."""
    if listing.result.span_s is None:
        with suppress(UnusableInputError):
            listing = replace(listing, result=result_of(load(listing.id).match))
            with transaction() as database:
                database.execute("UPDATE matches SET result = ? WHERE id = ?", (encoded(listing.result), listing.id))
    return listing


def _listings(choice: str, *values: object) -> Iterator[Listing]:
    columns = "id, log, started, game, setup, origin, result, recording, changed"
    with transaction(writes=False) as database:
        rows = database.execute(f"SELECT {columns} FROM matches WHERE is_listed {choice}", values).fetchall()
    for match_id, log_id, started, game, setup, origin, result, recording, changed in rows:
        parts = decoded(setup, Setup), decoded(origin, Origin), decoded(result, Result)
        yield Listing(match_id, log_id, datetime.fromisoformat(started), game, *parts, recording, changed)
