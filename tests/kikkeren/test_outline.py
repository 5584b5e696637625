"""Outlines that mislead: a ball that fades into the cloth, and a head of a ball's hue."""

import cv2
import numpy as np
import pytest

from tests.drawing import scene_in
from tests.kikkeren.scenes import COLOURS, OPENING, picture_of, table_from
from vision.balls.events import BALLS
from vision.balls.outline import Silhouette
from vision.balls.view import View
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


@pytest.mark.parametrize(("light", "is_a_ball"), [(1.0, True), (0.3, False)])
def test_a_dark_thing_of_a_balls_hue_on_bright_cloth_is_no_ball(light, is_a_ball):
    picture = picture_of(FROM_THE_SIDE, OPENING, cloth=(195, 105, 30))
    palette, silhouette = scene_in(picture).palette, Silhouette.at(FROM_THE_SIDE.camera, np.zeros(2))
    (x, y), radius = silhouette.pixel.round().astype(int).tolist(), round(silhouette.radius_px)
    cv2.circle(picture, (x, y), radius, [light * part for part in COLOURS["yellow"]], cv2.FILLED)
    cv2.rectangle(picture, (x + radius, y - 40), (x + 60, y + 40), (20, 20, 20), cv2.FILLED)
    assert (outline_of("yellow", picture, palette, (0, 0)) is not None) == is_a_ball
