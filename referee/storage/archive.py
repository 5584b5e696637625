"""All the stored matches together: finding one, deleting one, and which of them count."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from pathlib import Path, PureWindowsPath

from messages import Message
from messages.errors import UnusableInputError
from referee.club.matches import ClubMatch, Filing
from referee.club.names import key_of
from referee.match.records import Result, result_of
from referee.match.setup import Setup
from referee.match.sheet import Status
from referee.storage.clips import remove_clips
from referee.storage.codec import decoded, encoded
from referee.storage.database import transaction
from referee.storage.locks import check_unlocked, is_locked, table_left_at
from referee.storage.matches import (
    VERSIONS,
    Origin,
    StoredMatch,
    filing_in,
    fingerprint,
    load,
    log_key,
    move_video,
    refile,
    row_of,
)
from referee.storage.uploads import remove_upload

LISTED = "is_current AND NOT is_deleted"
MOST_DECODED = 10_000  # which is several seasons
LATELY = timedelta(hours=24)
LONGEST_S = 1e9  # stands for the end of a recording


@dataclass(frozen=True)
class Listing:
    id: int
    log_id: int
    game: str
    setup: Setup  # of the log's first match
    origin: Origin
    result: Result
    recording: str | None  # its fingerprint
    changed: str | None  # when something was last added. In a recording, that is a correction
    is_edited: bool  # by that, or by other names, rules or a date
    filing: Filing
    started: str


def listings() -> Iterator[Listing]:
    """The newest first. Numbers do not tell that, since a backup brings old matches under new ones."""
    return _listings("ORDER BY started DESC, id DESC")


def chosen(which: int | Path | None) -> StoredMatch:
    """By its number, or by the recording that it was scored from, or a part of that. By default the newest."""
    if isinstance(which, Path):
        if stored := first_scored(with_other_parts([which])):
            return stored
        raise UnusableInputError(Message("storage.not_scored", name=which.name))
    if which is None and (which := next((each.id for each in listings()), None)) is None:
        raise UnusableInputError(Message("storage.no_matches"))
    return load(which)


def with_other_parts(paths: list[Path]) -> list[Path]:
    """The whole recording, if these were only ever scored as parts of one."""
    given = {str(path.resolve()) for path in paths}
    wholes = (each.origin for each in listings() if given < set(each.origin.files) and not each.origin.has_lost_video)
    return paths if scorings_of(paths) else next(([*map(Path, each.files)] for each in wholes), paths)


def scorings_of(paths: Sequence[Path]) -> list[Listing]:
    """Every match that was found in this recording. The files may have moved."""
    return list(_listings("AND recording = ? ORDER BY id DESC", fingerprint(paths)))


def first_scored(paths: Sequence[Path], suits: Callable[[Listing], bool] = lambda listing: True) -> StoredMatch | None:
    counted = _once_each(filter(suits, scorings_of(paths)))
    first = min(counted, key=lambda each: each.result.span_s or (math.inf,), default=None)
    if first is None:
        return None
    stored = load(first.id)
    if stored.origin.has_lost_video:
        return move_video(stored, paths)
    return replace(stored, origin=replace(stored.origin, files=Origin.recorded(paths).files))


def find_video(match_id: int, place: Path) -> None:
    """Points a match to its video again. `place` is that file, or the folder that it is in."""
    stored = load(match_id)
    folder = place if place.is_dir() else place.parent
    names = [PureWindowsPath(each).name for each in stored.origin.files]
    paths = [place] if len(names) == 1 and folder != place else [folder / name for name in names]
    if not names or match_id not in (each.id for each in scorings_of(paths)):
        raise UnusableInputError(Message("refusal.other_video"))
    move_video(stored, paths)


def to_resume(source: str | None) -> StoredMatch | None:
    """The match that was last begun or had a shot, on this source if one is given. Never one that is running."""
    played = _listings("AND recording IS NULL ORDER BY coalesce(refereed, started) DESC, id DESC")
    own = (each.id for each in played if source in (None, each.origin.source))
    free = (load(match_id) for match_id in own if not is_locked(match_id))
    last = next((each for each in free if not each.match.is_from_paper), None)
    if last and source is None and table_left_at(last.id) not in (None, 1):  # it would take the first table's place
        return next((load(each.id) for each in lately_unfinished() if table_left_at(each.id) == 1), last)
    return last


def lately_unfinished() -> list[Listing]:
    """Those that were broken off in mid-play, still count, and are not running."""
    since = (datetime.now(UTC) - LATELY).isoformat()
    played = map(with_whole_result, _listings("AND recording IS NULL AND changed > ? ORDER BY changed DESC", since))
    begun = (each for each in played if each.result.status == Status.PLAYING and each.result.span_s)
    return [each for each in begun if each.filing.counts is not False and not is_locked(each.id)]


def has_better_version(stored: StoredMatch) -> bool:
    """Whether a backup has brought one that is listed in its place."""
    query = f"SELECT 1 FROM matches WHERE {VERSIONS} AND log != ? AND {LISTED}"
    with transaction(writes=False) as database:
        return database.execute(query, (stored.id, stored.log_id)).fetchone() is not None


def versions_of(match_ids: Iterable[int]) -> set[int]:
    """With the numbers under which backups have brought them."""
    query = f"SELECT id FROM matches WHERE {VERSIONS}"
    with transaction(writes=False) as database:
        return {version for each in match_ids for (version,) in database.execute(query, (each,))}


def unlist(log_ids: Iterable[int]) -> None:
    """Their matches leave the list until they are corrected, and still open by number."""
    with transaction() as database:
        database.executemany("UPDATE matches SET is_current = 0 WHERE log = ?", [(each,) for each in log_ids])


def delete(match_id: int) -> None:
    """A log, and any video that came through the page, goes with the last match that is listed from its recording."""
    check_unlocked(match_id)
    with transaction() as database:
        row = row_of(database, match_id)
        database.execute("UPDATE matches SET is_deleted = 1 WHERE id = ?", (match_id,))
        database.execute(
            f"""DELETE FROM matches WHERE log NOT IN (SELECT log FROM matches WHERE {LISTED}) AND (
                log = :log OR recording = :recording
                AND NOT EXISTS (SELECT 1 FROM matches WHERE recording = :recording AND {LISTED}))""",
            {"log": row["log"], "recording": row["recording"]},
        )
    origin = decoded(row["origin"], Origin)
    remove_clips(log_key(datetime.fromisoformat(row["started"])))
    if origin.upload_name is not None and (name := Path(origin.files[0]).name) not in uploads_in_use():
        remove_upload(name)


def uploads_in_use() -> set[str]:
    """By name, since the data folder may have moved."""
    with transaction(writes=False) as database:
        origins = database.execute("SELECT DISTINCT origin FROM matches WHERE recording NOT NULL").fetchall()
    return {Path(file).name for (origin,) in origins for file in decoded(origin, Origin).files}


def club_matches() -> list[ClubMatch]:
    """The newest first."""
    found = list(listings())
    counted = {each.id: each for each in _once_each(found)}
    in_order = (counted[each.id] for each in found if each.id in counted)
    return [ClubMatch(each.id, each.game, each.setup, each.result, each.filing) for each in in_order]


def counted_instead(match_id: int) -> int | None:
    """Another scoring of the same shots, or the same result typed again, if that stands for it in the records."""
    own = "= (SELECT {} FROM matches WHERE id = ?)".format
    scorings = _listings(f"AND (recording {own('recording')} OR competition {own('competition')})", match_id, match_id)
    return next((best.id for each, best in _with_best(scorings) if each.id == match_id and best is not each), None)


def file_again(match_id: int, played: date, counts: bool | None) -> None:
    """To switch it in takes that switch from other scorings of the same shots."""
    with transaction():
        refile(load(match_id).id, played, counts)
        while counts and (rival := counted_instead(match_id)):
            refile(rival, load(rival).filing.played, None)


def _once_each(found: Iterable[Listing]) -> Iterator[Listing]:
    return (each for each, best in _with_best(found) if each is best)


def _with_best(found: Iterable[Listing]) -> Iterator[tuple[Listing, Listing]]:
    """Each with the best that shares shots with it: switched in, finished, corrected last, edited, longest, newest."""

    def merit(each: Listing) -> tuple[int, bool, str, bool, float, str, int]:
        length_s = (each.origin.to_s or LONGEST_S) - each.origin.from_s
        switch = (False, None, True).index(each.filing.counts)
        is_finished = each.result.status != Status.PLAYING
        corrected = each.changed or (each.started if each.filing.competition else "")  # typing it again corrects it
        return switch, is_finished, corrected, each.is_edited, length_s, each.started, each.id

    taken, results = defaultdict[str, list[tuple[tuple[float, ...], Listing]]](list), dict[object, Listing]()
    for listing in sorted(map(with_whole_result, found), key=merit, reverse=True):
        best, result = listing, listing.result
        if listing.filing.competition and result.winners:  # two computers may each have typed it in
            pair = frozenset(names := [*map(key_of, result.sides)])
            figures = frozenset(zip(names, result.scores, (each.innings for each in result.totals), strict=False))
            keys = [(listing.filing.competition, pair, each) for each in (listing.filing.played, figures)]
            best = next((results[key] for key in keys if key in results), listing)
            results |= dict.fromkeys(keys, best)
        elif listing.recording and (span_s := result.span_s):
            rivals = taken[listing.recording]
            best = next((each for (from_s, to_s), each in rivals if span_s[0] < to_s and from_s < span_s[1]), listing)
            if best is listing:
                rivals.append((span_s, listing))
        yield listing, best


def with_whole_result(listing: Listing) -> Listing:
    """Earlier formats stored less of it."""
    if listing.result.span_s is None:
        with suppress(UnusableInputError):
            listing = replace(listing, result=result_of(load(listing.id).match))
            with transaction() as database:
                database.execute("UPDATE matches SET result = ? WHERE id = ?", (encoded(listing.result), listing.id))
    return listing


def _listings(choice: str, *values: object) -> Iterator[Listing]:
    edited = "coalesce(changed, named, ruled, filed) NOT NULL AS is_edited"
    columns = (
        f"id, log, game, setup, origin, result, recording, changed, {edited}, started, played, counts, competition"
    )
    with transaction(writes=False) as database:
        rows = database.execute(f"SELECT {columns} FROM matches WHERE {LISTED} {choice}", values).fetchall()
    for row in rows:
        parts = _decoded(row["setup"], Setup), _decoded(row["origin"], Origin), _decoded(row["result"], Result)
        edits = row["changed"], bool(row["is_edited"])
        yield Listing(
            row["id"], row["log"], row["game"], *parts, row["recording"], *edits, filing_in(row), row["started"]
        )


_decoded = lru_cache(MOST_DECODED)(decoded)
