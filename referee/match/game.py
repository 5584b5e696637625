"""What a game is: its rules and options, on a surface."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from messages import Text
from referee.match.entries import Annotation, Entry
from referee.match.setup import Option, Setup
from referee.match.sheet import Sheet


@dataclass(frozen=True, kw_only=True)
class Game:
    name: str  # as in --game and the JSON
    title: Text
    surface: Literal["carom", "crokinole"]
    tally: Callable[[Sequence[Entry], Setup, float], Sheet]  # of the log's match that opens at this time
    player_counts: tuple[int, ...]
    options: tuple[Option, ...]
    columns: tuple[str, ...]  # that it adds to a spreadsheet
    words: tuple[type[Annotation], ...]  # that its players can say, besides those of every game
    opening: Text  # what to do first
    has_announcements: bool = False
