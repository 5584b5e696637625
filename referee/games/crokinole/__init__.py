"""Crokinole: two colours of disc on a round board, and rounds scored by difference."""

from messages import Message
from referee.games.crokinole.annotations import BoardSet, RoundOver, RoundPoints, Twenties, WholeRound
from referee.games.crokinole.match import tally
from referee.games.crokinole.options import OPTIONS
from referee.match.game import Game

CROKINOLE = Game(
    name="crokinole",
    title=Message("game.crokinole"),
    surface="crokinole",
    tally=tally,
    player_counts=(2, 4),
    options=OPTIONS,
    columns=("round", "valid", "reason", "twenties_0", "twenties_1", "round_0", "round_1"),
    annotations=(Twenties, RoundOver, BoardSet, RoundPoints, WholeRound),
    opening=Message("opening.crokinole"),
)
