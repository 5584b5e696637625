"""What the club's pages are told."""

from collections.abc import Sequence

from referee.club.cards import Card
from referee.club.describing import record_rows, standings_rows
from referee.club.matches import ClubMatch
from referee.club.round_robin import Fixture, RoundRobin, fixtures, standings
from referee.games import GAMES
from referee.live.snapshot import Snapshot
from referee.live.tables import Tables
from referee.match import telling
from referee.match.sheet import Json


def card(shown: Card) -> Json:
    return {
        "player": shown.player,
        "game": shown.game,
        "matches": shown.matches and record_rows(shown.matches),
        "practice": shown.practice and record_rows(shown.practice),
        "form": [(played.isoformat(), value) for played, value in shown.form],
        "has_average": shown.average is not None,
    }


def competition(shown: RoundRobin, matches: Sequence[ClubMatch], tables: Tables) -> Json:
    at_table = {session.snapshot.match_id: number for number, session in enumerate(tables, start=1)}

    def fixture(each: Fixture) -> Json:
        match = each.match
        begun = match and {
            "id": match.id,
            "sides": match.result.sides,
            "scores": match.result.scores,
            "table": at_table.get(match.id),
        }
        return {"setup": each.setup, "is_played": each.is_played, "match": begun}

    return {
        "id": shown.id,
        "name": shown.name,
        "game": shown.game,
        "standings": standings_rows(standings(shown, matches), GAMES[shown.game]),
        "fixtures": list(map(fixture, fixtures(shown, matches))),
    }


def table(snapshot: Snapshot) -> Json | None:
    if snapshot.stored is None:
        return None
    match = snapshot.stored.match
    return {
        "id": snapshot.match_id,
        "game": match.game.name,
        "sides": match.setup.sides,
        "scores": match.sheet.scores,
        "next_side": match.sheet.next_side,
        "note": telling.result(match.sheet)
        if match.is_over
        else snapshot.trouble or (snapshot.worker.trouble if snapshot.worker else None),
        "is_paused": snapshot.is_paused,
        "to_check": sum(bool(call.doubts) for call in match.calls) + len(match.sheet.questions),
    }
