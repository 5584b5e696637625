"""The rule book. Ann plays red and starts; Bo plays black."""

import pytest

from referee.games.crokinole.annotations import (
    BoardSet,
    Placed,
    RoundOver,
    RoundPoints,
    Twenties,
    WholeRound,
)
from referee.games.crokinole.match import tally
from referee.games.crokinole.ruling import Reason
from referee.games.crokinole.standings import Standings
from referee.match.entries import Added, Confirmed, Foul, MatchOver, Said, Shooter
from referee.match.setup import Setup
from referee.match.sheet import Status
from referee.surfaces.crokinole.discs import value
from tests.crokinole.notation import Game, disc


def facing_black(**options):
    """Ann to play, with a red disc in the 10 and a black one in the 5."""
    return Game(**options).shoot("r1:15").shoot("b1:5 r1:10", "b1>r1")


@pytest.mark.parametrize(
    ("where", "worth"),
    [("hole", 20), ("leaning", 15), ("15", 15), ("on-15", 10), ("10", 10), ("on-10", 5), ("5", 5), ("on-5", 0)],
)
def test_touching_a_line_gives_the_lower_value(where, worth):
    assert value(disc("r", where)) == worth


@pytest.mark.parametrize(
    ("where", "valid", "lying"),
    [
        ("hole", True, {}),
        ("15", True, {"r1": 15}),
        ("on-15", True, {"r1": 10}),
        ("10", False, {}),
        ("ditch", False, {}),
    ],
)
def test_on_an_open_board_play_to_the_middle(where, valid, lying):
    game = Game().shoot(f"r1:{where}")
    assert (game.last.valid, game.lying) == (valid, lying)


@pytest.mark.parametrize(
    ("ends", "valid", "lying"),
    [("r2:5 r1:15", True, {"r1": 15, "r2": 5}), ("r2:15 r1:5", True, {"r1": 5, "r2": 15}), ("r2:5 r1:10", False, {})],
)
def test_on_an_open_board_any_disc_that_the_shot_moved_may_reach_the_middle(ends, valid, lying):
    game = Game().shoot("r1:15").miss(1).shoot(ends, "r2>r1")
    assert (game.last.valid, game.lying) == (valid, lying)


@pytest.mark.parametrize(
    ("ends", "hits", "valid", "lying"),
    [
        ("r2:5 b1:ditch", "r2>b1", True, {"r1": 10, "r2": 5}),
        ("r2:5 b1:10", "r2>peg r2>b1", True, {"r1": 10, "r2": 5, "b1": 10}),
        ("r2:10 r1:5 b1:on-5", "r2>r1 r1>b1", True, {"r1": 5, "r2": 10}),
        ("r2:15", "", False, {"r1": 10, "b1": 5}),
        ("r2:15 r1:15", "r2>r1", False, {"b1": 5}),
    ],
    ids=["direct", "off a peg", "through an own disc", "nothing hit", "only an own disc"],
)
def test_an_opposing_disc_must_be_hit(ends, hits, valid, lying):
    game = facing_black().shoot(ends, hits)
    assert (game.last.valid, game.lying, game.last.review) == (valid, lying, None)


@pytest.mark.parametrize(
    ("ends", "hits", "twenties"),
    [
        ("r2:hole b1:5", "r2>b1", (1, 0)),
        ("r2:5 b1:hole", "r2>b1", (0, 1)),
        ("r2:hole", "", (0, 0)),
        ("r2:5 r1:hole", "r2>r1", (0, 0)),
    ],
    ids=["own", "the opponent's", "by a foul", "an own disc by a foul"],
)
def test_a_twenty_belongs_to_its_colour_and_a_foul_voids_ones_own(ends, hits, twenties):
    game = facing_black().shoot(ends, hits)
    assert game.last.twenties == game.sheet.twenties == twenties
    assert any(lying.disc.in_hole for lying in game.last.to_lift)


def test_a_rebound_from_the_ditch_is_out_and_its_hit_does_not_count():
    game = facing_black().shoot("r2:10 b1:10", "r2>b1", rebounds="r2")
    assert (game.last.valid, game.lying) == (False, {"r1": 10, "b1": 10})
    assert "rebound" in game.last.review


