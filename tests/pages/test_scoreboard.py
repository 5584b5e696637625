import re

from playwright.sync_api import expect

from referee.games.kikkeren.figures import Figure
from referee.live.plan import Plan
from referee.live.session import Session
from referee.match.setup import Setup
from referee.scoring.recording import VideoScorer
from referee.scoring.settings import Settings
from referee.storage.archive import listings
from referee.storage.matches import Origin, load, store
from tests.carom.notation import innings
from tests.kikkeren.notation import FULL_CARD, MISS, played
from tests.live.staging import CROKINOLE, KIKKEREN, new_recorder, staged_session
from tests.pages.browsing import PHONE, control, double_tap, expect_in_sight, expect_scores, tap

DIRECT = (Figure.DIRECT, "white red")


def test_a_kikkeren_match_from_names_to_a_flagged_call(visit, running):
    session, play_to = running.enter_context(staged_session(KIKKEREN))
    page = visit(session)
    expect(page.locator("#measures")).to_contain_text(re.compile(r"Lines placed to about \d\.?\d? mm · 2300 × 1150 mm"))
    page.get_by_label("Player 1").fill("<img src=x>")
    tap(page, "Start the match", "Sound on")
    expect(page.locator("#scores h2")).to_have_text(["<img src=x>", "Bo"])
    page.keyboard.press("3")
    expect(page.get_by_role("button", pressed=True)).to_contain_text("Direct")
    play_to(9)
    expect(page.locator("#verdict h2")).to_have_text("Direct: Point")
    expect(page.locator("#diagram text")).to_have_text(["1", "2"])
    assert (page.evaluate("notes"), page.evaluate("spoken.at(-1)")) == (3, "<img src=x>. Direct: Point. 1, 0. ")

    tap(page, "Calls spoken")
    play_to(18)
    expect(page.locator(".question")).to_have_text("Please check: no figure was announced.")
    page.wait_for_function("() => replay.currentTime > 0 && replay.playbackRate < 1")
    tap(page, "Red First was announced")
    expect_scores(page, 2, 0)
    expect(control(page, "Undo")).to_contain_text("Red First, shot 2 → 1 – 0")
    assert (page.evaluate("notes"), page.locator("#scoreboard img").count()) == (3, 0)


def test_a_crokinole_match_on_a_dutch_phone_and_on_the_overlay(visit, running):
    session, play_to = running.enter_context(staged_session(CROKINOLE, starts_at_once=True))
    page = visit(session, locale="nl", **PHONE)
    play_to(19)
    expect(page.locator("#verdict h2")).to_have_text("Twintig")
    expect(page.locator(".now td")).to_have_text(["30", "0", "1", "0", "9", "10"])
    tap(page, "Pauze")
    expect(page.locator("#pause")).to_contain_text("stoten tellen niet mee")
    for name in ("Verbeteren", "Ongedaan maken", "Verder spelen"):
        expect_in_sight(page.locator("#actions").get_by_role("button", name=name))
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    overlay = visit(session, "overlay")
    expect(overlay.locator("tr")).to_have_text(
        ["Round 1TwentiesDiscs left", "AnnBlack30190", "BoRed · Shoots last00100"]
    )
    expect(overlay.locator("tr.active")).to_have_css("background-color", "rgb(214, 47, 47)")
    expect(overlay.locator("body")).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_the_players_have_the_last_word_and_play_a_rematch(visit, running):
    session, _ = running.enter_context(staged_session(KIKKEREN, resumed=new_recorder(entries=played(FULL_CARD)).stored))
    page = visit(session, **PHONE)
    tap(page, re.compile("^Foul"), "Shot 35, Ann")
    expect_scores(page, 62, 0)
    tap(page, "Whose turn", "Ann")
    expect(page.get_by_role("button", name="Frog")).to_be_disabled()
    double_tap(page, "Undo")
    expect_scores(page, 62, 0)
    tap(page, "Undo", "Redo", "Undo")
    expect_scores(page, 70, 0)
    tap(page, "Add a shot")
    page.get_by_role("group", name="Bo").get_by_role("button", name="Miss").click()
    expect(page.locator(".side.active")).to_contain_text("Winner")
    page.wait_for_timeout(500)
    double_tap(page, "Rematch")
    expect(page.locator("#scores h2")).to_have_text(["Bo", "Ann"])
    assert len(list(listings())) == 2


