"""From a log's entries to the plays that count, each with what was said about it. The same for every game."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from referee.match.entries import (
    COMMON_ANNOTATIONS,
    Added,
    Annotation,
    Belated,
    Confirmed,
    Dismissed,
    Ending,
    Entry,
    MatchOver,
    Paused,
    Play,
    PlayedOn,
    Redo,
    Said,
    Seen,
    Shooter,
    Undo,
)
from vision.events import Event, Notice, Shot

ADDED_BEFORE_S = 0.1  # leaves room for shots that are added before a match's first

SomeEntry = TypeVar("SomeEntry", bound=Entry)


def last_of(kind: type[SomeEntry], entries: Sequence[Entry]) -> SomeEntry | None:
    return next((entry for entry in reversed(entries) if isinstance(entry, kind)), None)


def is_paused_at(time_s: float, entries: Sequence[Entry]) -> bool:
    switches = (each for each in reversed(entries) if isinstance(each, Paused) and each.time_s <= time_s)
    return next((each.is_paused for each in switches), False)


def notices_in(entries: Iterable[Entry]) -> Iterator[Notice]:
    """What happens to the camera in a pause costs no shot."""
    pauses: list[Paused] = []
    for entry in entries:
        if isinstance(entry, Paused):
            pauses.append(entry)
        elif isinstance(entry, Notice) and (entry.time_s is None or not is_paused_at(entry.time_s, pauses)):
            yield entry


class History:
    """What has been said and added, by its place among the entries."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.undone: set[int] = set()
        self._to_undo: list[tuple[int, Said | Added]] = []
        self._to_redo: list[tuple[int, Said | Added]] = []
        for place, entry in enumerate(entries):
            if (isinstance(entry, Added) and not entry.is_from_paper) or (isinstance(entry, Said) and entry.by_players):
                self._to_undo.append((place, entry))
                self._to_redo.clear()
            elif isinstance(entry, Undo) and self._to_undo:
                self.undone.add(self._to_undo[-1][0])
                self._to_redo.append(self._to_undo.pop())
            elif isinstance(entry, Redo) and self._to_redo:
                self.undone.remove(self._to_redo[-1][0])
                self._to_undo.append(self._to_redo.pop())

    @property
    def to_undo(self) -> Said | Added | None:
        return self._to_undo[-1][1] if self._to_undo else None

    @property
    def to_redo(self) -> Said | Added | None:
        return self._to_redo[-1][1] if self._to_redo else None


def plays_in(entries: Sequence[Entry], *, by_stored_turns: bool = True) -> tuple[list[Play], Play]:
    """The plays that count, in time order, and what has been said about the next one.

    A game in which the pieces show who shot has no use for the turns that were stored, unless it is kept by hand.
    """
    reader = _Reader(entries)
    plays = sorted(map(reader.play, reader.events), key=lambda play: play.start_s)
    for place in reversed(range(len(plays) - 1)):
        added, later = plays[place], plays[place + 1]
        if added.event is None and later.may_open and later.start_s - added.start_s < ADDED_BEFORE_S:
            plays[place] = replace(added, may_open=True)
    by_stored_turns |= not any(play.event for play in plays)
    turns = {number: each.side for number, each in reader.events.items() if by_stored_turns}
    return list(_with_turns(plays, turns)), reader.coming()


def ended_before_it_came(shot: Shot, entries: Sequence[Entry]) -> int | None:
    """The last play, if the players ended the match there when this one had already been played."""
    timed = ((said.time_s, each) for said in entries if isinstance(said, Said) for each in said.annotations)
    said_s = [time_s or 0 for time_s, each in timed if isinstance(each, MatchOver) and each.over]
    if shot.is_unsure or not said_s or said_s[-1] < shot.end_s:
        return None
    last = next((play for play in reversed(plays_in(entries)[0]) if not play.is_unsure), None)
    return last.number if last and last.match_end and last.start_s < shot.start_s else None


class LateShots(NamedTuple):
    """The camera was cut off, and has since sent more shots than the players entered meanwhile."""

    number: int  # of their last entry
    seen: int
    entered: int


def late_shots_in(entries: Sequence[Entry]) -> LateShots | None:
    """The first such case in which the players have not confirmed their last entry."""
    reader = _Reader(entries)
    for outage in (each for each in reader.outages if each.late_s and each.numbers):
        plays = [*map(reader.play, outage.numbers)]
        entered = sum(max(each.shots for each in play.annotations) for play in plays if play.start_s > outage.late_s[0])
        if len(outage.late_s) > entered and not plays[-1].said(Confirmed):
            return LateShots(plays[-1].number, len(outage.late_s), entered)
    return None


@dataclass
class _Outage:
    numbers: list[int] = field(default_factory=list)  # of the shots that were entered by hand
    until_s: float = -math.inf
    late_s: list[float] = field(default_factory=list)  # the shots that the camera then sent of that time


