"""What a match's log holds. Entries are only ever appended, and nothing else decides the score."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, TypeVar

from messages import Message, Text
from vision.events import Event, Notice, Shot


@dataclass(frozen=True)
class Annotation:
    """Something that the players say about one event. Each game adds kinds of its own."""

    @property
    def label(self) -> Text:
        """What Undo calls it."""
        return Message("word.correction")

    @property
    def shots(self) -> int:
        """For how many it stands."""
        return 1


@dataclass(frozen=True)
class Shooter(Annotation):
    side: int
    second_partner: bool | None = None  # of a team, if the player was named. Later turns follow from that

    @property
    def label(self) -> Text:
        return Message("word.shooter")


@dataclass(frozen=True)
class Foul(Annotation):
    called: bool = True

    @property
    def label(self) -> Text:
        return Message("call.foul" if self.called else "call.valid")


@dataclass(frozen=True)
class Confirmed(Annotation):
    """The players have looked at a flagged call, and it stands."""

    was_good: bool | None = None  # a point, or valid. The shot that follows does not turn it round

    def allows(self, is_good: bool) -> bool:
        return self.was_good in (None, is_good)

    @property
    def label(self) -> Text:
        return Message("page.call_stands")


@dataclass(frozen=True)
class Dismissed(Annotation):
    """That was no part of the match."""

    call_before: int | None = None  # what was said to end at this one ends there

    @property
    def label(self) -> Text:
        return Message("page.no_shot")


@dataclass(frozen=True)
class Played(Annotation):
    """That was a shot, though the camera could not tell."""


@dataclass(frozen=True)
class PlayedOn(Annotation):
    """This side played next, whoever's turn it was. The shots up to number `through` follow from that by turn."""

    side: int
    through: int = -1
    about: int = -1  # the shot that came next. If that turns out to be none, this says nothing of the one after


@dataclass(frozen=True)
class Ending(Annotation):
    """The players end a part of the play here, or let it go on."""

    over: bool = True

    @property
    def label(self) -> Text:
        return Message("choice.ends_here" if self.over else "choice.goes_on")


@dataclass(frozen=True)
class MatchOver(Ending):
    """The players end the match with this shot, or before it if it has yet to come."""

    given_up_by: int | None = None  # one of two sides, which then loses whatever the score

    @property
    def label(self) -> Text:
        return super().label if self.given_up_by is None else Message("fact.gave_up")


@dataclass(frozen=True)
class Belated(Annotation):
    """What had to be said before the shot was entered only during it."""


COMMON_ANNOTATIONS = (Shooter, Foul, Confirmed, Dismissed, Played, PlayedOn, MatchOver)  # for every game


@dataclass(frozen=True)
class Seen:
    """The camera saw this. Events are numbered from 0 in the order in which they were entered."""

    event: Event
    side: int | None = None  # whose turn it was; kept live, so that a correction never changes who shot
    may_open: bool = False  # the next match, if this one is over by then. Not what was shown as part of this one
    follows: int | None = None  # as for Added: the players ended the match there, while this was held back

    @property
    def time_s(self) -> float:
        return self.event.end_s


@dataclass(frozen=True)
class Added:
    """The players add a shot that the camera missed. It is numbered with the events."""

    time_s: float
    annotations: tuple[Annotation, ...] = ()
    is_earlier: bool = False  # than the coming shot, which keeps what was said about it
    stands_for: Literal["shot", "round"] | None = None  # whose pictures may still come, from a phone that was cut off
    is_from_paper: bool = False  # and so part of a whole, which is corrected but not undone
    side: int | None = None  # whose turn it was, as for what the camera saw
    follows: int | None = None  # the event straight after which it was put. What was said to end there ends here


@dataclass(frozen=True)
class Said:
    """About the event with this number, which may be yet to come."""

    number: int
    annotations: tuple[Annotation, ...]
    by_players: bool = True  # not heard, so that it is theirs to undo
    time_s: float | None = None  # formats 1 and 2 have none, here or in Undo and Redo


@dataclass(frozen=True)
class Undo:
    """Takes back the last thing that the players added or said."""

    time_s: float | None = None


@dataclass(frozen=True)
class Redo:
    """Brings back what was last undone, as long as the players have entered nothing since."""

    time_s: float | None = None


@dataclass(frozen=True)
class Paused:
    """Events that begin from this time on do not count, or count again."""

    time_s: float
    is_paused: bool = True


@dataclass(frozen=True)
class Line:
    """Of a list of announcements."""

    number: int
    annotations: tuple[Annotation, ...]
    time_s: float | None = None


@dataclass(frozen=True)
class AnnouncementList:
    """Announcements from a file, for the shots from this time on. The rules find which shot each belongs to."""

    time_s: float
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Finished:
    """A recording was read up to here, so no more shots will come."""

    time_s: float
    is_whole: bool = True  # to the end of the video


Entry: TypeAlias = Seen | Added | Said | Undo | Redo | Paused | AnnouncementList | Finished | Notice
SomeAnnotation = TypeVar("SomeAnnotation", bound=Annotation)


@dataclass(frozen=True)
class Play:
    """One event with all that was said about it. The event is None if it was added, or is yet to come."""

    number: int
    start_s: float
    event: Event | None
    annotations: tuple[Annotation, ...]
    may_open: bool = False
    turn: Shooter | None = None  # who shot, unless it is said
    was_tapped: bool = False  # as it was played, for whoever was shown to be at the table

    @property
    def is_unsure(self) -> bool:
        """Whether the camera could not tell it from a hand's work, and nobody has said that it was a shot."""
        return isinstance(self.event, Shot) and self.event.is_unsure and not self.said(Played)

    @property
    def match_end(self) -> MatchOver | None:
        return end if (end := self.said(MatchOver)) and end.over else None

    def ending(self, *, is_decided: bool) -> MatchOver | None:
        """Its `match_end`. But nobody gives up a match that is decided, as it may be after a correction."""
        return MatchOver() if self.match_end and is_decided else self.match_end

    def said(self, kind: type[SomeAnnotation]) -> SomeAnnotation | None:
        """The last annotation of this kind."""
        for annotation in reversed(self.annotations):
            if isinstance(annotation, kind):
                return annotation
        return self.turn if isinstance(self.turn, kind) else None
