"""Outlines that mislead: a ball that fades into the cloth or is as dark as a shadow, and a head of its hue."""

import numpy as np
import pytest

from tests.drawing import scene_in
from tests.kikkeren.scenes import COLOURS, OPENING, Play, picture_of, table_from
from vision.balls.colours import CLOTH, BallColours, Classifier
from vision.balls.events import BALLS
from vision.balls.outline import Silhouette
from vision.balls.track import BallTrack
from vision.balls.tracker import Tracker
from vision.balls.view import View
from vision.motion.sightings import Sighting
from vision.video.frames import Frame

FROM_THE_SIDE = table_from((0, -2300, 1400), 750)
GREY = (128, 120, 115)


def outline_of(ball, picture, palette, at_mm):
    view = View(FROM_THE_SIDE, palette, Frame.from_picture(picture))
    return view.outline(BALLS.index(ball), np.array(at_mm, float), 1.0, 0.0, [])


def test_white_on_grey_cloth_is_placed_by_the_side_that_is_lit():
    picture = picture_of(FROM_THE_SIDE, OPENING, cloth=GREY)
    palette = scene_in(picture).palette
    silhouette = Silhouette.at(FROM_THE_SIDE.camera, np.array(OPENING["white"], float))
    rows, columns = np.indices(picture.shape[:2])
    from_lit_side = np.hypot(columns - silhouette.pixel[0], rows - silhouette.pixel[1] + 0.3 * silhouette.radius_px)
    picture[(silhouette.radius_px < from_lit_side) & (from_lit_side < 2 * silhouette.radius_px)] = GREY
    assert outline_of("white", picture, palette, OPENING["white"]).point_mm == pytest.approx(OPENING["white"], abs=6)


def test_a_maroon_ball_on_bright_cloth_is_no_shadow(monkeypatch):
    monkeypatch.setitem(COLOURS, "red", (20, 10, 60))
    picture = picture_of(FROM_THE_SIDE, OPENING, cloth=(215, 115, 30))
    found = outline_of("red", picture, scene_in(picture).palette, OPENING["red"])
    assert found.point_mm == pytest.approx(OPENING["red"], abs=3)


@pytest.mark.parametrize("chance", [0.0, 0.4], ids=["a head of the ball's hue", "a ball in a hand"])
def test_what_moves_beside_a_player_is_followed_only_if_the_finder_sees_a_ball_in_it(monkeypatch, chance):
    monkeypatch.setattr("vision.balls.tracker.chances_at", lambda *_: (chance, 1.0))
    play = Play(OPENING).wait(0.3).carry("white", np.array([-300.0, -150.0]))
    scene = scene_in(play.first_picture)
    tracker = Tracker(scene.table, scene.palette, play.frames[0])
    sightings = [tracker.see(frame, scene.camera)[BALLS.index("white")] for frame in play.frames]
    assert any(each.hand == 1 for each in sightings if each) == bool(chance)


def test_noise_in_the_hue_of_a_dim_grey_cloth_is_no_white_ball():
    classify = Classifier(BallColours((83, 128, 130), ((146, 120, 132), (101, 83, 153), (47, 110, 178))))
    cloth = np.random.default_rng(0).normal((83, 128, 130), 1.5, (40, 40, 3)).astype(np.uint8)
    assert (classify(cloth)[0] == CLOTH).mean() > 0.99
    assert classify(np.array([[(120, 126, 130)]], np.uint8))[0].item() == BALLS.index("white")


def test_a_ball_that_leaves_is_noticed_in_a_dark_picture():
    there, gone = (Frame.from_picture(picture_of(FROM_THE_SIDE, balls) // 14) for balls in (OPENING, {}))
    track, place_mm = BallTrack(), np.array(OPENING["white"], float)
    track.advance(Sighting(0, place_mm, np.eye(2)))
    track.remember(there, FROM_THE_SIDE.camera, place_mm)
    assert [track.undisturbed(frame, -np.inf) for frame in (there, gone)] == [True, False]
