"""Round robins."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field

from messages import translated
from referee.club.cards import cards
from referee.club.round_robin import MOST_ENTRANTS, Entrant, RoundRobin, checked_entrants, standings, target_for
from referee.club.rows import standings_rows
from referee.exports.spreadsheet import spreadsheet
from referee.games import GAMES
from referee.live.tables import Tables
from referee.match.setup import LARGEST_COUNT, Rules
from referee.match.sheet import Json
from referee.scoring.settings import Settings
from referee.storage.archive import club_matches
from referee.storage.competitions import competition_of, competitions, delete_competition, save_competition
from referee.web import club_views
from referee.web.access import check_owner
from referee.web.requests import Count, GameName
from referee.web.responses import language_of, reply


class NewCompetition(BaseModel):
    name: Annotated[str, Field(min_length=1, max_length=60)]
    game: GameName
    entrants: Annotated[list[Entrant], Field(max_length=MOST_ENTRANTS)]
    rules: Rules
    win_points: Count
    draw_points: Count


def competition_routes(tables: Tables) -> APIRouter:
    routes, owner_only = APIRouter(prefix="/page/competitions"), [Depends(check_owner)]

    @routes.get("")
    def all_of_them(request: Request) -> Response:
        return reply(request, competitions())

    @routes.get("/targets", dependencies=owner_only)
    def targets(request: Request, game: GameName, innings: Annotated[int, Query(ge=1, le=LARGEST_COUNT)]) -> Response:
        averages = ((card.player, card.average) for card in cards(club_matches()) if card.game == game)
        return reply(request, {player: target_for(average, innings) for player, average in averages if average})

    @routes.post("", dependencies=owner_only)
    def create(new: NewCompetition) -> Json:
        Settings(rules=new.rules)
        entrants = checked_entrants(new.entrants)
        return {
            "id": save_competition(
                RoundRobin("", new.name, new.game, entrants, new.rules, new.win_points, new.draw_points)
            ).id
        }

    @routes.get("/{competition_id}")
    def one(request: Request, competition_id: str) -> Response:
        return reply(request, club_views.competition(competition_of(competition_id), club_matches(), tables))

    @routes.get("/{competition_id}/csv")
    def as_csv(request: Request, competition_id: str) -> Response:
        competition, language = competition_of(competition_id), language_of(request)
        rows = standings_rows(standings(competition, club_matches()), GAMES[competition.game], as_numbers=True)
        cells = (
            [cell if isinstance(cell, int | float) else translated(cell, language) for cell in row] for row in rows
        )
        return Response(
            spreadsheet(cells),
            media_type="text/csv",
            headers={"content-disposition": 'attachment; filename="standings.csv"'},
        )

    @routes.post("/{competition_id}/delete", dependencies=owner_only)
    def delete(competition_id: str) -> None:
        delete_competition(competition_id)

    return routes
