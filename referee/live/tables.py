"""The tables that one computer keeps a match for."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack

from messages import Message
from messages.errors import UnusableInputError
from referee.live.plan import Plan
from referee.live.session import Session

MOST_TABLES = 8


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
                self._sessions.append(self._added.enter_context(Session(None, Plan(), self._sessions[0].work)))
            return self._sessions[number - 1]

    def showing(self, match_id: int) -> Session | None:
        """The table that has this match on its scoreboard."""
        return next((session for session in self if session.snapshot.match_id == match_id), None)
