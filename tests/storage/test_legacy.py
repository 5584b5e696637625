"""The doubts that formats 1 and 2 stored with a stroke, and the values that format 1 stored for a disc."""

import json
from dataclasses import replace

import pytest

from referee.games import GAMES
from referee.games.kikkeren.figures import Figure
from referee.match.entries import Undo
from referee.match.match import Match
from referee.storage.codec import encoded, from_data
from referee.storage.legacy import DiscValue, with_boards_set
from tests.crokinole.notation import Game
from tests.kikkeren.notation import shot
from tests.kikkeren.test_rules import call_on

GRAZE = {"text": "grazed?", "extra": [{"time_s": 0.15, "sigma_s": 0.0, "piece": "yellow", "other": "cushion"}]}


def stored_with(stroke, *doubts):
    data = json.loads(encoded(stroke))
    del data["fields"]["stories"]
    data["fields"]["doubts"] = list(doubts)
    return from_data(data)


@pytest.mark.parametrize(("figure", "points", "review"), [(Figure.DIRECT, 1, "grazed?"), (Figure.RED_FIRST, 1, None)])
def test_a_doubt_flags_the_call_that_it_would_change_and_changes_none(figure, points, review):
    call = call_on(stored_with(shot("red white"), *[GRAZE] * 20), figure)
    assert (call.points, call.review) == (points, review)


def test_contacts_too_close_to_order_are_still_flagged():
    stroke = shot("red cushion white")
    vague = replace(stroke, contacts=tuple(replace(contact, sigma_s=0.05) for contact in stroke.contacts))
    assert "before yellow touched white" in call_on(stored_with(vague), Figure.ONE_CUSHION).review


def opened(game, *more):
    return with_boards_set(Match(GAMES["crokinole"], None, game.setup, [*game.entries, *more])).sheet


@pytest.mark.parametrize(("values", "points"), [([10], 10), ([0], 0), ([0, 5], 5), ([10, 15], 15)])
def test_a_disc_is_worth_what_was_last_said(values, points):
    game = Game().shoot("r1:15")
    for value in values:
        game.say(DiscValue("r1", value))
    assert opened(game).round_points == (points, 0)


def test_a_disc_keeps_its_value_until_it_is_struck_and_needs_no_second_look():
    game = Game().shoot("r1:84.6").say(DiscValue("r1", 10))
    assert (opened(game).calls[0].doubts, opened(game, Undo()).round_points) == ((), (15, 0))
    assert opened(game.miss(1)).round_points == (10, 0)
    assert opened(game.shoot("r2:15 r1:5", "r2>r1")).round_points == (20, 0)


def test_no_value_saves_a_disc_that_a_foul_has_cost():
    assert opened(Game().shoot("r1:5").say(DiscValue("r1", 10))).round_points == (0, 0)
