"""Finding the table and the balls in one drawn picture."""

import cv2
import numpy as np
import pytest

from calibration.errors import NotInViewError, UnusableInputError
from calibration.table.find import find_table, fit_table
from tests.drawing import scene_in
from tests.kikkeren.scenes import OPENING, picture_of, table_from

VIEWS = {
    "overhead": table_from(),
    "side": table_from((200, -2200, 1700), 700),
    "end": table_from((-2900, -100, 1500), 700),
    "diagonal": table_from((-2100, -1800, 1500), 720),
    "fisheye": table_from(focal_px=840, bend=-0.25),
}


def corner_error_px(found, table):
    return np.linalg.norm(found.corner_pixels()[:, None] - table.corner_pixels(), axis=-1).min(0).max()


@pytest.mark.parametrize("table", VIEWS.values(), ids=VIEWS)
def test_the_noses_and_balls_are_found_from_any_side(table):
    picture = picture_of(table, OPENING)
    scene = scene_in(picture)
    assert corner_error_px(scene.table, table) < 2.5
    balls = scene.balls_in(picture)
    for name, point_mm in OPENING.items():
        assert balls[name].pixel == pytest.approx(table.camera.project(point_mm, 30.75), abs=1)


@pytest.mark.parametrize("cloth", [(200, 110, 30), (120, 120, 118), (120, 40, 110)], ids=["blue", "grey", "purple"])
def test_any_cloth_with_a_player_over_a_corner(cloth):
    table = table_from()
    picture = picture_of(table, OPENING, arms=[((800, -300), (1500, -900), 350)], cloth=cloth)
    scene = scene_in(picture)
    assert corner_error_px(scene.table, table) < 1.5
    assert set(scene.balls_in(picture)) == set(OPENING)


@pytest.mark.parametrize("length_mm", [2100, 2300, 2840])
def test_the_balls_give_the_size(length_mm):
    table = table_from((60, -150, 1.15 * length_mm), length_mm=length_mm)
    assert scene_in(picture_of(table, OPENING)).table.length_mm == length_mm


def test_rough_corners_snap_to_the_noses():
    table = VIEWS["side"]
    rough = table.corner_pixels()[[2, 0, 1, 3]] + [(5, -3), (-4, 4), (3, 5), (-5, -2)]
    assert corner_error_px(fit_table(picture_of(table, OPENING), rough), table) < 2


def test_pockets_are_refused():
    with pytest.raises(UnusableInputError, match="pockets"):
        find_table(picture_of(table_from(), OPENING, pockets=True))


def test_four_balls_are_refused():
    with pytest.raises(UnusableInputError, match="4 balls"):
        scene_in(picture_of(table_from(), OPENING | {"second red": (100, 300)}))


def test_a_rug_is_no_table():
    rug = cv2.rectangle(np.full((450, 800, 3), 90, np.uint8), (100, 75), (700, 375), (70, 125, 35), cv2.FILLED)
    with pytest.raises(NotInViewError):
        find_table(rug)
