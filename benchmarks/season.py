"""How soon the club's pages open, late in a season."""

import itertools
import os
import random
import tempfile
from datetime import date, timedelta

from playwright.sync_api import sync_playwright

from referee.club.round_robin import Entrant, RoundRobin
from referee.games import GAMES
from referee.live.plan import Plan
from referee.live.session import Session
from referee.match.setup import Setup
from referee.recorder.paper import from_runs
from referee.storage import archive
from referee.storage.competitions import save_competition
from referee.storage.matches import Origin, store
from referee.web.server import Server
from tests.live.staging import program

PLAYERS, MATCHES = [f"Member {letter}" for letter in "ABCDEFGHIJKL"], 500
SCREENS = {
    "matches": ".row",
    "players": "article",
    "competition=a": ".standings",
    "plan-competition": "[aria-pressed]",
    "hand": ".row button",
}
TIME_TO_SHOW = """([screen, shows]) => new Promise((resolve) => {
  document.getElementById("screen").replaceChildren();
  const began = performance.now();
  const isShown = () => document.querySelector(`#screen ${shows}`);
  const look = () => (isShown() ? resolve(performance.now() - began) : requestAnimationFrame(look));
  location.hash = screen;
  look();
})"""


def report():
    with tempfile.TemporaryDirectory() as os.environ["REFEREE_HOME"]:
        _play_a_season()
        with (
            Session(None, Plan()) as session,
            Server(0) as server,
            server.serving(session),
            sync_playwright() as playwright,
        ):
            page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
            page.goto(server.url())
            page.wait_for_selector(".choices")
            empty_ms = page.evaluate(TIME_TO_SHOW, ["club", ".choices"])
            print(f"{len(PLAYERS)} players and {MATCHES} matches. A page that reads none opens in {empty_ms:.0f} ms")
            for screen, shows in SCREENS.items():
                archive._decoded.cache_clear()  # as at the first visit after a start
                took_ms = page.evaluate(TIME_TO_SHOW, [screen, shows])
                print(f"{screen}: {took_ms:.0f} ms, or {took_ms / empty_ms:.1f} times that")


def _play_a_season():
    chance = random.Random(1)
    save_competition(RoundRobin("a", "Season", "libre", tuple(map(Entrant, PLAYERS))))
    for number, pair in enumerate(itertools.islice(itertools.cycle(itertools.combinations(PLAYERS, 2)), MATCHES)):
        runs = [[chance.randrange(6) for _ in range(25)] for _ in pair]
        day = date(2026, 9, 1) + timedelta(days=number // 2)
        store(from_runs(GAMES["libre"], Setup(pair), runs), Origin(), played=day, competition="a")
