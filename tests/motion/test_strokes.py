"""Which parts of a timeline are strokes."""

import pytest

from vision.balls.strokes import _split
from vision.motion.stories import Incident, Kind


@pytest.mark.parametrize(
    ("first", "later", "is_a_stroke"),
    [
        (Kind.ROLLING, [Kind.JOLT], True),
        (Kind.ROLLING, [Kind.HAND], False),
        (Kind.ROLLING, [Kind.JOLT] * 3, False),
        (Kind.STRIKE, [Kind.JOLT] * 3, True),
    ],
)
def test_balls_that_were_never_at_rest_and_are_handled_are_only_being_gathered(first, later, is_a_stroke):
    timeline = tuple(Incident(kind, 0, time_s=1.0 + n) for n, kind in enumerate([first, *later]))
    assert _split(timeline, first_s=0.0 if first is Kind.STRIKE else 1.0) == [timeline] * is_a_stroke
