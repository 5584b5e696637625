import numpy as np
import pytest

from referee.exports.video.lettering import FONT_FILES, Pen, _font


def written(text, left=5):
    Pen((1280, 720)).write(picture := np.zeros((20, 200, 3), np.uint8), text, left, 10)
    return picture


@pytest.mark.skipif(not any(_font(name, 20) for name in FONT_FILES), reason="this system has none of the fonts")
def test_a_name_keeps_its_own_letters():
    assert len({written(name).tobytes() for name in ("Nguyễn", "Nguyện", "Nguyen", "Nguy?n")}) == 4


def test_text_may_run_off_the_picture():
    assert [written("Ann", left).any() for left in (-300, -10, 190, 300)] == [False, True, True, False]
