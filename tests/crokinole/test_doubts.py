"""Shots that the camera could not be sure of, and discs that it overlooked."""

from dataclasses import replace

import pytest

from referee.cli.commentary import Commentary
from referee.games import GAMES
from referee.match.corrections import after_choice
from referee.match.entries import Confirmed, Foul, Played, Said, Seen, Shooter
from referee.match.match import Match
from referee.surfaces.registry import surface_of
from tests.crokinole.notation import Game, disc
from tests.exports.matches import TABLE
from vision.discs.events import Flick, Found
from vision.events import Trail


def with_an_unsure_black():
    game = Game().shoot("r1:15").shoot("b1:ditch")
    game.entries[-1] = Seen(replace(game.entries[-1].event, is_unsure=True))
    return game


def test_an_unsure_shot_is_asked_about_and_keeps_the_turn():
    game = with_an_unsure_black()
    assert (len(game.sheet.calls), len(game.sheet.questions), game.sheet.next_side) == (1, 1, 1)
    game.entries.append(Said(1, (Played(),)))
    assert (len(game.sheet.calls), len(game.sheet.questions), game.sheet.next_side) == (2, 0, 0)


@pytest.mark.parametrize(("following", "sides"), [("r2", [0, 1, 0]), ("b2", [0, 1])])
def test_the_next_shot_settles_an_unsure_one(following, sides):
    sheet = with_an_unsure_black().shoot(f"{following}:ditch").sheet
    assert ([call.side for call in sheet.calls], sheet.questions) == (sides, ())
    assert not any(call.review for call in sheet.calls)


def find(game, name, where):
    time_s = 10.0 * len(game.entries)
    game.entries.append(Seen(Found(start_s=time_s, end_s=time_s, discs=(disc(name, where),))))
    game.board[name] = disc(name, where)


def test_a_disc_that_was_wrongly_dropped_is_put_back_and_the_shots_between_are_ruled_again():
    game = Game().shoot("r1:15").shoot("b1:ditch r1:ditch", "b1>r1").shoot("r2:ditch").shoot("b2:70")
    assert [call.valid for call in game.sheet.calls] == [True, True, False, True]
    find(game, "r9", "15")
    assert [call.valid for call in game.sheet.calls] == [True, False, False, False]
    assert game.lying == {"r1": 15}


@pytest.mark.parametrize(("last_seen_mm", "lying"), [(230, {"r1": 5}), (305, {})])
def test_a_disc_that_turns_up_is_not_one_that_was_seen_to_go_out(last_seen_mm, lying):
    path = Trail("r1", (10.0, 10.3), ((50.0, 0.0), (last_seen_mm, 0.0)))
    game = Game().shoot("r1:15").shoot("b1:ditch r1:ditch", "b1>r1", trails=(path,))
    find(game, "r9", "5")
    assert game.lying == lying


@pytest.mark.parametrize(
    ("is_left", "is_confirmed", "valid"), [(True, False, True), (False, False, False), (True, True, False)]
)
@pytest.mark.parametrize("doubt", [{"grazed": ("r1",)}, {"end_seen": False}], ids=["close", "half hidden"])
def test_a_disc_that_is_left_for_the_next_shot_settles_a_doubtful_foul(doubt, is_left, is_confirmed, valid):
    game = Game().shoot("r1:15").shoot("b1:10", forgetting=is_left, **doubt)
    if is_confirmed:
        game.say(game.last.corrected_by(Confirmed()))
    close = game.shoot("r2:ditch").sheet.calls[1]
    assert (close.valid, bool(close.doubts), "b1" in game.lying) == (valid, not is_confirmed, valid)


def test_a_fouled_disc_that_is_found_again_stays_out():
    game = Game().shoot("r1:5", forgetting=True)
    del game.board["r1"]
    find(game.shoot("b1:ditch"), "r9", "5")
    assert game.shoot("r2:15", forgetting=True).lying == {"r2": 15}


