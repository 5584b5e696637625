import os
import zipfile
from dataclasses import replace
from datetime import date
from itertools import pairwise

import pytest

from messages.errors import UnusableInputError
from referee.club.round_robin import Entrant, RoundRobin, standings
from referee.games.innings.sheet import Run, Total
from referee.live.plan import Plan
from referee.live.scoreboard import Scoreboard
from referee.live.session import Session
from referee.match.entries import Confirmed, Foul, MatchOver, Said, Seen
from referee.match.setup import TARGET
from referee.recorder.stored import StoredRecorder
from referee.storage import clips
from referee.storage.archive import club_matches, delete, listings
from referee.storage.backups import back_up, keep_rolling_copy, restore_backup
from referee.storage.competitions import competitions, delete_competition, save_competition
from referee.storage.files import save_json
from referee.storage.matches import Origin, correct_setup, load, refile, store
from referee.storage.profiles import profile_names, profile_path
from referee.storage.renaming import rename, undo_renaming
from tests.carom.notation import innings, shots
from tests.club.season import played
from tests.storage.disks import restore


@pytest.fixture
def at(monkeypatch, tmp_path):
    """Moves to another computer."""
    return lambda name: monkeypatch.setenv("REFEREE_HOME", str(tmp_path / name))


def scores():
    return sorted(each.result.scores for each in listings())


def test_two_computers_are_merged_with_no_match_twice(at, tmp_path):
    autumn = save_competition(RoundRobin("", "Autumn", "libre", (Entrant("Ann"), Entrant("Bo"))))
    played("Ann Bo", (10, 8), competition=autumn.id), store(innings("w+"), Origin())
    save_json(profile_path("club"), {"one": 1})
    back_up(first := tmp_path / "first.zip")
    StoredRecorder(load(2)).say(0, [Foul()], 9)
    back_up(later := tmp_path / "later.zip")

    at("other")
    played("Cy Di", (1, 2))
    save_json(profile_path("club"), {"other": 2})
    assert [restore_backup(each)[:2] for each in (first, first, later, first)] == [(2, 0), (0, 0), (0, 1), (0, 0)]
    assert (scores(), competitions(), profile_names()) == ([(0, 0), (1, 2), (10, 8)], [autumn], ["club", "club 2"])
    assert load(2).filing.competition == autumn.id


def test_a_finished_match_is_not_hidden_by_a_version_that_was_left_unfinished(at, tmp_path):
    store(innings("w+", target=(3,)), Origin())
    back_up(path := tmp_path / "backup.zip")
    at("other")
    restore_backup(path)
    StoredRecorder(load(1)).play_by_hand([Run(2)], 9), StoredRecorder(load(1)).play_by_hand([Run(1)], 10)
    back_up(path)
    at("home")
    with Session(None, Plan(resumed=load(1))) as table:
        table.do(Scoreboard.change, 1, lambda recorder, time_s: recorder.play_by_hand([Run(0)], time_s))
        restore_backup(path)
        table.do(Scoreboard.read_again)
        assert (scores(), table.snapshot.stored) == ([(3, 1)], None)


@pytest.mark.parametrize(("is_changed_here", "listed", "set_aside"), [(False, (0, 0), ()), (True, (1, 0), (2,))])
def test_a_reopened_match_travels_and_a_rival_version_is_named(at, tmp_path, is_changed_here, listed, set_aside):
    store(innings("w+ y-", target=(1,)), Origin())
    back_up(path := tmp_path / "backup.zip")
    if is_changed_here:
        StoredRecorder(load(1)).say(1, [Foul()], 9)
    at("other")
    restore_backup(path)
    StoredRecorder(load(1)).say(0, [Foul()], 9)
    back_up(path)
    at("home")
    assert (restore_backup(path).set_aside, scores()) == (set_aside, [listed])


def test_a_merge_of_two_players_is_undone_in_the_version_that_a_backup_brought(at, tmp_path):
    store(innings("w+"), Origin()), played("Anne Di", (1, 2))
    back_up(path := tmp_path / "backup.zip")
    rename("Ann", "Anne")
    at("other")
    restore_backup(path)
    StoredRecorder(load(1)).say(0, [Foul()], 9)
    back_up(path)
    at("home")
    restore_backup(path), undo_renaming("Ann", "Anne")
    assert sorted(each.result.sides[0] for each in listings()) == ["Ann", "Anne"]


def test_names_and_dates_are_merged_apart_from_corrections(at, tmp_path):
    store(innings("w+"), Origin())
    back_up(path := tmp_path / "backup.zip")
    rename("Ann", "Anna"), refile(1, date(2026, 1, 1), counts=True)
    at("other")
    restore_backup(path)
    StoredRecorder(load(1)).say(0, [Foul()], 9)
    back_up(path)
    for name in ("home", "other"):
        at(name)
        restore_backup(path)
        back_up(path)
        (listing,) = listings()
        assert (listing.result.sides, listing.result.scores, listing.filing.counts) == (("Anna", "Bo"), (0, 0), True)


