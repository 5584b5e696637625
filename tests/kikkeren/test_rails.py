"""Fitting a table to exact rails, as a camera close by and low down sees them."""

import numpy as np
import pytest

from calibration.table.find import find_table
from calibration.table.fit import fit_to_rails
from calibration.table.rails import LinePoints, Rails
from calibration.table.rough import beyond_far_faces, table_at
from calibration.table.table import CORNERS, NOSE_HEIGHT_MM, OUTWARD
from tests.drawing import fill
from tests.kikkeren.scenes import GREEN, picture_of, table_from
from vision.detection.rails import detect_rails

SHELF = table_from((100, -1500, 620), 330)
FAR_SIDE = 2


def rails_of(table, sides=range(4), diamonds_a_length=8):
    def line(beyond_mm):
        points_mm = table.outline_mm(beyond_mm, 48)[:-1].reshape(4, 48, 2)[list(sides), 3:-2].reshape(-1, 2)
        pixels = table.camera.project(points_mm, NOSE_HEIGHT_MM)
        return LinePoints(pixels, np.repeat(sides, len(pixels) // len(sides)), np.zeros(len(pixels)))

    def diamonds(side):
        along = np.linspace(*CORNERS[[side, (side + 1) % 4]], diamonds_a_length // (1 + side % 2) + 1)[1:-1]
        points_mm = along * (table.half_mm + np.roll((0, 90), side))
        return table.camera.project(points_mm[: None if side in sides else 0], NOSE_HEIGHT_MM)

    return Rails(line(0), line(table.cushion_mm), [diamonds(side) for side in range(4)], [np.empty((0, 2))])


def far_nose_off_mm(found):
    pixel = SHELF.camera.project((0, SHELF.half_mm[1]), NOSE_HEIGHT_MM)
    return abs(abs(found.camera.locate(pixel, NOSE_HEIGHT_MM)[1]) - found.half_mm[1])


def short_of_the_far_side(by_mm):
    corners_mm = CORNERS * SHELF.half_mm - np.outer(CORNERS[:, 1] > 0, (0, by_mm))
    return table_at(SHELF.camera.project(corners_mm, NOSE_HEIGHT_MM), SHELF.camera.lens, SHELF.length_mm, 0.0)


def test_diamonds_add_to_the_agreement_but_are_not_needed():
    plain, marked = (fit_to_rails(SHELF, rails_of(SHELF, diamonds_a_length=count)) for count in (2, 8))
    assert plain.table.is_confirmed
    assert plain.agreement < marked.agreement


def test_diamonds_between_their_places_leave_a_table_unconfirmed():
    assert not fit_to_rails(SHELF, rails_of(SHELF, diamonds_a_length=12)).table.is_confirmed


def test_three_sides_say_where_to_look_for_the_fourth():
    rough = short_of_the_far_side(60)
    fit = fit_to_rails(rough, rails_of(SHELF, sides=(0, 1, 3)))
    assert far_nose_off_mm(rough) > 50
    assert far_nose_off_mm(fit.table) < 5
    assert not (fit.table.is_confirmed or fit.is_cut_off)


@pytest.mark.parametrize("pockets", [False, True])
def test_a_smaller_table_beside_it_does_not_win_by_its_diamonds(pockets):
    own, other = table_from(), table_from(focal_px=600)
    beside = picture_of(other, {}, pockets=pockets)
    for pixel in np.concatenate(rails_of(other).diamonds):
        fill(beside, pixel + 2 * OUTWARD, (230, 230, 230))
    found = find_table(np.vstack([picture_of(own, {}), beside]), detect_rails)
    assert found.camera.project((0, 0)) == pytest.approx(own.camera.project((0, 0)), abs=10)


def test_a_view_from_above_shows_no_cushions_face():
    assert beyond_far_faces(table_from()) is None


def test_the_dark_face_of_the_far_cushion_is_not_taken_for_the_rail():
    picture, ends_mm = picture_of(SHELF, {}), CORNERS[[FAR_SIDE, FAR_SIDE + 1]] * SHELF.half_mm
    face = np.vstack([SHELF.camera.project(ends_mm, NOSE_HEIGHT_MM), SHELF.camera.project(ends_mm[::-1])])
    fill(picture, face, np.multiply(GREEN, 0.1))
    assert far_nose_off_mm(find_table(picture, detect_rails)) < 25
