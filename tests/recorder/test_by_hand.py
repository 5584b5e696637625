"""Scores that the players keep themselves, and put right later."""

import random
from dataclasses import replace
from functools import partial

import pytest

from messages.errors import UnusableInputError
from referee.games import GAMES
from referee.games.crokinole.annotations import BoardSet, RoundOver, RoundPoints, WholeRound
from referee.games.innings.sheet import MISS as NO_POINT
from referee.games.innings.sheet import POINT, Ruled, Run, Total
from referee.games.kikkeren.annotations import Announced, Overruled
from referee.games.kikkeren.figures import MOST_OF_EACH, Figure
from referee.match.describe import result
from referee.match.entries import Added, Confirmed, Dismissed, Foul, MatchOver, Said, Seen, Shooter, Undo
from referee.match.match import Match
from referee.match.setup import TARGET, Setup
from referee.recorder.paper import from_totals
from referee.recorder.recorder import Recorder
from referee.surfaces.registry import surface_of
from referee.web.views.effects import effect_of
from tests.carom.notation import innings, shots
from tests.crokinole.notation import Game
from tests.exports.matches import TABLE, statistics
from tests.kikkeren.notation import FULL_CARD, played

MISS = (Overruled(()),)


def made(figure):
    return Announced(figure), Overruled((figure,))


def kept_by_hand(game, *shots, entries=(), **rules):
    recorder = Recorder(Match(GAMES[game], surface_of(GAMES[game]).plain_scene, Setup(("Ann", "Bo"), rules), entries))
    for time_s, annotations in enumerate(shots):
        recorder.play_by_hand(annotations, 10 * time_s)
    return recorder


def test_an_early_shot_that_fills_a_figure_sooner_gives_no_later_shot_to_the_other_player():
    run = [made(Figure.DIRECT)] * MOST_OF_EACH
    recorder = kept_by_hand("kikkeren", *run, made(Figure.FROG), MISS, made(Figure.FROG))
    scores = recorder.match.sheet.scores
    assert recorder.add_missed_shot([Shooter(0), *made(Figure.DIRECT)], 0) is None
    assert (recorder.match.sheet.scores, recorder.match.calls[-1].player) == (scores, "Bo")


def test_a_point_goes_with_the_figure_that_was_tapped_by_mistake():
    recorder = kept_by_hand("kikkeren", made(Figure.DIRECT))
    figures = recorder.match.calls[0].corrections()[1].choices
    recorder.say(0, next(each for each in figures if each.label == Figure.FROG.message).annotations, 99)
    assert [(call.announced, call.points) for call in recorder.match.calls] == [(Figure.FROG, 1)]


def test_practice_that_was_chosen_stays_practice_when_a_figure_is_announced():
    assert not kept_by_hand("kikkeren", made(Figure.DIRECT), practice=True).match.sheet.is_contest


def test_swapping_the_colours_of_one_round_marks_the_next():
    recorder = kept_by_hand("crokinole", *[(WholeRound(("red", "black")), RoundPoints((20, 5)))] * 3)
    for number in range(3):
        recorder.say(number, [WholeRound(("black", "red")), Confirmed()], 99)
        assert [call.number for call in recorder.match.calls if call.doubts] == [number + 1][: 2 - number]


def test_a_twenty_that_is_added_to_a_finished_round_was_not_given_away():
    recorder = kept_by_hand("crokinole", entries=Game().miss(2).say(RoundOver()).entries)
    recorder.say(1, [BoardSet((), (1, 0))], 99)
    assert statistics(recorder.match, "Ann")["Twenties"] == "1"
    assert statistics(recorder.match, "Bo")["Twenties given away"] == "0"


def test_undoing_a_round_does_not_speak_of_the_one_before():
    match = kept_by_hand("crokinole", *((WholeRound(), RoundPoints((each, each))) for each in (10, 5))).match
    assert "10" not in str(effect_of(match, match.entries[-1], match.extended(Undo())))


def libre(shots, **rules):
    """As "+-+"."""
    return kept_by_hand("libre", *(POINT if each == "+" else NO_POINT for each in shots), **rules)


def answer(recorder, number, annotations, side):
    question = recorder.say(number, annotations, 99)
    recorder.say(number, next(each.annotations for each in question.choices if each.annotations[-1].side == side), 99)


def test_an_early_point_that_reaches_the_target_sooner_gives_no_point_to_the_other_player():
    recorder = libre("+-+-+++-", target=(3, 3))
    assert recorder.add_missed_shot([Shooter(0), *POINT], 0) is None
    assert (recorder.match.sheet.scores, recorder.match.sheet.winners) == ((3, 2), (0,))


def test_taking_out_an_early_point_leaves_the_equalising_inning_to_its_player():
    recorder = libre("+--++++", target=(3, 2))
    recorder.say(0, [Dismissed()], 99)
    assert recorder.match.sheet.scores == (2, 2)


