import signal

import pytest

from referee.cli.main import use_one_thread

use_one_thread()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own matches and calibrations, or keeps their computer awake."""
    monkeypatch.setenv("REFEREE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    return tmp_path / "home"


@pytest.fixture
def heeding_ctrl_c():
    """A background job ignores the signal, and would pass that on to the programs that it starts."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name in ("pages", "rooms"):
            item.add_marker(pytest.mark.slow)
