"""Finding the shot that each line of a list of announcements belongs to."""

import math
from collections import deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile

from messages import Message
from referee.games.kikkeren.annotations import Announced
from referee.match.entries import Annotation, Entry, Finished, Line, Listed, Play
from referee.match.log import last_of
from vision.balls.events import Stroke
from vision.events import Notice

MOVED_MM = 30.0  # between two shots. Less may be a knocked camera


@dataclass
class Listing:
    plays: list[Play]  # with their lines' words, which count below all that was said
    left: deque[Line] = field(default_factory=deque)
    notices: list[Notice] = field(default_factory=list)
    is_lost: bool = False


def with_listed(plays: list[Play], entries: Sequence[Entry], is_shot: Callable[[Play], bool]) -> Listing:
    """Lines that are left at the end show that shots were missed, and balls that moved between shots show where."""
    listed, finished = last_of(Listed, entries), last_of(Finished, entries)
    if listed is None:
        return Listing(plays)
    plain = _assigned(plays, listed, is_shot)
    shots = [play for play in plain.plays if is_shot(play)]
    gaps = [play for earlier, play in zip([None, *shots], shots, strict=False) if _follows_gap(play, earlier)]
    spare = sum(line.time_s is None for line in plain.left) if finished and finished.is_whole else 0
    if spare == len(gaps):
        numbers = {play.number for play in gaps}
        listing = _assigned(plays, listed, is_shot, after_missed=numbers, doubted=numbers) if gaps else plain
    else:
        breaks = {play.number for play in gaps if isinstance(play.event, Stroke) and play.event.follows_break}
        later = {play.number for play in plays if spare and gaps and play.start_s >= gaps[0].start_s}
        listing = _assigned(plays, listed, is_shot, after_break=breaks, doubted=later)
    if finished:
        listing.notices += _closing_notices(listing, listed, finished)
    return listing


def _follows_gap(play: Play, earlier: Play | None) -> bool:
    """Whether a shot may have gone unseen just before it. Not if the players have added one there."""
    stroke, before = play.event, earlier and earlier.event
    if not isinstance(stroke, Stroke) or (earlier and not before):
        return False
    resting_mm = before.resting_mm if isinstance(before, Stroke) and stroke.start_seen else {}
    moves_mm = (
        math.dist(resting_mm[each.piece], each.points_mm[0])
        for each in stroke.trails
        if each.piece in resting_mm and each.points_mm
    )
    return stroke.follows_break or max(moves_mm, default=0) > MOVED_MM


def _assigned(
    plays: list[Play],
    listed: Listed,
    is_shot: Callable[[Play], bool],
    *,
    after_missed: Collection[int] = (),
    after_break: Collection[int] = (),
    doubted: Collection[int] = (),
) -> Listing:
    """A line with a time goes to the first shot after it, and one without to the shot after the line before."""
    listing = Listing([], deque(listed.lines))
    for play in plays:
        due = _count_due(listing.left, play.start_s)
        is_lost = (listing.is_lost or play.number in after_break) and not due
        untimed = takewhile(lambda line: line.time_s is None, listing.left)
        lines = list(islice(listing.left, due) if due else islice(untimed, 1 + (play.number in after_missed)))
        if lines:
            words = lines[-1].words if due or play.number not in doubted else _doubted(lines[-1].words)
            play = replace(play, words=(*((Announced(None, is_lost=True),) if is_lost else words), *play.words))
        listing.plays.append(play)
        if is_shot(play):
            listing.is_lost = is_lost
            passed = [] if is_lost else [listing.left.popleft() for _ in lines][:-1]
            listing.notices += _unused([line for line in passed if line.time_s is None or line.time_s >= listed.time_s])
    return listing


def _count_due(lines: deque[Line], time_s: float) -> int:
    count = 0
    for place, line in enumerate(lines, start=1):
        if line.time_s is not None:
            if line.time_s > time_s:
                break
            count = place
    return count


def _doubted(words: tuple[Annotation, ...]) -> tuple[Annotation, ...]:
    return tuple(replace(word, is_lost=True) if isinstance(word, Announced) else word for word in words)


def _closing_notices(listing: Listing, listed: Listed, finished: Finished) -> list[Notice]:
    """If no line was used, their times may be by another clock, so then all are reported."""
    if listing.is_lost and listing.left:
        return [Notice("announcements", None, Message("announcements.lost", line=listing.left[0].number))]
    reports_all = finished.is_whole or len(listing.left) == len(listed.lines)
    return _unused([line for line in listing.left if reports_all or (line.time_s or 0) <= finished.time_s])


def _unused(lines: list[Line]) -> list[Notice]:
    if not lines:
        return []
    text = Message("announcements.unused", count=len(lines), line=lines[0].number, more=len(lines) - 1)
    return [Notice("announcements", lines[0].time_s, text)]
