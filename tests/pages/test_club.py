"""A secretary's evening, on a phone."""

import csv
import re
from dataclasses import replace
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from referee.club.round_robin import Entrant, RoundRobin
from referee.games import GAMES
from referee.games.innings.sheet import Run, Total
from referee.live.plan import Plan
from referee.live.session import Session
from referee.match.setup import Setup
from referee.recorder.paper import from_totals
from referee.recorder.stored import StoredRecorder
from referee.storage.archive import listings
from referee.storage.competitions import competition_of, save_competition
from referee.storage.matches import Origin, load, store
from tests.carom.notation import innings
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


def test_a_pairs_targets_stay_their_own_whoever_started(visit, no_camera):
    save_competition(RoundRobin("a", "Cup", "libre", (Entrant("Ann", 10), Entrant("Bo", 60))))
    page = visit(no_camera, "#competition=a", **PHONE)
    tap(page, "Type in")
    page.get_by_label("Who started").select_option(label="Bo")
    for label, number in {"Points: Ann": "9", "Points: Bo": "10", "Innings": "20"}.items():
        page.get_by_label(label).fill(number)
    tap(page, "Save")
    expect(page.locator("#toast")).to_contain_text("Nobody reached")
    page.get_by_label("Stopped early").check()
    tap(page, "Save")
    expect(page.locator(".standings tr").nth(1)).to_have_text("1Ann129200.45090")
    assert (load(1).match.setup.players, load(1).match.setup.targets) == (("Bo", "Ann"), (60, 10))


def test_a_late_entrant_joins_and_every_screen_shows_it(visit, no_camera):
    save_competition(RoundRobin("a", "Cup", "libre", (Entrant("Ann", 20), Entrant("Bo", 20)), {"innings": 30}, 3))
    played("Ann Bo", (20, 8), competition="a")
    page, hall = visit(no_camera, "#competition=a", **PHONE), visit(no_camera, "#competition=a")
    tap(page, "Change")
    page.get_by_label("Another player").fill("Cy")
    tap(page, "Add")
    page.get_by_label("Points to make: Cy").fill("15")
    tap(page, "Save")
    expect(hall.get_by_role("button", name="Cy (15)")).to_have_count(2)
    expect(hall.locator(".standings tr").nth(1)).to_contain_text("1Ann13")
    assert competition_of("a").rules["innings"] == 30


def test_a_change_of_a_competition_does_not_undo_one_from_another_screen(visit, no_camera):
    cup = save_competition(RoundRobin("a", "Cup", "libre", (Entrant("Ann"), Entrant("Bo"))))
    page = visit(no_camera, "#competition=a", **PHONE)
    tap(page, "Change")
    page.get_by_label("Name of the competition").fill("Shield")
    cup = save_competition(replace(cup, entrants=(*cup.entrants, Entrant("Cy"))))
    tap(page, "Save")
    expect(page.locator("#toast")).to_contain_text("another screen")
    assert competition_of("a") == cup


def test_a_form_keeps_nothing_that_was_other_players_or_another_games(visit, no_camera):
    def fill(values):
        for label, value in values.items():
            page.get_by_label(label, exact=True).fill(value)

    page = visit(no_camera, "#hand", **PHONE)
    page.get_by_label("Game").select_option("libre")
    fill({"Player 1": "Ann", "Player 2": "Bo", "Points to make: Ann": "20", "Points to make: Bo": "5"})
    tap(page, "Start the match")
    expect_scores(page, 0, 0)
    page.evaluate("location.hash = 'paper'")
    tap(page, "Totals")
    expect(page.get_by_label("Points to make: Bo")).to_have_value("5")
    fill({"Player 1": "Bo", "Player 2": "Cy"})
    expect(page.get_by_label("Points to make: Bo")).to_have_value("5")
    expect(page.get_by_label("Points to make: Cy")).to_have_value("")
    tap(page, "Runs")
    expect(page.get_by_label("Runs by inning: Bo")).to_have_attribute("name", "runs0")
    page.get_by_label("Game").select_option("three-cushion")
    expect(page.get_by_label("Points to make: Bo")).to_have_value("")