def test_an_own_disc_that_a_rebound_moves_stays_where_it_ends():
    game = facing_black().shoot("r2:10 r1:15", "r2>r1", rebounds="r2")
    assert (game.last.valid, game.lying) == (False, {"r1": 15, "b1": 5})
    assert "rebound" in game.last.review


def test_an_own_disc_that_was_moved_before_the_rebound_is_ditched():
    game = facing_black().shoot("r2:10 r1:15", "r2>r1", rebounds="r2", rebound_s=0.15)
    assert (game.last.valid, game.lying, game.last.review) == (False, {"b1": 5}, None)


@pytest.mark.parametrize("house_rules", [False, True])
@pytest.mark.parametrize(("where", "lying"), [("hole", {}), ("15", {"r1": 15}), ("10", {"r1": 10})])
def test_on_an_open_board_a_hit_after_a_rebound_validates_nothing(where, lying, house_rules):
    game = Game(house_rules=house_rules).shoot("r1:15").miss(1).shoot(f"r2:10 r1:{where}", "r2>r1", rebounds="r2")
    assert (game.last.valid, game.last.twenties, game.lying) == (False, (0, 0), lying)
    assert "rebound" in game.last.review


def test_a_forgotten_disc_is_not_in_play_and_a_hit_on_it_is_flagged():
    game = Game().shoot("r1:10", forgetting=True).shoot("b1:15", forgetting=True)
    assert (game.last.reason, game.lying) == (Reason.MIDDLE, {"b1": 15})
    game = Game().shoot("r1:10", forgetting=True).shoot("b1:10 r1:15", "b1>r1")
    assert (game.last.valid, game.lying) == (False, {})
    assert "not been lifted" in game.last.review


def test_the_house_option_takes_direct_shots_only():
    assert facing_black(house_rules=True).shoot("r2:10 r1:5 b1:5", "r2>r1 r1>b1").last.reason == Reason.OWN_FIRST
    assert facing_black(house_rules=True).shoot("r2:10 b1:5", "r2>peg r2>b1").last.valid
    assert Game(house_rules=True).shoot("r1:15").miss(1).shoot("r2:15 r1:5", "r2>r1").lying == {"r2": 15}


@pytest.mark.parametrize(
    ("shots", "doubt"),
    [
        (["r1:118.4"], "too near the 15 line"),
        (["r1:84.6"], "may be worth 10 or 15"),
        (["r1:ditch", "r2:ditch"], "out of turn"),
    ],
)
def test_what_players_must_decide_is_flagged(shots, doubt):
    game = Game()
    for ends in shots:
        game.shoot(ends)
    assert doubt in game.last.review
    assert game.say(Confirmed()).last.review is None


def test_a_line_that_changes_nothing_is_not_flagged():
    assert facing_black().shoot("r2:84.6").last.review is None


def test_a_shot_from_another_quadrant_or_off_the_line_is_flagged():
    game = Game().shoot("r1:ditch", quadrant=0).shoot("b1:ditch", quadrant=2)
    assert "quadrant" in game.shoot("r2:15", quadrant=1).last.review
    assert "starting line" in game.shoot("b2:10 r2:ditch", "b2>r2", off_line_mm=8).last.review
    assert game.shoot("r3:ditch", off_line_mm=8).last.review is None  # a foul either way


def test_the_winner_of_a_round_gets_the_difference_and_the_start_moves_on():
    sheet = Game().shoot("r1:hole").shoot("b1:15").miss(22).sheet
    assert [(each.points, each.awarded) for each in sheet.rounds] == [((20, 15), (5, 0))]
    assert (sheet.scores, sheet.next_player, sheet.discs_left) == ((5, 0), "Bo", (12, 12))


def test_first_to_100_wins():
    game = Game()
    for number in range(5):
        game.shoot(f"r{number}:hole").miss(1)
    assert game.sheet.status == Status.PLAYING
    sheet = game.miss(14).sheet
    assert (sheet.scores, sheet.status, sheet.winners) == ((100, 0), Status.WON, (0,))


