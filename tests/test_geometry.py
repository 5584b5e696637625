"""The drawn scenes use the product's camera and silhouette, so those are held against OpenCV's."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.board.handles import camera_round
from calibration.board.model import STARTING_LINE_MM, directions, full_turn
from calibration.board.rings import feet_on_circles
from calibration.camera import Lens
from calibration.fitting import refine_camera
from calibration.table.table import BALL_RADIUS_MM
from tests.drawing import looking_at_origin
from vision.balls.outline import Silhouette

POSITIONS_MM = [(60, -150, 2700), (300, -2400, 1500), (-2900, 200, 1100)]
PLACES_MM = np.array([(0, 0), (1100, 540), (-1100, 300), (400, -540)], float)


def by_opencv(camera, points_mm):
    """Its rational model, given the series for the inverse of the division model."""
    lens = camera.lens
    matrix = np.array([(lens.focal_px, 0, lens.centre_px[0]), (0, lens.focal_px, lens.centre_px[1]), (0, 0, 1)])
    bend = 4 * lens.bend * lens.focal_px**2 / (lens.size[0] ** 2 + lens.size[1] ** 2)
    terms = np.array([bend, 2 * bend**2, 0, 0, 5 * bend**3])
    return cv2.projectPoints(points_mm, camera.rotation, camera.translation_mm, matrix, terms)[0][:, 0]


@pytest.mark.parametrize("bend", [0.0, -0.05])
@pytest.mark.parametrize("position_mm", POSITIONS_MM)
def test_the_camera_projects_and_locates_as_opencv_does(position_mm, bend):
    camera = looking_at_origin(replace(Lens.ordinary((1280, 720)), bend=bend), position_mm)
    pixels = by_opencv(camera, np.column_stack([PLACES_MM, np.full(4, 37.0)]))
    assert camera.project(PLACES_MM, 37.0) == pytest.approx(pixels, abs=0.05)
    assert camera.locate(pixels, 37.0) == pytest.approx(PLACES_MM, abs=0.2)


def test_a_fit_finds_the_camera_and_the_shape_from_pixels_on_lines():
    true = looking_at_origin(Lens((1280, 720), 1000.0, (639.5, 359.5), -0.08), (100, -900, 600))
    radii_mm = np.repeat([110.0, 304.8], 40)
    pixels = true.project(radii_mm[:, None] * np.tile(directions(full_turn(40)), (2, 1)))

    def feet(camera, shape):
        own = feet_on_circles(camera, pixels, np.repeat([shape[0], 304.8], 40))
        return own._replace(slopes=(own.points_mm / shape[0] * (radii_mm < 200)[:, None])[..., None])

    rough = looking_at_origin(Lens.ordinary((1280, 720)), (120, -1100, 800))
    camera, [inner_mm] = refine_camera(rough, pixels, 2.0, feet, [101.6], [7.0], weight=100.0)
    assert inner_mm == pytest.approx(110, abs=0.05)
    assert np.linalg.norm(camera.locate(pixels), axis=1) == pytest.approx(radii_mm, abs=0.1)


def test_a_skewed_lens_locates_what_it_projects():
    camera = looking_at_origin(replace(Lens.ordinary((1280, 720)), bend=-0.1, skew=(0.01, -0.02)), POSITIONS_MM[1])
    assert camera.locate(camera.project(PLACES_MM)) == pytest.approx(PLACES_MM, abs=1e-6)


@pytest.mark.parametrize("place_mm", PLACES_MM)
@pytest.mark.parametrize("position_mm", POSITIONS_MM)
def test_a_silhouette_is_the_outline_of_a_projected_sphere(position_mm, place_mm):
    camera = looking_at_origin(Lens.ordinary((1280, 720)), position_mm)
    ways = np.random.default_rng(0).normal(size=(20_000, 3))
    sphere_mm = (*place_mm, BALL_RADIUS_MM) + BALL_RADIUS_MM * ways / np.linalg.norm(ways, axis=1, keepdims=True)
    outline = cv2.convexHull(by_opencv(camera, sphere_mm).astype(np.float32))[:, 0]
    silhouette = Silhouette.at(camera, place_mm)
    radii = np.linalg.norm((outline - silhouette.pixel) @ np.linalg.inv(silhouette.to_px).T, axis=1)
    assert radii == pytest.approx(1, abs=0.015)


def test_handles_on_a_board_keep_a_lens_that_was_measured():
    lens = replace(Lens.ordinary((1280, 720)), focal_px=700.0, bend=-0.05)
    true = looking_at_origin(lens, (0, -700, 600))
    ring = true.project(STARTING_LINE_MM * directions(full_turn(4) + 0.3))
    camera = camera_round(ring, true.project(np.zeros(2)), lens.size, lens)
    assert (camera.lens.focal_px, camera.lens.bend) == (700, -0.05)
    assert camera.position_mm[2] == pytest.approx(600, abs=5)
