"""The players' records and names, paper results, and what the club notes on a match."""

from datetime import date
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from referee.club.cards import cards
from referee.club.names import checked_name, known_names, meant_by
from referee.games import GAMES
from referee.games.innings.sheet import Total
from referee.live.scoreboard import Scoreboard
from referee.live.tables import Tables
from referee.match.setup import MOST_PLAYERS
from referee.match.sheet import Json
from referee.recorder.paper import from_runs, from_totals
from referee.storage.archive import club_matches, find_video
from referee.storage.matches import Origin, load, refile, store
from referee.storage.renaming import last_renaming, rename, undo_renaming
from referee.web import club_views
from referee.web.access import owners_routes
from referee.web.requests import Count, Day, GameName, Lineup
from referee.web.responses import reply


class NewName(BaseModel):
    old: str
    new: str


class Refiling(BaseModel):
    played: Day
    counts: bool | None


class Place(BaseModel):
    path: Annotated[str, Field(pattern=r"^[^\x00]+$")]


class PaperResult(Lineup):
    game: GameName
    played: Day
    runs: tuple[list[Count], ...] = ()
    totals: tuple[Total, ...] = ()
    competition: Annotated[str, Field(max_length=40)] | None = None


def player_routes(tables: Tables) -> APIRouter:
    routes = owners_routes("/page")

    def show_everywhere() -> None:
        for each in tables:
            each.do(Scoreboard.read_again)

    @routes.get("/players")
    def players(request: Request, first: date = date.min, last: date = date.max) -> Response:
        found = list(map(club_views.card, cards(club_matches(), first, last)))
        return reply(request, {"cards": found, "renaming": last_renaming()})

    @routes.post("/players/rename")
    def rename_player(names: NewName) -> None:
        rename(names.old, checked_name(names.new))
        show_everywhere()

    @routes.post("/players/undo")
    def undo(names: NewName) -> None:
        undo_renaming(names.old, names.new)
        show_everywhere()

    @routes.post("/matches/{match_id}/filing")
    def file_anew(match_id: int, filing: Refiling) -> None:
        refile(load(match_id).id, filing.played, filing.counts)
        show_everywhere()

    @routes.post("/matches/{match_id}/video")
    def point_to_video(match_id: int, place: Place) -> None:
        find_video(match_id, Path(place.path.strip().strip('"')))
        show_everywhere()

    @routes.post("/paper")
    def enter_paper(paper: PaperResult) -> Json:
        game, setup = GAMES[paper.game], paper.setup()
        match = from_runs(game, setup, paper.runs) if paper.runs else from_totals(game, setup, paper.totals)
        return {"id": store(match, Origin(), played=paper.played, competition=paper.competition).id}

    return routes


def name_routes() -> APIRouter:
    """For guests too, since it is the players at the tables who type names."""
    routes = APIRouter(prefix="/page")

    @routes.get("/names")
    def names(request: Request, typed: Annotated[tuple[str, ...], Query(max_length=MOST_PLAYERS)] = ()) -> Response:
        known = known_names(club_matches())
        return reply(request, {"known": known, "meant": [meant_by(name, known) for name in typed]})

    return routes
