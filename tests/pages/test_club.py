"""A secretary's evening, on a phone."""

import re

from playwright.sync_api import expect

from referee.storage.archive import listings
from tests.club.season import played
from tests.pages.browsing import PHONE, expect_scores, tap


def go(page, name):
    page.get_by_role("link", name=name).first.click()


def test_a_round_robin_from_the_list_of_players_to_its_standings(visit, no_camera):
    played("Ann Bo", (20, 8)), played("=Cy Ann", (4, 20))
    page = visit(no_camera, "#competitions", **PHONE)
    tap(page, "New round robin", "Ann", "Bo", "=Cy")
    page.get_by_label("Name of the competition").fill("<b>Autumn")
    expect(page.get_by_label("Points to make: Ann")).to_have_value("25")
    page.get_by_label("Points to make: Bo").fill("1")
    tap(page, "Save", "▶ Ann (25) – Bo (1)", "Miss", "Point")
    expect_scores(page, 0, 1)
    tap(page, "Standings", "Type in", "Runs")
    for side, runs in enumerate(("0 0", "0, 1")):
        page.locator(f"[name=runs{side}]").fill(runs)
    tap(page, "Save")
    expect(page.locator(".standings tr").nth(1)).to_have_text("1Bo24230.6661001")
    with page.expect_download() as download:
        go(page, "CSV")
    assert '"\'=Cy"' in download.value.path().read_text(encoding="utf-8-sig")
    assert page.pdf(prefer_css_page_size=True).count(b"/Type /Page\n") == 1


def test_a_mistyped_total_is_corrected(visit, no_camera):
    page = visit(no_camera, f"#match={played('Ann Bo', (20, 8)).id}", **PHONE)
    tap(page, "Correct…")
    expect(page.get_by_label("Innings")).to_have_value("20")
    page.get_by_label("Points").fill("18")
    page.get_by_label("High run").fill("")
    tap(page, "Save")
    expect_scores(page, 20, 18)
    expect(page.locator("#standing")).to_contain_text("High run3–")
    tap(page, "Undo")
    expect_scores(page, 20, 8)


def test_a_second_match_goes_to_another_table_and_one_page_shows_both(visit, no_camera):
    played("Jaap Bo", (20, 8))
    page, hall = visit(no_camera, "#hand", **PHONE), visit(no_camera, "#tables")
    page.get_by_label("Game").select_option("libre")
    page.get_by_label("Player 1", exact=True).fill("Jap")
    tap(page, "Start the match", "Yes, Jaap", "Point")
    expect_scores(page, 1, 0)
    tap(page, "Menu", "New match", "Keep score by hand", "Pick a name", "Bo", "Start the match", "At another table")
    expect(page.locator("#title")).to_contain_text("Table 2")
    tap(page, "Miss", "Point")
    expect(hall.locator(".tables a")).to_have_text(
        ["Table 1 · LibreJaap1Player 20", "Table 2 · LibreBo0Player 21", re.compile("another")]
    )
    tap(hall, "Close table 2", "Close table 2")
    expect(hall.locator(".tables a")).to_have_count(2)
    expect(page.locator("#screen")).to_contain_text("Go on with Bo")


def test_a_player_is_merged_a_match_is_switched_out_and_a_backup_is_taken_in(visit, no_camera):
    played("Ann Bo", (20, 8)), played("Anne Bo", (10, 8), day=8)
    page = visit(no_camera, "#players", **PHONE)
    page.locator("article", has_text="Anne").get_by_role("button").click()
    tap(page, "Pick a name", re.compile("^Ann$"), "Save")
    expect(page.locator("article").first).to_contain_text(
        "Sep 1, 2026 – Sep 8, 2026Matches2Won2 of 2Points30Innings40Average0.750"
    )
    page.goto(page.url.replace("players", "match=2"))
    tap(page, "Sep 8")
    page.get_by_label("Counts for").uncheck()
    tap(page, "Save")
    expect(page.locator("#more")).to_contain_text("does not count")
    tap(page, "Menu", "Club")
    with page.expect_download() as download:
        go(page, "Save a backup")
    page.locator("input[type=file]").set_input_files(download.value.path())
    expect(page.locator("#toast")).to_have_text("0 matches were added.")
    assert len(list(listings())) == 2
