import signal
import sys
from dataclasses import dataclass

import pytest

from referee.cli.main import main, use_one_thread

use_one_thread()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own data, keeps their computer awake, or depends on their language."""
    monkeypatch.setenv("REFEREE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    monkeypatch.setenv("LANGUAGE", "en")
    return tmp_path / "home"


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def last_error(self):
        return self.err.splitlines()[-1]


@pytest.fixture
def run(monkeypatch, capsys):
    """Gives the `referee` command these arguments, in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["referee", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Ran(ended.value.code or 0, *capsys.readouterr())

    return run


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