def test_a_dialog_left_open_changes_nothing_and_a_past_match_is_only_on_its_own_screen(visit, running):
    past = new_recorder(entries=played([*FULL_CARD, MISS])).stored
    session, _ = running.enter_context(staged_session(KIKKEREN, resumed=new_recorder(entries=played([DIRECT])).stored))
    phone, laptop = visit(session, **PHONE), visit(session)
    tap(phone, re.compile("^Foul"))
    tap(laptop, "Undo", "Matches")
    laptop.get_by_role("link", name="Ann 70").click()
    expect_scores(laptop, 70, 0)
    tap(phone, "Shot 1, Ann")
    expect(phone.locator("#toast")).to_contain_text("nothing was done")
    expect(phone.locator("#status")).to_have_text("Watching")
    assert (load(past.id).match.entries, session.snapshot.is_counting) == (past.match.entries, True)


def test_a_correction_that_changes_the_turn_asks_who_played_on(visit):
    page = visit(Session(None, Plan(resumed=new_recorder(entries=played([DIRECT] * 3)).stored)))
    for answer, scores in [("Ann did, which gives 2 – 0", (2, 0)), ("Bo did, which gives 0 – 2", (0, 2))]:
        tap(page, "Shot 1")
        expect(page.locator("#verdict small")).to_contain_text("Shot 1")
        tap(page, "Correct", "Miss")
        expect(page.locator("dialog h2")).to_have_text("That gives the turn to Bo. Who really played shot 2?")
        tap(page, answer)
        expect_scores(page, *scores)
        tap(page, "Undo")
        expect_scores(page, 3, 0)


def test_review_on_a_phone_turns_a_recording_into_a_match(visit):
    (match,) = VideoScorer([KIKKEREN], Settings(to_s=18)).run()
    page = visit(Session(None, Plan(resumed=store(match, Origin.recorded([KIKKEREN])))), **PHONE)
    page.wait_for_function("() => replay.duration > 5")
    expect_in_sight(page.locator("video"))
    expect_in_sight(control(page, "Cushion First"))
    double_tap(page, "Direct")
    expect(page.locator("#verdict small")).to_contain_text("Shot 2")
    expect(page.locator("#verdict h2")).to_have_text("Fits Red First or One Cushion")
    tap(page, "One Cushion was announced")
    expect_scores(page, 2, 0)


def test_teams_with_long_names_show_who_is_up_in_more_tabs_than_a_browser_has_connections(visit, browser):
    names = "Wilhelmina van Oranje", "Bo", "Maximiliaan de Groot", "Di"
    session = Session(None, Plan(resumed=new_recorder(setup=Setup(names), entries=played([MISS, MISS])).stored))
    context = browser.new_context(locale="en")
    *_, page = [visit(session, context=context) for _ in range(7)]
    expect(page.locator(".side.active b")).to_have_text("Maximiliaan de Groot to play")
    assert page.locator(".side h2").first.evaluate("name => name.scrollWidth <= name.clientWidth")
    tap(page, re.compile("Miss$"))
    expect(page.locator(".side.active b")).to_have_text("Di to play")


def test_a_correction_that_was_left_open_does_not_reach_the_match_before(visit):
    session = Session(None, Plan(resumed=store(innings("w+ y-", target=(1,)), Origin())))
    page = visit(session, **PHONE)
    other = visit(session)
    tap(page, "Correct…")
    tap(other, "Rematch")
    expect_scores(page, 0, 0)
    expect(page.locator("#dialog")).to_be_hidden()
