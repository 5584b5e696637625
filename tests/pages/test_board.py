"""Correcting a crokinole board, and a match by photo."""

import cv2
import numpy as np
from playwright.sync_api import expect

from referee.games.crokinole.annotations import RoundPoints
from referee.live.plan import Plan
from referee.live.session import Session
from referee.storage.matches import load
from tests.crokinole.notation import Game
from tests.crokinole.scenes import camera_at, picture_of
from tests.live.staging import CROKINOLE, new_recorder
from tests.pages.browsing import DOUBLE_TAP_MS, PHONE, control, expect_scores, tap


def touch(page, x_mm, y_mm):
    """On the editor's board."""
    page.wait_for_timeout(DOUBLE_TAP_MS)
    place = "(world, [x, y]) => new DOMPoint(x, y).matrixTransform(world.getScreenCTM()).toJSON()"
    point = page.locator(".editor > svg > g").evaluate(place, [x_mm, y_mm])
    page.touchscreen.tap(point["x"], point["y"])


def expect_totals(page, *totals):
    expect(page.locator(".total output")).to_have_text(list(map(str, totals)))


def visit_game(visit, game):
    return visit(Session(None, Plan(resumed=new_recorder(CROKINOLE, entries=game.entries).stored)), **PHONE)


def test_a_round_whose_last_shot_went_unseen_is_put_right(visit):
    game = Game().miss(20).shoot("r1:15").shoot("b1:5 r1:10", "b1>r1").shoot("r2:15 b1:5", "r2>b1").sweep()
    page = visit_game(visit, game)
    expect_scores(page, 20, 0)
    tap(page, "Add a shot")
    page.get_by_role("group", name="Bo").get_by_role("button", name="Valid").click()
    expect(page.locator("#verdict small")).to_contain_text("Shot 24")
    expect(page.locator("dialog")).to_be_hidden()
    tap(page, "Round 1")
    touch(page, 150, 0)
    tap(page, "Remove")
    touch(page, 0, 150)
    tap(page, "Bo")
    touch(page, 250, 0)
    tap(page, "20")
    expect_totals(page, 15, 30)
    tap(page, "Save")
    expect_scores(page, 0, 15)
    expect(page.locator(".now td")).to_have_text(["0", "0", "0", "0", "12", "12"])

    tap(page, "Round 1")
    tap(page, "Type the round's totals")
    page.get_by_role("spinbutton", name="Ann", exact=True).fill("65")
    tap(page, "Save")
    expect_scores(page, 35, 0)


def test_a_twenty_can_be_made_a_leaner(visit):
    page = visit_game(visit, Game().shoot("r1:hole"))
    page.locator("#diagram").tap()
    touch(page, 0, 0)
    tap(page, "15", "Save")
    expect(page.locator(".now td")).to_have_text(["15", "0", "0", "0", "11", "12"])


def test_a_match_is_played_to_its_end_from_photos(visit, no_camera, tmp_path):
    def photograph(picture):
        cv2.imwrite(str(tmp_path / "photo.jpg"), picture)
        page.locator("#by-hand input").set_input_files(tmp_path / "photo.jpg")

    page = visit(no_camera, **PHONE)
    tap(page, "A photo after each round", "Start the match")
    photograph(np.full((300, 400, 3), 90, np.uint8))
    expect(page.locator("#toast")).to_contain_text("No crokinole board is in view")

    photograph(picture_of(camera_at(), {"r1": (50, 10), "r2": (-45, 30), "r3": (0, -150), "b1": (250, 30)}))
    expect(page.locator(".disc")).to_have_count(4)
    if page.locator(".total output").first.text_content() == "5":
        tap(page, "Swap the colours")
    tap(page, "One twenty more")
    expect_totals(page, 60, 5)
    tap(page, "Save")
    expect_scores(page, 55, 0)

    photograph(picture_of(camera_at(), {"b1": (-20, 150), "r1": (50, 10), "r2": (-45, 30), "r3": (0, -150)}))
    expect_totals(page, 40, 10)
    touch(page, -20, 150)
    tap(page, "Player 1", "Save")
    expect_scores(page, 105, 0)
    expect(page.locator(".side.active")).to_contain_text("WinnerRed")


