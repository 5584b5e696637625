"""Which table a match goes to."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from functools import partial

import pytest

from messages.errors import UnusableInputError
from referee.club.round_robin import Entrant, RoundRobin, fixtures
from referee.games import GAMES
from referee.games.innings.sheet import Run, Total
from referee.live.plan import Plan
from referee.live.scoreboard import Scoreboard
from referee.live.seating import enter_fixture, play_fixture, play_on_at_free_table, start_at_free_table
from referee.live.session import Session
from referee.live.tables import MOST_TABLES, Tables
from referee.match.entries import Added
from referee.recorder.paper import from_totals
from referee.storage.archive import club_matches, delete, lately_unfinished, to_resume
from referee.storage.matches import append, load
from tests.club.season import played
from tests.live.staging import ANN_AND_BO, KIKKEREN, new_recorder, staged_session, until

CUP = RoundRobin("a", "Cup", "libre", tuple(map(Entrant, ("Ann", "Bo", "Cy"))))


@pytest.fixture
def tables():
    with Session(None, Plan()) as first, Tables(first) as tables:
        yield tables


def type_in(tables):
    write_up = partial(from_totals, GAMES["libre"], totals=[Total(20, 9), Total(8, 9)])
    enter_fixture(tables, CUP, ["Bo", "Ann"], date(2026, 9, 1), write_up)


def test_a_match_holds_its_table_before_its_first_shot(tables):
    numbers = [start_at_free_table(tables, 3, ANN_AND_BO, GAMES["libre"]) for _ in range(MOST_TABLES)]
    assert numbers == [3, 1, 2, 4, 5, 6, 7, 8]
    with pytest.raises(UnusableInputError, match="No table is free"):
        start_at_free_table(tables, 1, ANN_AND_BO, GAMES["libre"])


def test_a_camera_is_kept_for_a_game_on_its_surface():
    with staged_session(KIKKEREN) as (first, _), Tables(first) as tables:
        until(lambda: first.snapshot.surface)
        assert start_at_free_table(tables, 1, ANN_AND_BO, GAMES["crokinole"]) == 2
        assert start_at_free_table(tables, 3, ANN_AND_BO, GAMES["libre"]) == 1
        assert first.snapshot.is_refereeing


def test_after_a_restart_a_match_goes_back_to_its_own_table_and_not_to_another_tables_camera():
    with staged_session(KIKKEREN) as (first, _), Tables(first) as tables:
        until(lambda: first.snapshot.surface)
        tables.number(3).do(Scoreboard.play_on, new_recorder().stored.id, replacing=None)
    with staged_session(KIKKEREN) as (first, _), Tables(first) as tables:
        until(lambda: first.snapshot.surface)
        assert play_on_at_free_table(tables, 1, match_id=1) == 3


def test_resuming_after_an_evening_at_several_tables_takes_the_match_of_the_first():
    with Session(None, Plan()) as first, Tables(first) as tables:
        for number in (1, 2):
            match_id = append(new_recorder(game=GAMES["libre"]).stored, [Added(1, (Run(3),))]).id
            tables.number(number).do(Scoreboard.play_on, match_id, replacing=None)
    assert to_resume(None).id == 1


def test_a_pair_that_two_screens_start_plays_one_match_and_can_go_on_with_it(tables):
    with ThreadPoolExecutor() as screens:
        assert set(screens.map(lambda _: play_fixture(tables, 1, CUP, ["Ann", "Bo"]), range(4))) == {1}
    tables.number(1).clear(replacing=1)
    assert (play_fixture(tables, 2, CUP, ["Ann", "Bo"]), tables.number_of(1)) == (2, 2)


@pytest.mark.parametrize("has_shots", [False, True])
@pytest.mark.parametrize(("pair", "targets"), [(("Bo", "Ann"), (15, 20)), (("Ann", "Bo"), (10, 15))])
def test_a_pair_gets_a_new_match_for_new_targets_or_another_starter_until_its_first_shot(
    tables, has_shots, pair, targets
):
    play_fixture(tables, 1, replace(CUP, entrants=(Entrant("Ann", 20), Entrant("Bo", 15))), ["Ann", "Bo"])
    begun = append(load(1), [Added(1, (Run(3),))] * has_shots).match.setup
    assert play_fixture(tables, 2, replace(CUP, entrants=tuple(map(Entrant, pair, targets))), pair) == 1
    setup = tables.number(1).snapshot.stored.match.setup
    assert (setup.players, setup.targets) == ((begun.players, begun.targets) if has_shots else (pair, targets))
    assert (load(1).match.setup, load(1).filing.counts) == (begun, None)  # another computer may have played it


def test_a_pair_is_listed_with_the_starter_that_it_chose(tables):
    [listed] = fixtures(cup := replace(CUP, entrants=CUP.entrants[:2]), [])
    play_fixture(tables, 1, cup, chosen := listed.setup.players[::-1])
    [begun] = fixtures(cup, club_matches())
    assert (begun.setup.players, begun.goes_on) == (chosen, True)


def test_no_paper_result_takes_the_place_of_a_match_that_is_being_played(tables):
    play_fixture(tables, 1, CUP, ["Ann", "Bo"])
    append(load(1), [Added(1, (Run(3),))])
    with pytest.raises(UnusableInputError, match="playing at table 1"):
        type_in(tables)


@pytest.mark.parametrize("has_shots", [False, True])
def test_a_paper_result_retires_the_match_that_the_pair_had_begun(tables, has_shots):
    play_fixture(tables, 1, CUP, ["Ann", "Bo"])
    if has_shots:
        tables.number(1).clear(replacing=1)
        append(load(1), [Added(1, (Run(3),))])
    type_in(tables)
    assert (tables.number_of(1), lately_unfinished(), load(1).filing.counts) == (None, [], False)
    assert load(2).match.setup.players == ("Bo", "Ann")
    delete(2)
    assert play_fixture(tables, 1, CUP, ["Ann", "Bo"]) == tables.number_of(3)


@pytest.mark.parametrize("pair", [["Ann", "Bo"], ["Ann", "Di"], ["Ann", "Ann"]])
def test_only_a_pair_that_has_yet_to_play_is_started(tables, pair):
    played("Bo Ann", (20, 8), competition="a")
    with pytest.raises(UnusableInputError, match="nothing was done"):
        play_fixture(tables, 1, CUP, pair)
