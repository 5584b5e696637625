"""The parts that several of the pages' requests have."""

from datetime import date
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field

from referee.games import GAMES
from referee.match.setup import LARGEST_COUNT, Rules, Setup
from referee.scoring.settings import Settings
from referee.storage.codec import from_data


def _known_game(name: str) -> str:
    if name not in GAMES:
        raise ValueError("no such game")
    return name


GameName = Annotated[str, AfterValidator(_known_game)]
Count = Annotated[int, Field(ge=0, le=LARGEST_COUNT)]
Day = Annotated[date, Field(ge=date(1900, 1, 1))]
Annotations = Annotated[
    list[Annotated[Any, AfterValidator(from_data)]], Field(min_length=1, max_length=40)
]  # as stored


class Lineup(BaseModel):
    """Who plays what."""

    game: GameName | None = None
    players: tuple[str, ...]
    rules: Rules = {}

    def options(self) -> Settings:
        return Settings(players=self.players, game=self.game, rules=self.rules)

    def setup(self) -> Setup:
        return Setup(self.options().players or (), self.rules)
