"""The club's tables, names and competitions."""

from collections.abc import Sequence

from fastapi import Response
from pydantic import BaseModel

from messages import Message, Text
from referee.club.matches import ClubMatch
from referee.club.names import key_of
from referee.club.round_robin import Fixture, RoundRobin, fixtures, standings
from referee.club.rows import standings_rows
from referee.exports.spreadsheet import spreadsheet
from referee.games import GAMES
from referee.live.snapshot import Snapshot
from referee.live.tables import MOST_TABLES, Tables
from referee.match import describe
from referee.storage.matches import StoredMatch
from referee.web.models import SetupView, Translated, localised


class ScoreView(BaseModel):
    id: int
    sides: list[Translated]
    scores: tuple[int, ...]


class TableMatchView(ScoreView):
    game: str
    next_side: int | None
    result: Translated | None
    is_paused: bool
    to_check: int


class TableView(BaseModel):
    number: int
    trouble: Translated | None
    match: TableMatchView | None


class TablesView(BaseModel):
    tables: list[TableView]
    spare: int | None  # the number of one that is not in use


class NamesView(BaseModel):
    known: list[Translated]
    meant: list[Translated | None]  # for each name that was typed, a known one that is nearly the same


class FixtureView(BaseModel):
    setup: SetupView  # as it was played, or as it will be
    is_played: bool
    goes_on: bool  # with its match
    is_under_way: bool
    winners: tuple[int, ...]
    match: ScoreView | None  # once it has begun
    table: int | None  # that has the match on its scoreboard
    busy: list[str]  # those of the pair who are in a match at some table


class CompetitionView(BaseModel):
    plan: RoundRobin
    standings: list[list[str]]  # the first row holds the headings
    fixtures: list[FixtureView]


def tables_view(tables: Tables) -> TablesView:
    """The first table, and the others that have a match or a camera."""
    snapshots = enumerate((table.snapshot for table in tables), start=1)
    in_use = {number: each for number, each in snapshots if number == 1 or each.stored or each.worker}
    return TablesView(
        tables=[_table_view(number, snapshot) for number, snapshot in in_use.items()],
        spare=next((number for number in range(1, MOST_TABLES + 1) if number not in in_use), None),
    )


def competition_view(competition: RoundRobin, matches: Sequence[ClubMatch], tables: Tables) -> CompetitionView:
    seated = (table.snapshot.stored for table in tables)
    busy = {key_of(name) for each in seated if each and not each.match.is_over for name in each.match.setup.players}

    def fixture_view(fixture: Fixture) -> FixtureView:
        match = fixture.match
        return FixtureView(
            setup=SetupView.of(match.setup if match and fixture.is_played else fixture.setup),
            is_played=fixture.is_played,
            goes_on=fixture.goes_on,
            is_under_way=fixture.is_under_way,
            winners=match.result.winners if match else (),
            match=ScoreView(id=match.id, sides=[*match.result.sides], scores=match.result.scores) if match else None,
            table=tables.number_of(match.id) if match else None,
            busy=[name for name in fixture.setup.players if key_of(name) in busy],
        )

    rows = standings_rows(standings(competition, matches), GAMES[competition.game])
    return CompetitionView(
        plan=competition,
        standings=[list(map(localised, row)) for row in rows],
        fixtures=list(map(fixture_view, fixtures(competition, matches))),
    )


def standings_csv(competition: RoundRobin, matches: Sequence[ClubMatch]) -> Response:
    rows = standings_rows(standings(competition, matches), GAMES[competition.game], as_numbers=True)
    return csv_download("standings.csv", rows)


def csv_download(name: str, rows: Sequence[Sequence[Text | float]]) -> Response:
    cells = ([cell if isinstance(cell, int | float) else localised(cell) for cell in row] for row in rows)
    content = spreadsheet(cells, decimal_mark=localised(Message("text.decimal_mark")))
    return Response(content, 200, {"content-disposition": f'attachment; filename="{name}"'}, "text/csv")


def _table_view(number: int, snapshot: Snapshot) -> TableView:
    stored, worker = snapshot.stored, snapshot.worker
    return TableView(
        number=number,
        trouble=snapshot.trouble or (worker.trouble if worker else None),
        match=_table_match_view(stored) if stored else None,
    )


def _table_match_view(stored: StoredMatch) -> TableMatchView:
    match = stored.match
    return TableMatchView(
        id=stored.id,
        sides=[*match.setup.sides],
        scores=match.sheet.scores,
        game=match.game.name,
        next_side=match.sheet.next_side,
        result=describe.result(match.sheet) if match.is_over else None,
        is_paused=match.is_paused,
        to_check=sum(bool(call.doubts) for call in match.calls) + len(match.sheet.questions),
    )
