"""A ball's patch must stop fitting when the ball leaves, whatever lies round it."""

import cv2
import numpy as np
import pytest

from calibration.table.table import BALL_RADIUS_MM, NOSE_HEIGHT_MM
from tests.kikkeren.scenes import empty_table, picture_of, table_from
from vision.balls.patch import Patch
from vision.motion.sightings import Sighting
from vision.video.frames import Frame

TABLE = table_from((0, -2400, 900), focal_px=1500)
MIDDLE = np.zeros(2)


def found_again(place_mm, before, after):
    patch = Patch(Frame.from_picture(before), TABLE, Sighting(0, place_mm, np.eye(2)))
    return patch.find(Frame.from_picture(after), TABLE.camera, [], 0)


def behind_the_near_rail(place_mm):
    picture = picture_of(TABLE, {"red": place_mm})
    nose_px = round(TABLE.camera.project(np.array([0, -TABLE.half_mm[1]]), NOSE_HEIGHT_MM)[1])
    picture[nose_px:] = cv2.addWeighted(empty_table(TABLE), 1.4, picture, 0, 0)[nose_px:]
    return picture


@pytest.mark.parametrize("light", [1.0, 0.6, 1.1])
def test_it_fits_in_another_light(light):
    before = picture_of(TABLE, {"white": MIDDLE})
    found = found_again(MIDDLE, before, cv2.convertScaleAbs(picture_of(TABLE, {"white": (2, 0)}), alpha=light))
    assert found.point_mm == pytest.approx((2, 0), abs=1)


def test_a_dark_place_is_not_the_ball_in_a_deep_shadow():
    before = picture_of(TABLE, {"white": MIDDLE})
    assert found_again(MIDDLE, before, np.full_like(before, 12)) is None


@pytest.mark.parametrize("moved_mm", [0, 20, 40])
def test_the_rail_that_hides_part_of_a_ball_does_not_hold_it_in_place(moved_mm):
    place_mm = np.array([0, BALL_RADIUS_MM - TABLE.half_mm[1]])
    found = found_again(place_mm, *(behind_the_near_rail(place_mm + np.array([each, 0])) for each in (0, moved_mm)))
    assert found.point_mm[0] == pytest.approx(moved_mm, abs=1) if found else moved_mm


@pytest.mark.parametrize("is_half_hidden", [False, True])
def test_only_a_clear_look_moves_the_place_from_which_it_looks_next(is_half_hidden):
    before, after = (picture_of(TABLE, {"white": (x_mm, 0)}) for x_mm in (0, 3))
    if is_half_hidden:
        after[: round(TABLE.camera.project(MIDDLE, BALL_RADIUS_MM)[1])] = (20, 20, 90)
    patch = Patch(Frame.from_picture(before), TABLE, Sighting(0, MIDDLE, np.eye(2)))
    assert patch.find(Frame.from_picture(after), TABLE.camera, [], 0).point_mm[0] == pytest.approx(3, abs=1)
    assert patch.shift.any() != is_half_hidden
