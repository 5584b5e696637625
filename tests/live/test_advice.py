from dataclasses import replace

import numpy as np
import pytest

from calibration.errors import UnusableInputError
from referee import advice
from referee.live.games.registry import PARTS
from tests.drawing import looking_at_origin
from tests.live.staging import KIKKEREN, surveyed
from vision.footage import Footage
from vision.frames import Frame


@pytest.mark.parametrize(
    ("light", "rate_fps", "expected"), [(1, 30, []), (0.15, 30, ["too dark"]), (1, 15, ["only 15 frames a second"])]
)
def test_advice_on_the_camera(light, rate_fps, expected):
    given = advice.on_the_camera(Frame.from_picture((surveyed(KIKKEREN).picture * light).astype(np.uint8)), rate_fps)
    assert all(part in line for part, line in zip(expected, given, strict=True))


@pytest.mark.parametrize(
    ("position_mm", "expected"),
    [
        ((0, -1000, 3000), []),
        ((0, -3400, 1000), ["too low"]),
        ((0, -300, 1500), ["out of view"]),
        ((0, -1000, 9000), ["small in the picture"]),
    ],
)
def test_advice_on_the_view(position_mm, expected):
    scene = surveyed(KIKKEREN).scene
    given = advice.on_the_view(scene, looking_at_origin(replace(scene.camera.lens, focal_px=1200), position_mm))
    assert all(part in line for part, line in zip(expected, given, strict=True))


def test_handles_dragged_onto_bare_cloth_are_a_loose_fit():
    handles = np.array([(356, 230), (924, 230), (924, 490), (356, 490)])
    scene = PARTS["kikkeren"].fitted([surveyed(KIKKEREN).picture], handles, None)
    assert "fit loosely" in advice.on_the_view(scene, scene.camera)[-1]


def test_a_tap_beside_a_ball_picks_its_colour_and_one_on_bare_cloth_is_refused():
    scene, frame = surveyed(KIKKEREN).scene, next(Footage([KIKKEREN]).frames())
    picked = PARTS["kikkeren"].with_colour(scene, "white", frame, (906, 364))  # the red ball
    assert picked.palette.balls[0] == pytest.approx(scene.palette.balls[2], abs=20)
    with pytest.raises(UnusableInputError, match="No ball lies there"):
        PARTS["kikkeren"].with_colour(scene, "white", frame, (640, 200))