@pytest.mark.parametrize("seat", [0, 1])
def test_a_new_name_on_one_computer_leaves_the_handicap_that_was_put_right_on_another(at, tmp_path, seat):
    store(innings("w+", target=(9, 9)), Origin())
    back_up(path := tmp_path / "backup.zip")
    correct_setup(load(1), load(1).match.setup.choosing(TARGET, (9, 5)).opened_by(seat))
    at("other")
    restore_backup(path), rename("Ann", "Anna")
    back_up(path)
    for name in ("home", "other"):
        at(name)
        restore_backup(path), back_up(path)
        assert dict(zip(load(1).match.setup.players, load(1).match.setup.targets, strict=True))["Bo"] == 5


def test_names_that_have_moved_to_another_seat_reach_the_other_computer(at, tmp_path):
    store(innings("w+"), Origin())
    back_up(path := tmp_path / "backup.zip")
    rename("Bo", "Cy"), rename("Ann", "Bo")
    for name in ("other", "home", "other"):
        at(name)
        restore_backup(path), back_up(path)
    assert load(1).match.setup.players == ("Bo", "Cy")


def store_two_in_a_recording(tmp_path):
    (video := tmp_path / "evening.mp4").write_bytes(b"film")
    seen = (Seen(each, may_open=True) for each in shots("w+ w+"))
    store(innings("").extended(*seen, Said(0, (MatchOver(),))), Origin.recorded([video]))
    assert len(scores()) == 2


def test_a_deleted_match_of_a_recording_comes_back(tmp_path):
    store_two_in_a_recording(tmp_path)
    back_up(path := tmp_path / "backup.zip")
    delete(2)
    assert (restore_backup(path).added, len(scores())) == (1, 2)


@pytest.mark.parametrize("is_deleted_here", [False, True])
def test_a_backup_removes_no_match_of_a_recording(at, tmp_path, is_deleted_here):
    store_two_in_a_recording(tmp_path)
    back_up(path := tmp_path / "backup.zip")
    if is_deleted_here:
        delete(2)
    at("other")
    restore_backup(path), delete(2)
    StoredRecorder(load(1)).say(0, [Confirmed()], 9)
    back_up(path)
    at("home")
    assert (restore_backup(path).added, len(scores())) == (0, 2 - is_deleted_here)


@pytest.mark.parametrize("taking", ["home", "other"])
@pytest.mark.parametrize("late", [(), (Entrant("Di"),)])
def test_a_new_name_reaches_what_was_played_on_another_computer(at, tmp_path, taking, late):
    cup = save_competition(RoundRobin("a", "Cup", "libre", (Entrant("Ann"), Entrant("Bo"), Entrant("Cy"))))
    played("Bo Cy", (10, 8), competition="a")
    back_up(tmp_path / "first.zip")
    rename("Bo", "Bob")
    back_up(tmp_path / "home.zip")
    at("other")
    restore_backup(tmp_path / "first.zip")
    played("Ann Bo", (3, 5), competition="a")
    if late:
        save_competition(replace(cup, entrants=cup.entrants + late))
    back_up(tmp_path / "other.zip")
    at(taking)
    restore_backup(tmp_path / ("other.zip" if taking == "home" else "home.zip"))
    best, *others = standings(*competitions(), club_matches())
    assert (best.player, best.match_points, len(others)) == ("Bob", 4, 2 + len(late))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("renamed", ["Bo", "Cy"])
def test_a_later_new_name_undoes_nothing_that_was_changed_on_another_computer(at, tmp_path, order, renamed):
    cup = save_competition(RoundRobin("a", "Cup", "libre", (Entrant("Ann"), Entrant("Bo"), Entrant("Cy"))))
    played("Ann Bo", (3, 5), competition="a")
    back_up(path := tmp_path / "backup.zip")
    at("other")
    restore_backup(path)
    save_competition(replace(cup, entrants=(*cup.entrants, Entrant("Di"))))
    played("Ann Di", (1, 6), competition="a")
    refile(1, date(2026, 1, 1), counts=False)
    at("home")
    rename(renamed, "New")
    for name in ["home", "other"][::order] * 2:
        at(name)
        restore_backup(path)
        back_up(path)
    for name in ("home", "other"):
        at(name)
        assert {each.name for each in competitions()[0].entrants} == {"Ann", "Bo", "Cy", "Di", "New"} - {renamed}
        assert (renamed not in load(1).match.setup.players, load(1).filing.counts) == (True, False)


