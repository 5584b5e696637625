"""How each game appears in a report, a video and a spreadsheet: one module a game, with its name."""

from importlib import import_module

from referee.exports.looks.look import AnyLook
from referee.match import Match


def look_of(match: Match) -> AnyLook:
    look: AnyLook = import_module(f"{__name__}.{match.game.name}").LOOK(match.scene, match.sheet)
    return look
