from collections import Counter
from datetime import date

import pytest

from messages.errors import UnusableInputError
from referee.club.cards import cards
from referee.club.round_robin import Entrant, RoundRobin, fixtures, standings
from referee.games import GAMES
from referee.games.crokinole.annotations import BoardSet, RoundPoints, WholeRound
from referee.games.innings.sheet import Ruled
from referee.match.entries import Added
from referee.match.match import Match
from referee.match.setup import Setup
from referee.recorder.recorder import Recorder
from referee.recorder.stored import StoredRecorder
from referee.storage.archive import club_matches, counted_instead
from referee.storage.competitions import competitions, delete_competition, save_competition
from referee.storage.matches import Origin, is_up_to_date, load, refile, store
from referee.storage.renaming import rename, undo_renaming
from tests.carom.notation import innings
from tests.club.season import played
from tests.exports.matches import TABLE


def among(names, game="libre", **points):
    return RoundRobin("a", "Autumn", game, tuple(map(Entrant, names.split())), **points)


def table(competition):
    return [(each.player, each.match_points) for each in standings(competition, club_matches())]


def crokinole(players, points, twenties=(0, 0), target=(20,)):
    annotations = WholeRound(), BoardSet((), twenties), RoundPoints(points)
    return Match(GAMES["crokinole"], TABLE, Setup(tuple(players.split()), {"target": target}), [Added(0, annotations)])


@pytest.mark.parametrize("count", [2, 5, 12])
def test_everybody_meets_everybody_once_and_starts_about_half_the_time(count):
    pairs = [each.setup.players for each in fixtures(among(" ".join(map(str, range(count)))), [])]
    assert len(pairs) == len(set(map(frozenset, pairs))) == count * (count - 1) // 2
    assert max(Counter(first for first, _ in pairs).values()) <= count // 2 + 1


def test_carom_ties_go_by_the_share_of_the_target():
    played("Ann Bo", (20, 9), target=(20, 10), competition="a")
    played("Bo Cy", (10, 10), target=(10, 30), competition="a")
    played("Ann Cy", (20, 0))
    assert table(among("Cy Bo Ann", win_points=3)) == [("Ann", 3), ("Bo", 3), ("Cy", 0)]
    assert [each.is_played for each in fixtures(among("Ann Bo Cy"), club_matches())].count(False) == 1


def test_undoing_a_new_name_keeps_the_matches_that_were_played_under_it():
    save_competition(among("Ann Bo"))
    rename("Bo", "Bob")
    played("Ann Bob", (1, 2), competition="a")
    undo_renaming("Bo", "Bob")
    assert table(*competitions()) == [("Bo", 2), ("Ann", 0)]


def test_standings_follow_a_correction():
    recorder = StoredRecorder(store(innings("w+ y-", target=(1,)), Origin(), competition="a"))
    assert table(among("Ann Bo")) == [("Ann", 2), ("Bo", 0)]
    recorder.say(1, [Ruled(point=True)], 99)
    assert table(among("Ann Bo")) == [("Ann", 1), ("Bo", 1)]


def test_crokinole_ties_go_by_head_to_head_and_then_twenties():
    for players, twenties in (("Ann Bo", (1, 0)), ("Bo Cy", (3, 0))):
        store(crokinole(players, (60, 0), twenties), Origin(), competition="a")
    assert table(among("Cy Bo Ann", "crokinole")) == [("Ann", 2), ("Bo", 2), ("Cy", 0)]
    store(crokinole("Cy Ann", (60, 0), (2, 0)), Origin(), competition="a")
    assert table(among("Ann Cy Bo", "crokinole")) == [("Bo", 2), ("Cy", 2), ("Ann", 2)]


def test_a_child_wins_crokinole_at_a_target_of_its_own():
    assert [crokinole("Ann Bo", points, target=(100, 30)).sheet.winners for points in ((60, 0), (0, 30))] == [(), (1,)]


def test_an_unfinished_match_that_counts_for_the_averages_is_still_to_play():
    refile(store(innings("w+", target=(5,)), Origin(), competition="a").id, date.today(), counts=True)
    (fixture,) = fixtures(among("Ann Bo"), club_matches())
    assert fixture.match.counts
    assert not fixture.is_played


