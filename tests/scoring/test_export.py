import json
import re
from functools import partial
from pathlib import Path

import av
import pytest

import referee
from referee.games.kikkeren.annotations import Announced
from referee.games.kikkeren.figures import Figure
from referee.match.entries import Said
from referee.storage.archive import club_matches, first_scored
from referee.storage.matches import Origin, append, store
from tests.exports.matches import kikkeren


@pytest.fixture
def export(run):
    return partial(run, "export")


def test_a_corrected_match_has_every_result_and_outlives_a_new_scoring(score, export, videos):
    score(*videos("a.mp4"), "--players", "Ann,Bo")
    append(first_scored([Path("a.mp4")]), [Said(0, (Announced(Figure.DIRECT),))])
    assert "`referee export 1` has them" in score("a.mp4", "--players", "Ann,Bo").err
    export("a.mp4", "--json", "o.json", "--csv", "o.csv", "--report", "o.html", "--video", "o.mp4", "--language", "nl")
    assert json.loads(Path("o.json").read_text())["scores"] == [1, 0]
    assert "Ann, Direct: wit, rood. Punt." in Path("o.html").read_text(encoding="utf-8")
    with av.open("o.mp4") as video:
        assert video.streams.video[0].frames > 50
    assert [referee.open_match(each).scores for each in ("a.mp4", 1, 2, None)] == [(1, 0), (1, 0), (0, 0), (0, 0)]
    assert [match.id for match in club_matches()] == [1]


def test_a_shot_is_saved_slowed_also_after_its_video_has_moved(score, export, videos):
    score(*videos("a.mp4"))
    Path("a.mp4").rename("b.mp4")
    export("b.mp4", "--json", "o.json")
    export("1", "--shot", "1", "--clip", "o.mp4")
    (shot,) = json.loads(Path("o.json").read_text())["shots"]
    with av.open("o.mp4") as clip:
        assert clip.duration / 1e6 > 2.5 * (shot["end"] - shot["start"])


def test_a_match_without_a_recording_has_all_but_a_video(export):
    store(kikkeren(), Origin())
    assert re.search("Ann 1, Bo 1 +Unfinished", export("--list").out)
    assert "was not recorded" in export("1", "--video", "o.mp4", "--report", "results/").last_error
    assert Path("results/match-1.html").is_file()


@pytest.mark.parametrize(("which", "cause"), [([], "No match has been stored"), (["7"], "no match number 7")])
def test_a_match_that_is_not_there_is_refused(export, which, cause):
    assert cause in export(*which, "--json", "o.json").last_error


def test_no_result_replaces_a_list_of_announcements(run, export, videos):
    Path("a.csv").write_text("Direct")
    run("score", *videos("a.mp4"), "--announcements", "a.csv")
    assert "holds announcements" in export("--csv", "a.csv").last_error
    assert Path("a.csv").read_text() == "Direct"
    Path("typo.csv").write_text("time,figure\n0:03,Direct\n0:10,Two Cushons")
    assert "holds announcements" in export("--csv", "typo.csv").last_error


def test_a_format_that_does_not_suit_the_game_costs_no_clip(run, export, videos):
    run("score", *videos("a.mp4"))
    assert export("--cmn", "o.cmn", "--clip", "o.mp4").status == 1
    assert Path("o.mp4").is_file()
