"""The games. The first on each surface is the one that is assumed there."""

from messages import Message, joined
from referee.games.crokinole import CROKINOLE
from referee.games.kikkeren import KIKKEREN
from referee.games.libre import LIBRE
from referee.games.one_cushion import ONE_CUSHION
from referee.games.three_cushion import THREE_CUSHION
from referee.match.game import Game
from referee.match.match import Match
from vision.events import Notice

GAMES = {game.name: game for game in (KIKKEREN, CROKINOLE, LIBRE, ONE_CUSHION, THREE_CUSHION)}
OPTIONS = {option.name: option for game in GAMES.values() for option in game.options}


def candidates(name: str | None) -> list[Game]:
    """That game, or with no name the usual one on each surface."""
    usual = {game.surface: game for game in reversed(GAMES.values())}
    return [GAMES[name]] if name else [game for game in GAMES.values() if game is usual[game.surface]]


def ignored_options(match: Match) -> list[Notice]:
    own = {option.name for option in match.game.options}
    flags = [f"--{name.replace('_', '-')}" for name, value in match.setup.rules.items() if value and name not in own]
    text = Message("warning.unheeded", game=match.game.title, flags=joined(flags))
    return [Notice("options", None, text)] if flags else []


def other_games(match: Match) -> list[Notice]:
    """For a match whose game was assumed from its surface."""
    others = (game.name for game in GAMES.values() if game.surface == match.game.surface and game is not match.game)
    text = Message("warning.other_game", game=match.game.title, games=joined(others))
    return [Notice("game", None, text)] if match.sheet.seems_another_game() else []
