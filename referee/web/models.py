"""The types that several requests and responses share."""

from contextvars import ContextVar
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, GetPydanticSchema

from messages import LANGUAGES, Text, translated
from referee.games import GAMES
from referee.games.innings.sheet import Total
from referee.match.entries import Annotation
from referee.match.game import Game
from referee.match.match import Match
from referee.match.setup import LARGEST_COUNT, Rules, Setup
from referee.recorder.paper import check_played_out, from_runs, from_totals
from referee.scoring.settings import Settings
from referee.storage.codec import as_data, from_data

language = ContextVar("language", default=LANGUAGES[0])  # of the request that is being answered


def _sent_as(json_type: Any) -> GetPydanticSchema:
    """For a type of our own, which the validators of `json_type` convert."""
    return GetPydanticSchema(lambda _, handler: handler.generate_schema(json_type))


def localised(text: Text | float) -> str:
    """In the language of the request."""
    return translated(text, language.get()).encode(errors="replace").decode()  # a file's name need not be valid text


def _known_game(name: str) -> str:
    if name not in GAMES:
        raise ValueError("no such game")
    return name


class Mirror(BaseModel):
    """A view that takes its fields from the attributes of the same names."""

    @classmethod
    def of(cls, value: object) -> Self:
        return cls.model_validate(value, from_attributes=True)


class AnnotationData(BaseModel):
    """Something that players say about a shot, in the form in which it is stored."""

    kind: str
    fields: dict[str, Any] = {}


Translated = Annotated[Text, _sent_as(Annotated[str, BeforeValidator(localised)])]
AnnotationView = Annotated[Annotation, _sent_as(Annotated[AnnotationData, BeforeValidator(as_data)])]
GameName = Annotated[str, AfterValidator(_known_game)]
Count = Annotated[int, Field(ge=0, le=LARGEST_COUNT)]
Day = Annotated[date, Field(ge=date(1900, 1, 1))]
_Parsed = Annotated[Annotation, _sent_as(Annotated[AnnotationData, AfterValidator(lambda data: from_data(dict(data)))])]
Annotations = Annotated[list[_Parsed], Field(min_length=1, max_length=40)]


class Lineup(BaseModel):
    """Who plays what."""

    game: GameName | None = None
    players: tuple[str, ...]
    rules: Rules = {}

    def setup(self) -> Setup:
        checked = Settings(players=self.players, game=self.game, rules=self.rules)
        return Setup(checked.players or (), self.rules)


class PaperSheet(BaseModel):
    """By side, either the runs or the totals."""

    played: Day
    runs: tuple[list[Count], ...] = ()
    totals: tuple[Total, ...] = ()
    was_stopped: bool = False  # before its end
    given_up_by: Literal[0, 1] | None = None

    def match(self, game: Game, setup: Setup) -> Match:
        loser = self.given_up_by
        match = from_runs(game, setup, self.runs, loser) if self.runs else from_totals(game, setup, self.totals, loser)
        if not self.was_stopped and loser is None:
            check_played_out(match)
        return match


class Replacement(BaseModel):
    current: int | None  # the match that was on the scoreboard


class SetupView(Mirror):
    players: list[Translated]
    rules: Rules


class Refusal(BaseModel):
    error: Translated
