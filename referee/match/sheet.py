"""What the rules of every game give: calls, and a sheet. Pages, reports and videos draw these and know no game."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Literal, Self, TypeAlias

from messages import Message, Text, joined
from referee.match.entries import Annotation, Line, MatchOver, Play
from referee.match.setup import Setup
from referee.match.trajectories import trajectory_mm
from vision.events import Notice, Point, Shot

Json: TypeAlias = dict[str, Any]
Rows: TypeAlias = list[list[Text]]  # the first row holds the headings
SIDE_COLOURS = ("#ffab4a", "#58c7ff", "#d0a2ff")  # unlike each other to colour-blind eyes too


class Status(StrEnum):
    PLAYING = "playing"
    WON = "won"
    DRAWN = "drawn"


class Tone(StrEnum):
    """How a shot went for its player."""

    GOOD = "good"
    PLAIN = "plain"
    BAD = "bad"


@dataclass(frozen=True)
class Description:
    """A call in words."""

    verdict: Text  # a word or two
    tone: Tone
    why: Text | None = None
    intent: Message | None = None  # what the player meant to do
    touches: tuple[Text, ...] | None = None  # None if there was no shot to see
    remarks: tuple[Text, ...] = ()
    standing: Text | None = None  # what the scores do not show after this shot
    is_standing_a_score: bool = False


@dataclass(frozen=True)
class Choice:
    """Something that the players can say with one tap."""

    label: Text
    annotations: tuple[Annotation, ...]
    is_chosen: bool = False
    about: int | None = None  # the number of the event, where that is not the one on show
    adds: Literal["before", "after"] | None = None  # a shot with these annotations, beside that event


@dataclass(frozen=True)
class Choices:
    title: Text
    choices: tuple[Choice, ...]


@dataclass(frozen=True)
class Cell:
    text: Text = ""
    pips: tuple[int, int] | None = None  # so many filled, of so many
    note: Text = ""


@dataclass(frozen=True)
class Row:
    """Of the table under the scores, with a cell for each side."""

    heading: Text
    cells: tuple[Cell, ...]
    weight: Literal["now", "past"] = "now"
    announces: tuple[Annotation, ...] = ()  # which makes the heading a button
    is_open: bool = True  # whether the next player may still announce that
    round_index: int | None = None  # of a round whose totals can be typed


@dataclass(frozen=True)
class Statistic:
    """One of a player's statistics."""

    label: Text
    count: int
    out_of: int | None = None
    kind: Literal["sum", "best", "average"] = "sum"

    @staticmethod
    def best(label: Text, count: int, total: int) -> "Statistic":
        """The largest of some parts. If it is 0 though they add up to more, nobody wrote it down."""
        return Statistic(label, count, 0 if total and not count else None, "best")

    @property
    def is_unknown(self) -> bool:
        return self.out_of == 0

    @property
    def thousandths(self) -> int:
        """An average is cut off at three decimals, as billiard players do."""
        return 1000 * self.count // (self.out_of or 1)

    @property
    def text(self) -> Text:
        if self.kind == "average" and self.out_of:
            whole, part = divmod(self.thousandths, 1000)
            return joined((str(whole), f"{part:03}"), Message("text.decimal_mark"))
        if self.out_of is None:
            return str(self.count)
        return Message("sheet.out_of", count=self.count, total=self.out_of) if self.out_of else "–"

    def plus(self, other: "Statistic") -> "Statistic":
        if self.kind == "best":
            return max(self, other, key=lambda each: (each.count, each.is_unknown))
        out_of = None if self.out_of is None or other.out_of is None else self.out_of + other.out_of
        return Statistic(self.label, self.count + other.count, out_of, self.kind)


@dataclass(frozen=True)
class SideTotals:
    """What a competition's standings need of one side, besides its score."""

    innings: int = 0
    high_run: int = 0
    twenties: int = 0


@dataclass(frozen=True, kw_only=True)
class Call(ABC):
    """The referee's verdict on one shot."""

    number: int  # of its event
    shot: Shot  # bare if the players added it
    side: int
    player: str
    doubts: tuple[Text, ...]  # why a person should look
    scores: tuple[int, ...]  # of the match, after this shot
    leaves_turn_to: int | None = None  # only where nothing but the turn says who played next
    is_overruled: bool = False  # the players have said otherwise than the camera
    match_end: MatchOver | None = None  # if the players end the match with it

    @property
    def doubt(self) -> Text | None:
        return joined(self.doubts, "; ") if self.doubts else None

    @property
    def review(self) -> str | None:
        """The doubts in English, as results have them."""
        return str(self.doubt) if self.doubts else None

    @property
    def is_added(self) -> bool:
        return self.shot.start_s == self.shot.end_s

    @property
    @abstractmethod
    def struck(self) -> str:
        """The piece that the player set going."""

    @property
    @abstractmethod
    def deciding_s(self) -> float:
        """The moment to replay."""

    @property
    def deciding_mm(self) -> Point | None:
        """Where that happened."""
        return next(reversed(trajectory_mm(self.shot, self.struck, self.deciding_s)), None)

    @property
    def unit(self) -> Literal["shot", "round", "run", "total"]:
        """What it is a call of. Players may enter more than a shot at once."""
        return "shot"

    @property
    def own_number(self) -> int | None:
        """That it goes by, where that is not its place among the calls."""
        return None

    @abstractmethod
    def describe(self) -> Description: ...

    @abstractmethod
    def fields(self) -> Json:
        """What the game adds to a shot's JSON."""

    @abstractmethod
    def cells(self) -> list[str | float]:
        """For the game's own columns of a spreadsheet."""

    @abstractmethod
    def answers(self) -> list[Choice]:
        """What else may well have happened, to offer beside a flag."""

    @abstractmethod
    def corrections(self) -> list[Choices]: ...

    def corrected_by(self, annotation: Annotation) -> Annotation:
        """The annotation as it is to be stored, with whatever it needs to know of this call."""
        return annotation


