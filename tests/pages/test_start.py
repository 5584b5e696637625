"""Matches without a camera, recordings from the page, and what is kept of them."""

import re
from datetime import date

import pytest
from playwright.sync_api import expect

from referee.games import GAMES
from referee.match.entries import Added
from referee.match.match import Match
from referee.match.setup import Setup
from referee.storage.database import database_file
from referee.storage.matches import Origin, store
from referee.storage.uploads import UploadNote, keep_upload, uploads_folder
from tests.carom.notation import innings
from tests.exports.matches import TABLE, kikkeren
from tests.live.staging import KIKKEREN, excerpt, until
from tests.pages.browsing import PHONE, double_tap, expect_scores, tap


@pytest.mark.parametrize("game", [name for name, game in GAMES.items() if game.surface == "carom"])
def test_score_is_kept_by_hand(visit, no_camera, game):
    page = visit(no_camera, **PHONE)
    tap(page, "Keep score by hand")
    page.get_by_label("Game").select_option(game)
    tap(page, "Start the match")
    expect_scores(page, 0, 0)
    if game == "kikkeren":
        tap(page, "Frog")
    double_tap(page, re.compile("^(Point|✓ Frog)"))
    tap(page, re.compile("^Miss"))
    expect_scores(page, 1, 0)
    expect(page.locator(".side.active h2")).to_have_text("Player 2")


def test_a_miss_that_was_just_tapped_is_the_shot_to_correct_and_becomes_a_point_in_one_tap(visit, no_camera):
    page = visit(no_camera, **PHONE)
    tap(page, "Keep score by hand")
    page.get_by_label("Game").select_option("kikkeren")
    tap(page, "Start the match")
    chips = page.locator(".chips button")
    for count in (1, 2, 3):
        tap(page, re.compile("^Miss"))
        expect(chips).to_have_count(count)
        if count == 2:
            chips.first.tap()
            expect(chips.first).to_have_attribute("aria-current", "true")
    tap(page, re.compile("^Correct"))
    expect(page.get_by_role("dialog")).to_contain_text("Shot 3", ignore_case=True)
    tap(page, "✓ Direct")
    expect_scores(page, 1, 0)


def test_the_board_stays_under_the_finger_when_a_disc_is_put_on_it(visit, no_camera):
    page = visit(no_camera, **PHONE | {"viewport": {"width": 375, "height": 667}})
    tap(page, "Keep score by hand")
    page.get_by_label("Game").select_option("crokinole")
    tap(page, "Start the match", "Enter the round by hand")
    board = page.locator(".editor > svg")
    before = board.bounding_box()
    board.tap(position={"x": before["width"] / 2, "y": before["height"] / 3})
    expect(page.locator(".editor .disc")).to_have_count(1)
    assert board.bounding_box() == before


def test_a_mistyped_name_and_target_are_corrected_and_the_match_goes_on(visit, no_camera):
    page = visit(no_camera, **PHONE)
    tap(page, "Keep score by hand")
    page.get_by_label("Game").select_option("libre")
    page.locator("input[name=target0]").fill("1")
    tap(page, "Start the match", re.compile("^Point"), re.compile("^Miss"))
    expect(page.locator(".side.active")).to_contain_text("Winner")
    tap(page, "Names and rules")
    page.get_by_role("dialog").get_by_label("Points to make: Player 1").fill("20")
    page.get_by_role("dialog").get_by_label("Points to make: Player 2").fill("")
    tap(page, "Save")
    expect(page.locator(".side").last).to_contain_text("20 to go")
    tap(page, "Names and rules")
    page.get_by_role("dialog").get_by_label("Player 1", exact=True).fill("Leo")
    tap(page, "Save")
    expect(page.locator(".side").first).to_contain_text(re.compile("Leo.*19 to go"))


def test_singles_are_corrected_to_doubles_and_keep_their_score(visit, no_camera):
    page = visit(no_camera, **PHONE)
    tap(page, "Keep score by hand")
    page.get_by_label("Game").select_option("crokinole")
    tap(page, "Start the match", "Enter the round by hand", "One twenty more", "Save")
    expect_scores(page, 20, 0)
    tap(page, "Names and rules", re.compile("teams"))
    for seat, name in ((3, "Cy"), (4, "Di")):
        page.get_by_role("dialog").get_by_label(f"Player {seat}").fill(name)
    tap(page, "Save")
    expect(page.locator(".side").first).to_contain_text("Player 1 & Cy")
    expect_scores(page, 20, 0)


def test_a_crokinole_tournament_is_kept_by_hand(visit, no_camera):
    page = visit(no_camera)
    tap(page, "Keep score by hand")
    page.get_by_label("Game").select_option("crokinole")
    page.get_by_label("first to so many").fill("2")
    page.get_by_label("Best of three").check()
    tap(page, "Start the match")
    for _ in range(2):
        tap(page, "Enter the round by hand", "One twenty more", "Save")
    expect_scores(page, 2, 0)
    expect(page.locator(".side.active")).to_contain_text("Winner")


