"""What the exports need to know of a game. Its surface is drawn by the report's template of the same name."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol, TypeAlias, TypeVar

from referee.rules.sheet import Call
from vision.events import Contact, Point

CallOfGame = TypeVar("CallOfGame", bound=Call, contravariant=True)


class Tone(StrEnum):
    """How a shot went for its player."""

    GOOD = "good"
    PLAIN = "plain"
    BAD = "bad"


@dataclass(frozen=True)
class Piece:
    """A ball or disc in one shot. A place is None if the piece was not there, or not seen."""

    name: str  # as in trails and contacts
    colour: str  # "#rrggbb"
    start_mm: Point | None
    end_mm: Point | None
    label: str = ""  # written on it where it ends
    out: bool = False  # it lies on the surface but does not count


@dataclass(frozen=True)
class Tally:
    count: int
    out_of: int | None = None


class Look(Protocol[CallOfGame]):
    """Made from a match's scene and sheet."""

    side_colours: tuple[str, ...]  # "#rrggbb"
    half_mm: Point  # of the surface with its frame
    turn_step_deg: int  # a diagram may be turned by multiples of this, to lie as in the video
    piece_radius_mm: float
    piece_height_mm: float  # of the middle of what a camera sees of it
    columns: tuple[str, ...]  # that this game adds to a spreadsheet

    def cells(self, call: CallOfGame) -> list[str | float]: ...

    def pieces(self, call: CallOfGame) -> list[Piece]: ...

    def deciding_contacts(self, call: CallOfGame) -> Sequence[Contact]:
        """Those to number in a picture."""

    def intent(self, call: CallOfGame) -> str:
        """What can be said before the shot is over."""

    def verdict(self, call: CallOfGame) -> tuple[str, Tone]:
        """In a word or two."""

    def standing(self, call: CallOfGame) -> str:
        """What the match's scores do not show after this shot, if anything."""

    def statistics(self, calls: Sequence[CallOfGame]) -> dict[str, Tally]:
        """For one player's calls."""


AnyLook: TypeAlias = Look[Any]
