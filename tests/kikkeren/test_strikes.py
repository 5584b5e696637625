"""Why a ball set off, from paths alone."""

import numpy as np

from vision.balls.path import Path, Sighting
from vision.balls.strikes import Cause, starts


def seen(from_s, to_s, place_mm, velocity=(0, 0), crowded=0.0):
    return [
        Sighting(time_s, np.add(place_mm, np.multiply(velocity, time_s - from_s)), np.eye(2), crowded)
        for time_s in np.arange(round(30 * from_s), round(30 * to_s)) / 30
    ]


def test_two_balls_that_are_picked_up_in_turn_make_no_sure_stroke():
    yellow = seen(0, 1, (160, 250)) + seen(1, 1.04, (168, 263), crowded=0.3) + seen(2.3, 4, (50, 320))
    white = seen(0, 2.3, (20, -20)) + seen(2.3, 2.6, (20, -5), (-100, 400), 0.5) + seen(3, 4, (-200, 200))
    found = starts({"yellow": Path(yellow), "white": Path(white)})
    assert [start.cause for start in found if start.is_strike] in ([], [Cause.UNSURE])