def test_a_recording_lands_in_review_with_its_downloads_and_goes_with_its_match(visit, no_camera, tmp_path):
    page = visit(no_camera, "#video")
    name = "<b>..\\final.mp4"
    for content, outcome in [
        (b"no video", page.get_by_role("alert").last),
        (excerpt(KIKKEREN, 9, tmp_path / "a.mp4").read_bytes(), None),
    ]:
        page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "video/mp4", "buffer": content})
        page.get_by_label("Game").select_option("libre")
        tap(page, "Score it")
        if outcome:
            expect(page.locator("#screen .question")).to_contain_text(f"{name} is not a video")
    expect_scores(page, 1, 0)
    tap(page, "Download")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert name in download.value.path().read_text(encoding="utf-8-sig")
    tap(page, "Close", "Matches")
    expect(page.get_by_role("link")).to_contain_text(name)
    tap(page, "Delete", "Delete")
    expect(page.locator("#screen")).to_contain_text("None found")
    assert list(uploads_folder().iterdir()) == []


def test_a_recording_is_awaited_through_a_lost_request_and_a_reload_and_leaves_nothing_if_cancelled(visit, no_camera):
    no_camera.work.submit(lambda stop: stop.wait(), is_long=True)  # so that the video is not scored first
    page = visit(no_camera, "#video")
    page.locator("input[type=file]").set_input_files(KIKKEREN)
    tap(page, "Score it")
    expect(page.locator("#screen")).to_contain_text("Scoring")
    page.route("**/page/uploads/*", lambda route: route.abort(), times=1)
    page.wait_for_event("requestfailed")
    page.reload()
    tap(page, "Cancel")
    expect(page.locator("#screen .question")).to_contain_text("Cancelled")
    until(lambda: not list(uploads_folder().iterdir()))


def test_a_guest_who_looked_away_can_still_open_the_scored_video(visit, no_camera, tmp_path, monkeypatch):
    monkeypatch.setattr("referee.web.routes.state.is_owner", lambda request: False)
    waiting = no_camera.work.submit(lambda stop: stop.wait(), is_long=True)
    page = visit(no_camera, "#video", **PHONE)
    page.locator("input[type=file]").set_input_files(excerpt(KIKKEREN, 9, tmp_path / "a.mp4"))
    page.get_by_label("Game").select_option("libre")
    tap(page, "Score it")
    expect(page.locator("#screen")).to_contain_text("Scoring")
    tap(page, "Menu", "New match")
    waiting.cancel()
    expect(page.locator("#toast")).to_contain_text("has been scored")
    tap(page, "A recorded video")
    expect_scores(page, 1, 0)


def test_a_video_that_was_left_unscored_is_offered_at_the_start(visit, no_camera, tmp_path):
    uploads_folder().mkdir(parents=True)
    for name in ("Monday.mp4", "Tuesday.mp4"):
        keep_upload([excerpt(KIKKEREN, 9, tmp_path / name)], name[0].encode().hex() * 8, UploadNote(name, "libre"))
    page = visit(no_camera, **PHONE)
    monday, tuesday = (page.locator(".buttons", has_text=day) for day in ("Monday", "Tuesday"))
    monday.get_by_role("button", name="Delete").click()
    page.locator("dialog").get_by_role("button", name="Delete").click()
    expect(monday).to_have_count(0)
    tuesday.get_by_role("button", name="Score it").dblclick()
    expect_scores(page, 1, 0)


def test_old_matches_can_be_found(visit, no_camera):
    store(kikkeren(("Zoë", "Bo")), Origin())
    for _ in range(60):
        store(Match(GAMES["libre"], TABLE, Setup(), [Added(0)]), Origin())
    store(innings("w+ w+ y+", target=(2, 1)), Origin())
    page = visit(no_camera, "#matches")
    expect(page.get_by_role("link").first).to_contain_text("Ann 2 of 2 – Bo 1 of 1Draw")
    page.get_by_role("searchbox").fill("#2")
    expect(page.get_by_role("link")).to_have_text([re.compile("#2$")])
    page.get_by_role("searchbox").fill(f"zoe kikk {date.today():%d-%m-%Y}")
    expect(page.get_by_role("link")).to_have_text([re.compile("^Zoë")])
    expect(page.get_by_role("link")).to_have_count(1)


def test_the_first_page_says_that_the_matches_cannot_be_read(visit, no_camera, home):
    home.mkdir(exist_ok=True)
    database_file().write_bytes(bytes(8192))
    expect(visit(no_camera).locator("#toast")).to_contain_text("is damaged")
