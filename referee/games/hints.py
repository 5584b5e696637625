"""Saying so when the players seem to have meant another game."""

from dataclasses import fields

from messages import Message, joined
from referee.games import GAMES
from referee.match.match import Match
from referee.match.setup import Setup
from vision.events import Notice


def ignored_options(match: Match) -> list[Notice]:
    heeded, usual = {"players", "edition", *(option.name for option in match.game.options)}, Setup()
    given = (
        each.name for each in fields(Setup) if getattr(match.setup, each.name) not in (getattr(usual, each.name), False)
    )
    flags = [f"--{name.replace('_', '-')}" for name in given if name not in heeded]
    text = Message("warning.unheeded", game=match.game.title, flags=joined(flags))
    return [Notice("options", None, text)] if flags else []


def other_games(match: Match) -> list[Notice]:
    """For a match whose game was assumed from its surface."""
    others = (game.name for game in GAMES.values() if game.surface == match.game.surface and game is not match.game)
    text = Message("warning.other_game", game=match.game.title, games=joined(others))
    return [Notice("game", None, text)] if match.sheet.seems_another_game() else []
