import pytest

from referee.cli import use_one_thread

use_one_thread()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own matches and calibrations."""
    monkeypatch.setenv("REFEREE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
