"""Finding the table and the balls in one drawn picture."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.table.find import find_table, fit_table
from messages.errors import NotInViewError, UnusableInputError
from referee.games import candidates
from referee.surfaces import advice
from referee.surfaces.calibrating import calibrate
from tests.drawing import fill, inspected, scene_in
from tests.kikkeren.scenes import GREEN, OPENING, picture_of, table_from
from vision.balls.scene import UNSURE_SIZE
from vision.balls.size import sized
from vision.detection.rails import detect_rails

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
    balls = scene.layout_in(picture).balls
    for name, point_mm in OPENING.items():
        assert balls[name].pixel == pytest.approx(table.camera.project(point_mm, 30.75), abs=1)


@pytest.mark.parametrize("cloth", [(200, 110, 30), (120, 120, 118), (120, 40, 110)], ids=["blue", "grey", "purple"])
def test_any_cloth_with_a_player_over_a_corner(cloth):
    table = table_from()
    picture = picture_of(table, OPENING, arms=[((800, -300), (1500, -900), 350)], cloth=cloth)
    scene = scene_in(picture)
    assert corner_error_px(scene.table, table) < 1.5
    assert set(scene.layout_in(picture).balls) == set(OPENING)


def test_a_table_is_found_through_the_grain_of_a_poor_light():
    clean = picture_of(table := VIEWS["side"], OPENING)
    grain = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 35, clean.shape), (0, 0), 1.0)
    assert corner_error_px(find_table(np.uint8(np.clip(0.45 * clean + grain, 0, 255)), detect_rails), table) < 2.5


@pytest.mark.parametrize("shares", [[0.42], [0.35, 0.6]], ids=["one", "two"])
def test_people_who_stand_before_a_table_do_not_cut_it_short(shares):
    picture = picture_of(table := VIEWS["side"], OPENING)
    for left in np.rint(np.multiply(shares, picture.shape[1])).astype(int):
        picture[:, left : left + 60] = 40
    assert corner_error_px(find_table(picture, detect_rails), table) < 2.5


@pytest.mark.parametrize("length_mm", [2100, 2300, 2840])
def test_the_balls_give_the_size(length_mm):
    table = table_from((60, -150, 1.15 * length_mm), length_mm=length_mm)
    assert scene_in(picture_of(table, OPENING)).table.length_mm == length_mm


def test_balls_that_glow_do_not_make_the_table_smaller():
    table = sized(replace(VIEWS["side"].resized(2840), cushion_mm=51.0), [1.17, 1.13, 1.01])
    assert (table.length_mm, table.is_length_sure) == (2840, True)


def test_the_lit_part_of_a_ball_does_not_make_the_table_larger():
    assert sized(replace(VIEWS["side"].resized(2100), cushion_mm=51.0), [0.55, 1.0, 1.02]).length_mm == 2100


def test_rough_corners_snap_to_the_noses():
    table = VIEWS["side"]
    rough = table.corner_pixels()[[2, 0, 1, 3]] + [(5, -3), (-4, 4), (3, 5), (-5, -2)]
    assert corner_error_px(fit_table(picture_of(table, OPENING), rough, detect_rails), table) < 2


def test_pockets_are_refused():
    with pytest.raises(UnusableInputError, match="pockets"):
        find_table(picture_of(table_from(), OPENING, pockets=True), detect_rails)


def test_four_balls_are_refused():
    with pytest.raises(UnusableInputError, match="4 balls"):
        scene_in(picture_of(table_from(), OPENING | {"second red": (100, 300)}))


def test_a_rug_is_no_table():
    rug = cv2.rectangle(np.full((450, 800, 3), 90, np.uint8), (100, 75), (700, 375), (70, 125, 35), cv2.FILLED)
    with pytest.raises(NotInViewError):
        find_table(rug, detect_rails)


@pytest.mark.parametrize("shade", ["white", "ivory"])
def test_two_whites_are_refused(shade):
    with pytest.raises(UnusableInputError, match="two white balls"):
        scene_in(picture_of(table_from(), {shade: (-575, 180), f"second {shade}": (-575, -150), "red": (575, 0)}))


def test_a_washed_out_yellow_is_no_second_white():
    table = table_from()
    picture = picture_of(table, {"pale yellow": (-575, 180), "white": (-575, -150), "red": (575, 0)})
    yellow = scene_in(picture).layout_in(picture).balls["yellow"]
    assert yellow.pixel == pytest.approx(table.camera.project((-575, 180), 30.75), abs=1)


def test_a_picture_without_colour_is_refused_for_that():
    grey = cv2.cvtColor(picture_of(table_from(), OPENING), cv2.COLOR_BGR2GRAY)
    with pytest.raises(UnusableInputError, match="no colour"):
        scene_in(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR))


@pytest.mark.parametrize("part", [np.s_[:, :600], np.s_[:330]], ids=["end", "side"])
def test_part_of_a_table_is_refused_with_advice(part):
    with pytest.raises(UnusableInputError, match=r"Only part of the carom table .* Step back"):
        scene_in(np.ascontiguousarray(picture_of(table_from(), OPENING)[part]))


def warnings_on(picture):
    return [warning["text"] for warning in inspected(picture)["warnings"]]


def test_a_clean_picture_has_no_warning():
    assert warnings_on(picture_of(table_from(), OPENING)) == []


def test_a_missing_ball_is_named():
    picture = picture_of(table_from(), {"white": (-575, -150), "red": (575, 0)})
    assert warnings_on(picture) == ["The yellow ball was not found. Put it on the table, in plain view."]


@pytest.mark.parametrize("width_mm", [50, 70, 100])
def test_the_round_end_of_an_arm_never_passes_for_the_missing_ball_in_silence(width_mm):
    arm = (0, 100), (300, -900), width_mm
    [warning] = warnings_on(picture_of(table_from(), {"white": (-575, -150), "red": (575, 0)}, arms=[arm]))
    assert "yellow" in warning


def test_a_ball_behind_another_is_found_and_said_to_be_hidden():
    table = table_from((-2600, 0, 750), 800)
    picture = picture_of(table, {"red": (500, 300), "yellow": (-300, 0), "white": (-370, 0)})
    assert [piece["colour"] for piece in inspected(picture)["pieces"]] == ["white", "yellow", "red"]
    assert "The yellow ball is partly hidden. Move it, or hold the camera higher." in warnings_on(picture)


def test_a_red_that_looks_orange_is_still_red():
    table = table_from()
    picture = picture_of(table, {"yellow": (-575, 180), "white": (-575, -150), "orange red": (575, 0)})
    red = scene_in(picture).layout_in(picture).balls["red"]
    assert red.pixel == pytest.approx(table.camera.project((575, 0), 30.75), abs=1)


def test_a_faint_nose_wins_over_a_strong_shadow_further_in():
    table = table_from()
    picture = picture_of(table, OPENING)
    for from_mm, to_mm, light in ((1150, 1100, 0.85), (1100, 1080, 1.0)):
        band_mm = np.array([(from_mm, -575), (from_mm, 575), (to_mm, 575), (to_mm, -575)])
        fill(picture, table.camera.project(band_mm, 37), np.multiply(GREEN, light))
    assert corner_error_px(scene_in(picture).table, table) < 2.5


def test_a_size_with_no_ball_to_go_by_is_said_to_be_unsure():
    assert inspected(picture_of(table_from(), OPENING))["table_sure"]
    bare = inspected(picture_of(table_from(), {}))
    assert not bare["table_sure"]
    assert str(UNSURE_SIZE) in [warning["text"] for warning in bare["warnings"]]


def test_a_given_size_stands_and_is_doubted_if_the_balls_are_far_off():
    picture = picture_of(table_from((60, -150, 3270), length_mm=2840), OPENING)
    near, far = (calibrate([picture], candidates(None), length_mm=length_mm).scene for length_mm in (2540, 1900))
    assert (near.table.length_mm, near.doubts()) == (2540, [])
    assert (far.table.length_mm, far.doubts()) == (1900, [UNSURE_SIZE])


def test_a_calibration_says_which_ball_it_never_saw():
    scene = scene_in(picture_of(table_from(), {"white": (-575, -150), "yellow": (575, 0)}))
    assert "The red ball was not seen" in str(advice.on_the_view(scene, scene.camera)[0])
