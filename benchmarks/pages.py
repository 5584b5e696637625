"""How soon many pages have a new call, in a very long match."""

import json
import os
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from referee.games.innings.sheet import Ruled
from referee.live.plan import Plan
from referee.live.scoreboard import Scoreboard
from referee.live.session import Session
from referee.match.entries import Said
from referee.match.match import Match
from referee.storage.matches import Origin, store
from referee.web.server import Server
from tests.carom.notation import innings, struck

PAGES, CALLS = 30, 7


def report():
    print(f"From a shot's end until the last of {PAGES} pages has its call (median of {CALLS})")
    with tempfile.TemporaryDirectory() as os.environ["REFEREE_HOME"]:
        for count in (300, 3000):
            alone_s, all_s = (_delay_s(count, pages) for pages in (1, PAGES))
            print(f"{count} entries: {all_s:.3f} s, which is {all_s / alone_s:.1f} times that for one page")


def _delay_s(count, pages):
    """Nine entries in ten are shots, and the rest corrections."""
    played = innings("w+ w+ w- y+ y+ y- " * (count * 9 // 60))
    entries = [*played.entries, *(Said(number, (Ruled(point=True),)) for number in range(0, count * 6 // 10, 6))]
    stored = store(Match(played.game, played.scene, played.setup, entries), Origin())
    with (
        Session(None, Plan(resumed=stored)) as session,
        Server(0) as server,
        server.serving(session),
        ThreadPoolExecutor(pages) as pool,
    ):
        delays_s = []
        for call in range(CALLS):
            shot, began = struck("w", "red other", 10.0 * (count + call)), time.perf_counter()
            session.do(Scoreboard.change, stored.id, lambda recorder, _, shot=shot: recorder.saw(shot))
            answers = list(pool.map(_ask, [urlsplit(server.url()).netloc] * pages))
            delays_s.append(time.perf_counter() - began)
            assert {json.loads(each)["match"]["revision"] for each in answers} == {count + call + 1}
    return statistics.median(delays_s)


def _ask(host):
    with closing(HTTPConnection(host)) as connection:
        connection.request("GET", "/page/state")
        return connection.getresponse().read()
