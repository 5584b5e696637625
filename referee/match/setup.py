"""Who plays, and with which options."""

import unicodedata
from dataclasses import dataclass
from typing import Literal

MOST_PLAYERS = 4
LARGEST_COUNT = 9999  # of any option
LONGEST_NAME = 60


def tidy_name(name: str) -> str:
    """An é can be typed in two ways, which look the same."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


@dataclass(frozen=True)
class Setup:
    players: tuple[str, ...] = ("Player 1", "Player 2")
    house_rules: bool = False
    tournament: bool = False
    practice: bool | None = None  # None leaves it to whether anything is announced
    target: tuple[int, ...] = ()  # by side, or one for all
    innings: int | None = None
    corner_zones: bool = False
    large_zones: bool = False
    first_to: int | None = None
    extra_rounds: bool = False
    best_of_three: bool = False
    edition: int = 2  # of the rules, so that no stored result changes. 1 has no lag, break or weighing by the next shot

    @property
    def in_teams(self) -> bool:
        return len(self.players) == MOST_PLAYERS

    @property
    def is_alone(self) -> bool:
        return len(self.players) == 1

    @property
    def sides(self) -> tuple[str, ...]:
        """Four players are two teams: the first and third against the second and fourth."""
        if self.in_teams:
            return " & ".join(self.players[0::2]), " & ".join(self.players[1::2])
        return self.players

    def target_of(self, side: int) -> int | None:
        return self.target[min(side, len(self.target) - 1)] if self.target else None


@dataclass(frozen=True)
class Option:
    """A field of `Setup` that a game heeds. It is a flag, an argument in Python, and a control on the page."""

    name: str
    kind: Literal["switch", "count", "count by side"]
    label: str  # a message's code
