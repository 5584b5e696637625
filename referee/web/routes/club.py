"""The club's tables, names and competitions. Guests may read them, since it is they who play."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from referee.club.cards import cards
from referee.club.names import known_names, meant_by
from referee.club.round_robin import MOST_ENTRANTS, Entrant, RoundRobin, checked_entrants, target_for
from referee.match.setup import LARGEST_COUNT, MOST_PLAYERS, Rules
from referee.scoring.settings import Settings
from referee.storage.archive import club_matches
from referee.storage.competitions import competition_of, competitions, delete_competition, save_competition
from referee.web.access import OWNER_ONLY
from referee.web.dependencies import Shared, Table
from referee.web.models import Count, GameName, Replacement
from referee.web.views.club import (
    CompetitionTitle,
    CompetitionView,
    NamesView,
    TablesView,
    competition_view,
    standings_csv,
    tables_view,
)

router = APIRouter(prefix="/page")


class NewCompetition(BaseModel):
    name: Annotated[str, Field(min_length=1, max_length=60)]
    game: GameName
    entrants: Annotated[list[Entrant], Field(max_length=MOST_ENTRANTS)]
    rules: Rules
    win_points: Count
    draw_points: Count


@router.get("/tables")
def tables(shared: Shared) -> TablesView:
    return tables_view(shared.tables)


@router.post("/tables/close", dependencies=OWNER_ONLY)
def close_table(table: Table, replacement: Replacement) -> None:
    table.clear(replacing=replacement.current)


@router.get("/names")
def names(typed: Annotated[tuple[str, ...], Query(max_length=MOST_PLAYERS)] = ()) -> NamesView:
    known = known_names(club_matches())
    return NamesView(known=[*known], meant=[meant_by(name, known) for name in typed])


@router.get("/competitions")
def list_competitions() -> list[CompetitionTitle]:
    return [CompetitionTitle(id=each.id, name=each.name, game=each.game) for each in competitions()]


@router.post("/competitions", dependencies=OWNER_ONLY)
def create_competition(new: NewCompetition) -> str:
    """Answers with its id."""
    rules, entrants = Settings(rules=new.rules).rules, checked_entrants(new.entrants)
    return save_competition(RoundRobin("", new.name, new.game, entrants, rules, new.win_points, new.draw_points)).id


@router.get("/competitions/targets", dependencies=OWNER_ONLY)
def usual_targets(game: GameName, innings: Annotated[int, Query(ge=1, le=LARGEST_COUNT)]) -> dict[str, int]:
    averages = ((card.player, card.average) for card in cards(club_matches()) if card.game == game)
    return {player: target_for(average, innings) for player, average in averages if average}


@router.get("/competitions/{competition_id}")
def competition(shared: Shared, competition_id: str) -> CompetitionView:
    return competition_view(competition_of(competition_id), club_matches(), shared.tables)


@router.get("/competitions/{competition_id}/csv")
def competition_csv(competition_id: str) -> Response:
    headers = {"content-disposition": 'attachment; filename="standings.csv"'}
    return Response(standings_csv(competition_of(competition_id), club_matches()), 200, headers, "text/csv")


@router.post("/competitions/{competition_id}/delete", dependencies=OWNER_ONLY)
def remove_competition(competition_id: str) -> None:
    delete_competition(competition_id)
