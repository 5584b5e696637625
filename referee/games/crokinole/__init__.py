"""Crokinole: two colours of disc on a round board, and rounds scored by difference."""

from messages import Message
from referee.games.crokinole.annotations import BoardSet, DiscValue, RoundOver, RoundPoints, Twenties, WholeRound
from referee.games.crokinole.match import tally
from referee.match.game import Game
from referee.match.setup import Option

CROKINOLE = Game(
    name="crokinole",
    title=Message("game.crokinole"),
    surface="crokinole",
    tally=tally,
    player_counts=(2, 4),
    options=(
        Option("target", "count by side", "option.target"),
        Option("house_rules", "switch", "option.direct"),
        Option("tournament", "switch", "option.tournament"),
        Option("first_to", "count", "option.first_to"),
        Option("extra_rounds", "switch", "option.extra_rounds"),
        Option("best_of_three", "switch", "option.best_of_three"),
    ),
    columns=("round", "valid", "reason", "twenties_0", "twenties_1", "round_0", "round_1"),
    annotations=(Twenties, DiscValue, RoundOver, BoardSet, RoundPoints, WholeRound),
    opening=Message("opening.crokinole"),
)
