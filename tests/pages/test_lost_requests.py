"""On a network that loses requests and answers, every tap counts once and no page tells an untruth."""

import pytest
from playwright.sync_api import expect

from referee.live.plan import Plan
from referee.live.session import Session
from referee.storage.archive import listings
from referee.storage.matches import Origin, store
from tests.carom.notation import innings
from tests.club.season import played
from tests.pages.browsing import PHONE, control, expect_scores, tap, wait_for_answers


def lose_request(route):
    route.abort()


def lose_answer(route):
    route.fetch()
    route.abort()


def hang(route):
    pass


@pytest.mark.parametrize("trouble", [lose_request, lose_answer, hang])
def test_taps_wait_for_the_network_and_each_counts_once(visit, trouble):
    page = visit(Session(None, Plan(resumed=store(innings(""), Origin()))), **PHONE)
    page.route("**/play?*", trouble, times=1)
    for name in ("Point", "Point", "Miss", "Point"):
        control(page, name).press("Enter")
    expect_scores(page, 2, 1)
    wait_for_answers(page)
    expect(page.locator("#by-hand b")).to_be_empty()


def test_a_later_change_does_not_overtake_taps_that_wait(visit):
    page = visit(Session(None, Plan(resumed=store(innings("w+"), Origin()))), **PHONE)
    expect_scores(page, 1, 0)
    page.route("**/play?*", lose_request)
    for name in ("Point", "Miss", "Point", "Run"):
        control(page, name).press("Enter")
    page.get_by_label("Points").fill("3")
    page.unroute("**/play?*")
    control(page, "Save").press("Enter")
    expect(page.locator("#toast")).to_contain_text("nothing was done")  # it was typed for Ann, and Bo is at the table
    expect_scores(page, 2, 1)


def test_a_result_is_stored_once_though_its_answer_is_lost(visit, no_camera):
    page = visit(no_camera, "#paper", **PHONE)
    page.get_by_label("Player 1", exact=True).fill("Eva")
    for label, number in {"Points: Eva": "60", "Points: Player 2": "50", "Innings": "30"}.items():
        page.get_by_label(label, exact=True).fill(number)
    page.route("**/page/paper?*", lose_answer, times=2)
    tap(page, "Save")
    expect_scores(page, 60, 50)
    assert len(list(listings())) == 1


@pytest.mark.parametrize("route", ["config", "players"])
def test_a_page_that_loses_a_request_still_shows(visit, no_camera, route):
    played("Ann Bo", (20, 8))
    page = visit(no_camera, "#players", **PHONE)
    page.route(f"**/page/{route}?*", lose_request, times=1)
    page.reload()
    expect(page.locator("article")).to_have_count(2)


def test_a_link_from_before_a_restart_is_said_to_need_a_new_code(visit, no_camera):
    page = visit(no_camera, **PHONE)
    page.route("**/page/state?*", lambda route: route.fulfill(status=401))
    expect(page.locator("#trouble")).to_contain_text("Scan the QR code")
