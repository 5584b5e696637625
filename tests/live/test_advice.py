from dataclasses import replace

import numpy as np
import pytest

from calibration.board.model import directions, full_turn
from messages.errors import UnusableInputError
from referee.surfaces import advice
from referee.surfaces.registry import SURFACES
from tests.crokinole.scenes import TRIPOD, camera_at, empty_board
from tests.drawing import looking_at_origin
from tests.live.staging import KIKKEREN, calibrated_on
from vision.video.footage import Footage
from vision.video.frames import Frame


@pytest.mark.parametrize(
    ("light", "rate_fps", "expected"), [(1, 30, []), (0.15, 30, ["too dark"]), (1, 15, ["only 15 frames a second"])]
)
def test_advice_on_the_camera(light, rate_fps, expected):
    given = advice.on_the_camera(
        Frame.from_picture((calibrated_on(KIKKEREN).picture * light).astype(np.uint8)), rate_fps
    )
    assert all(part in str(line) for part, line in zip(expected, given, strict=True))


@pytest.mark.parametrize(
    ("position_mm", "expected"),
    [
        ((0, -1000, 3000), []),
        ((0, -3400, 1000), ["Mount it 25 cm higher"]),
        ((0, -300, 1500), ["out of view"]),
        ((0, -1000, 9000), ["small in the picture"]),
    ],
)
def test_advice_on_the_view(position_mm, expected):
    scene = calibrated_on(KIKKEREN).scene
    given = advice.on_the_view(scene, looking_at_origin(replace(scene.camera.lens, focal_px=1200), position_mm))
    assert all(part in str(line) for part, line in zip(expected, given, strict=True))


def test_handles_dragged_onto_bare_cloth_are_a_loose_fit():
    handles = np.array([(356, 230), (924, 230), (924, 490), (356, 490)])
    scene = SURFACES["carom"].fitted([calibrated_on(KIKKEREN).picture], handles, None, snap=True)
    assert "fit loosely" in str(advice.on_the_view(scene, scene.camera)[-1])


def test_a_tap_beside_a_ball_picks_its_colour_but_not_another_balls_or_the_cloths():
    scene, frame = calibrated_on(KIKKEREN).scene, next(Footage([KIKKEREN]).frames())
    picked = SURFACES["carom"].with_colour(scene, "red", frame, (906, 364))
    assert picked.palette.balls[2] == pytest.approx(scene.palette.balls[2], abs=20)
    white = scene.layout_in(frame.picture()).balls["white"].pixel
    for pixel, cause in [(white, "That ball is white"), ((640, 200), "No ball lies there")]:
        with pytest.raises(UnusableInputError, match=cause):
            SURFACES["carom"].with_colour(scene, "yellow", frame, pixel)


@pytest.mark.parametrize("snap", [True, False])
@pytest.mark.parametrize("bearings_deg", [(90, 0, 270, 180), (20, 130, 170, 300)])
def test_board_handles_may_be_anywhere_on_the_ring(bearings_deg, snap):
    camera = camera_at(TRIPOD)
    handles = camera.project(np.vstack([304.8 * directions(np.radians(bearings_deg)), (0, 0)]))
    scene = SURFACES["crokinole"].fitted([empty_board(camera)], handles, None, snap=snap)
    radii_mm = np.linalg.norm(scene.camera.locate(camera.project(203.2 * directions(full_turn(12)))), axis=1)
    assert radii_mm == pytest.approx(203.2, abs=2 if snap else 6)


@pytest.mark.parametrize(("snap", "most_px"), [(True, 4), (False, 1.5)])
def test_corners_in_the_right_place_stay_there_though_the_rails_are_cut_off(snap, most_px):
    found = calibrated_on(KIKKEREN.with_stem("kikkeren-drill"))
    corners = found.scene.table.corner_pixels() - (118, 140)
    scene = SURFACES["carom"].fitted([found.picture[140:626, 118:1144].copy()], corners, None, snap=snap)
    assert np.abs(scene.table.corner_pixels() - corners).max() < most_px


def test_handles_that_a_finger_put_on_a_slanting_ring_are_all_kept():
    handles = np.array([(767, 230), (1239, 518), (717, 845), (247, 552), (743, 469)])
    for slip in np.random.default_rng(0).uniform(-3, 3, (8, 5, 2)):
        scene = SURFACES["crokinole"].fitted([np.zeros((1080, 1440, 3), np.uint8)], handles + slip, None, snap=False)
        assert np.linalg.norm(scene.camera.locate((handles + slip)[:4]), axis=1) == pytest.approx(304.8, abs=3)


def test_one_stray_handle_does_not_spoil_a_fit():
    camera = camera_at(TRIPOD)
    places_mm = [(525, 0), (0, 305), (-305, 0), (0, -305), (0, 0)]
    scene = SURFACES["crokinole"].fitted([empty_board(camera)], camera.project(places_mm), None, snap=True)
    radii_mm = np.linalg.norm(scene.camera.locate(camera.project(304.8 * directions(full_turn(12)))), axis=1)
    assert scene.is_confirmed and radii_mm == pytest.approx(304.8, abs=2)
