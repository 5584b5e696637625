"""Running a page from a terminal."""

import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress

import segno

from messages import Message, Text, joined
from referee.cli.terminal import say, warn
from referee.live.session import Session
from referee.match import describe
from referee.web.server import Server


def show_page(open_session: Callable[[], Session], port: int, *, lan: bool, no_browser: bool) -> Session:
    """Until Ctrl-C, or until the page has done its job. A busy port is refused before the session is opened."""
    with Server(port, lan=lan) as server:
        session = open_session()
        commentary = _LiveCommentary(session)
        with suppress(KeyboardInterrupt), session, server.serving(session) as tables:
            warn(Message("terminal.page", url=server.url()))
            _show_lan(server.lan_urls())
            if not no_browser:  # a browser that runs in the terminal would not return
                threading.Thread(target=webbrowser.open, args=(server.url(),), daemon=True).start()
            tables.run(on_tick=commentary.update)
    commentary.update()
    if stored := session.snapshot.stored:
        say(describe.result(stored.match.sheet))
    return session


def _show_lan(urls: list[str]) -> None:
    if urls:
        segno.make(urls[0]).terminal(sys.stderr, compact="utf" in sys.stderr.encoding.lower())
        warn(Message("terminal.phone", urls=joined(urls, Message("text.or"))))


class _LiveCommentary:
    """Tells once what happens from now on."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._match_id: int | None = None
        self._next_number = self._notices = 0
        self._trouble: Text | None = None
        self._has_ended = False
        self.update()
        if session.snapshot.is_counting and self._notices:
            self._notices -= 1  # resuming has just said how long the referee was away

    def update(self) -> None:
        stored, worker = self._session.snapshot.stored, self._session.snapshot.worker
        if stored is None:
            return
        has_ended, match = bool(worker and worker.has_finished), stored.match
        if stored.id == self._match_id:
            say(*(describe.call_line(call) for call in match.calls if call.number >= self._next_number))
            warn(*map(describe.warning, match.notices[self._notices :]))
        if (trouble := self._session.trouble) and trouble != self._trouble:
            warn(trouble)
        if has_ended and not self._has_ended:
            warn(Message("terminal.video_ended"))
        self._match_id, self._next_number, self._notices = stored.id, match.next_number, len(match.notices)
        self._trouble, self._has_ended = trouble, has_ended
