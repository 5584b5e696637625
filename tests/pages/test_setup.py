import re

import numpy as np
import pytest
from playwright.sync_api import expect

from referee.live.plan import Plan
from referee.live.session import Session
from referee.scoring.hints import CalibrationHints
from referee.storage.profiles import load_profile, profile_names, save_profile
from referee.surfaces.refitting import adapted
from tests.live.staging import CROKINOLE, KIKKEREN, calibrated_on, new_recorder, staged_session
from tests.pages.browsing import tap
from vision.video.sources.files import Still


def outline(scene):
    line_mm = scene.lines_mm()[0]
    pixels = scene.camera.project(line_mm[:, :2], line_mm[:, 2])
    return np.r_[pixels.min(0), pixels.max(0)]


@pytest.mark.parametrize("video", [KIKKEREN, CROKINOLE], ids=["table", "board"])
def test_handles_are_dragged_by_touch_and_a_calibration_is_not_replaced_unasked(visit, running, video):
    truth, other = calibrated_on(video), calibrated_on(CROKINOLE if video == KIKKEREN else KIKKEREN)
    save_profile("club", other)  # which is not found, so the fit is left to us
    page = visit(
        running.enter_context(
            Session(Still("photo", [truth.picture]), Plan(CalibrationHints(earlier=other), profile="club"))
        ),
        has_touch=True,
    )
    expect(page.locator("#advice")).to_contain_text("is not in view")
    page.get_by_label("Surface").select_option(truth.game.surface)
    page.wait_for_function("() => document.querySelector('#picture img').width > 0")
    points_mm, box = truth.surface.handles_mm(truth.scene), page.locator("#picture img").bounding_box()
    pixels = (
        truth.scene.camera.project(points_mm[:, :2], points_mm[:, 2])
        + [(6, -5), (-5, 6), (7, 4), (-4, -6), (3, 3)][: len(points_mm)]
    )
    finger = page.context.new_cdp_session(page)
    for place, end in enumerate(pixels * box["width"] / 1280 + (box["x"], box["y"])):
        handle = page.get_by_label(f"Handle {place + 1}").bounding_box()
        start = handle["x"] + handle["width"] / 2, handle["y"] + handle["height"] / 2
        for kind, (x, y) in zip(["touchStart", *["touchMove"] * 4], np.linspace(start, end, 5), strict=True):
            finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        expect(page.locator("#picture canvas")).to_be_visible()
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator("#measures")).to_contain_text("Lines placed")
    tap(page, "Save the calibration")
    assert load_profile("club").calibration.game is other.game
    tap(page, "Replace it")
    expect(page.locator("#starting")).to_contain_text("Saved.")
    assert outline(load_profile("club").calibration.scene) == pytest.approx(outline(truth.scene), abs=2)


def test_a_game_and_its_options_are_chosen_and_finding_again_keeps_it(visit, running):
    session, play_to = running.enter_context(staged_session(KIKKEREN))
    page = visit(session)
    play_to(2)
    page.get_by_label("Game").select_option("libre")
    page.get_by_label("Points to make: Ann").fill("20")
    expect(page.locator("#measures")).to_contain_text("Lines placed")
    tap(page, "Find it again")
    assert session.snapshot.worker.calibrator.calibration.game.name == "libre"
    tap(page, "Start the match")
    play_to(9)
    expect(page.locator(".side.active p")).to_have_text("To playYellow19 to go")


def test_a_fit_in_mid_shot_splits_no_shot_and_can_be_taken_back(visit, running):
    session, play_to = running.enter_context(staged_session(KIKKEREN, starts_at_once=True))
    calibrator, page = session.snapshot.worker.calibrator, visit(session, "#setup")
    own = calibrator.calibration
    save_profile("large", adapted(own, None, 2840))
    play_to(4.5)
    tap(page, "Saved calibrations", "large")
    assert calibrator.calibration.scene.table.length_mm == 2840
    expect(page.get_by_label("Table", exact=True)).to_have_value("2840")
    tap(page, "Back to the fit before")
    expect(page.get_by_label("Table", exact=True)).to_have_value("2300")
    tap(page, "Find it again")
    assert calibrator.calibration is not own and calibrator.calibration.scene.table.length_mm == 2300
    play_to(9)
    assert [call.figures for call in session.snapshot.stored.match.calls] == [("direct",)]
    tap(page, "Saved calibrations", "Delete", "Delete")
    assert profile_names() == []


def test_a_moved_handle_is_not_dropped_unasked_and_the_size_can_be_left_to_measure_again(visit, running):
    session, play_to = running.enter_context(staged_session(KIKKEREN))
    calibrator, page = session.snapshot.worker.calibrator, visit(session)
    play_to(2)
    size = page.get_by_label("Table", exact=False).last
    size.select_option("2840")
    expect(page.locator("#measures")).to_contain_text("2840")
    tap(page, "Back to the fit before")
    expect(size).to_have_value("2300")
    size.select_option("2840")
    expect(page.locator("#measures")).to_contain_text("2840")
    tap(page, "Find it again")
    size.select_option(label="As measured")
    expect(page.locator("#measures")).to_contain_text("2300")
    page.get_by_label("Handle 1").press("ArrowLeft")
    expect(size).to_have_value("As measured")
    fits = calibrator.count
    tap(page, "Start the match")
    expect(page.get_by_role("dialog")).to_contain_text("You moved a handle")
    tap(page, "Keep the lines as they are")
    expect(page.locator("#scoreboard")).to_be_visible()
    assert calibrator.count == fits


def test_a_match_that_has_lost_its_camera_says_so_and_leads_to_one(visit):
    session = Session(None, Plan(resumed=new_recorder().stored))
    page, overlay = visit(session), visit(session, "overlay")
    tap(page, "No camera watches this match. Connect one", "A phone as the camera")
    expect(page).to_have_url(re.compile("#phone$"))
    expect(overlay.locator("table")).to_be_visible()
    session.clear(replacing=session.snapshot.match_id)
    expect(overlay.locator("table")).to_have_count(0)
