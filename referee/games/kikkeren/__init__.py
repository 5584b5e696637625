"""Kikkeren: seven figures on a carom table, each announced before the shot."""

from messages import Message
from referee.games.kikkeren.annotations import Announced, Overruled
from referee.games.kikkeren.match import HOUSE_RULES, tally
from referee.games.kikkeren.sheet import PRACTICE
from referee.match.game import Game
from referee.surfaces.carom.strokes import COLUMNS

KIKKEREN = Game(
    name="kikkeren",
    title=Message("game.kikkeren"),
    surface="carom",
    tally=tally,
    player_counts=(1, 2, 3, 4),
    options=(HOUSE_RULES, PRACTICE),
    columns=("announced", "figures", *COLUMNS),
    annotations=(Announced, Overruled),
    opening=Message("opening.kikkeren"),
    has_announcements=True,
)
