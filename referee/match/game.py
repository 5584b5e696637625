"""What a game is: its rules and options, on a surface."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from messages import Message, Text, joined
from messages.errors import UnusableInputError
from referee.match.entries import Annotation, Entry
from referee.match.setup import LARGEST_COUNT, Option, Setup
from referee.match.sheet import Sheet


@dataclass(frozen=True, kw_only=True)
class Game:
    name: str  # as in --game and the JSON
    title: Text
    surface: Literal["carom", "crokinole"]
    # Of the log's match that opens at this time. Its sheet before the last entries, if given, may save work.
    tally: Callable[[Sequence[Entry], Setup, float, Sheet | None], Sheet]
    player_counts: tuple[int, ...]
    options: tuple[Option, ...]
    columns: tuple[str, ...]  # that it adds to a spreadsheet
    annotations: tuple[type[Annotation], ...]  # that its players can say, besides those of every game
    opening: Text  # what to do first
    has_announcements: bool = False
    in_innings: bool = False  # so that a result can be typed in from paper


def check_setup(game: Game, setup: Setup, *, announced: bool = False) -> None:
    """What can be checked only once the game is known."""
    if len(setup.players) not in game.player_counts:
        counts = joined(map(str, game.player_counts), Message("text.or"))
        raise UnusableInputError(Message("refusal.player_count", game=game.title, counts=counts))
    if len(setup.targets) > len(setup.sides):
        raise UnusableInputError(Message("refusal.count", most=LARGEST_COUNT))
    if announced and not game.has_announcements:
        raise UnusableInputError(Message("refusal.no_announcements", game=game.title))
