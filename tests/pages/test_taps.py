"""A tap belongs to what the player saw, though calls come in mid-gesture and the referee is slow."""

import re
import time

import pytest
from playwright.sync_api import expect

from referee.games import GAMES
from referee.games.kikkeren.figures import Figure
from referee.live.plan import Plan
from referee.live.scoreboard import Scoreboard
from referee.live.session import Session
from referee.match.match import Match
from referee.storage.matches import Origin, load, store
from tests.carom.notation import innings, struck
from tests.crokinole.notation import Game
from tests.exports.matches import TABLE
from tests.kikkeren.notation import played
from tests.live.staging import ANN_AND_BO, CROKINOLE, KIKKEREN, new_recorder, staged_session, until
from tests.pages.browsing import PHONE, control, expect_in_sight, expect_scores, tap


@pytest.fixture
def libre(visit, running):
    """Ann has missed and Bo has scored. Gives the page, and a way to have the camera call Bo's next point."""
    stored = new_recorder(entries=innings("w- y+").entries, game=GAMES["libre"]).stored
    session, _ = running.enter_context(staged_session(KIKKEREN, resumed=stored))
    page = visit(session, **PHONE)
    expect_scores(page, 0, 1)
    return page, lambda: session.do(Scoreboard.saw, struck("y", "red other", 20))


@pytest.fixture
def slow_referee(monkeypatch):
    change = Scoreboard.change
    monkeypatch.setattr(Scoreboard, "change", lambda *arguments: time.sleep(0.5) or change(*arguments))


def tap_at_intervals(page, *names):
    for name in names:
        control(page, name).tap()
        page.wait_for_timeout(300)


def fouls():
    return [call.foul is not None for call in load(1).match.calls]


def test_a_foul_goes_to_the_shot_that_was_being_played(libre):
    page, call_lands = libre
    tap(page, re.compile("^Foul"))
    call_lands()
    expect_scores(page, 0, 2)
    tap(page, "Bo’s shot, now or next")
    assert fouls() == [False, False, True]


def test_an_earlier_shot_is_not_made_a_foul_once_another_has_been_called(libre):
    page, call_lands = libre
    tap(page, re.compile("^Foul"))
    call_lands()
    tap(page, "Shot 2, Bo: Point")
    expect(page.locator("#toast")).to_contain_text("nothing was done")
    assert not any(fouls())


def test_a_call_that_the_next_shot_puts_in_doubt_is_asked_about(visit):
    page = visit(Session(None, Plan(resumed=store(innings("w- w+"), Origin()))), **PHONE)
    expect(page.locator("#question")).to_contain_text("Shot 1, Ann, Miss. Please check: Ann played on")
    tap(page, re.compile("point.*2 – 0"))
    expect_scores(page, 2, 0)
    expect(page.locator("#question")).to_be_empty()


def test_a_chosen_shot_stays_on_show(libre):
    page, call_lands = libre
    tap(page, "Shot 1")
    call_lands()
    expect_scores(page, 0, 2)
    expect(page.locator("#verdict small")).to_contain_text("Shot 1")
    tap(page, "Latest")
    expect(page.locator("#verdict small")).to_contain_text("Shot 3")


def test_a_call_that_lands_under_a_finger_does_not_take_the_tap(libre):
    page, call_lands = libre
    control(page, "Correct").hover()
    page.evaluate("performance.now = () => 0")  # the finger stays down for as long as this test takes
    page.mouse.down()
    call_lands()
    page.wait_for_timeout(500)
    page.mouse.up()
    expect(page.locator("dialog h2")).to_contain_text("Shot 2")


def test_a_shot_can_be_added_before_the_first(libre):
    page, _ = libre
    tap(page, "Shot 1")
    expect(page.locator("#verdict small")).to_contain_text("Shot 1")
    tap(page, "Add a shot", "before shot 1", "Point")
    assert [(call.player, call.points) for call in load(1).match.calls] == [("Ann", 1), ("Ann", 0), ("Bo", 1)]


def test_a_forgotten_run_takes_the_place_of_the_miss_that_was_tapped_for_it(visit):
    page = visit(Session(None, Plan(resumed=store(innings(""), Origin()))), **PHONE)
    tap(page, "Miss")
    expect(page.locator("#by-hand")).to_contain_text("Bo’s")
    tap(page, "Add a shot", "Run…")
    page.locator("[name=points]").fill("3")
    tap(page, "Save")
    expect_scores(page, 3, 0)
    assert load(1).match.sheet.runs == ((3,), ())


def test_quick_taps_all_count_and_a_run_can_be_typed(visit, slow_referee):
    page = visit(Session(None, Plan(resumed=store(innings(""), Origin()))), **PHONE)
    tap_at_intervals(page, *["Point"] * 4, "Miss")
    until(lambda: page.wait_for_timeout(50) or len(load(1).match.calls) == 5)
    expect(page.locator("#by-hand")).to_contain_text("Bo’s")
    tap(page, "Run")
    page.get_by_label("Points").fill("12")
    tap(page, "Save")
    expect_scores(page, 4, 12)
    expect(page.locator(".side.active")).to_contain_text("Ann")