def test_a_higher_target_leaves_the_equalising_inning_to_its_player():
    match = libre("+--++++-", target=(3, 5)).match
    assert Match(match.game, match.scene, match.setup.choosing(TARGET, (30, 5)), match.entries).sheet.scores == (3, 2)


def test_a_point_that_becomes_a_miss_adds_no_inning_and_the_spare_miss_can_be_taken_out():
    recorder = libre("++-+-+-+-", innings=3)
    answer(recorder, 1, NO_POINT, side=0)
    assert recorder.match.sheet.runs == ((1, 1), (1, 1))
    assert recorder.say(2, [Dismissed()], 99) is None
    assert recorder.match.sheet.runs == ((1, 1), (1, 1))


def test_a_second_answer_about_one_shot_keeps_the_turns_that_followed_from_the_first():
    recorder = libre("+-++-+-+++-")
    answer(recorder, 1, POINT, side=0)
    answer(recorder, 1, NO_POINT, side=0)
    assert recorder.match.sheet.scores == (6, 1)


def test_two_whole_runs_stay_two_innings():
    recorder = kept_by_hand("libre", *([Run(points)] for points in (3, 0, 4, 1)))
    answer(recorder, 1, [Dismissed()], side=0)
    assert recorder.match.sheet.runs[0] == (3, 4)


def test_shots_that_were_stored_without_their_turn_keep_their_innings():
    recorder = libre("+++-+-")
    answer(recorder, 1, NO_POINT, side=0)
    entries = [replace(each, side=None) if isinstance(each, Added) else each for each in recorder.match.entries]
    assert kept_by_hand("libre", entries=entries).match.sheet.runs == ((1, 1), (0, 1))


def test_shots_tapped_between_those_of_the_camera_go_with_the_ball():
    recorder = Recorder(innings("w+ w- y+"))
    for annotations in (POINT, POINT, NO_POINT):
        recorder.play_by_hand(annotations, 99)
    recorder.say(0, [Shooter(1)], 999)
    assert recorder.match.sheet.scores == (3, 1)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize(
    ("game", "rules"), [("kikkeren", {}), ("libre", {"target": (4, 3)}), ("libre", {"innings": 4})]
)
def test_no_correction_gives_a_shot_to_another_side_unasked(game, rules, seed):
    rng, recorder = random.Random(seed), kept_by_hand(game, **rules)
    for time_s in range(0, 300, 10):
        match = recorder.match
        sides = {call.number: call.side for call in match.calls}
        side = match.sheet.next_side
        if side is not None and (not sides or rng.random() < 0.6):
            recorder.play_by_hand(rng.choice(match.sheet.missed_shots(side)[:2]).annotations, time_s)
        elif sides:
            call, side = rng.choice(match.calls), rng.randrange(2)
            groups = *call.corrections(), match.sheet.endings_at(call)
            choices = [each.annotations for group in groups for each in group.choices]
            if rng.random() < 0.3:
                missed = Shooter(side), *rng.choice(match.sheet.missed_shots(side)).annotations
                question = recorder.add_missed_shot(missed, call.number)
                enter = partial(recorder.add_missed_shot, beside=call.number)
            else:
                question = recorder.say(call.number, rng.choice([*choices, [Dismissed()]]), time_s)
                enter = partial(recorder.say, call.number, time_s=time_s)
            if question:
                enter(question.choices[0].annotations)  # that whoever was shown did play on
        assert all(sides.get(call.number, call.side) == call.side for call in recorder.match.calls)


@pytest.mark.parametrize("game", ["libre", "kikkeren", "crokinole"])
@pytest.mark.parametrize("side", [0, 1])
def test_a_side_that_gives_up_loses_whatever_the_score(game, side):
    recorder = Recorder(Match(GAMES[game], TABLE, Setup(("Ann", "Bo"))))
    good = {"libre": [Run(3)], "kikkeren": [Announced(Figure.DIRECT), Overruled((Figure.DIRECT,))]}
    recorder.play_by_hand(good.get(game, [WholeRound(), RoundPoints((30, 0))]), 1)
    with pytest.raises(UnusableInputError):
        recorder.say(0, [MatchOver(given_up_by=2)], 2)
    recorder.say(0, [MatchOver(given_up_by=side)], 2)
    assert (recorder.match.sheet.scores[0] > 0, recorder.match.sheet.winners) == (True, (1 - side,))
    assert str(result(recorder.match.sheet)).endswith(f"{('Ann', 'Bo')[side]} gave up.")


@pytest.mark.parametrize("game", ["libre", "kikkeren"])
def test_giving_up_decides_nothing_once_a_correction_has_ended_the_match_before_it(game):
    won = played([*FULL_CARD, (Figure.DIRECT, "red")]) if game == "kikkeren" else list(map(Seen, shots("w+ y-")))
    count = sum(isinstance(each, Seen) for each in won)
    beyond = Added(1000, (Shooter(0), Foul())), Said(count, (MatchOver(given_up_by=0),))
    sheet = Match(GAMES[game], TABLE, Setup(("Ann", "Bo"), {"target": (1,)}), [*won, *beyond]).sheet
    assert (len(sheet.calls), sheet.winners, sheet.given_up_by) == (count + 1, (0,), None)


