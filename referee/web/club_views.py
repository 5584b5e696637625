"""What the club's pages are told."""

from collections.abc import Sequence

from referee.club.cards import PlayerCard
from referee.club.matches import ClubMatch
from referee.club.round_robin import Fixture, RoundRobin, fixtures, standings
from referee.club.rows import record_rows, standings_rows
from referee.games import GAMES
from referee.live.snapshot import Snapshot
from referee.live.tables import Tables
from referee.match import describe
from referee.match.sheet import Json
from referee.storage.matches import StoredMatch


def card(shown: PlayerCard) -> Json:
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


def table(snapshot: Snapshot) -> Json:
    stored, worker = snapshot.stored, snapshot.worker
    found = worker.calibrator.calibration if worker else None
    return {
        "is_free": not stored or stored.match.is_over or bool(stored.origin.files),
        "surface": found and found.game.surface,
        "trouble": snapshot.trouble or (worker.trouble if worker else None),
        "match": stored and _in_brief(stored),
    }


def _in_brief(stored: StoredMatch) -> Json:
    match = stored.match
    return {
        "id": stored.id,
        "game": match.game.name,
        "sides": match.setup.sides,
        "scores": match.sheet.scores,
        "next_side": match.sheet.next_side,
        "result": describe.result(match.sheet) if match.is_over else None,
        "is_paused": match.is_paused,
        "to_check": sum(bool(call.doubts) for call in match.calls) + len(match.sheet.questions),
    }
