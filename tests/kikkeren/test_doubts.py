"""What is asked, what is flagged, and what is not."""

import pytest

from referee.games.kikkeren.annotations import Announced
from referee.games.kikkeren.figures import Figure
from referee.games.kikkeren.match import tally
from referee.match.entries import Dismissed, Played, Said, Seen
from referee.match.setup import Setup
from tests.kikkeren.notation import MISS, played, shot


def after_a_miss(touches, figure, *answer, **fields):
    said = [Said(1, (Announced(figure),))] if figure else []
    return tally([*played([MISS]), *said, Seen(shot(touches, 10.0, **fields)), Said(1, answer)], Setup())


@pytest.mark.parametrize(
    ("touches", "figure", "answer", "calls", "questions"),
    [
        ("", Figure.DIRECT, (), 1, 1),
        ("", Figure.DIRECT, (Played(),), 2, 0),
        ("", Figure.DIRECT, (Dismissed(),), 1, 0),
        ("red white", Figure.DIRECT, (), 2, 0),
        ("", None, (), 1, 0),
    ],
    ids=["asked", "confirmed", "dismissed", "it made the figure", "nothing was announced"],
)
def test_an_unsure_shot_does_not_pass_the_turn_unasked(touches, figure, answer, calls, questions):
    sheet = after_a_miss(touches, figure, *answer, is_unsure=True)
    assert (len(sheet.calls), len(sheet.questions)) == (calls, questions)
    assert sheet.next_side == (0 if answer == (Played(),) else 1)


@pytest.mark.parametrize(
    ("touches", "figure", "is_flagged"),
    [
        ("red white", Figure.DIRECT, False),
        ("red white", Figure.FROG, True),
        ("red cushion white", Figure.FROG, False),
        ("red cushion", Figure.ONE_CUSHION, True),
    ],
)
def test_a_missing_end_is_flagged_only_while_the_call_is_open(touches, figure, is_flagged):
    assert bool(after_a_miss(touches, figure, end_seen=False).calls[-1].review) == is_flagged


def test_no_foul_is_stated_for_a_strike_that_was_not_shown():
    call = after_a_miss("red", Figure.DIRECT, start_seen=False, cue_ball="white").calls[-1]
    assert (call.foul, call.review) == (None, "the video does not show the start of this shot")
