"""Balls that lie together and hide each other, as in a libre series seen from a tripod."""

import cv2
import numpy as np
import pytest

from calibration.table.table import Table
from tests.kikkeren.scenes import COLOURS, OPENING, SIZE, Play, picture_of, table_from
from vision.balls.colours import BallColours, as_colour
from vision.balls.events import BALLS
from vision.balls.tracker import Tracker
from vision.video.frames import Frame

CLOSE_UP = table_from((0, -2400, 1200), focal_px=2200)
TRIPOD = table_from((100, -2300, 1300))
CLUSTER = {"white": (-38, 50), "yellow": (38, 50), "red": (0, 0)}


def tracker_on(table: Table, frame):
    def colour(bgr):
        swatch = Frame.from_picture(np.full((2, 2, 3), bgr, np.uint8))
        return as_colour(swatch.colours_at(np.zeros((1, 1, 2)))[0, 0])

    cloth = picture_of(table, {})[SIZE[1] // 2, SIZE[0] // 2]
    return Tracker(table, BallColours(colour(cloth), tuple(colour(COLOURS[ball]) for ball in BALLS)), frame)


def followed(pictures, table=CLOSE_UP):
    """The sightings in each picture, from where the finder would say that the balls are."""
    frames = [Frame.from_picture(picture, n / 30) for n, picture in enumerate(pictures)]
    tracker = tracker_on(table, frames[0])
    for label, ball in enumerate(BALLS):
        tracker.expect(label, np.array(CLUSTER[ball], float))
    return [dict(zip(BALLS, tracker.see(frame, table.camera), strict=True)) for frame in frames]


def test_a_highlight_is_not_taken_for_the_white_ball_behind():
    red = followed([picture_of(CLOSE_UP, CLUSTER, shiny=True)] * 3)[-1]["red"]
    assert red.point_mm == pytest.approx(CLUSTER["red"], abs=2)


def test_every_stroke_of_a_series_of_a_few_millimetres_is_seen():
    play = Play(OPENING | {"white": (-64, 12), "yellow": (0, 40), "red": (-6, -28)}, TRIPOD).wait(1)
    starts_s = []
    for _ in range(5):
        starts_s.append(play.time_s)
        play.strike("white", play.balls["white"] + (100, -8), 85).wait(2.2)
    shots = play.shots()
    assert [shot.start_s for shot in shots] == pytest.approx(starts_s, abs=0.15)
    assert {shot.cue_ball for shot in shots} == {"white"}


@pytest.mark.parametrize(("hand", "is_followed"), [(0.05, True), (0.9, False)])
def test_a_pale_streak_beside_an_arm_is_the_ball_unless_the_finder_sees_a_hand(monkeypatch, hand, is_followed):
    monkeypatch.setattr("vision.balls.tracker.chances_at", lambda *_: (0.0, hand))
    others = {ball: CLUSTER[ball] for ball in ("yellow", "red")}
    streak = picture_of(CLOSE_UP, others, [((-600, 160), (-100, 160), 120)])
    ends_px = CLOSE_UP.camera.project([(-300, 50), (-190, 50)], 30).astype(int).tolist()
    cv2.line(streak, *ends_px, COLOURS["white"], 30)
    white = followed([picture_of(CLOSE_UP, CLUSTER)] * 3 + [streak])[-1]["white"]
    assert (white is not None and white.point_mm[0] < -150) == is_followed