@pytest.mark.parametrize("names", [("Bo", "Bbo", "Bob"), ("Bo", "BO")])
def test_a_player_keeps_his_results_through_new_names_on_two_computers(at, tmp_path, names):
    cup = save_competition(RoundRobin("a", "Cup", "libre", (Entrant("Ann"), Entrant("Bo"), Entrant("Cy"))))
    played("Ann Bo", (3, 5), competition="a"), played("Ann Cy", (3, 1), competition="a")
    back_up(path := tmp_path / "backup.zip")
    at("other")
    restore_backup(path)
    rename("Bo", "Boris")
    back_up(path)
    at("home")
    save_competition(replace(cup, entrants=cup.entrants[:2]))
    for old, new in pairwise(names):
        rename(old, new)
    for name in ("home", "other"):
        at(name)
        restore_backup(path)
        back_up(path)
        table = standings(*competitions(), club_matches())
        assert [(each.player, each.match_points) for each in table] == [(names[-1], 2), ("Ann", 0)]


def test_ones_own_backup_gives_nobody_a_namesakes_match(tmp_path):
    save_competition(RoundRobin("a", "Cup", "libre", (Entrant("Ann"), Entrant("Bo"))))
    rename("Bo", "Bob"), played("Ann Bo", (3, 5), competition="a")
    back_up(path := tmp_path / "backup.zip")
    restore_backup(path)
    assert load(1).match.setup.players == ("Ann", "Bo")


def test_a_deleted_match_comes_back_though_a_later_version_had_taken_its_place(at, tmp_path):
    store(innings("w+"), Origin())
    back_up(first := tmp_path / "first.zip")
    StoredRecorder(load(1)).say(0, [Foul()], 9)
    back_up(later := tmp_path / "later.zip")
    at("other")
    restore_backup(first), restore_backup(later), delete(2)
    assert (restore_backup(first).added, scores()) == (1, [(1, 0)])


@pytest.mark.parametrize("was_corrected", [False, True])
def test_a_deleted_result_that_comes_back_does_not_oust_the_one_that_replaced_it(tmp_path, was_corrected):
    cup = save_competition(RoundRobin("a", "Cup", "libre", (Entrant("Ann"), Entrant("Bo"))))
    played("Ann Bo", (20, 12), competition="a")
    if was_corrected:
        StoredRecorder(load(1)).say(0, [Total(19, 20)], 9)
    back_up(path := tmp_path / "backup.zip")
    delete(1), played("Ann Bo", (12, 20), competition="a")
    assert restore_backup(path).added == 1
    assert standings(cup, club_matches())[0].player == "Bo"


@pytest.mark.parametrize("order", [1, -1])
def test_a_deleted_competition_comes_back_with_the_names_of_today(tmp_path, order):
    save_competition(RoundRobin("a", "Cup", "libre", (Entrant("Ann"), Entrant("Bo"))))
    played("Ann Bo", (3, 5), competition="a")
    back_up(path := tmp_path / "backup.zip")
    for step in [lambda: rename("Bo", "Bob"), lambda: delete_competition("a")][::order]:
        step()
    restore_backup(path)
    best, _ = standings(*competitions(), club_matches())
    assert (best.player, best.match_points) == ("Bob", 2)


def test_a_backup_of_an_earlier_format_is_taken_in(at, home, tmp_path):
    restore(home, "format_2")
    with zipfile.ZipFile(path := tmp_path / "old.zip", "w") as backup:
        backup.write(home / "matches.sqlite", "matches.sqlite")
    expected = [load(each.id).match.as_json() for each in listings()]
    at("other")
    restore_backup(path)
    assert [load(each.id).match.as_json() for each in listings()] == expected


@pytest.mark.parametrize("member", [None, "other.txt", "matches.sqlite"])
def test_what_is_no_backup_changes_nothing(tmp_path, member):
    played("Ann Bo", (10, 8))
    (path := tmp_path / "a.zip").write_text("no zip")
    if member:
        with zipfile.ZipFile(path, "w") as backup:
            backup.writestr(member, "no database, " * 99)
    with pytest.raises(UnusableInputError, match="is no backup"):
        restore_backup(path)
    assert scores() == [(10, 8)]


def test_rolling_copies_keep_the_last_of_each_day(home):
    played("Ann Bo", (10, 8))
    (folder := home / "backups").mkdir()
    for name in (f"2020-01-{day:02} {hour}.00.zip" for day in range(1, 10) for hour in (19, 20, 21)):
        (folder / name).touch()
        os.utime(folder / name, (0, 0))
    keep_rolling_copy()
    keep_rolling_copy()
    *kept, newest = sorted(folder.iterdir())
    assert [each.name[8:13] for each in kept] == ["04 21", "05 21", "06 21", "07 21", "08 21", "09 20", "09 21"]
    (home / "matches.sqlite").unlink()
    assert restore_backup(newest).added == 1


def test_clips_keep_to_their_budget_and_flagged_ones_stay_longest(monkeypatch):
    monkeypatch.setattr(clips, "MOST_BYTES", 300)
    for number in range(5):
        clips.keep_clip("match", number, 1.5, bytes(100))
        os.utime(clips.find_clip("match", number)[0], (number, number))
        clips.flag_clip("match", 0)
    assert [number for number in range(5) if clips.find_clip("match", number)] == [0, 3, 4]
