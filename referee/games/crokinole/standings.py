"""From rounds to games, and from games to the match."""

from typing import NamedTuple

from referee.games.crokinole.calls import Pair, added
from referee.games.crokinole.options import BEST_OF_THREE, EXTRA_ROUNDS, FIRST_TO, is_tournament
from referee.match.entries import MatchOver
from referee.match.setup import Setup
from referee.match.sheet import leaders

WINNING_SCORE = 100
TOURNAMENT_ROUNDS = 4
GAMES_TO_WIN = 2  # of three


class FinishedGame(NamedTuple):
    rounds: int
    points: Pair


class Standings:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.points: Pair = (0, 0)  # in this game
        self._rounds = 0
        self._games: Pair = (0, 0)
        self._finished: list[FinishedGame] = []
        self.end: MatchOver | None = None  # if the players chose it

    @property
    def scores(self) -> Pair:
        return self._games if self._setup.has(BEST_OF_THREE) else self.points

    @property
    def games(self) -> tuple[FinishedGame, ...]:
        """Of a best of three, with the one that was broken off if the players ended it."""
        is_broken_off = bool(self.end and self._rounds and self._setup.has(BEST_OF_THREE))
        return (*self._finished, *[FinishedGame(self._rounds, self.points)] * is_broken_off)

    @property
    def winners(self) -> tuple[int, ...]:
        is_over = max(self._games) == GAMES_TO_WIN if self._setup.has(BEST_OF_THREE) else self._is_game_over
        # A game that is broken off decides only between sides that have won as many.
        standing = [games + share / 2 for games, share in zip(self._games, self._shares, strict=True)]
        return leaders(standing, self.end) if is_over or self.end else ()

    def award(self, points: Pair) -> None:
        self.points, self._rounds = added(self.points, points), self._rounds + 1
        if self._setup.has(BEST_OF_THREE) and self._is_game_over:
            (winner,) = leaders(self._shares)
            self._finished.append(FinishedGame(self._rounds, self.points))
            self._games, self.points, self._rounds = added(self._games, (1 - winner, winner)), (0, 0), 0

    @property
    def _shares(self) -> list[float]:
        """Of what each side needs. A child may need less."""
        usual = self._setup.count(FIRST_TO) or WINNING_SCORE
        return [points / (self._setup.target_of(side) or usual) for side, points in enumerate(self.points)]

    @property
    def _is_game_over(self) -> bool:
        setup = self._setup
        if len(leaders(self._shares)) > 1 and (
            setup.has(EXTRA_ROUNDS) or setup.count(FIRST_TO) or setup.has(BEST_OF_THREE)
        ):
            return False
        if is_tournament(setup) and not setup.count(FIRST_TO):
            return self._rounds >= TOURNAMENT_ROUNDS
        return max(self._shares) >= 1
