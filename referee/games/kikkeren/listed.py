"""Finding the shot that each line of a list of announcements belongs to."""

import math
from collections import deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, takewhile

from messages import Message
from referee.games.kikkeren.annotations import Announced
from referee.match.entries import Annotation, AnnouncementList, Confirmed, Entry, Finished, Line, Play
from referee.match.log import last_of
from referee.surfaces.carom.positions import may_follow_unseen_shot
from vision.balls.events import Stroke
from vision.events import Notice


@dataclass
class Assignment:
    plays: list[Play]  # with their lines' annotations, which count below all that was said
    left: deque[Line] = field(default_factory=deque)
    notices: list[Notice] = field(default_factory=list)
    is_lost: bool = False


def with_listed(
    plays: list[Play], entries: Sequence[Entry], is_made: Callable[[Play], bool], *, added_take_any: bool
) -> Assignment:
    """Lines that are left at the end show that shots were missed, and balls that moved between shots show where."""
    listed, finished = last_of(AnnouncementList, entries), last_of(Finished, entries)
    if listed is None:
        return Assignment(plays)
    assign = partial(
        _assigned, plays, listed, lambda play: not play.is_unsure or is_made(play), added_take_any=added_take_any
    )
    plain = assign()
    shots = [play for play in plain.plays if not play.is_unsure or is_made(play)]
    gaps = [play for earlier, play in zip([None, *shots], shots, strict=False) if _follows_gap(play, earlier)]
    spare = sum(line.time_s is None for line in plain.left) if finished and finished.is_whole else None
    if spare and shots and not gaps:  # no ball shows a shot that was missed before the first, but the figures may
        shifted = assign(after_missed={shots[0].number})
        gaps = shots[:1] * (sum(map(is_made, shifted.plays)) > sum(map(is_made, plain.plays)))
    if not gaps:
        assigned = plain
    elif spare == len(gaps):
        numbers = {play.number for play in gaps}
        assigned = assign(after_missed=numbers, doubted=numbers)
    else:
        breaks = {play.number for play in gaps if isinstance(play.event, Stroke) and play.event.follows_break}
        may_be_missed = spare != 0 and bool(finished or not gaps[0].may_open)  # a recording is judged at its end
        from_s = next((play.start_s for play in gaps if may_be_missed and not play.said(Confirmed)), math.inf)
        assigned = assign(after_break=breaks, doubted={play.number for play in plays if play.start_s >= from_s})
    if finished:
        assigned.notices += _closing_notices(assigned, listed, finished)
    return assigned


def _follows_gap(play: Play, earlier: Play | None) -> bool:
    """Whether a shot may have gone unseen just before it. Not if the players have added one there."""
    stroke, before = play.event, earlier and earlier.event
    if not isinstance(stroke, Stroke) or (earlier and not before):
        return False
    return may_follow_unseen_shot(stroke, before if isinstance(before, Stroke) else None)


def _assigned(
    plays: list[Play],
    listed: AnnouncementList,
    is_shot: Callable[[Play], bool],
    *,
    added_take_any: bool,
    after_missed: Collection[int] = (),
    after_break: Collection[int] = (),
    doubted: Collection[int] = (),
) -> Assignment:
    """A line with a time goes to the first shot after it, and one without to the shot after the line before."""
    assigned = Assignment([], deque(listed.lines))
    for place, play in enumerate(plays):
        due = _count_due(assigned.left, play.start_s)
        # An added shot's time is a guess, so it leaves the camera's next shot a line.
        if due and play.event is None and not added_take_any:
            later = next((each for each in plays[place:] if each.event and is_shot(each)), None)
            if later and _count_due(assigned.left, later.start_s) == due:
                due -= 1
        is_lost = (assigned.is_lost or play.number in after_break) and not due
        untimed = takewhile(lambda line: line.time_s is None, assigned.left)
        lines = list(islice(assigned.left, due) if due else islice(untimed, 1 + (play.number in after_missed)))
        if lines:
            annotations = (
                lines[-1].annotations if due or play.number not in doubted else _doubted(lines[-1].annotations)
            )
            play = replace(
                play, annotations=(*((Announced(None, is_lost=True),) if is_lost else annotations), *play.annotations)
            )
        assigned.plays.append(play)
        if is_shot(play):
            assigned.is_lost = is_lost
            passed = [] if is_lost else [assigned.left.popleft() for _ in lines][:-1]
            assigned.notices += _unused(
                [line for line in passed if line.time_s is None or line.time_s >= listed.time_s]
            )
    return assigned


def _count_due(lines: deque[Line], time_s: float) -> int:
    count = 0
    for place, line in enumerate(lines, start=1):
        if line.time_s is not None:
            if line.time_s > time_s:
                break
            count = place
    return count


def _doubted(annotations: tuple[Annotation, ...]) -> tuple[Annotation, ...]:
    return tuple(
        replace(annotation, is_lost=True) if isinstance(annotation, Announced) else annotation
        for annotation in annotations
    )


def _closing_notices(assigned: Assignment, listed: AnnouncementList, finished: Finished) -> list[Notice]:
    """If no line was used, their times may be by another clock, so then all are reported."""
    if assigned.is_lost and assigned.left:
        return [Notice("announcements", None, Message("announcements.lost", line=assigned.left[0].number))]
    reports_all = finished.is_whole or len(assigned.left) == len(listed.lines)
    return _unused([line for line in assigned.left if reports_all or (line.time_s or 0) <= finished.time_s])


def _unused(lines: list[Line]) -> list[Notice]:
    if not lines:
        return []
    text = Message("announcements.unused", count=len(lines), line=lines[0].number, more=len(lines) - 1)
    return [Notice("announcements", lines[0].time_s, text)]
