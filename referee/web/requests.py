"""The parts that several of the pages' requests have."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, StringConstraints

from referee.games import GAMES
from referee.match.setup import Setup
from referee.scoring.options import Options
from referee.storage.codec import from_data


def _known_game(name: str) -> str:
    if name not in GAMES:
        raise ValueError("no such game")
    return name


GameName = Annotated[str, AfterValidator(_known_game)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
Words = Annotated[list[Annotated[Any, AfterValidator(from_data)]], Field(min_length=1, max_length=40)]  # as stored


class Lineup(BaseModel):
    """Who plays what."""

    game: GameName | None = None
    players: tuple[Name, ...]
    rules: Setup = Setup()

    def options(self) -> Options:
        return Options(players=self.players, game=self.game, rules=self.rules)
