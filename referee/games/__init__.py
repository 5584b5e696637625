"""The games. The first on each surface is the one that is assumed there."""

from referee.games.crokinole import CROKINOLE
from referee.games.kikkeren import KIKKEREN
from referee.games.libre import LIBRE
from referee.games.one_cushion import ONE_CUSHION
from referee.games.three_cushion import THREE_CUSHION
from referee.match.game import Game

GAMES = {game.name: game for game in (KIKKEREN, CROKINOLE, LIBRE, ONE_CUSHION, THREE_CUSHION)}


def candidates(name: str | None) -> list[Game]:
    """That game, or with no name the usual one on each surface."""
    usual = {game.surface: game for game in reversed(GAMES.values())}
    return [GAMES[name]] if name else [game for game in GAMES.values() if game is usual[game.surface]]