def test_a_slow_double_tap_on_miss_takes_nobodys_turn(visit):
    page = visit(Session(None, Plan(resumed=store(innings(""), Origin()))), **PHONE)
    control(page, "Miss").evaluate("""(button) => [1000, 1400].forEach((value) => button.dispatchEvent(
        Object.defineProperty(new MouseEvent("click", { detail: 1, bubbles: true }), "timeStamp", { value })))""")
    expect(page.locator("#by-hand")).to_contain_text("Bo’s")
    tap(page, "Point")
    expect_scores(page, 0, 1)


def test_a_notice_takes_no_tap(visit):
    page = visit(Session(None, Plan(resumed=store(innings(""), Origin()))), **PHONE)
    page.evaluate("import('/pages/dom.js').then(({ toast }) => toast('A long notice. '.repeat(9), 1e6))")
    expect(page.locator("#by-hand button")).to_have_count(3)
    expect_in_sight(page.locator("#by-hand button, #actions button, .menu"))


def test_figures_that_are_tapped_quickly_in_review_go_to_one_shot_each(visit, slow_referee):
    match = Match(GAMES["kikkeren"], TABLE, ANN_AND_BO, played([(None, "red white")] * 3))
    page = visit(Session(None, Plan(resumed=store(match, Origin.recorded([KIKKEREN])))), **PHONE)
    expect(page.locator("#question")).to_contain_text("Tap each shot's figure")
    expect(page.locator("#verdict small")).to_contain_text("Shot 1")
    tap_at_intervals(page, "Frog", "Direct", "Red First")
    expect_scores(page, 3, 0)
    assert [call.announced for call in load(1).match.calls] == [Figure.FROG, Figure.DIRECT, Figure.RED_FIRST]


def test_targets_go_with_their_players_when_lots_are_drawn(visit, no_camera):
    page = visit(no_camera, "#hand")
    page.get_by_label("Game").select_option("libre")
    for label, value in {
        "Player 1": "Ann",
        "Player 2": "Bo",
        "Points to make: Ann": "20",
        "Points to make: Bo": "5",
    }.items():
        page.get_by_label(label, exact=True).fill(value)
    page.evaluate("Math.random = () => 0.9")
    tap(page, "Draw lots", "Start the match")
    assert (load(1).match.setup.players, load(1).match.setup.targets) == (("Bo", "Ann"), (5, 20))


def enter_teams_with_targets(page):
    page.get_by_label("Game").first.select_option("crokinole")
    tap(page, "2 teams")
    for seat, name in enumerate(("Ann", "Bo", "Cy", "Di"), 1):
        page.get_by_label(f"Player {seat}", exact=True).fill(name)
    page.get_by_label("Points to make: Ann & Cy").fill("100")
    page.get_by_label("Points to make: Bo & Di").fill("50")


def test_teams_have_a_target_each_and_a_typed_round_is_corrected_by_its_totals(visit, no_camera):
    page = visit(no_camera, "#hand", **PHONE)
    enter_teams_with_targets(page)
    page.evaluate("Math.random = () => 0.9")
    tap(page, "Draw lots", "Start the match", "Enter the round", "Type the round")
    page.locator("[name=side0]").fill("65"), page.locator("[name=side1]").fill("40")
    tap(page, "Save", "Round 1 ✎")
    expect(page.locator("[name=side0]")).to_have_value("65")
    assert (load(1).match.setup.sides[0], load(1).match.setup.targets) == ("Di & Bo", (50, 100))


def test_after_a_restart_the_match_is_offered_and_a_stuck_round_says_what_to_do(visit, no_camera):
    game = Game().shoot("r1:15").shoot("r2:15").shoot("r3:ditch").miss(19)
    recorder = new_recorder(CROKINOLE)
    recorder.append(*game.entries)
    page, overlay = visit(no_camera, **PHONE), visit(no_camera, "overlay")
    tap(page, "Go on with Ann 0 – Bo 0")
    expect(page.locator("#hints")).to_contain_text("camera")
    expect(page.locator("#question")).to_contain_text("Ann has no disc left, but Bo has")
    tap(page, "The round is over")
    expect_scores(overlay, 30, 0)
    no_camera.do(Scoreboard.pause, 1)
    expect(overlay.locator("#overlay > p")).to_have_text("Paused")


def test_a_partner_can_be_named_and_a_handicap_follows_a_corrected_name(visit, no_camera):
    page = visit(no_camera, "#hand", **PHONE)
    enter_teams_with_targets(page)
    tap(page, "Start the match", "Names and rules")
    for seat, name in enumerate(("Di", "Wilhelmina", "Bo", "Cy"), 1):
        page.get_by_role("dialog").get_by_label(f"Player {seat}", exact=True).fill(name)
    expect(page.get_by_label("Points to make: Di & Bo")).to_have_value("50")
    tap(page, "Save", "Whose turn")
    page.get_by_role("dialog").get_by_role("button", name="Cy").tap()
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert (load(1).match.setup.targets, load(1).match.sheet.next_player) == ((50, 100), "Cy")
