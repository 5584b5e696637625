"""The ways in which crokinole can be played."""

from referee.match.setup import TARGET, Option, Setup

HOUSE_RULES = Option("house_rules", "switch", "option.direct")
FIRST_TO = Option("first_to", "count", "option.first_to")
TOURNAMENT = Option("tournament", "switch", "option.tournament", unless=FIRST_TO)
EXTRA_ROUNDS = Option("extra_rounds", "switch", "option.extra_rounds")
BEST_OF_THREE = Option("best_of_three", "switch", "option.best_of_three")
OPTIONS = TARGET, HOUSE_RULES, TOURNAMENT, FIRST_TO, EXTRA_ROUNDS, BEST_OF_THREE


def is_tournament(setup: Setup) -> bool:
    """Whether a round gives 2, 1 or 0 points."""
    return any(map(setup.has, (TOURNAMENT, EXTRA_ROUNDS, FIRST_TO)))