class _Reader:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.events: dict[int, Seen | Added] = {}  # that count, by number
        self.said: defaultdict[int, list[Said]] = defaultdict(list)
        self.pauses: list[Paused] = []
        self.outages = [_Outage()]
        self._count = 0
        undone = History(entries).undone
        for place, entry in enumerate(entries):
            if isinstance(entry, Seen | Added):
                self._number(entry, stands=place not in undone)
            elif isinstance(entry, Said) and place not in undone:
                self._note_said(entry)
            elif isinstance(entry, Paused):
                self.pauses.append(entry)

    def _number(self, entry: Seen | Added, *, stands: bool) -> None:
        number, self._count = self._count, self._count + 1
        ahead = _taps_last(self.said.pop(number, []))
        endings = (each for each in _annotations_in(ahead) if isinstance(each, MatchOver))
        is_forfeited = any(each.given_up_by is not None for each in endings)
        if is_forfeited or not (self._counts(entry.event) if isinstance(entry, Seen) else stands):
            waiting = ahead
        elif isinstance(entry, Seen):
            self.events[number] = entry
            self.said[number], waiting = _parted_by_strike(ahead, entry.event.start_s) if ahead else ([], [])
        else:
            self.events[number] = entry
            own, waiting = ([], ahead) if entry.is_earlier else (ahead, [])
            self.said[number] = [*own, Said(number, entry.annotations)]
            if entry.stands_for:
                self._note_by_hand(number, entry)
        if entry.follows is not None and number in self.events:
            self._move_endings(entry.follows, number)
        if waiting:
            self.said[number + 1][:0] = waiting

    def _note_said(self, entry: Said) -> None:
        self.said[entry.number].append(entry)
        for each in entry.annotations:
            if isinstance(each, Dismissed) and each.call_before is not None:
                self._move_endings(entry.number, each.call_before)

    def _move_endings(self, source: int, target: int) -> None:
        latest = {type(each): each for each in _annotations_in(self.said[source]) if isinstance(each, Ending)}
        if endings := tuple(each for each in latest.values() if each.over):
            self.said[source].append(Said(source, tuple(replace(each, over=False) for each in endings)))
            self.said[target].append(Said(target, endings))

    def _note_by_hand(self, number: int, entry: Added) -> None:
        if self.outages[-1].late_s:  # the camera has been back since
            self.outages.append(_Outage())
        self.outages[-1].until_s = entry.time_s
        if entry.stands_for == "shot":
            self.outages[-1].numbers.append(number)

    def play(self, number: int) -> Play:
        entry, annotations = self.events[number], _annotations_in(self.said[number])
        if isinstance(entry, Added):
            return Play(number, entry.time_s, None, annotations, was_tapped=entry.side is not None)
        return Play(number, entry.event.start_s, entry.event, annotations, entry.may_open)

    def coming(self) -> Play:
        annotations = (annotation for said in _taps_last(self.said[self._count]) for annotation in said.annotations)
        return Play(self._count, math.inf, None, tuple(annotations))

    def _counts(self, event: Event) -> bool:
        """Not in a pause, and not from a time for which the players have kept the score by hand."""
        if self.pauses and is_paused_at(event.start_s, self.pauses):
            return False
        if event.start_s >= self.outages[-1].until_s:
            return True
        if isinstance(event, Shot) and not event.is_unsure:
            self.outages[-1].late_s.append(event.start_s)
        return False


def _annotations_in(entries: list[Said]) -> tuple[Annotation, ...]:
    return tuple(each for said in entries for each in said.annotations)


def _taps_last(ahead: list[Said]) -> list[Said]:
    """A tap counts above what was heard. Entries without times were stored in that order."""
    return sorted(ahead, key=lambda said: said.by_players and said.time_s is not None) if ahead else ahead


def _parted_by_strike(ahead: list[Said], strike_s: float) -> tuple[list[Said], list[Said]]:
    """What is for this shot, and what for the next: a figure that is changed while the balls roll."""
    own = [said for said in ahead if said.time_s is None or said.time_s <= strike_s]
    settled, waiting = {type(annotation) for said in own for annotation in said.annotations}, []
    for said in (said for said in ahead if said.time_s is not None and said.time_s > strike_s):
        for annotation in said.annotations:
            if type(annotation) in settled:
                waiting.append(replace(said, annotations=(annotation,)))
            else:
                own.append(
                    replace(
                        said,
                        annotations=(annotation,)
                        if isinstance(annotation, COMMON_ANNOTATIONS)
                        else (annotation, Belated()),
                    )
                )
    return own, waiting


def _with_turns(plays: list[Play], turns: Mapping[int, int | None]) -> Iterator[Play]:
    """Without the dismissed ones. Who played on counts above a stored turn, and below who is said to have shot."""
    played_on: PlayedOn | None = None
    free_through = -1
    for play in plays:
        if not play.said(Dismissed):
            stored = turns.get(play.number) if play.number > free_through else None
            side = played_on.side if played_on else stored
            yield play if side is None else replace(play, turn=Shooter(side))
            played_on = played_on if play.is_unsure else None
        elif played_on and played_on.about == play.number:
            played_on = None
        if annotation := play.said(PlayedOn):
            played_on, free_through = annotation, max(free_through, annotation.through)
