"""The lag, the break, frozen balls and the large zones."""

from dataclasses import replace

import pytest

from referee.games import GAMES
from referee.games.innings.sheet import POINT
from referee.match.corrections import added_beside, after_choice
from referee.match.entries import Said, Seen, Shooter
from referee.match.match import Match
from referee.match.setup import Setup
from referee.web.views.effects import answers_to
from tests.carom.notation import innings, shots, struck
from tests.exports.matches import TABLE
from vision.events import Trail

HALF_MM = (1420, 710)
BREAK = {"white": (-710, 182), "yellow": (-710, 0), "red": (710, 0)}


def played_from(places_mm, touches, start_s=0.0, letter="w"):
    stroke = struck(letter, touches, start_s, half_mm=HALF_MM, end_seen=False)
    trails = tuple(Trail(ball, (start_s,), (place_mm,)) for ball, place_mm in places_mm.items())
    first = tuple(replace(each, place_mm=places_mm[stroke.cue_ball]) for each in stroke.contacts[:1])
    return replace(stroke, trails=trails, contacts=first + stroke.contacts[1:], end_seen=True)


def lag(start_s):
    ways = (
        Trail(ball, (0, 1, 2), ((-710, y), (1389, y), (-1300, y + 20)))
        for ball, y in (("white", 300), ("yellow", -300))
    )
    return struck("y", "cushion", start_s, trails=tuple(ways), half_mm=HALF_MM)


def libre(*strokes, edition=2, **options):
    return Match(
        GAMES["libre"], TABLE, Setup(("Ann", "Bo"), options, edition), (Seen(each, may_open=True) for each in strokes)
    )


def test_the_lag_and_the_warm_up_before_it_are_no_part_of_the_match():
    match = libre(struck("y", "red other"), lag(60), struck("w", "red other", 90))
    assert (match.sheet.scores, match.sheet.balls, len(match.calls)) == ((1, 0), ("white", "yellow"), 1)
    *_, no_lag = match.sheet.prompt().choices
    assert after_choice(match, no_lag, 2).sheet.scores == (1, 1)


def test_a_lag_of_two_strikes_asks_only_who_starts():
    match = libre(replace(struck("w", ""), end_s=0.2), lag(0.2), struck("w", "red other", 30))
    assert (match.sheet.scores, match.warnings) == ((1, 0), [])
    _, bo = match.sheet.prompt().choices
    answered = after_choice(match, bo, 2).sheet
    assert (answered.scores, answered.balls, answered.prompt()) == ((0, 1), ("yellow", "white"), None)


def test_who_starts_is_not_asked_beyond_the_first_inning():
    assert libre(lag(0), *(struck(ball, "red", 30 + 10 * n) for n, ball in enumerate("wyw"))).sheet.prompt() is None


def test_a_turn_that_was_given_before_the_lag_holds():
    match = libre().extended(Said(0, (Shooter(1),)), Seen(replace(struck("w", ""), end_s=0.2)), Seen(lag(0.2)))
    assert (match.sheet.next_side, match.sheet.prompt()) == (1, None)


@pytest.mark.parametrize(("balls", "scores"), [("wwwyy", [(1, 0)]), ("wywy", [(0, 0), (1, 0)])])
def test_shots_that_reach_the_end_before_a_lag_were_a_match_only_if_played_in_turns(balls, scores):
    misses = (struck(ball, "red", 10 * n) for n, ball in enumerate(balls))
    match = libre(*misses, lag(60), struck("w", "red other", 90), innings=2)
    assert [each.sheet.scores for each in match.all_in_log] == scores


@pytest.mark.parametrize(
    ("before", "lag_s", "scores"),
    [
        (shots("w+ w- y-"), 3600, [(1, 0), (2, 0)]),
        ([lag(0), *shots("w+ w- y-")], 400, [(1, 0), (2, 0)]),
        (shots("w+ w- y-"), 400, [(2, 0)]),
        (shots("w-"), 3600, [(2, 0)]),
        (shots("w+ w- w- y- y-"), 3600, [(2, 0)]),
    ],
    ids=["a long match", "one with its own lag", "a few turns", "a stray shot", "long practice"],
)
def test_a_lag_ends_a_match_and_wipes_out_warm_up(before, lag_s, scores):
    matches = libre(*before, lag(lag_s), *shots("w+ w+", lag_s + 30)).all_in_log
    assert [each.sheet.scores for each in matches] == scores
    assert "first shot" in str(matches[-1].sheet.prompt().title)


@pytest.mark.parametrize(
    ("lag_s", "label", "scores"),
    [(400, "Those shots were a match", [(1, 0), (2, 0)]), (3600, "That was warm-up", [(2, 0)])],
)
def test_the_players_say_what_the_shots_before_a_lag_were(lag_s, label, scores):
    match = libre(*shots("w+ w- y-"), lag(lag_s), *shots("w+ w+", lag_s + 30))
    [answer] = (each for each in match.sheet.prompt().choices if str(each.label) == label)
    assert [each.sheet.scores for each in after_choice(match, answer, 0).all_in_log] == scores


