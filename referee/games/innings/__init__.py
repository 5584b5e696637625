"""The carom games in which each side has its own cue ball, and plays on until it misses."""

from collections.abc import Callable
from functools import partial

from messages import Message, Text
from referee.games.innings.match import tally
from referee.games.innings.sheet import INNINGS, Ruled, Run, Total
from referee.match.game import Game
from referee.match.setup import TARGET, Option
from referee.surfaces.carom.strokes import COLUMNS, Carom


def innings_game(name: str, title: Text, is_point: Callable[[Carom], bool], *options: Option) -> Game:
    """`is_point` must be a named function, so that the game can be sent to another process."""
    return Game(
        name=name,
        title=title,
        surface="carom",
        tally=partial(tally, is_point=is_point),
        player_counts=(1, 2),
        options=(TARGET, INNINGS, *options),
        columns=COLUMNS,
        annotations=(Ruled, Run, Total),
        opening=Message("opening.innings"),
        in_innings=True,
    )
