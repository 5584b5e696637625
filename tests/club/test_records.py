from contextlib import nullcontext
from datetime import date
from unittest.mock import Mock

import pytest

from messages import Message
from messages.errors import UnusableInputError
from referee.club.cards import cards
from referee.club.names import meant_by
from referee.club.round_robin import target_for
from referee.club.rows import record_rows
from referee.games import GAMES
from referee.games.innings.sheet import Run, Total
from referee.match.entries import Dismissed
from referee.match.setup import Setup
from referee.recorder.paper import check_played_out, from_runs, from_totals
from referee.recorder.recorder import Recorder
from referee.storage import renaming
from referee.storage.archive import club_matches, counted_instead, file_again
from referee.storage.matches import Origin, load, refile, store
from referee.storage.renaming import rename, undo_renaming
from tests.carom.notation import innings
from tests.club.season import played


def averages(*dates):
    return {card.player: card.average and card.average.thousandths for card in cards(club_matches(), *dates)}


def test_practice_and_unfinished_matches_do_not_count_unless_they_are_switched_in():
    for day in (1, 2, 3):
        played("Ann Bo", (10, 4 * day), day=day)
    store(innings("w+ " * 20, players=("Ann",)), Origin())
    abandoned = store(innings("w+ " * 15), Origin())
    ann, _ = cards(club_matches())
    assert (averages(), ann.practice.matches, target_for(ann.average, 25)) == ({"Ann": 500, "Bo": 400}, 1, 13)
    assert averages(date(2026, 9, 2), date(2026, 9, 3)) == {"Ann": 500, "Bo": 500}
    refile(abandoned.id, date(2026, 9, 4), counts=True)
    refile(1, date(2026, 9, 1), counts=False)
    assert averages() == {"Ann": 1000 * 35 // 41, "Bo": 500}


@pytest.mark.parametrize(("switches", "counted"), [({}, 2), ({2: True, 1: True}, 1), ({2: False}, 1)])
def test_of_two_scorings_of_a_video_one_counts_and_the_other_names_it(tmp_path, switches, counted):
    (video := tmp_path / "a.mp4").write_bytes(b"pictures")
    for _ in range(2):
        store(innings("w+ w+ y-", target=(2,)), Origin.recorded([video]), played=date(2026, 9, 1))
    for number, counts in switches.items():
        file_again(number, date(2026, 9, 1), counts)
    assert [each.id for each in club_matches() if each.counts] == [counted]
    assert (counted_instead(counted), counted_instead(3 - counted)) == (None, counted)


@pytest.mark.parametrize(
    ("typed", "meant"), [("Jaap de Wit", "Jaap de Witt"), ("zoe", "Zoë"), ("zoë", None), ("Bo", None)]
)
def test_a_near_name(typed, meant):
    assert meant_by(typed, ["Jaap de Witt", "Zoë", "Ann"]) == meant


def test_one_name_without_its_capital_does_not_change_how_a_player_is_shown():
    played("Ann Bo", (10, 8)), played("ann Bo", (10, 8))
    assert averages().keys() == {"Ann", "Bo"}


def test_two_names_become_one_player_and_two_again():
    played("Ann Bo", (10, 8)), played("Cy Anne", (10, 20))
    rename("anne", "Ann")
    assert (averages()["Ann"], load(2).match.setup.players) == (750, ("Cy", "Ann"))
    undo_renaming("anne", "Ann")
    assert averages() == {"Ann": 500, "anne": 1000, "Bo": 400, "Cy": 500}
    with pytest.raises(UnusableInputError, match="two players"):
        rename("Bo", "Ann")


def test_a_player_whose_new_name_is_undone_stays_one_player():
    played("Ann Bo", (10, 8)), rename("Ann", "Anna"), played("Anna Bo", (20, 8))
    undo_renaming("Ann", "Anna")
    assert averages() == {"Ann": 750, "Bo": 400}


def test_undoing_a_new_name_does_not_merge_with_a_newcomer_who_has_the_old_one():
    played("Ann Bo", (10, 8)), rename("Bo", "Jansen"), played("Ann Bo", (10, 20))
    with pytest.raises(UnusableInputError, match="another Bo"):
        undo_renaming("Bo", "Jansen")
    assert averages() == {"Ann": 500, "Jansen": 400, "Bo": 1000}


def test_a_renaming_that_breaks_off_changes_nothing(monkeypatch):
    played("Ann Bo", (10, 8)), played("Ann Bo", (10, 8))
    monkeypatch.setattr(renaming, "competitions", Mock(side_effect=[[], KeyboardInterrupt]))  # after the matches
    with pytest.raises(KeyboardInterrupt):
        rename("Bo", "Bob")
    assert (averages(), renaming.renamings()) == ({"Ann": 500, "Bo": 400}, [])


@pytest.mark.parametrize(
    ("rules", "is_short"),
    [
        ({}, False),
        ({"target": (5, 3)}, False),
        ({"target": (5, 12)}, True),
        ({"target": (5, 12), "innings": 12}, False),
        ({"innings": 20}, True),
    ],
)
def test_a_paper_result_that_falls_short_of_its_end_is_queried(rules, is_short):
    match = from_totals(GAMES["libre"], Setup(rules=rules), [Total(1, 12), Total(3, 12)])
    with pytest.raises(UnusableInputError, match="Stopped early") if is_short else nullcontext():
        check_played_out(match)


def test_runs_from_paper_that_lack_the_equalising_inning_are_queried():
    match = from_runs(GAMES["libre"], Setup(("Ann", "Bo"), {"target": (10, 8)}), [[3, 0, 5, 2], [1, 0, 2]])
    with pytest.raises(UnusableInputError, match="last inning of Bo"):
        check_played_out(match)


def test_runs_from_paper_give_the_whole_sheet():
    result = from_runs(GAMES["libre"], Setup(rules={"target": (8, 5)}), [[3, 0, 5], [1, 2, 0]]).as_json()
    assert (result["innings"], result["winners"], result["averages"]) == ([[3, 0, 5], [1, 2, 0]], [0], [2.666, 1.0])


def test_totals_from_paper_are_won_by_the_share_of_the_target():
    match = from_totals(GAMES["libre"], Setup(rules={"target": (60, 40)}), [Total(50, 25, 9), Total(40, 25)])
    assert (match.sheet.winners, match.as_json()["averages"], match.as_json()["high_runs"]) == (
        (1,),
        [2.0, 1.6],
        [9, None],
    )


def test_a_high_run_that_nobody_wrote_down_is_not_shown_as_0():
    def enter(*totals):
        match = from_totals(GAMES["libre"], Setup(("Ann", "Bo")), totals)
        store(match, Origin())
        on_cards = [dict(record_rows(card.matches)).get(Message("sheet.high_run")) for card in cards(club_matches())]
        return [cell.text for cell in match.sheet.panel()[-1].cells], on_cards

    assert enter(Total(0, 20), Total(9, 20)) == (["0", "–"], ["0", None])
    assert enter(Total(9, 20), Total(9, 20, 4)) == (["–", "4"], [None, "4"])


def test_a_total_is_corrected_within_the_limits_of_its_match():
    setup = Setup(rules={"target": (20, 15), "innings": 25})
    recorder = Recorder(from_totals(GAMES["libre"], setup, [Total(20, 25), Total(1, 25)]))
    for total in (Total(15, 26), Total(15, 25, 16), Total(-1, 25), Total(16, 25)):
        with pytest.raises(UnusableInputError):
            recorder.say(1, [total], 2)
    with pytest.raises(UnusableInputError, match="each player"):
        recorder.say(1, [Dismissed()], 2)
    recorder.say(1, [Total(15, 25)], 2)
    assert recorder.match.sheet.winners == (0, 1)
    with pytest.raises(UnusableInputError):
        Recorder(innings("w+")).say(0, [Total(5, 5)], 2)


def test_a_sheet_from_paper_stays_whole():
    recorder = Recorder(from_runs(GAMES["libre"], Setup(rules={"target": (8,)}), [[1, 2, 5], [1, 1, 1]]))
    for change in (lambda: recorder.undo(9), lambda: recorder.say(0, [Run(8)], 9)):
        with pytest.raises(UnusableInputError):
            change()
    recorder.say(1, [Run(3)], 9)
    assert recorder.match.sheet.scores == (8, 5)
    recorder.undo(9)
    assert recorder.match.sheet.scores == (8, 3)


def test_a_correction_does_not_leave_a_sheet_from_paper_short_of_its_end():
    recorder = Recorder(from_runs(GAMES["libre"], Setup(rules={"target": (10, 5)}), [[3, 0, 7], [1, 1, 0]]))
    with pytest.raises(UnusableInputError, match="other figures first"):
        recorder.say(4, [Run(1)], 9)
    recorder.say(5, [Run(3)], 9)
    recorder.say(4, [Run(1)], 9)
    assert (recorder.match.sheet.scores, recorder.match.sheet.winners) == ((4, 5), (1,))


def test_a_sheet_from_paper_stays_finished_without_its_last_run():
    recorder = Recorder(from_runs(GAMES["libre"], Setup(), [[1, 2], [1, 1]]))
    recorder.say(3, [Dismissed()], 9)
    assert (recorder.match.sheet.scores, recorder.match.sheet.winners, recorder.match.is_over) == ((3, 1), (0,), True)


@pytest.mark.parametrize("runs", [[[3], [1, 2]], [[], []], [[9], [1]], [[8, 1], [0, 0]]])
def test_runs_that_no_match_can_have_are_refused(runs):
    with pytest.raises(UnusableInputError):
        from_runs(GAMES["libre"], Setup(rules={"target": (8,)}), runs)


@pytest.mark.parametrize("total", [Total(50, 2, 3), Total(5, 40), Total(5, 0), Total(5, 9, 6)])
def test_so_are_such_totals(total):
    with pytest.raises(UnusableInputError):
        from_totals(GAMES["libre"], Setup(rules={"innings": 20}), [total, total])


def test_undoing_a_merge_does_not_merge_with_a_newcomer_either():
    played("Ann Bo", (10, 8)), played("Ann Jansen", (10, 8)), rename("Bo", "Jansen"), played("Ann Bo", (10, 20))
    with pytest.raises(UnusableInputError, match="another Bo"):
        undo_renaming("Bo", "Jansen")
