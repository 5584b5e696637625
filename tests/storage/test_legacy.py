"""The doubts that formats 1 and 2 stored with a stroke."""

import json
from dataclasses import replace

import pytest

from referee.games.kikkeren.figures import Figure
from referee.storage.codec import encoded, from_data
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
