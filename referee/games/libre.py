"""Libre, or straight rail: any carom is a point."""

from messages import Message
from referee.games.innings import innings_game
from referee.games.innings.zones import CORNER_ZONES, LARGE_ZONES
from referee.surfaces.carom.strokes import Carom


def is_point(carom: Carom) -> bool:
    return True


LIBRE = innings_game("libre", Message("game.libre"), is_point, CORNER_ZONES, LARGE_ZONES)
