import numpy as np
import pytest

from messages.errors import UnusableInputError
from referee.scoring.hints import CalibrationHints
from referee.scoring.settings import Settings
from referee.storage.profiles import load_profile, save_profile
from tests.live.staging import CROKINOLE, KIKKEREN, calibrated_on


@pytest.mark.parametrize("video", [KIKKEREN, CROKINOLE], ids=["table", "board"])
@pytest.mark.parametrize("shift_px", [0, 9])
def test_a_profile_is_refitted_if_the_camera_has_moved(video, shift_px):
    saved = calibrated_on(video)
    save_profile("club", saved)
    used = CalibrationHints.of(Settings(calibration="club")).calibrate([np.roll(saved.picture, shift_px, axis=1)])
    moved_px = used.scene.camera.project((0, 0)) - saved.scene.camera.project((0, 0))
    assert moved_px == pytest.approx((shift_px, 0), abs=1)


def test_the_profile_of_another_surface_is_refused():
    save_profile("club", calibrated_on(CROKINOLE))
    with pytest.raises(UnusableInputError, match="crokinole board of this calibration is not in view"):
        CalibrationHints.of(Settings(calibration="club")).calibrate([calibrated_on(KIKKEREN).picture])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_profile_that_an_editor_saved_again_is_the_same(encoding):
    path = save_profile("club", calibrated_on(KIKKEREN))
    scene = load_profile("club").calibration.scene
    path.write_text(path.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert load_profile("club").calibration.scene == scene


@pytest.mark.parametrize("content", ["[]", '{"format": 1}', "club", "", '{"format": NaN}'])
def test_a_damaged_profile_is_refused(tmp_path, content):
    (path := tmp_path / "club.json").write_text(content)
    with pytest.raises(UnusableInputError, match="damaged or is not a calibration"):
        load_profile(str(path))
