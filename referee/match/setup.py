"""Who plays, and with which of the game's options."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

MOST_PLAYERS = 4
LARGEST_COUNT = 9999  # of any option

OptionValue: TypeAlias = bool | int | tuple[int, ...] | None
Rules: TypeAlias = Mapping[str, OptionValue]  # what was chosen, by the options' names


@dataclass(frozen=True)
class Option:
    """A choice that a game offers. It is a flag on the command line, and a control on the page."""

    name: str
    kind: Literal["switch", "count", "count by side"]
    label: str  # a message's code
    unless: "Option | None" = None  # that takes its place, if both are chosen

    def accepts(self, value: OptionValue) -> bool:
        if value is None or self.kind == "switch":
            return True
        counts = value if self.kind == "count by side" else (value,)
        return isinstance(counts, tuple) and len(counts) <= 2 and all(n in range(1, LARGEST_COUNT + 1) for n in counts)


TARGET = Option("target", "count by side", "option.target")  # which several games and the club's handicaps share


@dataclass(frozen=True)
class Setup:
    players: tuple[str, ...] = ("Player 1", "Player 2")
    rules: Rules = field(default_factory=dict)  # may be chosen before the picture has shown the game
    # Of the rules, so that no stored result changes. The lag, the break and weighing by the next shot came with 2.
    # 3 makes more of the turns, the seats and the next shot where the camera saw too little, asks who opened a match
    # that follows by itself, and lets an added shot leave timed announcements alone.
    edition: int = 3

    def __hash__(self) -> int:
        return hash((self.players, frozenset(self.rules.items()), self.edition))

    @property
    def in_teams(self) -> bool:
        return len(self.players) == MOST_PLAYERS

    @property
    def is_alone(self) -> bool:
        return len(self.players) == 1

    @property
    def is_duel(self) -> bool:
        return len(self.sides) == 2

    @property
    def sides(self) -> tuple[str, ...]:
        """Four players are two teams: the first and third against the second and fourth."""
        if self.in_teams:
            return " & ".join(self.players[0::2]), " & ".join(self.players[1::2])
        return self.players

    def has(self, option: Option) -> bool:
        return bool(self.rules.get(option.name))

    def count(self, option: Option) -> int | None:
        return value if isinstance(value := self.rules.get(option.name), int) else None

    @property
    def targets(self) -> tuple[int, ...]:
        """By side, or one for all."""
        return value if isinstance(value := self.rules.get(TARGET.name), tuple) else ()

    def target_of(self, side: int) -> int | None:
        return self.targets[min(side, len(self.targets) - 1)] if self.targets else None

    def choosing(self, option: Option, value: OptionValue) -> "Setup":
        return Setup(self.players, {**self.rules, option.name: value}, self.edition)

    def is_seated_like(self, other: "Setup") -> bool:
        """Whether they have a name in common, and each of those has the same seat."""
        seats = {self.players.index(name) - other.players.index(name) for name in {*self.players} & {*other.players}}
        return len(self.players) == len(other.players) and seats == {0}

    def opened_by(self, seat: int) -> "Setup":
        """The same order of play, from this seat on."""
        side, turned = seat % len(self.sides), replace(self, players=self.players[seat:] + self.players[:seat])
        return turned.choosing(TARGET, self.targets[side:] + self.targets[:side]) if self.targets else turned
