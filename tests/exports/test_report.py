import re
from html.parser import HTMLParser

from referee.exports.match_video import MatchWithVideo
from referee.exports.report.chart import chart_of
from referee.exports.report.page import report
from referee.games import GAMES
from referee.match.entries import Added, Seen
from referee.match.match import Match
from referee.match.setup import Setup
from referee.match.trajectories import trajectory_mm
from referee.surfaces.diagram import order_labels
from referee.surfaces.registry import surface_of
from tests.exports.matches import TABLE, kikkeren, statistics, stroke
from vision.events import Contact, Notice, Shot, Trail


class Page(HTMLParser):
    def __init__(self, match, source_name="match.mp4", language="en"):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(report(MatchWithVideo(match, video_name=source_name), language))

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def all(self, tag):
        return [attributes for name, attributes in self.elements if name == tag]


def test_flagged_shots_come_first_and_each_shot_has_its_diagram_and_reason():
    page = Page(kikkeren())
    assert [article["id"] for article in page.all("article")] == ["shot-3", "shot-1", "shot-2"]
    assert [line["points"] for line in page.all("polyline")] == ["-600,0 600,0"] * 3
    assert "Bo, One Cushion: red, cushion, white. Point." in page.text
    assert "Please check: a player hid the balls." in page.text


def test_the_page_needs_no_other_file():
    page = Page(kikkeren())
    links = [value for _, attributes in page.elements for name, value in attributes.items() if name in ("href", "src")]
    assert links
    assert all(link.startswith(("#", "data:")) for link in links)
    assert not page.all("script")
    assert not re.search(r"url\(|@import", page.text)


def test_what_users_typed_stays_text():
    typed = ('<b id="a">Ann</b>', "</title><i>{{ 7 * 7 }}", "</svg>&amp;.mp4", "<u>line 1</u>")
    match = kikkeren(typed[:2])
    match = match.extended(Notice("announcements", None, typed[3]))
    plain = kikkeren()
    plain = plain.extended(Notice("announcements", None, "line 1"))
    page = Page(match, typed[2])
    assert page.elements == Page(plain).elements
    assert all(text in page.text for text in typed)


def test_statistics_give_success_by_figure():
    ann = statistics(kikkeren(), "Ann")
    assert [ann[label] for label in ("Direct", "Shots that scored", "Frog", "High run")] == [
        "1 of 2",
        "1 of 2",
        "–",
        "1",
    ]


def test_the_report_can_be_in_dutch():
    text = Page(kikkeren(), language="nl").text
    assert "Bo, Eén band: rood, band, wit. Punt." in text
    assert "Tellijst" in text


def test_practice_counts_the_figures_that_shots_fit():
    match = Match(GAMES["kikkeren"], TABLE, Setup(), [Seen(stroke(3, "red white"))])
    assert statistics(match, "Player 1")["Fits Red First"] == "1"
    assert "no figures were announced" in Page(match).text


def test_the_report_gives_the_targets_and_the_format_that_was_played():
    setup = Setup(rules={"target": (100, 30), "tournament": True, "first_to": 3})
    text = Page(Match(GAMES["crokinole"], surface_of(GAMES["crokinole"]).plain_scene, setup)).text
    assert "Points to make: 100 – 30" in text
    assert "so many points: 3" in text
    assert "four rounds" not in text


def test_each_player_of_a_team_has_a_column():
    page = Page(kikkeren(("Ann", "Bo", "Cy", "Di")))
    assert re.search(r"Statistics\s+Ann\s*Bo\s*Cy\s*Di", page.text)


def test_a_match_with_no_shot_and_a_shot_with_no_trail():
    match = Match(GAMES["kikkeren"], TABLE, Setup())
    assert "0 shots" in Page(match).text
    match = match.extended(Added(5.0))
    assert len(Page(match).all("article")) == 1


def test_the_chart_rises_when_a_shot_scores():
    chart = chart_of(kikkeren())
    assert chart.scores == {0: 100, 1: 0}
    first_rises = [float(re.search(r"H([\d.]+)V0", line)[1]) for line in chart.lines]
    assert first_rises[0] < chart.times["0:05"] < chart.times["0:20"] < first_rises[1] < 100


def test_a_trail_turns_at_its_contact_and_not_at_the_nearest_picture():
    trail = Trail("red", (0, 1), ((0, 0), (100, 0)))
    shot = Shot(start_s=0, end_s=1, trails=(trail,), contacts=(Contact(0.5, 0, "red", "cushion", (50, 40)),))
    assert trajectory_mm(shot, "red") == [(0, 0), (50, 40), (100, 0)]
    assert trajectory_mm(shot, "red", until_s=0.4) == [(0, 0)]


def test_contacts_in_one_place_share_a_label():
    contacts = [Contact(0, 0, "yellow", "cushion", (x, 0)) for x in (0, 500, 510)]
    assert order_labels(contacts) == [((0, 0), "1"), ((500, 0), "2,3")]
