"""Stored results in a few words."""

from datetime import date

from referee.games import GAMES
from referee.games.innings.sheet import Total
from referee.match.setup import Setup
from referee.recorder.paper import from_totals
from referee.storage.matches import Origin, store


def played(players, points, innings=20, target=(), day=1, competition=None, given_up_by=None):
    """As "Ann Bo", (10, 8)."""
    totals = [Total(each, innings, max(min(each, 3), -(-each // (innings or 1)))) for each in points]
    match = from_totals(GAMES["libre"], Setup(tuple(players.split()), {"target": target}), totals, given_up_by)
    return store(match, Origin(), played=date(2026, 9, day), competition=competition)
