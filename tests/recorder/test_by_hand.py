"""Scores that the players keep themselves, and put right later."""

from referee.games import GAMES
from referee.games.crokinole.annotations import BoardSet, RoundOver, RoundPoints, WholeRound
from referee.games.kikkeren.annotations import Announced, Overruled
from referee.games.kikkeren.figures import MOST_OF_EACH, Figure
from referee.match.entries import Confirmed, Shooter, Undo
from referee.match.match import Match
from referee.match.setup import Setup
from referee.recorder.recorder import Recorder
from referee.surfaces.registry import surface_of
from referee.web.views.effects import effect_of
from tests.crokinole.notation import Game
from tests.exports.matches import statistics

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
    figures = recorder.match.calls[0].corrections()[-1].choices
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