@dataclass(frozen=True, kw_only=True)
class Sheet(ABC):
    """The match so far."""

    setup: Setup
    calls: Sequence[Call]
    scores: tuple[int, ...]
    winners: tuple[int, ...]  # empty while the match goes on
    next_side: int | None  # None once it is over
    next_player: str | None
    coming: Play = field(compare=False)  # what has been said about the next shot
    notices: tuple[Notice, ...] = ()
    questions: tuple[Play, ...] = ()  # what may have been shots. They do not count unless the players say so
    lines_left: tuple[Line, ...] = ()  # of a list of announcements, for shots to come
    forfeit: MatchOver | None = None  # if a side gave up at no shot: before the first, or on paper

    @property
    def ended_s(self) -> float:
        """When the last thing that belongs to it began."""
        return self.calls[-1].shot.start_s

    @property
    def status(self) -> Status:
        return {0: Status.PLAYING, 1: Status.WON}.get(len(self.winners), Status.DRAWN)

    @property
    def given_up_by(self) -> int | None:
        end = next((call.match_end for call in self.calls if call.match_end), self.forfeit)
        return end.given_up_by if end else None

    def with_any_forfeit(self) -> Self:
        if not (end := self.coming.match_end) or end.given_up_by is None:
            return self
        return replace(self, winners=leaders(self.scores, end), next_side=None, next_player=None, forfeit=end)

    def endings_at(self, call: Call | None) -> Choices:
        """There are none beyond an end that the players have chosen. Before the first shot, a side can only give up."""
        if call and any(each.match_end and each.shot.start_s < call.shot.start_s for each in self.calls):
            return Choices(Message("choice.match"), ())
        end, number = (call.match_end, call.number) if call else (None, self.coming.number)
        ways = {Message("choice.end_match"): MatchOver()} if call else {}
        has_ended_by_itself = call and self.winners and call is self.calls[-1] and not end
        if self.setup.is_duel and not has_ended_by_itself:
            ways |= {
                Message("choice.gives_up", side=name): MatchOver(given_up_by=side)
                for side, name in enumerate(self.setup.sides)
            }
        ways |= {Message("choice.goes_on"): MatchOver(over=False)} if end else {}
        choices = (Choice(label, (way,), way == end, number) for label, way in ways.items())
        return Choices(Message("choice.match"), tuple(choices))

    @abstractmethod
    def rows(self) -> Rows:
        """The score sheet."""

    @abstractmethod
    def panel(self) -> list[Row]:
        """What the scoreboard shows under the scores."""

    @abstractmethod
    def facts(self, side: int) -> list[Text]:
        """What it shows beside a side's name."""

    @abstractmethod
    def statistics(self, player: str) -> list[Statistic]: ...

    @abstractmethod
    def missed_shots(self, side: int) -> list[Choice]:
        """How a shot that the camera missed can have gone."""

    def by_hand(self) -> list[Choice]:
        """How the next shot can go, when the players keep the score themselves."""
        return [] if self.next_side is None else self.missed_shots(self.next_side)

    def round_by_hand(self, annotations: Sequence[Annotation]) -> tuple[Annotation, ...]:
        """As they are to be stored, with whatever they need to know of the round so far."""
        return tuple(annotations)

    def prompt(self) -> Choices | None:
        """What is wrong with the match as a whole, and the ways to put that right."""
        return None

    @property
    def takes_runs(self) -> bool:
        """Whether a whole turn can be entered by its points."""
        return False

    @property
    def is_contest(self) -> bool:
        """Not practice."""
        return not self.setup.is_alone

    def totals(self, side: int) -> SideTotals:
        return SideTotals()

    def side_colours(self) -> tuple[str, ...]:
        return SIDE_COLOURS[: len(self.setup.sides)]

    def upcoming(self) -> Message | None:
        """What the next shot is about, such as its figure."""
        return None

    def milestones(self) -> list[Text]:
        """What has happened besides shots, such as finished rounds, oldest first."""
        return []

    def seems_another_game(self) -> bool:
        """Whether the play is plainly that of another game on this surface."""
        return False

    def fields(self) -> Json:
        """What the game adds to a match's JSON."""
        return {}

    def next_setup(self, opening: Shot) -> Setup:
        """For a match that follows this one and opens with that shot."""
        return self.setup

    def refusal(self, annotation: Annotation, *, in_advance: bool) -> Message | None:
        """Why the players may not say this, if they may not."""
        return None

    def side_of(self, player: str) -> int:
        return self.setup.players.index(player) % len(self.setup.sides)


def leaders(scores: Sequence[float], end: MatchOver | None = None) -> tuple[int, ...]:
    if end and end.given_up_by is not None:
        return (1 - end.given_up_by,)
    return tuple(side for side, score in enumerate(scores) if score == max(scores))