def test_a_handicap_follows_the_name_that_was_meant_on_any_screen(visit, no_camera):
    match = from_totals(GAMES["libre"], Setup(("Ann", "Christiaan"), {"target": (20, 5)}), [Total(9, 9), Total(5, 9)])
    page = visit(Session(None, Plan(resumed=store(match, Origin()))), **PHONE)
    tap(page, "Next players")
    page.get_by_label("Player 1", exact=True).fill("Christian")
    page.get_by_label("Player 2", exact=True).fill("ann")
    tap(page, "Start the match", "Yes, Christiaan")
    expect_scores(page, 0, 0)
    assert load(2).match.setup.targets == (5, 20)


def test_after_a_restart_every_table_goes_on(visit, no_camera):
    for players in (("Ann", "Bo"), ("Cy", "Di")):
        StoredRecorder(store(innings("", players=players), Origin())).play_by_hand([Run(3)], 1)
    page = visit(no_camera, **PHONE)
    tap(page, "Go on with Ann")
    expect_scores(page, 3, 0)
    tap(page, "Menu", "New match", "Go on with Cy")
    expect(page.locator("#title")).to_contain_text("Table 2")
    expect(page.locator("#scores h2")).to_have_text(["Cy", "Di"])
    assert no_camera.snapshot.match_id == 1


def test_a_mistyped_total_is_corrected(visit, no_camera):
    page = visit(no_camera, f"#match={played('Ann Bo', (20, 8)).id}", **PHONE)
    tap(page, "Correct…")
    expect(page.get_by_label("Innings")).to_have_value("20")
    page.get_by_label("Points").fill("1")
    tap(page, "Save")
    expect(page.locator("#toast")).to_contain_text("high run")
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
    expect(page.locator("#more")).to_contain_text("not in the players' records")
    tap(page, "Menu", "Club")
    with page.expect_download() as download:
        go(page, "Save a backup")
    page.locator("input[type=file]").set_input_files(download.value.path())
    expect(page.locator("main").get_by_role("status")).to_have_text("0 matches were added.")
    assert len(list(listings())) == 2


def test_a_paper_result_finds_its_competition(visit, no_camera):
    save_competition(RoundRobin("a", "Cup", "libre", (Entrant("Ann", 30), Entrant("Bo", 50))))
    page = visit(no_camera, "#paper", **PHONE)
    page.get_by_label("Game").select_option("libre")
    typed = {"Player 1": "Bo", "Player 2": "Ann", "Points: Bo": "44", "Points: Ann": "30", "Innings": "28"}
    for label, value in typed.items():
        page.get_by_label(label, exact=True).fill(value)
    tap(page, "Save", "Yes, for Cup")
    expect(page.get_by_role("link", name="Bo 44/50 – Ann 30/30 ★")).to_be_visible()
    expect(page.get_by_text("Final standings")).to_be_visible()


def test_an_empty_cell_among_the_runs_is_not_dropped(visit, no_camera):
    page = visit(no_camera, "#paper", **PHONE)
    page.get_by_label("Game").select_option("libre")
    tap(page, "Runs")
    for runs in (("3,,,7", "\t2\t\t4"), ("3, 0; -\t7", " 0 2. 0  4. ")):
        for side, text in enumerate(runs):
            page.locator(f"[name=runs{side}]").fill(text)
        tap(page, "Save")
        expect(page.get_by_text("0 for an inning with no point" if ",," in runs[0] else "2.500").first).to_be_visible()
    assert load(1).match.as_json()["innings"] == [[3, 0, 0, 7], [0, 2, 0, 4]]


def test_a_corrected_handicap_limits_a_run_and_is_offered_for_the_next_match(visit, no_camera):
    page = visit(no_camera, "#hand", **PHONE)
    page.get_by_label("Game").select_option("libre")
    typed = {"Player 1": "Ann", "Player 2": "Bo", "Points to make: Ann": "10", "Points to make: Bo": "6"}
    for label, text in typed.items():
        page.get_by_label(label, exact=True).fill(text)
    tap(page, "Start the match", "Names and rules")
    page.get_by_role("dialog").get_by_label("make: Ann").fill("30")
    tap(page, "Save", "Run…")
    expect(page.locator("dialog [name=points]")).to_have_attribute("max", "30")
    page.keyboard.press("Escape")
    page.evaluate("location.hash = 'paper'")
    expect(page.locator("[name=target0]")).to_have_value("30")