@pytest.mark.parametrize(
    ("game", "turns", "loser", "given_up_by"),
    [
        ("libre", [[Run(8)], [Run(2)]], 0, None),
        ("libre", [[Run(8)]], 0, None),
        ("libre", [[Run(8)]], 1, 1),  # whose equalising inning was due
        ("crokinole", [[WholeRound(), RoundPoints((100, 0))]], 0, None),
    ],
)
def test_nobody_loses_by_giving_up_with_the_shot_that_has_won(game, turns, loser, given_up_by):
    entries = [*map(Added, range(9), map(tuple, turns)), Said(len(turns) - 1, (MatchOver(given_up_by=loser),))]
    sheet = Match(GAMES[game], TABLE, Setup(("Ann", "Bo"), {"target": (8,)}), entries).sheet
    assert (sheet.winners, sheet.given_up_by) == ((0,), given_up_by)


@pytest.mark.parametrize(("runs", "may_give_up"), [((8,), [0, 1]), ((8, 2), [])])
def test_giving_up_is_offered_until_the_match_has_ended_by_itself(runs, may_give_up):
    sheet = kept_by_hand("libre", *([Run(run)] for run in runs), target=(8,)).match.sheet
    sides = [choice.annotations[0].given_up_by for choice in sheet.endings_at(sheet.calls[-1]).choices]
    assert [side for side in sides if side is not None] == may_give_up


@pytest.mark.parametrize("game", ["libre", "kikkeren"])
def test_nothing_is_asked_about_shots_after_an_end_that_the_players_chose(game):
    seen = [Seen(each) for each in shots("y- w- w- y-")]
    match = Match(GAMES[game], TABLE, Setup(("Ann", "Bo")), [*seen, Said(0, (MatchOver(),))])
    assert [(call.doubts, match.sheet.endings_at(call).choices) for call in match.calls[1:]] == [((), ())] * 3


@pytest.mark.parametrize(("target", "expected"), [((), "6 of 8"), ((6,), "6 of 7")])
def test_a_typed_run_counts_as_the_shots_that_it_stands_for(target, expected):
    recorder = Recorder(innings("", target=target))
    for said in (Run(2), Run(0), Ruled(point=True), Run(3)):
        recorder.play_by_hand([said], 1)
    assert str(recorder.match.sheet.statistics("Ann")[2].text) == expected


def test_undo_names_a_run_that_a_wrong_target_has_put_beyond_the_end():
    recorder = Recorder(innings(""))
    for points in (5, 2, 1):
        recorder.play_by_hand([Run(points)], 1)
    match = innings("", target=(5,)).extended(*recorder.match.entries)
    assert str(effect_of(match, match.entries[-1], match.extended(Undo()))).startswith("Run of 1")


def test_a_forgotten_point_goes_before_the_miss_that_ended_its_turn():
    recorder = kept_by_hand("libre", POINT, NO_POINT)
    recorder.add_missed_shot([Shooter(0), *POINT], 1)
    assert (recorder.match.sheet.runs, recorder.match.sheet.next_side) == (((2,), ()), 1)
    recorder = kept_by_hand("kikkeren", MISS)
    recorder.add_missed_shot([Shooter(0), *made(Figure.DIRECT)], 0)
    assert ([call.points for call in recorder.match.calls], recorder.match.sheet.next_side) == ([1, 0], 1)


def test_the_equalising_inning_is_not_given_to_the_player_who_has_finished():
    recorder = kept_by_hand("libre", POINT, target=(1,))
    with pytest.raises(UnusableInputError, match="Ann has reached the target"):
        recorder.say(1, [Shooter(0)], 9)


def test_a_round_that_was_removed_takes_no_correction():
    recorder = kept_by_hand("crokinole", (WholeRound(), RoundPoints((30, 10))))
    recorder.say(0, [Dismissed()], 9)
    with pytest.raises(UnusableInputError, match="not in this match"):
        recorder.say(0, [RoundPoints((40, 10))], 10)


def test_a_foul_still_counts_after_its_round_is_finished_by_hand():
    entries = Game().shoot("r1:hole").entries
    recorder = kept_by_hand("crokinole", (WholeRound(), BoardSet((), (2, 0))), entries=entries)
    recorder.say(0, [Foul()], 99)
    assert recorder.match.sheet.scores == (20, 0)


def test_totals_whose_innings_cannot_both_be_right_are_warned_of():
    recorder = Recorder(from_totals(GAMES["libre"], Setup(), [Total(19, 5), Total(4, 5)]))
    recorder.say(1, [Total(4, 2)], 9)
    assert [each.kind for each in recorder.match.warnings] == ["paper"]
    recorder.say(0, [Total(19, 3)], 10)
    assert not recorder.match.warnings
