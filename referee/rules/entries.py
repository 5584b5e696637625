"""A match is a list of entries, only ever appended to. Its score is a fold over them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from vision.events import Event


@dataclass(frozen=True)
class Word:
    """Something that the players say about one event. Each game adds kinds of its own."""


@dataclass(frozen=True)
class Shooter(Word):
    side: int
    second_partner: bool | None = None  # of a team, if the player was named


@dataclass(frozen=True)
class Foul(Word):
    called: bool = True


@dataclass(frozen=True)
class Confirmed(Word):
    """The players have looked at a flagged call, and it stands."""


@dataclass(frozen=True)
class Dismissed(Word):
    """That was no part of the match."""


@dataclass(frozen=True)
class Seen:
    """The camera saw this. Events are numbered from 0 in the order in which they were entered."""

    event: Event
    side: int | None = None  # whose turn it was; kept live, so that a correction never changes who shot


@dataclass(frozen=True)
class Added:
    """The players add a shot that the camera missed. It is numbered with the events."""

    time_s: float
    words: tuple[Word, ...] = ()


@dataclass(frozen=True)
class Said:
    """About the event with this number, which may be yet to come."""

    number: int
    words: tuple[Word, ...]


@dataclass(frozen=True)
class Undo:
    """Takes back the last thing that the players added or said."""


Entry: TypeAlias = Seen | Added | Said | Undo
SomeWord = TypeVar("SomeWord", bound=Word)


@dataclass(frozen=True)
class Play:
    """One event with all that was said about it. The event is None if it was added, or is yet to come."""

    number: int
    start_s: float
    event: Event | None
    words: tuple[Word, ...]

    def said(self, kind: type[SomeWord]) -> SomeWord | None:
        """The last word of this kind."""
        return next((word for word in reversed(self.words) if isinstance(word, kind)), None)


def replay(entries: Iterable[Entry]) -> tuple[list[Play], Play]:
    """The plays that count, in time order, and what has been said about the next one."""
    events: list[Seen | Added] = []
    standing: list[Said] = []
    withdrawn: list[int] = []
    additions: dict[int, int] = {}  # place in `standing` → number of the event that it added
    for entry in entries:
        if isinstance(entry, Undo):
            if standing:
                standing.pop()
                if len(standing) in additions:
                    withdrawn.append(additions.pop(len(standing)))
        elif isinstance(entry, Said):
            standing.append(entry)
        else:
            if isinstance(entry, Added):
                additions[len(standing)] = len(events)
                standing.append(Said(len(events), entry.words))
            events.append(entry)

    words: dict[int, tuple[Word, ...]] = {}
    for said in standing:
        words[said.number] = words.get(said.number, ()) + said.words
    for number in sorted(withdrawn):
        # What was said in advance of a withdrawn shot passes to the one that follows it.
        words[number + 1] = words.pop(number, ()) + words.get(number + 1, ())
    plays = [_play(n, entry, words.get(n, ())) for n, entry in enumerate(events) if n not in withdrawn]
    coming = Play(len(events), float("inf"), None, words.get(len(events), ()))
    return sorted((play for play in plays if not play.said(Dismissed)), key=lambda play: play.start_s), coming


def _play(number: int, entry: Seen | Added, words: tuple[Word, ...]) -> Play:
    if isinstance(entry, Added):
        return Play(number, entry.time_s, None, words)
    turn = () if entry.side is None else (Shooter(entry.side),)
    return Play(number, entry.event.start_s, entry.event, turn + words)
