"""Running a page from a terminal."""

import sys
import threading
import time
import webbrowser
from contextlib import suppress

import segno

from messages import Text
from messages.errors import UnusableInputError
from referee.cli.page_options import Page
from referee.cli.terminal import say, warn
from referee.live.awake import WakeLock
from referee.live.scoreboard import Scoreboard
from referee.live.session import Session
from referee.match.describe import call_line, result_line, warning_line
from referee.storage.backups import keep_rolling_copy
from referee.web.server import Server
from vision.video.sources.camera import serve_main_thread

TICK_S = 0.25
LOOK_AT_COPY_S = 300


def show_page(server: Server, session: Session, page: Page) -> None:
    """Until Ctrl-C, or until the page has done its job."""
    commentary, copy_due = _Commentary(session), 0.0
    with suppress(KeyboardInterrupt), session, server.serving(session) as tables, WakeLock() as awake:
        warn(f"The page is at {server.url()} (Ctrl-C stops the referee).")
        _show_lan(server.lan_urls())
        if page.opens_browser:  # a browser that runs in the terminal would not return
            threading.Thread(target=webbrowser.open, args=(server.url(),), daemon=True).start()
        while not session.is_over.wait(TICK_S):
            serve_main_thread()
            may_sleep = awake.hold(any(each.snapshot.is_under_way for each in tables))
            for each in tables:
                each.may_sleep = may_sleep
                each.do(Scoreboard.catch_up)
            if time.monotonic() > copy_due:
                copy_due = time.monotonic() + LOOK_AT_COPY_S
                with suppress(UnusableInputError):  # when the queue is full, a later turn will do
                    session.work.submit(_copy, is_long=True)
            commentary.update()
    commentary.update()
    if stored := session.snapshot.stored:
        say(result_line(stored.match.sheet))


def _copy(_: threading.Event) -> None:
    try:
        keep_rolling_copy()
    except (OSError, UnusableInputError) as error:
        warn(f"Warning: no copy of the matches was made. {error}")


def _show_lan(urls: list[str]) -> None:
    if urls:
        segno.make(urls[0]).terminal(sys.stderr, compact="utf" in sys.stderr.encoding.lower())
        warn(f"On a phone, scan the code or open {' or '.join(urls)}")


class _Commentary:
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
            for call in match.calls:
                if call.number >= self._next_number:
                    say(call_line(call))
            for notice in match.notices[self._notices :]:
                warn(warning_line(notice))
        if (trouble := self._session.trouble) and trouble != self._trouble:
            warn(trouble)
        if has_ended and not self._has_ended:
            warn("The video has ended. The page stays open for corrections.")
        self._match_id, self._next_number, self._notices = stored.id, match.next_number, len(match.notices)
        self._trouble, self._has_ended = trouble, has_ended
