"""The shipped weights, on drawn scenes from a seed that they were not trained on."""

from functools import cache

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from calibration.table.fit import fit_to_rails
from calibration.table.table import BALL_RADIUS_MM
from training.drawing.boards import draw_board
from training.drawing.chance import Chance
from training.drawing.tables import draw_table
from training.examples.discs import disc_examples
from training.examples.example import bumps
from training.examples.tables import ball_examples, rail_examples
from vision.detection.balls import detect_balls, radii_px
from vision.detection.discs import detect_on_board
from vision.detection.network import WEIGHTS, peaks_in
from vision.detection.rails import detect_rails
from vision.video.frames import Frame

UNSEEN = 99


@cache
def drawn(draw):
    return [draw(Chance(UNSEEN, number)) for number in range(12)]


def test_the_weights_are_small():
    assert sum(path.stat().st_size for path in WEIGHTS.glob("*.onnx")) < 5e6


@pytest.mark.slow
@pytest.mark.parametrize(
    ("draw", "examples"), [(draw_board, disc_examples), (draw_table, rail_examples), (draw_table, ball_examples)]
)
def test_a_seed_gives_the_same_example_again(draw, examples):
    first, second = (examples(Chance(1), scene)[0] for scene in (drawn(draw)[0], draw(Chance(UNSEEN, 0))))
    assert np.array_equal(first.channels, second.channels) and np.array_equal(first.labels, second.labels)
    assert np.isfinite(first.channels).all() and first.labels.max() > 0.8


def test_a_bump_gives_its_place_and_its_chance_however_wide_it_is():
    sharp, vague = bumps((40, 40), [(10.3, 12.6)], 1.3), 0.6 * (1.3 / 1.5) ** 2 * bumps((40, 40), [(28, 25)], 1.5)
    peaks = peaks_in(sharp + vague, 1.3, least_chance=0.1)
    assert peaks.cells == pytest.approx(np.array([(10.3, 12.6), (28, 25)]), abs=0.1)
    assert peaks.chances == pytest.approx([1, 0.6], abs=0.04)
    assert not len(peaks_in(np.zeros((40, 40)), 1.3, least_chance=0.1).cells)


def test_discs_are_found_and_few_invented():
    found, real = [], []
    for scene in drawn(draw_board):
        seen = detect_on_board(Frame.from_picture(scene.picture), scene.board)
        near = cdist(scene.discs_mm, seen.places_mm[seen.chances > 0.5]) < 10
        found += list(near.any(1)[scene.seen_shares > 0.7])
        real += list(near.any(0))
    assert np.mean(found) > 0.92  # some are burnt out, or lost in grain
    assert np.mean(real) > 0.95


def test_balls_are_found_and_few_invented():
    found, real = [], []
    for scene in drawn(draw_table):
        seen = [
            each.pixel for each in detect_balls(Frame.from_picture(scene.picture), scene.table) if each.chance > 0.5
        ]
        camera = scene.table.camera
        near = cdist(camera.project(scene.balls_mm, BALL_RADIUS_MM), seen) < radii_px(camera, scene.balls_mm)[:, None]
        found += list(near.any(1)[scene.seen_shares > 0.7])
        real += list(near.any(0))
    assert min(np.mean(found), np.mean(real)) > 0.93


def test_a_confirmed_fit_is_about_as_near_as_it_says_and_pockets_are_told():
    errors = []
    for scene in drawn(draw_table):
        fit = fit_to_rails(scene.table, detect_rails(scene.picture, scene.table))
        assert fit.has_pockets == bool(len(scene.build.pockets_mm))
        if fit.table.is_confirmed:
            noses_mm = scene.table.camera.locate(fit.table.camera.project(fit.table.outline_mm(), 37), 37)
            errors.append(np.abs((np.abs(noses_mm) - scene.table.half_mm).max(1)).mean() / fit.table.error_mm)
    assert len(errors) >= 8 and np.median(errors) < 1.3 and max(errors) < 3
