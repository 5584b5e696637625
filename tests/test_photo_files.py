"""Photos as phones save them."""

from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image

from referee.scoring.photo import InspectedPhoto
from referee.scoring.settings import Settings
from vision.video import photo

BOARD = Path(__file__).parents[1] / "sample_videos" / "crokinole-board.jpg"


@pytest.mark.parametrize("name", ["phone.jpg", "phone.png", "phone.heic"])
@pytest.mark.parametrize(("most_pixels", "factor"), [(640 * 480, 1), (640 * 480 - 1, 2), (20_000, 4)])
def test_a_huge_photo_is_read_reduced_and_upright(tmp_path, monkeypatch, name, most_pixels, factor):
    monkeypatch.setattr(photo, "MOST_READ_PIXELS", most_pixels)
    stored, exif = Image.new("RGB", (640, 480)), Image.Exif()
    stored.paste("red", (0, 0, 320, 240))
    exif[ExifTags.Base.Orientation] = 6  # a quarter turn clockwise
    stored.save(tmp_path / name, exif=exif.tobytes())
    picture = photo.read_photo(tmp_path / name)
    assert (picture.shape, photo.reduction(tmp_path / name)) == ((640 // factor, 480 // factor, 3), factor)
    assert picture[10, -10].tolist() == pytest.approx([0, 0, 255], abs=5)


def test_pixels_are_those_of_the_photo_as_it_was_given(tmp_path, monkeypatch):
    with Image.open(BOARD) as small:
        small.resize((2 * small.width, 2 * small.height)).save(tmp_path / "large.jpg", quality=95)
        monkeypatch.setattr(photo, "MOST_READ_PIXELS", small.width * small.height)

    def pixels(path):
        found = InspectedPhoto.of(path, Settings()).as_json()
        pieces = np.sort([piece["pixel"] for piece in found["pieces"]], axis=0)
        return np.array([found["hole"], np.mean(found["starting_line"], axis=0), *pieces])

    assert pixels(tmp_path / "large.jpg") == pytest.approx(2 * pixels(BOARD) + 0.5, abs=2)