def test_back_keeps_a_result_that_is_being_typed(visit, no_camera):
    save_competition(RoundRobin("a", "Cup", "libre", (Entrant("Ann"), Entrant("Bo"))))
    page = visit(no_camera, "#competitions", **PHONE)
    go(page, "Cup")
    tap(page, "Type in")
    for label, number in {"Points: Ann": "9", "Points: Bo": "10", "Innings": "20"}.items():
        page.get_by_label(label).fill(number)
    page.evaluate("history.back()")
    page.keyboard.press("Escape")
    tap(page, "Save")
    expect(page.locator(".standings tr").nth(1)).to_contain_text("1Bo12")


def test_a_pair_says_who_of_them_is_still_playing(visit, no_camera):
    save_competition(RoundRobin("a", "Cup", "libre", tuple(map(Entrant, ("Ann", "Bo", "Cy", "Di")))))
    page, hall = visit(no_camera, "#competition=a", **PHONE), visit(no_camera, "#competition=a", **PHONE)
    tap(page, "Ann – Di")
    expect(hall.get_by_role("button", name="Still playing: Ann")).to_have_count(2)
    expect(hall.get_by_role("button", name="Cy – Bo")).not_to_contain_text("Still playing")


def test_a_pair_that_starts_a_new_match_is_asked_about_the_competition_and_one_gives_up(visit, no_camera):
    save_competition(RoundRobin("a", "Cup", "libre", (Entrant("Ann", 10), Entrant("Bo", 60)), {"innings": 2}))
    page = visit(no_camera, "#hand", **PHONE)
    page.get_by_label("Game").select_option("libre")
    page.get_by_label("Player 1", exact=True).fill("Ann")
    page.get_by_label("Player 2", exact=True).fill("Bo")
    tap(page, "Start the match", "Yes, for Cup")
    expect(page.locator("#scores")).to_contain_text("Inning 1 of 2")
    tap(page, "Point", "Miss", "Miss")
    expect(page.locator("#scores")).to_contain_text("Last inning")
    tap(page, "Correct…")
    tap(page, "Ann gives up")
    expect(page.locator("#scores p")).to_have_text(["Gave up10% of 10", "Winner0% of 60"])
    tap(page, "Standings")
    expect(page.locator(".standings tr").nth(1)).to_contain_text("1Bo12")
    played("Ann Bo", (3, 4))
    page.evaluate("location.hash = 'matches'")
    page.get_by_role("searchbox").fill("cup")
    expect(page.locator(".row strong")).to_have_text(["Ann 1 of 10 – Bo 0 of 60"])
    expect(page.locator(".row small")).to_contain_text("Given up, so won by Bo")
    assert "Gave up" in page.request.get(urljoin(page.url, "/page/matches/1/download/report")).text()
    assert load(1).match.as_json()["given_up_by"] == 0
    store(innings("w+"), Origin())
    for search, count in (("unfinished", 1), ("Ed", 0)):
        page.get_by_role("searchbox").fill(search)
        expect(page.locator(".row strong")).to_have_count(count)


@pytest.mark.parametrize(("answer", "table"), [("Start the match", 1), ("At another table", 2)])
def test_a_fixture_from_the_form_goes_to_the_table_that_the_players_choose(visit, answer, table):
    save_competition(RoundRobin("a", "Cup", "libre", (Entrant("Ann", 10), Entrant("Bo", 60))))
    session = Session(None, Plan(resumed=store(innings("w+", players=("Cy", "Di")), Origin())))
    page = visit(session, "#hand", **PHONE)
    page.get_by_label("Game").select_option("libre")
    page.get_by_label("Player 1", exact=True).fill("Bo")
    page.get_by_label("Player 2", exact=True).fill("Ann")
    tap(page, "Start the match", "Yes, for Cup", answer)
    expect(page.locator("#scores h2")).to_have_text(["Bo", "Ann"])
    assert (load(2).filing.competition, load(2).match.setup.targets) == ("a", (60, 10))
    assert session.snapshot.match_id == 3 - table


def test_forgotten_runs_are_entered_whole(visit):
    page = visit(Session(None, Plan(resumed=store(innings(""), Origin()))), **PHONE)

    def run_of(points, *names):
        tap(page, *names, "Run…")
        page.get_by_label("Points before the miss").fill(str(points))
        tap(page, "Save")

    tap(page, "Miss", "Correct…", "Foul")
    run_of(12, "Correct…")
    run_of(4)
    run_of(7, "Add a shot")
    expect_scores(page, 19, 4)
    expect(page.locator(".chips button")).to_have_text(["112", "24", "37"])
    assert load(1).match.calls[0].foul is None


