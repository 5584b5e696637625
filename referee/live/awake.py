"""Keeping the computer and its screen awake, since nobody touches it during a match."""

from contextlib import ExitStack

from wakepy import keep


class WakeLock(ExitStack):
    """For one thread, as the systems' own locks are."""

    _is_held = _is_granted = False

    def hold(self, is_wanted: bool) -> bool:
        """Says whether the computer may fall asleep though that is not wanted."""
        if is_wanted and not self._is_held:
            self._is_granted = bool(self.enter_context(keep.presenting(on_fail="pass")).active)
        elif not is_wanted:
            self.close()
        self._is_held = is_wanted
        return is_wanted and not self._is_granted