def test_undoing_a_merge_leaves_a_withdrawn_player_his_own_matches():
    played("Evert Ann", (15, 3), competition="a"), played("Smit Bo", (15, 3), competition="a")
    save_competition(among("Ann Bo Smit"))
    rename("Smit", "Evert"), undo_renaming("Smit", "Evert")
    assert [each.setup.players for each in club_matches()] == [("Smit", "Bo"), ("Evert", "Ann")]
    assert competitions() == [among("Ann Bo Smit")]


def test_a_deleted_competition_does_not_keep_two_names_apart():
    played("Bo Ann", (15, 3), competition="a"), played("Bob Cy", (15, 3), competition="a")
    rename("Bo", "Bob")
    assert load(1).match.setup.players == ("Bob", "Ann")


def test_the_match_of_a_deleted_competition_is_a_friendly():
    save_competition(among("Ann Bo")), played("Ann Bo", (15, 3), competition="a")
    stored = load(1)
    delete_competition("a")
    assert (stored.filing.competition, is_up_to_date(stored), load(1).filing.competition) == ("a", False, None)
    assert is_up_to_date(load(1))


def test_players_who_are_level_in_everything_share_a_place():
    played("Ann Bo", (10, 10), competition="a")
    places = [(each.player, each.place) for each in standings(among("Cy Ann Bo"), club_matches())]
    assert places == [("Ann", 1), ("Bo", 1), ("Cy", 3)]


def test_of_two_results_of_a_pair_the_one_that_was_played_last_counts():
    played("Ann Bo", (15, 5), day=20, competition="a")
    played("Ann Bo", (5, 12), day=3, competition="a")
    assert table(among("Ann Bo")) == [("Ann", 2), ("Bo", 0)]


@pytest.mark.parametrize(
    ("points", "innings", "day", "count"),
    [((6, 20), 20, 2, 1), ((7, 20), 20, 1, 1), ((6, 20), 25, 2, 2)],
    ids=["same figures", "same day", "a second match"],
)
def test_a_result_that_two_computers_typed_in_counts_once_in_the_averages(points, innings, day, count):
    first = played("Ann Bo", (20, 6), competition="a")
    second = played("Bo ann", points, innings, day=day, competition="a")
    assert [card.matches.matches for card in cards(club_matches())] == [count, count]
    assert counted_instead(first.id) == (second.id if count == 1 else None)


def test_the_share_of_the_target_leaves_out_matches_that_had_none():
    played("Ann Bo", (30, 10), competition="a")
    played("Bo Cy", (6, 15), target=(12, 15), competition="a")
    shares = {each.player: each.share for each in standings(among("Ann Bo Cy"), club_matches())}
    assert shares == {"Ann": None, "Bo": 0.5, "Cy": 1}


def test_a_match_on_paper_is_lost_by_a_leader_who_gives_up():
    stored = played("Ann Bo", (10, 4), target=(15, 20), competition="a", given_up_by=0)
    assert table(among("Ann Bo")) == [("Bo", 2), ("Ann", 0)]
    assert load(stored.id).match.as_json()["given_up_by"] == 0
    with pytest.raises(UnusableInputError, match="Ann reached the target"):
        played("Ann Bo", (15, 4), target=(15, 20), given_up_by=0)


def test_a_walkover_is_typed_in_with_no_innings():
    played("Ann Bo", (0, 0), 0, target=(15, 20), competition="a", given_up_by=0)
    found = standings(among("Ann Bo"), club_matches())
    assert [(each.player, each.match_points, each.share) for each in found] == [("Bo", 2, None), ("Ann", 0, None)]


@pytest.mark.parametrize("game", ["libre", "kikkeren", "crokinole"])
def test_a_player_who_does_not_come_loses_and_leaves_the_averages_alone(game):
    recorder = Recorder(Match(GAMES[game], TABLE, Setup(("Ann", "Bo"))))
    [ann_gives_up, _] = recorder.match.sheet.endings_at(None).choices
    recorder.say(ann_gives_up.about, ann_gives_up.annotations, 1)
    if game != "crokinole":
        recorder.saw(innings("w+").calls[0].shot, is_live=True)
    store(recorder.match, Origin(), competition="a")
    assert (table(among("Ann Bo", game)), cards(club_matches())) == ([("Bo", 2), ("Ann", 0)], [])
    recorder.undo(2)
    assert not recorder.match.is_over and len(recorder.match.calls) == (game != "crokinole")