def test_in_doubles_play_goes_round_the_table():
    game = Game(("Ann", "Bo", "Cas", "Di")).miss(25)
    assert [call.player for call in game.sheet.calls[:5]] == ["Ann", "Bo", "Cas", "Di", "Ann"]
    assert (game.last.player, game.last.round_index) == ("Bo", 1)


def test_a_tournament_game_is_four_rounds_of_two_points_and_may_be_drawn():
    game = Game(tournament=True).shoot("r1:hole").miss(15).shoot("b1:hole").miss(47)
    assert [each.awarded for each in game.sheet.rounds] == [(2, 0), (0, 2), (1, 1), (1, 1)]
    assert (game.sheet.scores, game.sheet.status) == ((4, 4), Status.DRAWN)


def test_an_early_sweep_ends_the_round_as_it_stood_and_is_flagged():
    sheet = facing_black().miss(14).sweep().sheet
    assert [each.points for each in sheet.rounds] == [(10, 5)]
    assert "tournament option" in sheet.calls[-1].review


@pytest.mark.parametrize("seen_before", [1, 8, 22])
def test_a_shot_that_the_camera_missed_still_spends_a_disc(seen_before):
    game = Game().miss(seen_before)
    twice = "br"[seen_before % 2]
    assert game.shoot(f"{twice}1:ditch").miss(22 - seen_before).last.ends_round
    assert "23 shots" in str(game.last.doubts[-1])


def test_turns_that_were_played_in_breaks_of_the_video_count_towards_the_round():
    game = Game().shoot("r1:15")
    for name in ("b1", "b2"):
        game.board[name] = disc(name, "5")
        game.shoot(f"r{name}:ditch", follows_break=True)
    assert game.miss(18).sheet.rounds == ()
    assert [each.partial for each in game.miss(1).sheet.rounds] == [True]
    assert "not seen" in game.last.review


def test_if_the_first_shot_was_missed_the_players_are_asked_who_began():
    game = Game()
    game.board["r1"] = disc("r1", "15")
    game.shoot("b1:10 r1:ditch", "b1>r1", follows_break=True)
    assert "may have begun" in game.last.review
    game.say(*game.last.answers()[0].annotations)
    assert (game.sheet.colours, game.sheet.round_points, game.last.review) == (("red", "black"), (0, 10), None)


@pytest.mark.parametrize("order", ["rbbr" + "rb" * 10, "rrrb" + "rb" * 10], ids=["swapped turns", "misread colour"])
def test_a_round_that_was_seen_whole_does_not_end_early_for_turns_that_seem_skipped(order):
    game = Game()
    assert [game.shoot(f"{colour}{n}:ditch").last.ends_round for n, colour in enumerate(order)].index(True) == 23


def test_a_late_sweep_ends_the_round_though_one_disc_lies_there():
    sheet = Game().shoot("r1:15").miss(22).sweep().sheet
    assert [each.points for each in sheet.rounds] == [(15, 0)]
    assert "after 23 shots" in sheet.calls[-1].review


def test_lifting_the_disc_just_played_may_be_the_players_own_ruling():
    sheet = Game().miss(14).shoot("r1:15").sweep().sheet
    assert (sheet.rounds, sheet.calls[-1].review) == ((), "discs in play were lifted after this shot")


def test_a_fair_hit_stands_though_the_disc_rebounds_and_hits_again():
    assert facing_black().shoot("r2:10 b1:10", "r2>b1 r2>b1", rebounds="r2", rebound_s=0.15).last.valid


def test_the_next_match_in_a_recording_keeps_each_name_with_its_colour():
    sheet, opening = facing_black().sheet, Game().shoot("b1:15").last.shot
    assert sheet.next_setup(opening).players == ("Bo", "Ann")


