"""What crokinole players can say about a shot, besides what every game has."""

from dataclasses import dataclass

from messages import Message, Text
from referee.match.entries import Annotation, Ending
from referee.surfaces.crokinole.discs import is_colour


@dataclass(frozen=True)
class Twenties(Annotation):
    """So many twenties fell in this shot, by side. A foul still voids the shooter's own."""

    counts: tuple[int, int]


@dataclass(frozen=True)
class RoundOver(Ending):
    """The round ends with this event, or goes on after it, whatever the count of shots or a sweep suggests."""


@dataclass(frozen=True)
class Placed:
    id: str
    side: int
    value: int
    place_mm: tuple[float, float]


@dataclass(frozen=True)
class BoardState:
    discs: tuple[Placed, ...]
    twenties: tuple[int, int]


@dataclass(frozen=True)
class BoardSet(Annotation):
    """After this shot, these discs and no others are in play, and the round has had so many twenties."""

    discs: tuple[Placed, ...]
    twenties: tuple[int, int]
    was: BoardState | None = None  # that the players changed, so that only their changes count

    @property
    def label(self) -> Text:
        return Message("word.board")


@dataclass(frozen=True)
class RoundPoints(Annotation):
    """After this shot the round comes to these totals, whatever lies on the board."""

    points: tuple[int, int]

    @property
    def label(self) -> Text:
        return Message("word.totals")


@dataclass(frozen=True)
class WholeRound(Annotation):
    """This is no shot, but a finished round. From a photo, it comes with the look of each side's discs."""

    colours: tuple[str | None, str | None] = (None, None)
    looks: tuple[tuple[float, ...], ...] = ((), ())
    in_hole: int | None = None  # the side whose twenty still lay there. It goes with its colour, if those are swapped

    @property
    def is_sound(self) -> bool:
        are_colours = all(map(is_colour, filter(None, self.colours)))
        return are_colours and len(self.looks) == len(self.colours) and self.in_hole in (None, 0, 1)