def test_warm_up_between_two_matches_takes_nothing_from_the_first():
    match = libre(*shots("w+ w+ y-"), *shots("w- y- w-", 100), lag(3600), *shots("w+", 3630), target=(2,))
    _, warm_up, _ = match.following.sheet.prompt().choices
    assert [each.sheet.scores for each in after_choice(match.following, warm_up, 0).all_in_log] == [(2, 0), (1, 0)]


def test_a_lag_may_clip_red_or_fall_short():
    white, yellow = lag(0).trails
    short = replace(white, points_mm=(*white.points_mm[:2], (600, 300)))
    assert not libre(struck("w", "red cushion", trails=(short, yellow), half_mm=HALF_MM)).calls


def test_a_ball_that_is_driven_up_the_table_is_no_lag():
    white, yellow = lag(0).trails
    behind = replace(white, points_mm=((-1100, -280), *white.points_mm[1:]))
    assert libre(struck("w", "cushion", trails=(behind, yellow), half_mm=HALF_MM)).calls


def test_every_answer_can_be_given_when_a_ball_is_knocked_after_the_last_miss():
    match = libre(*shots("w+ y- y-"), target=(1, 5))
    assert [each.about for each in answers_to(match, match.calls[-1])] == [None, None]


@pytest.mark.parametrize(("letters", "scores"), [("w+ y- w-", [(1, 0), (1, 0)]), ("w+ w-", [(1, 1), (0, 0)])])
def test_a_shot_that_is_added_between_two_matches_counts_in_one(letters, scores):
    match = libre(*shots(letters), target=(1,)).all_in_log[-1]
    match = match.extended(added_beside(match, match.calls[-1].number, POINT, is_before=True))
    assert [each.sheet.scores for each in match.all_in_log] == scores
    assert sum(len(each.calls) for each in match.all_in_log) == len(letters.split()) + 1


@pytest.mark.parametrize(
    ("asked", "order"),
    [
        ([(0, False), (0, False)], [0, 3, 2, 1]),
        ([(1, True), (1, True), (2, False)], [0, 2, 4, 3, 1]),
        ([(0, False), (2, False), (2, False), (4, True)], [0, 2, 5, 4, 3, 1]),
    ],
)
def test_a_shot_that_is_added_beside_an_added_one_lands_where_it_was_asked_for(asked, order):
    match = libre(*shots("w+ w+"))
    for number, is_before in asked:
        match = match.extended(added_beside(match, number, POINT, is_before=is_before))
    assert [call.number for call in match.calls] == order


@pytest.mark.parametrize(
    ("touches", "points", "is_foul"),
    [("red cushion other", 1, False), ("red", 0, False), ("other red", 0, True), ("cushion red other", 0, True)],
)
def test_the_break_must_hit_red_first(touches, points, is_foul):
    (call,) = libre(played_from(BREAK, touches)).calls
    assert (call.points, call.foul is not None) == (points, is_foul)


def test_balls_that_lie_only_near_their_spots_make_a_break_after_a_lag_and_else_a_question():
    stroke = played_from(BREAK | {"white": (-710, 150)}, "other red", 30)
    (unsure,), (sure,) = libre(stroke).calls, libre(lag(0), stroke).calls
    assert (unsure.points, "break" in unsure.review, sure.points, sure.review) == (1, True, 0, None)


def test_a_match_that_was_stored_under_earlier_rules_keeps_its_score():
    assert libre(played_from(BREAK, "other red"), edition=1).sheet.scores == (1, 0)


def test_so_must_that_of_the_equalising_inning_but_no_other_shot():
    again = played_from(BREAK | {"white": BREAK["yellow"], "yellow": BREAK["white"]}, "other red", 20, "y")
    first = innings("w+ w-").entries
    assert libre(first[0].event, again, target=(1,)).sheet.scores == (1, 0)
    assert libre(first[0].event, first[1].event, again).sheet.scores == (1, 1)
    assert libre(played_from(BREAK | {"red": (500, 0)}, "other red")).sheet.scores == (1, 0)


@pytest.mark.parametrize(
    ("white_mm", "touches", "is_flagged"),
    [
        ((61.8, 0), "red other", True),
        ((64, 0), "red other", False),
        ((61.8, 0), "other red", False),
        ((61.8, 0), "red", False),
        ((0, 679), "cushion red other", True),
    ],
)
def test_a_point_by_playing_into_what_may_be_frozen_is_flagged(white_mm, touches, is_flagged):
    (call,) = libre(played_from({"white": white_mm, "yellow": (300, 0), "red": (0, 0)}, touches)).calls
    assert ("frozen" in (call.review or "")) == is_flagged


@pytest.mark.parametrize(("options", "zone"), [({"corner_zones": True}, None), ({"large_zones": True}, "dedans")])
def test_the_large_zones(options, zone):
    stroke = played_from({"white": (0, 0), "yellow": (1000, 670), "red": (1300, 600)}, "red other")
    assert libre(stroke, **options).calls[0].zone == zone
