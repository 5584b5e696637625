"""What crokinole players can say about a shot, besides the words that every game has."""

from dataclasses import dataclass

from referee.rules.entries import Word


@dataclass(frozen=True)
class Twenties(Word):
    """So many twenties fell in this shot, by side. A foul still voids the shooter's own."""

    counts: tuple[int, int]


@dataclass(frozen=True)
class DiscValue(Word):
    """After this shot, that disc is worth 0, 5, 10 or 15, until it is struck again."""

    disc: str
    value: int


@dataclass(frozen=True)
class RoundOver(Word):
    """The round ends with this event, or goes on after it, whatever the count of shots or a sweep suggests."""

    over: bool = True
