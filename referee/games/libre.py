"""Libre, or straight rail: any carom is a point."""

from messages import Message
from referee.games.innings import innings_game
from referee.match.setup import Option
from referee.surfaces.carom.strokes import Carom


def is_point(carom: Carom) -> bool:
    return True


LIBRE = innings_game(
    "libre",
    Message("game.libre"),
    is_point,
    Option("corner_zones", "switch", "option.corner_zones"),
    Option("large_zones", "switch", "option.large_zones"),
)
