"""What the rules of crokinole give: calls, rounds and the sheet."""

from dataclasses import dataclass
from typing import TypeAlias

from referee.rules.crokinole.ruling import Reason
from referee.rules.sheet import Call, Sheet
from vision.discs.events import Disc, Flick

Pair: TypeAlias = tuple[int, int]  # by side
Colours: TypeAlias = tuple[str | None, str | None]  # by side; None until a disc of that side has been seen at rest


def added(one: Pair, other: Pair) -> Pair:
    return one[0] + other[0], one[1] + other[1]


@dataclass(frozen=True)
class Lying:
    """A disc on the board."""

    disc: Disc
    side: int
    value: int


@dataclass(frozen=True)
class Round:
    points: Pair  # before the difference is taken
    awarded: Pair
    twenties: Pair
    starting_side: int
    end_s: float
    partial: bool  # not all of it was seen


@dataclass(frozen=True, kw_only=True)
class CrokinoleCall(Call):
    shot: Flick
    round_index: int
    reason: Reason
    twenties: Pair  # that this shot made and that count
    discs: tuple[Lying, ...]  # that stay in play
    to_lift: tuple[Lying, ...]  # twenties, and discs that are out but not in the ditch
    round_points: Pair  # as the round stands
    colours: Colours

    @property
    def valid(self) -> bool:
        return self.reason.valid


@dataclass(frozen=True, kw_only=True)
class CrokinoleSheet(Sheet):
    """The last five fields describe the round that is being played."""

    calls: tuple[CrokinoleCall, ...]
    rounds: tuple[Round, ...]  # that are finished
    next_player: str | None
    colours: Colours
    discs_left: Pair
    twenties: Pair
    discs: tuple[Lying, ...]
    round_points: Pair
    partial: bool
