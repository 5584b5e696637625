"""The club's tables, names and competitions. Guests may read them, since it is they who play."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from messages import Message
from messages.errors import UnusableInputError
from referee.club.cards import cards
from referee.club.names import key_of, known_names, meant_by
from referee.club.round_robin import MOST_ENTRANTS, Entrant, RoundRobin, checked_entrants, open_fixture, target_for
from referee.games import GAMES
from referee.live.seating import (
    enter_fixture,
    play_fixture,
    play_fixture_at,
    play_on_at_free_table,
    start_at_free_table,
)
from referee.match.setup import LARGEST_COUNT, MOST_PLAYERS, Rules
from referee.scoring.settings import Settings
from referee.storage.archive import club_matches
from referee.storage.competitions import competition_of, competitions, delete_competition, save_competition
from referee.web.access import OWNER_ONLY
from referee.web.dependencies import Shared, Table, TableNumber
from referee.web.models import Count, GameName, Lineup, PaperSheet, Replacement
from referee.web.views.club import (
    CompetitionView,
    NamesView,
    TablesView,
    competition_view,
    standings_csv,
    tables_view,
)

router = APIRouter(prefix="/page")


class CompetitionPlan(BaseModel):
    before: RoundRobin | None = None  # the one that it changes, as the page had it
    name: Annotated[str, Field(min_length=1, max_length=60)]
    game: GameName
    entrants: Annotated[list[Entrant], Field(max_length=MOST_ENTRANTS)]
    rules: Rules
    win_points: Count
    draw_points: Count


class Pair(BaseModel):
    players: Annotated[list[str], Field(min_length=2, max_length=2)]  # in order of play


class PairToSeat(Pair):
    by_hand: bool = False
    here: Replacement | None = None  # or else at any free table


class PairsResult(Pair, PaperSheet):
    pass


class MatchToSeat(Lineup):
    game: GameName
    by_hand: bool = False


@router.get("/tables")
def tables(shared: Shared) -> TablesView:
    return tables_view(shared.tables)


@router.post("/tables/start")
def start_at_any_table(shared: Shared, asking: TableNumber, new: MatchToSeat) -> int:
    """Like the other routes that find a table, it answers with its number."""
    return start_at_free_table(shared.tables, asking, new.setup(), GAMES[new.game], by_hand=new.by_hand)


@router.post("/tables/play-on/{match_id}")
def play_on_at_any_table(shared: Shared, asking: TableNumber, match_id: int) -> int:
    return play_on_at_free_table(shared.tables, asking, match_id)


@router.post("/tables/close", dependencies=OWNER_ONLY)
def close_table(table: Table, replacement: Replacement) -> None:
    table.clear(replacing=replacement.current)


@router.get("/names")
def names(typed: Annotated[tuple[str, ...], Query(max_length=MOST_PLAYERS)] = ()) -> NamesView:
    entrants = (each.name for competition in competitions() for each in competition.entrants)
    known = known_names([*(name for match in club_matches() for name in match.setup.players), *entrants])
    return NamesView(known=[*known], meant=[meant_by(name, known) for name in typed])


@router.get("/competitions")
def list_competitions() -> list[RoundRobin]:
    return competitions()


@router.post("/competitions", dependencies=OWNER_ONLY)
def plan_competition(plan: CompetitionPlan) -> str:
    """Answers with its id."""
    rules, entrants = Settings(rules=plan.rules).rules, checked_entrants(plan.entrants)
    if plan.before and plan.before != competition_of(plan.before.id):
        raise UnusableInputError(Message("refusal.competition_changed"))
    own_id = plan.before.id if plan.before else ""
    whole = RoundRobin(own_id, plan.name, plan.game, entrants, rules, plan.win_points, plan.draw_points)
    return save_competition(whole).id


@router.get("/competitions/targets", dependencies=OWNER_ONLY)
def usual_targets(game: GameName, innings: Annotated[int, Query(ge=1, le=LARGEST_COUNT)]) -> dict[str, int]:
    averages = ((card.player, card.average) for card in cards(club_matches()) if card.game == game)
    return {player: target_for(average, innings) for player, average in averages if average}


@router.get("/competitions/awaiting")
def competitions_awaiting(
    game: GameName, players: Annotated[list[str], Query(max_length=MOST_PLAYERS)]
) -> list[RoundRobin]:
    """Those in which these two have yet to play, each without its other entrants."""
    matches, keys = club_matches(), set(map(key_of, players))
    found = (each for each in competitions() if each.game == game and open_fixture(each, players, matches))
    return [replace(each, entrants=tuple(one for one in each.entrants if key_of(one.name) in keys)) for each in found]


@router.get("/competitions/{competition_id}")
def competition(shared: Shared, competition_id: str) -> CompetitionView:
    return competition_view(competition_of(competition_id), club_matches(), shared.tables)


@router.post("/competitions/{competition_id}/play")
def play_pair(shared: Shared, asking: TableNumber, competition_id: str, pair: PairToSeat) -> int:
    asked = shared.tables, asking, competition_of(competition_id), pair.players
    if pair.here:
        return play_fixture_at(*asked, by_hand=pair.by_hand, replacing=pair.here.current)
    return play_fixture(*asked, by_hand=pair.by_hand)


@router.post("/competitions/{competition_id}/paper", dependencies=OWNER_ONLY)
def enter_pairs_result(shared: Shared, competition_id: str, paper: PairsResult) -> None:
    found = competition_of(competition_id)
    enter_fixture(shared.tables, found, paper.players, paper.played, partial(paper.match, GAMES[found.game]))


@router.get("/competitions/{competition_id}/csv")
def competition_csv(competition_id: str) -> Response:
    return standings_csv(competition_of(competition_id), club_matches())


@router.post("/competitions/{competition_id}/delete", dependencies=OWNER_ONLY)
def remove_competition(shared: Shared, competition_id: str) -> None:
    delete_competition(competition_id)
    shared.tables.read_again()