@pytest.mark.parametrize(
    ("game", "label", "points"),
    [
        (Game().shoot("r1:84.6"), "Red is worth 10", (10, 0)),
        (Game().shoot("r1:15", hole_in_doubt=True), "It was a twenty", (35, 0)),
        (Game().shoot("r1:15").shoot("r2:15"), "A shot of Bo was not seen", (30, 0)),
    ],
)
def test_a_flags_own_answer_settles_it(game, label, points):
    match = Match(GAMES["crokinole"], TABLE, game.setup, game.entries)
    (choice,) = match.calls[-1].answers()
    settled = after_choice(match, choice, match.calls[-1].number)
    assert (str(choice.label), settled.sheet.round_points) == (label, points)
    assert not any(call.doubts for call in settled.calls)


def test_of_two_unsure_shots_in_one_turn_the_likelier_counts():
    game = Game().shoot("r1:15")
    for name, chance in (("b1", 0.05), ("b2", 0.4)):
        game.shoot(f"{name}:ditch")
        game.entries[-1] = Seen(replace(game.entries[-1].event, is_unsure=True, chance=chance))
    assert len(game.sheet.questions) == 1
    assert [call.shot.disc for call in game.shoot("r2:ditch").sheet.calls] == ["r1", "b2", "r2"]


def test_a_foul_whose_disc_is_played_on_is_flagged_and_one_answer_puts_both_calls_right():
    game = Game().shoot("r1:15").shoot("b1:10", forgetting=True).shoot("r2:10 b1:5", "r2>b1", forgetting=True)
    foul = game.sheet.calls[1]
    assert [doubt.code for doubt in foul.doubts] == ["doubt.disc_left"]
    game.entries.append(Said(foul.number, foul.answers()[0].annotations))
    assert [(call.valid, call.review) for call in game.sheet.calls] == [(True, None)] * 3


def made_unsure(game, *places, chance=0.85):
    for place in places:
        game.entries[place] = Seen(replace(game.entries[place].event, is_unsure=True, chance=chance))
    return game.sheet


@pytest.mark.parametrize(("chance", "calls", "questions"), [(0.85, 6, 0), (0.5, 4, 1), (0.1, 4, 0)])
def test_two_unsure_shots_in_a_row_are_weighed_together(chance, calls, questions):
    sheet = made_unsure(Game().miss(2).shoot("r1:hole").shoot("b1:ditch").miss(2), 2, 3, chance=chance)
    assert (len(sheet.calls), len(sheet.questions)) == (calls, questions)


def test_an_unsure_last_shot_counts_though_the_same_side_starts_the_next_round():
    sheet = made_unsure(Game().miss(23).shoot("b1:hole").shoot("b2:ditch").shoot("r2:ditch"), 23)
    assert ([each.points for each in sheet.rounds], sheet.questions) == ([(0, 20)], ())


def test_an_unsure_first_shot_is_asked_about_since_it_decides_whose_colour_is_whose():
    assert len(made_unsure(Game().miss(4), 0).questions) == 1


def test_a_replay_does_not_count_and_its_discs_are_the_same_discs():
    game = Game().shoot("r1:15").sweep().shoot("r2:15")
    sheet = game.shoot("b1:10 r2:5", "b1>r2").sheet
    assert [(call.side, call.reason.valid, call.review) for call in sheet.calls] == [(0, True, None), (1, True, None)]
    assert game.lying == {"r1": 5, "b1": 10}
    assert [notice.text.code for notice in sheet.notices] == ["blind.replay"]


def test_a_like_shot_with_another_end_is_no_replay():
    assert len(Game().shoot("r1:15").sweep().shoot("r2:53").sheet.calls) == 2


def test_an_unsure_shot_between_two_like_ones_shows_that_both_were_played():
    game = Game().shoot("b1:50").shoot("r1:hole b1:ditch", "r1>b1").shoot("b2:50")
    game.entries[-1] = Seen(replace(game.entries[-1].event, is_unsure=True))
    assert game.shoot("r2:hole b2:ditch", "r2>b2").sheet.twenties == (0, 2)


