"""Finding a table for a match, by its number. The table that asks is tried first."""

import threading
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime

from messages import Message
from messages.errors import UnusableInputError
from referee.club.matches import ClubMatch
from referee.club.round_robin import RoundRobin, fixture_to_play
from referee.games import GAMES
from referee.live.scoreboard import Scoreboard
from referee.live.tables import MOST_TABLES, Tables
from referee.match.game import Game
from referee.match.match import Match
from referee.match.setup import Setup
from referee.storage.archive import LATELY, club_matches
from referee.storage.database import transaction
from referee.storage.locks import table_left_at
from referee.storage.matches import Origin, load, refile, store

_one_at_a_time = threading.RLock()  # or two screens would get one table, or start one pair twice


def start_at_free_table(
    tables: Tables, asking: int, setup: Setup, game: Game, *, by_hand: bool = False, competition: str | None = None
) -> int:
    """With a camera that sees the game's surface, or else by hand."""
    with _one_at_a_time:
        table = tables.number(number := _free_table(tables, asking, None if by_hand else game.surface))
        snapshot = table.snapshot
        start = Scoreboard.start if snapshot.surface == game.surface and not by_hand else Scoreboard.start_by_hand
        table.do(start, setup, game, replacing=snapshot.match_id, competition=competition)
        return number


def play_on_at_free_table(tables: Tables, asking: int, match_id: int) -> int:
    """One that is on a scoreboard stays there. After a restart it goes back to its own table, where its players are."""
    with _one_at_a_time:
        if number := tables.number_of(match_id):
            return number
        stored = load(match_id)
        surface = stored.match.game.surface if stored.origin.source else None
        own = table_left_at(match_id) if stored.changed > datetime.now(UTC) - LATELY else None
        table = tables.number(number := _free_table(tables, asking, surface, own))
        table.do(Scoreboard.play_on, match_id, replacing=table.snapshot.match_id)
        return number


def play_fixture(
    tables: Tables, asking: int, competition: RoundRobin, players: Sequence[str], *, by_hand: bool = False
) -> int:
    """A pair that has begun goes on with that match."""
    with _one_at_a_time:
        fixture = fixture_to_play(competition, players, club_matches())
        if fixture.match and fixture.goes_on:
            return play_on_at_free_table(tables, asking, fixture.match.id)
        asking, game = _withdraw(tables, fixture.match) or asking, GAMES[competition.game]
        return start_at_free_table(tables, asking, fixture.setup, game, by_hand=by_hand, competition=competition.id)


def play_fixture_at(
    tables: Tables,
    number: int,
    competition: RoundRobin,
    players: Sequence[str],
    *,
    by_hand: bool,
    replacing: int | None,
) -> int:
    """The same in place of that table's match, unless the pair's is on another scoreboard."""
    with _one_at_a_time:
        fixture, table = fixture_to_play(competition, players, club_matches()), tables.number(number)
        if not (fixture.match and fixture.goes_on):
            start = Scoreboard.start_by_hand if by_hand else Scoreboard.start
            table.do(start, fixture.setup, GAMES[competition.game], replacing=replacing, competition=competition.id)
            _withdraw(tables, fixture.match)
        elif elsewhere := tables.number_of(fixture.match.id):
            return elsewhere
        else:
            table.do(Scoreboard.play_on, fixture.match.id, replacing=replacing)
        return number


def enter_fixture(
    tables: Tables, competition: RoundRobin, players: Sequence[str], played: date, write_up: Callable[[Setup], Match]
) -> None:
    """A result from paper. It takes the place of a match that the pair had begun, unless that is being played."""
    with _one_at_a_time:
        fixture = fixture_to_play(competition, players, club_matches())
        begun = fixture.match if fixture.is_unfinished else None
        if begun and fixture.is_under_way and (number := tables.number_of(begun.id)):
            raise UnusableInputError(Message("refusal.pair_playing", number=number))
        with transaction():
            store(write_up(fixture.setup), Origin(), played=played, competition=competition.id)
            if begun:
                refile(begun.id, begun.filing.played, counts=False)
        _withdraw(tables, begun)


def _withdraw(tables: Tables, match: ClubMatch | None) -> int | None:
    """From its scoreboard, if it is on one. Gives that table."""
    if match and (number := tables.number_of(match.id)):
        tables.number(number).do(Scoreboard.withdraw, match.id)
        return number
    return None


def _free_table(tables: Tables, asking: int, surface: str | None, own: int | None = None) -> int:
    """Its own, or one whose camera sees this surface, or else one that leaves the cameras to others."""
    snapshots = {number: table.snapshot for number, table in enumerate(tables, start=1)}
    seen = {number: each.surface for number, each in snapshots.items()}
    free = [n for n in range(1, MOST_TABLES + 1) if n not in snapshots or not snapshots[n].is_taken]
    if not free:
        raise UnusableInputError(Message("tables.none_free"))
    return min(free, key=lambda n: (n != own, seen.get(n) != surface, seen.get(n) is not None, n != asking))
