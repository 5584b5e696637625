"""The tables that one computer keeps a match for."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress

from wakepy import keep

from messages import Message
from messages.errors import UnusableInputError
from referee.live.plan import Plan
from referee.live.scoreboard import Scoreboard
from referee.live.session import Session
from referee.storage.backups import keep_rolling_copy
from vision.video.sources.camera import serve_main_thread

MOST_TABLES = 8
TICK_S = 0.25
BACKUP_CHECK_S = 300

log = logging.getLogger(__name__)


class Tables:
    """Numbered from 1. A context manager, which closes those that it added."""

    def __init__(self, first: Session) -> None:
        self._sessions = [first]
        self._added, self._lock = ExitStack(), threading.Lock()

    def __enter__(self) -> "Tables":
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._added.close()

    def __iter__(self) -> Iterator[Session]:
        return iter(self._sessions.copy())

    def number(self, number: int) -> Session:
        """Tables up to this one are added as they are asked for, so that a screen finds its own after a restart."""
        if not 1 <= number <= MOST_TABLES:
            raise UnusableInputError(Message("refusal.most_tables", most=MOST_TABLES))
        with self._lock:
            while len(self._sessions) < number:
                session = Session(None, Plan(table=len(self._sessions) + 1), self._sessions[0].work)
                self._sessions.append(self._added.enter_context(session))
            return self._sessions[number - 1]

    def number_of(self, match_id: int) -> int | None:
        """Of the table that has this match on its scoreboard."""
        return next((number for number, each in enumerate(self, start=1) if each.snapshot.match_id == match_id), None)

    def read_again(self) -> None:
        """After a change in the archive."""
        for table in self:
            table.do(Scoreboard.read_again)

    def showing(self, match_id: int) -> Session | None:
        return self.number(number) if (number := self.number_of(match_id)) else None

    def run(self, on_tick: Callable[[], None]) -> None:
        """Does the chores on the main thread, until the first table's session is over."""
        first, backup_due = self._sessions[0], 0.0
        with WakeLock() as awake:
            while not first.is_over.wait(TICK_S):
                serve_main_thread()
                may_sleep = awake.hold(any(each.snapshot.is_under_way for each in self))
                for each in self:
                    each.may_sleep = may_sleep
                    each.do(Scoreboard.catch_up)
                if time.monotonic() > backup_due:
                    backup_due = time.monotonic() + BACKUP_CHECK_S
                    with suppress(UnusableInputError):  # when the queue is full, a later turn will do
                        first.work.submit(_back_up, is_long=True)
                on_tick()


class WakeLock(ExitStack):
    """Keeps the computer and its screen awake, since nobody touches it in a match. For one thread."""

    _is_held = _is_granted = False

    def hold(self, is_wanted: bool) -> bool:
        """Says whether the computer may fall asleep though that is not wanted."""
        if is_wanted and not self._is_held:
            self._is_granted = bool(self.enter_context(keep.presenting(on_fail="pass")).active)
        elif not is_wanted:
            self.close()
        self._is_held = is_wanted
        return is_wanted and not self._is_granted


def _back_up(_: threading.Event) -> None:
    try:
        keep_rolling_copy()
    except (OSError, UnusableInputError) as error:
        log.warning(
            Message("backup.not_made", cause=error.text if isinstance(error, UnusableInputError) else str(error))
        )
