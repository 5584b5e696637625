"""Every screen, in both languages, at sizes from 320 pixels."""

from unittest.mock import patch

import pytest
from playwright.sync_api import expect

from messages import LANGUAGES, Message, catalogue
from referee.club.round_robin import Entrant, RoundRobin
from referee.exports.match_video import MatchWithVideo
from referee.exports.report.page import report
from referee.games import GAMES
from referee.games.kikkeren.figures import Figure
from referee.live.session import Session
from referee.match.entries import Foul, Said, Undo
from referee.match.match import Match
from referee.match.setup import Setup
from referee.storage.competitions import save_competition
from referee.storage.matches import Origin, store
from referee.surfaces.registry import surface_of
from tests.carom.notation import innings
from tests.club.season import played as result
from tests.crokinole.notation import Game
from tests.exports.matches import TABLE, kikkeren
from tests.kikkeren.notation import played
from tests.live.staging import KIKKEREN, new_recorder, staged_session
from tests.pages.browsing import expect_in_sight, tap
from tests.pages.layout import SIZES, faults

NAMES = "Wilhelmina", "Maximiliaan"
UNDONE = Said(0, (Foul(called=False),)), Said(0, (Foul(),)), Undo()


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_control_is_covered_and_no_label_overflows(visit, running, language):
    def check(screen, address=None, *taps, shows="#scores output"):
        if address is not None:
            page.evaluate("address => (location.hash = address)", address)
            expect(page.locator(shows).first).to_be_visible()
        tap(page, *(catalogue(language)[code] for code in taps))
        found.extend(faults(page, screen))
        page.locator("#dialog").evaluate("dialog => dialog.close()")

    flagged = [*played([(Figure.DIRECT, "white red"), (None, "red cushion white")]), *UNDONE]
    session, _ = running.enter_context(
        staged_session(KIKKEREN, resumed=new_recorder(setup=Setup(NAMES), entries=flagged).stored)
    )
    board = surface_of(GAMES["crokinole"]).plain_scene
    review = store(Match(GAMES["kikkeren"], TABLE, Setup(NAMES), flagged), Origin.recorded([KIKKEREN])).id
    rounds = store(Match(GAMES["crokinole"], board, Setup(NAMES), Game().shoot("r1:15").entries), Origin()).id
    libre = store(innings("w+ w- w+", players=NAMES, target=(20, 15)).extended(*UNDONE), Origin()).id
    save_competition(RoundRobin("a", "Autumn", "libre", tuple(Entrant(name, 20) for name in (*NAMES, "Bo"))))
    for day in (1, 8):
        result(" ".join(NAMES), (20, 5 + day), target=(20,), day=day, competition="a")
    page, found = visit(session, locale=language, has_touch=True), []

    check("flagged", "", shows="#answers button")
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        urgent = ["#answers button", "#actions button", *["#standing button"] * (width > height)]
        expect_in_sight(page.locator(", ".join(urgent)))
    page.set_viewport_size({"width": 360, "height": 640})
    with patch.object(Session, "trouble", Message("phone.lost")):
        expect(page.locator("#trouble")).to_have_text(catalogue(language)["phone.lost"])
        expect_in_sight(page.locator("#scores output, #actions button"))
    expect(page.locator("#trouble")).to_be_hidden()
    for code in ("page.correct", "call.foul", "page.add_shot", "page.downloads"):
        check(code, None, code)
    check("review", f"match={review}", shows=".recorded")
    check("crokinole", f"match={rounds}", shows="#scoreboard.round")
    check("editor", None, "page.correct_board")
    check("libre", f"match={libre}", shows=".figures tr:nth-child(5):not(:has(i))")
    check("setup", "setup", shows="#adjusting button")
    for screen, shows in SHEETS.items():
        check(screen, screen, shows=f"#screen {shows}")
    check("a pair's paper", "competition=a", "competition.paper", shows=".standings")
    page.evaluate("location.hash = 'hand'")
    tap(page, catalogue(language)["lineup.start"])
    tap(page, catalogue(language)["lineup.start"])
    check("by hand", "", shows="#by-hand button")
    assert not found, "\n".join(found)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_small_laptop_shows_all_seven_figures(visit, running, language):
    resumed = new_recorder(setup=Setup((*NAMES, "Bo")), entries=played([(Figure.DIRECT, "white red")])).stored
    session, _ = running.enter_context(staged_session(KIKKEREN, resumed=resumed))
    page = visit(session, locale=language, viewport={"width": 1366, "height": 657})
    expect(page.locator("#standing button")).to_have_count(7)
    assert page.locator("#standing").evaluate("panel => panel.scrollHeight - panel.clientHeight") == 0


SHEETS = {
    "start": ".choices",
    "hand": ".lineup",
    "video": ".drop",
    "matches": ".row",
    "players": "article",
    "club": ".choices",
    "paper": "[name=played]",
    "competitions": "a",
    "plan-competition": "[aria-pressed]",
    "competition=a": ".standings",
    "tables": ".tables a",
}


@pytest.mark.parametrize("language", ["en", "nl"])
@pytest.mark.parametrize("width", [360, 820, 1024])
def test_a_report_shows_every_side_on_a_phone_or_a_tablet(browser, language, width):
    names = "Annemarie", "Christiaan", "Bo", "Dirk-Jan"
    with browser.new_page(viewport={"width": width, "height": 640}) as page:
        for match in (kikkeren(names), innings("w+ w- y+", players=names[:2])):
            page.set_content(report(MatchWithVideo(match), language))
            assert page.locator(".scrolls").evaluate_all("all => all.map(e => e.scrollWidth - e.clientWidth)") == [0, 0]