def test_a_round_robin_stays_without_the_targets_that_were_emptied(visit, no_camera):
    played("Ann Bo", (20, 10))
    page = visit(no_camera, "#plan-competition", **PHONE)
    page.get_by_label("Game").select_option("libre")
    page.locator("[name=title]").fill("Cup")
    tap(page, "Ann", "Bo")
    for name, usual in (("Ann", "25"), ("Bo", "13")):
        expect(target := page.get_by_label(f"Points to make: {name}")).to_have_value(usual)
        target.fill("")
    tap(page, "Save", "Change")
    expect(page.get_by_label("Points to make: Ann")).to_have_value("")
    tap(page, "Save")
    expect(page.locator(".fixtures button").first).to_have_text("▶ Ann – Bo")


def test_one_player_gives_up_on_paper_and_another_does_not_come(visit, no_camera):
    save_competition(RoundRobin("a", "Cup", "libre", (Entrant("Ann", 10), Entrant("Bo", 10), Entrant("Cy", 10))))
    page = visit(no_camera, "#competition=a", **PHONE)
    page.locator(".row", has_text="Bo").filter(has_text="Cy").get_by_role("button", name="Type in").tap()
    page.get_by_label("Who started").select_option(index=1)
    for label, number in {"Points: Bo": "9", "Points: Cy": "1", "Innings": "4"}.items():
        page.get_by_label(label).fill(number)
    page.get_by_label("Gave up: Bo").check()
    tap(page, "Save")
    expect(page.locator(".standings tr").nth(1)).to_contain_text("1Cy12")
    page.locator(".row", has_text="Ann").filter(has_text="Cy").get_by_role("button").first.tap()
    tap(page, "End or give up…")
    tap(page, "Ann gives up")
    expect(page.get_by_role("button", name="Undo")).to_contain_text("Gave up")
    for name in ("report", "json", "csv"):
        assert page.request.get(urljoin(page.url, f"/page/matches/2/download/{name}")).ok
    tap(page, "Standings")
    expect(page.locator(".standings tr").nth(1)).to_have_text("1Cy24140.25010")


def test_a_month_finds_its_matches_and_the_averages_save_as_a_table(visit, no_camera):
    played("Ann Bo", (20, 10))
    page = visit(no_camera, "#matches", **PHONE)
    for search, count in (
        ("september", 1),
        ("Sep", 0),
        ("Sep 1, 2026", 1),
        ("9 sept", 0),
        ("1 sept", 1),
        ("october", 0),
    ):
        page.get_by_role("searchbox").fill(search)
        expect(page.locator(".row strong")).to_have_count(count)
    page.evaluate("location.hash = 'players'")
    expect(page.locator("article")).to_have_count(2)
    with page.expect_download() as saved:
        go(page, "CSV")
    rows = list(csv.DictReader(saved.value.path().read_text("utf-8-sig").splitlines()))
    assert [(each["Player"], float(each["Average"])) for each in rows] == [("Ann", 1), ("Bo", 0.5)]


def test_a_high_average_is_whole_on_a_tablet(visit, no_camera):
    played("Ann Bo", (400, 300))
    page = visit(no_camera, "#match=1", viewport={"width": 1024, "height": 768})
    cell = page.locator("#standing td", has_text="20.000")
    assert cell.evaluate("each => each.scrollWidth - each.clientWidth") == 0


def test_giving_up_does_not_drop_a_shot_that_came_while_the_players_chose(visit, no_camera):
    save_competition(RoundRobin("a", "Cup", "libre", (Entrant("Ann"), Entrant("Bo"))))
    page = visit(no_camera, "#competition=a", **PHONE)
    page.locator(".fixtures button").first.tap()
    tap(page, "Point", "End or give up…")
    other = visit(no_camera, "", **PHONE)
    tap(other, "Point")
    expect_scores(page, 2, 0)
    tap(page, "Bo gives up")
    expect(page.locator("#toast")).not_to_be_empty()
    assert (load(1).match.sheet.scores, load(1).match.is_over) == ((2, 0), False)