def test_colours_are_asked_again_if_the_discs_were_given_to_the_other_side(visit, no_camera, tmp_path):
    cv2.imwrite(str(tmp_path / "photo.jpg"), picture_of(camera_at(), {"r1": (-65, 30)}))
    page = visit(no_camera, **PHONE)
    tap(page, "A photo after each round", "Start the match")
    page.locator("#by-hand input").set_input_files(tmp_path / "photo.jpg")
    expect_totals(page, 15, 0)
    touch(page, -65, 30)
    tap(page, "Player 2", "Save")
    expect_scores(page, 0, 15)
    page.locator("#by-hand input").set_input_files(tmp_path / "photo.jpg")
    expect(page.locator("dialog")).to_contain_text("Check that each name has its own colour")


def test_a_twenty_in_the_hole_goes_with_its_colour_when_a_saved_round_is_swapped(visit, no_camera, tmp_path):
    cv2.imwrite(str(tmp_path / "photo.jpg"), picture_of(camera_at(), {"r1": (-65, 30), "b1": (250, 30)}))
    page = visit(no_camera, **PHONE)
    tap(page, "A photo after each round", "Start the match")
    page.locator("#by-hand input").set_input_files(tmp_path / "photo.jpg")
    expect(page.locator(".disc")).to_have_count(2)
    if page.locator(".total output").first.text_content() == "5":
        tap(page, "Swap the colours")
    touch(page, 0, 0)
    tap(page, "One twenty more", "Save")
    expect_scores(page, 50, 0)
    tap(page, "Round 1 ✎", "Swap the colours")
    expect_totals(page, 25, 35)
    tap(page, "Save")
    expect_scores(page, 0, 10)


def test_a_round_that_two_screens_enter_is_not_saved_again_without_a_word(visit):
    session = Session(None, Plan(resumed=new_recorder(CROKINOLE).stored))
    pages = visit(session, **PHONE), visit(session, **PHONE)
    for page in pages:
        tap(page, "Enter the round by hand", "Type the round's totals instead")
        page.locator("[name=side0]").fill("20")
        page.locator("[name=side1]").fill("0")
    tap(pages[0], "Save")
    expect_scores(pages[1], 20, 0)
    tap(pages[1], "Save")
    expect(pages[1].locator("dialog .question")).to_contain_text("to Ann 20 – Bo 0. If it entered this same round")


def test_totals_that_were_typed_in_mid_round_stay_when_it_is_finished_by_hand(visit):
    entries = Game().shoot("r1:15").say(RoundPoints((60, 10))).entries
    page = visit(Session(None, Plan(resumed=new_recorder(CROKINOLE, entries=entries).stored)), **PHONE)
    tap(page, "Enter the round by hand", "Save")
    expect_scores(page, 50, 0)


def test_twenties_are_typed_with_a_rounds_totals_and_put_right_without_changing_those(visit):
    session = Session(None, Plan(resumed=new_recorder(CROKINOLE).stored))
    page = visit(session, **PHONE)
    tap(page, "Enter the round by hand", "One twenty more", "Type the round's totals instead")
    for name, number in {"side0": 60, "side1": 20, "twenties0": 4}.items():
        page.locator(f"[name={name}]").fill(str(number))
    tap(page, "Save")
    expect(page.locator("#toast")).to_contain_text("fewer twenties")
    page.locator("[name=twenties0]").fill("1")
    tap(page, "Save", "Round 1 ✎")
    page.locator("[name=twenties1]").fill("1")
    tap(page, "Save")
    expect(page.locator("dialog")).to_be_hidden()
    [played] = load(1).match.sheet.rounds
    assert (played.points, played.twenties) == ((60, 20), (1, 1))


def test_a_photo_that_was_closed_leaves_what_is_typed_meanwhile(visit, tmp_path):
    page, held = visit(Session(None, Plan(resumed=new_recorder(CROKINOLE).stored)), **PHONE), []
    page.route("**/photo?*", lambda route: held.append(route))
    cv2.imwrite(str(tmp_path / "photo.jpg"), np.full((300, 400, 3), 90, np.uint8))
    page.locator("#by-hand input").set_input_files(tmp_path / "photo.jpg")
    for name in ("Close", "Enter the round by hand", "Type the round's totals instead"):
        control(page, name).press("Enter")
    held[0].continue_()
    expect(page.locator("#toast")).to_contain_text("board")
    expect(page.locator("[name=side0]")).to_be_visible()