def test_a_jump_back_that_passed_for_a_hidden_flick_goes_with_the_replay():
    game = Game().shoot("r1:15").shoot("b1:ditch r1:10", "b1>r1").shoot("r2:ditch r1:15", "r2>r1")
    game.entries[-1] = Seen(replace(game.entries[-1].event, colour=None))
    assert [call.side for call in game.shoot("b2:ditch r1:10", "b2>r1").sheet.calls] == [0, 1]


@pytest.mark.parametrize(("colour", "codes"), [("r", ["doubt.replay"]), ("b", [])])
def test_a_second_twenty_after_a_cut_counts_but_may_be_a_replay(colour, codes):
    game = Game().shoot("r1:hole").shoot(f"{colour}2:hole", follows_break=True)
    assert (sum(game.sheet.twenties), [doubt.code for doubt in game.last.doubts]) == (2, codes)


@pytest.mark.parametrize(("is_gone", "doubts"), [(True, ["doubt.disc_gone"]), (False, [])])
def test_a_foul_is_flagged_if_the_disc_that_it_missed_is_gone_before_the_next_shot(is_gone, doubts):
    game = Game().shoot("r1:15").shoot("b1:ditch")
    game.board = {} if is_gone else game.board
    assert [doubt.code for doubt in game.shoot("r2:ditch").sheet.calls[1].doubts] == doubts


def test_a_foul_that_the_players_allowed_is_not_flagged_for_its_lifted_disc():
    game = Game().shoot("r1:15").shoot("b1:10").say(Foul(called=False)).shoot("r2:ditch")
    assert not game.sheet.calls[1].doubts


@pytest.mark.parametrize(
    ("where", "is_left", "is_flagged"), [("10", True, True), ("10", False, False), ("on-5", True, False)]
)
def test_a_foul_is_flagged_if_its_disc_is_left_where_it_would_score(where, is_left, is_flagged):
    game = Game().shoot("r1:15").shoot(f"b1:{where}", forgetting=is_left).shoot("r2:15")
    assert bool(game.sheet.calls[1].doubts) == is_flagged


def test_the_terminal_tells_a_flag_that_comes_several_shots_later(capsys):
    game, commentary = Game().shoot("r1:15").shoot("b1:10").miss(2), Commentary()
    crokinole = GAMES["crokinole"]
    match = Match(crokinole, surface_of(crokinole).plain_scene, game.setup, game.entries)
    commentary.update(match)
    commentary.update(match.extended(Seen(Flick(start_s=90, end_s=91, colour=0, before=(disc("b1", "10"),)))))
    assert "Changed: 0:10 Bo" in capsys.readouterr().out


def seated():
    return Game().shoot("r1:ditch", quadrant=0).shoot("b1:ditch", quadrant=2)


def test_a_disc_belongs_to_the_player_whose_turn_and_seat_it_is_whatever_it_looks_like():
    game = seated().shoot("b2:15", quadrant=0)
    assert (game.last.side, game.last.round_points, "looked like" in game.last.review) == (0, (15, 0), True)
    assert game.shoot("b3:ditch b2:ditch", "b3>b2", quadrant=2).last.reason.name == "HIT"
    assert not game.last.review


def test_the_players_can_give_such_a_disc_to_the_other_side():
    game = seated().shoot("b2:15", quadrant=0).say(Shooter(1))
    assert (game.last.side, game.last.round_points) == (1, (0, 15))
    assert "looked like" not in (game.last.review or "")


def test_a_second_shot_from_the_same_seat_keeps_its_colour():
    assert seated().shoot("b2:15", quadrant=2).last.side == 1


def test_players_who_change_seats_are_not_taken_for_each_other_from_then_on():
    game = seated()
    for n, name in enumerate(["b2", "r2", "b3", "r3"]):
        game.shoot(f"{name}:ditch", quadrant=2 * (n % 2))
    assert [call.side for call in game.sheet.calls[-3:]] == [0, 1, 0]


def test_a_stored_match_of_an_earlier_edition_goes_by_the_colour():
    game = seated().shoot("b2:15", quadrant=0)
    game.setup = replace(game.setup, edition=2)
    assert game.last.side == 1