@pytest.mark.parametrize("other", [10, 15], ids=["won", "tied"])
def test_a_recording_that_starts_in_mid_round(other):
    game = Game()
    game.board = {"r9": disc("r9", "15"), "b9": disc("b9", "10")}
    sheet = game.shoot(f"b1:5 r9:{other}", "b1>r9", follows_break=True).sweep().sheet
    assert [(each.points, each.partial) for each in sheet.rounds] == [((15, other), True)]
    assert str(sheet.panel()[-1].heading) == "Round 1, seen in part"
    assert "points may be missing" in sheet.calls[0].review


def test_the_players_have_the_last_word():
    assert Game().shoot("r1:hole").say(Foul()).sheet.round_points == (0, 0)
    assert Game().shoot("r1:10", forgetting=True).say(Foul(called=False)).sheet.round_points == (10, 0)
    assert Game().shoot("r1:15").say(Twenties((0, 1))).sheet.round_points == (15, 20)
    assert Game().shoot("r1:15").say(RoundOver()).sheet.scores == (15, 0)


def test_the_foul_button_can_go_before_the_shot():
    game = Game()
    game.entries.append(Said(0, (Foul(),)))
    assert game.shoot("r1:hole").last.reason == Reason.CALLED


@pytest.mark.parametrize(
    ("options", "rounds", "scores", "winners"),
    [
        ({"first_to": 5}, "aab=", (5, 3), (0,)),
        ({"first_to": 3}, "==b", (2, 4), (1,)),
        ({"first_to": 2}, "==", (2, 2), ()),
        ({"tournament": True}, "abab", (4, 4), (0, 1)),
        ({"extra_rounds": True}, "abab=b", (5, 7), (1,)),
        ({"first_to": 2, "best_of_three": True}, "abb", (1, 2), (1,)),
    ],
)
def test_tournament_forms(options, rounds, scores, winners):
    points = {"a": (20, 5), "b": (5, 20), "=": (10, 10)}
    entries = [Added(n, (WholeRound(), RoundPoints(points[each]))) for n, each in enumerate(rounds)]
    sheet = tally(entries, Setup(rules=options))
    assert (sheet.scores, sheet.winners) == (scores, winners)


def test_rounds_that_a_correction_puts_beyond_the_end_do_not_vanish_in_silence():
    rounds = [Added(n, (WholeRound(), RoundPoints((25, 20)))) for n in range(3)]
    corrected = [*rounds, Said(0, (RoundPoints((120, 20)),))]
    assert not tally(rounds, Setup()).notices
    assert "later rounds do not count" in str(tally(corrected, Setup()).notices[0].text)


def test_nobody_knows_which_partner_made_the_twenties_of_a_typed_round():
    entries = [Added(0, (WholeRound(), BoardSet((), (1, 0))))]
    singles, doubles = (tally(entries, Setup(tuple(names))).statistics("A")[-3] for names in ("AB", "ABCD"))
    assert (singles.text, doubles.text) == ("1", "–")
    assert doubles.plus(singles).text == singles.plus(doubles).text == "1"


def test_a_round_has_no_more_twenties_than_its_typed_totals_hold():
    game = Game().shoot("r1:hole").shoot("b1:hole").say(RoundPoints((15, 25))).say(RoundOver())
    assert game.sheet.rounds[0].twenties == (0, 1)


def test_totals_that_are_typed_in_mid_round_go_on_counting():
    assert Game().shoot("r1:hole").say(RoundPoints((25, 10))).shoot("b1:hole").sheet.round_points == (25, 30)


@pytest.mark.parametrize(("is_found", "points", "is_flagged"), [(True, (0, 20), False), (False, (10, 0), True)])
def test_a_disc_that_was_added_by_hand_is_no_ghost(is_found, points, is_flagged):
    game = Game().shoot("r1:ditch").say(BoardSet((Placed("placed", 0, 10, (150, 50)),), (0, 0)))
    if is_found:
        game.board["r9"] = disc("r9", "10")
    game.shoot(*(("b1:hole r9:ditch", "b1>r9") if is_found else ("b1:hole",)))
    assert (game.sheet.round_points, bool(game.last.review)) == (points, is_flagged)


