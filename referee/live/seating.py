"""Finding a table for a match, by its number. The table that asks is tried first."""

import threading
from collections.abc import Callable, Sequence
from datetime import date

from messages import Message
from messages.errors import UnusableInputError
from referee.club.round_robin import Fixture, RoundRobin, fixture_to_play
from referee.games import GAMES
from referee.live.scoreboard import Scoreboard
from referee.live.tables import MOST_TABLES, Tables
from referee.match.game import Game
from referee.match.match import Match
from referee.match.setup import Setup
from referee.storage.archive import club_matches
from referee.storage.database import transaction
from referee.storage.matches import Origin, correct_setup, load, refile, store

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
    """One that is on a scoreboard stays there."""
    with _one_at_a_time:
        if number := tables.number_of(match_id):
            return number
        stored = load(match_id)
        surface = stored.match.game.surface if stored.origin.source else None
        table = tables.number(number := _free_table(tables, asking, surface))
        table.do(Scoreboard.play_on, match_id, replacing=table.snapshot.match_id)
        return number


def play_fixture(
    tables: Tables, asking: int, competition: RoundRobin, players: Sequence[str], *, by_hand: bool = False
) -> int:
    """A pair that has begun goes on with that match."""
    with _one_at_a_time:
        fixture = _as_asked_for(tables, competition, players)
        if fixture.match and fixture.is_unfinished:
            return play_on_at_free_table(tables, asking, fixture.match.id)
        game = GAMES[competition.game]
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
        fixture, table = _as_asked_for(tables, competition, players), tables.number(number)
        if not (fixture.match and fixture.is_unfinished):
            start = Scoreboard.start_by_hand if by_hand else Scoreboard.start
            table.do(start, fixture.setup, GAMES[competition.game], replacing=replacing, competition=competition.id)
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
        if begun and (table := tables.showing(begun.id)):
            table.do(Scoreboard.withdraw, begun.id)


def _as_asked_for(tables: Tables, competition: RoundRobin, players: Sequence[str]) -> Fixture:
    """A match with no shot yet gets today's targets and this order of play."""
    fixture = fixture_to_play(competition, players, club_matches())
    if fixture.match and fixture.is_unfinished and not fixture.is_under_way:
        correct_setup(load(fixture.match.id), fixture.setup)
        tables.read_again()
    return fixture


def _free_table(tables: Tables, asking: int, surface: str | None) -> int:
    """One whose camera sees this surface, or else one that leaves the cameras to others."""
    snapshots = {number: table.snapshot for number, table in enumerate(tables, start=1)}
    seen = {number: each.surface for number, each in snapshots.items()}
    free = [n for n in range(1, MOST_TABLES + 1) if n not in snapshots or not snapshots[n].is_taken]
    if not free:
        raise UnusableInputError(Message("tables.none_free"))
    return min(free, key=lambda n: (seen.get(n) != surface, seen.get(n) is not None, n != asking))
