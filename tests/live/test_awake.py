import pytest
from wakepy import global_modes

from referee.live.tables import WakeLock


@pytest.mark.parametrize(("setting", "may_sleep"), [("WAKEPY_FAKE_SUCCESS", False), ("WAKEPY_FORCE_FAILURE", True)])
def test_the_lock_is_held_once_while_it_is_wanted_and_a_refusal_is_told(monkeypatch, setting, may_sleep):
    monkeypatch.delenv("WAKEPY_FAKE_SUCCESS")
    monkeypatch.setenv(setting, "1")
    with WakeLock() as lock:
        summary = [(lock.hold(is_wanted), len(global_modes())) for is_wanted in (False, True, True, False, True)]
    assert summary == [(False, 0), (may_sleep, 1), (may_sleep, 1), (False, 0), (may_sleep, 1)]
    assert global_modes() == []