def test_a_tournament_with_targets_ends_after_four_rounds_and_goes_by_their_shares():
    standings = Standings(Setup(rules={"tournament": True, "target": (100, 50)}))
    for points in ((2, 0), (2, 0), (1, 1), (0, 2)):
        assert not standings.winners
        standings.award(points)
    assert standings.winners == (1,)


@pytest.mark.parametrize(("missed", "word", "count"), [(20, (), 1), (2, (), 0), (20, (RoundOver(over=False),), 0)])
def test_an_empty_board_after_a_break_ends_a_round_that_was_nearly_over(missed, word, count):
    game = Game().miss(missed).shoot("r1:15").miss(1).say(*word)
    game.board = {}
    sheet = game.shoot("r2:hole", follows_break=True).sheet
    assert [(each.points, each.partial) for each in sheet.rounds] == [((15, 0), True)] * count
    assert bool(sheet.calls[-2].doubts) == bool(count)


def test_play_goes_on_clockwise_from_the_partner_who_is_said_to_have_shot():
    game = Game(("Ann", "Bo", "Cy", "Di")).miss(1).say(Shooter(0, second_partner=True)).miss(2)
    assert [*(call.player for call in game.sheet.calls), game.sheet.next_player] == ["Cy", "Di", "Ann", "Bo"]


def test_the_players_can_end_a_match_early_and_take_that_back():
    game = Game().shoot("r1:15").miss(23)
    assert game.say(*game.sheet.endings_at(game.last).choices[0].annotations).sheet.winners == (0,)
    assert game.say(*game.sheet.endings_at(game.last).choices[-1].annotations).sheet.winners == ()


def test_a_twenty_that_is_struck_out_later_is_taken_from_the_shot_that_had_it():
    game = Game().shoot("r1:hole").miss(1).shoot("r2:hole").miss(1).say(BoardSet((), (1, 0)))
    assert [call.twenties for call in game.sheet.calls] == [(1, 0), (0, 0), (0, 0), (0, 0)]


@pytest.mark.parametrize("options", [{}, {"best_of_three": True}])
def test_a_match_that_is_ended_in_mid_round_counts_that_round(options):
    game = Game(**options).shoot("r1:15").miss(3)
    sheet = game.say(*game.sheet.endings_at(game.last).choices[0].annotations).sheet
    assert ([each.points for each in sheet.rounds], sheet.winners) == ([(15, 0)], (0,))


def test_a_match_that_is_ended_keeps_the_flag_on_a_round_that_was_seen_in_part():
    game = Game().shoot("r1:15")
    game.board = {"b1": disc("b1", "10")}
    assert "seen" in game.shoot("b2:ditch", follows_break=True).say(MatchOver()).last.review


@pytest.mark.parametrize("colours", [("black", "red"), ("black", None), (None, "red")])
def test_a_round_with_swapped_colours_is_flagged_though_it_shows_only_one(colours):
    rounds = [Added(n, (WholeRound(each),)) for n, each in enumerate([("red", "black"), colours])]
    sheet = tally(rounds, Setup())
    assert (sheet.colours, [bool(call.doubts) for call in sheet.calls]) == (("black", "red"), [False, True])


def test_discs_to_lift_that_are_alike_are_counted():
    game = Game().shoot("r1:15").miss(1).shoot("r2:5 r1:5", hits="r2>r1")
    assert [str(each) for each in game.last.describe().remarks] == ["Lift 2 × red from the 5"]


def test_a_best_of_three_gives_each_game_after_its_last_round():
    rounds = [(95, 0), (0, 90), (10, 0), (0, 50), (100, 0)]
    entries = [Added(n, (WholeRound(), RoundPoints(each))) for n, each in enumerate(rounds)]
    sheet = tally(entries, Setup(rules={"best_of_three": True}))
    rows = [" ".join(map(str, row)) for row in sheet.rows()]
    assert (rows[4], rows[7:]) == ("Game 1 105 90", ["Game 2 100 50", "Games 2 0"])
    assert not sheet.facts(0)
    ended = tally([*entries[:4], Said(3, (MatchOver(),))], sheet.setup)
    assert " ".join(map(str, ended.rows()[-2])) == "Game 2 0 50"
