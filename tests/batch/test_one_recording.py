import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import av
import pytest

from referee.match import Match
from referee.rules.entries import Seen
from referee.scoring import Scoring
from referee.storage.matches import latest_scored
from tests.exports.matches import SAMPLE, stroke
from vision.footage import Footage


def files():
    return sorted(path.name for path in Path().iterdir())


def test_every_output_is_saved_and_the_match_is_kept_for_review(score, videos):
    ran = score(*videos("a.mp4"), "--json", "o.json", "--csv", "o.csv", "--report", "o.html", "--video", "o.mp4")
    assert ran.status == 0
    assert files() == ["a.mp4", "o.csv", "o.html", "o.json", "o.mp4"]
    assert latest_scored([Path("a.mp4")]).match.as_json() == json.loads(Path("o.json").read_text())


def test_a_forgotten_out_costs_no_video_but_an_earlier_result_is_replaced(score, videos):
    first, second = videos("a.mp4", "b.mp4")
    for option in ("--json", "--video"):
        assert "a.mp4 is a video or photo, and would be overwritten" in score(option, first, second).last_error
    assert [score(first, "--to", "0.5", "--video", "o.mp4").status for _ in range(2)] == [0, 0]


def test_one_video_can_be_saved_into_a_folder(score, videos):
    assert score(*videos("a.mp4"), "--to", "0.5", "--json", "results/").status == 0
    assert Path("results/a.json").is_file()


def test_crokinole_is_saved_in_its_notation(score):
    ran = score(SAMPLE.with_stem("crokinole-overhead"), "--to", "1", "--players", "Ann,Bo", "--cmn", "o.cmn")
    assert ran.status == 0
    assert json.loads(Path("o.cmn").read_text())["match"]["teams"][1] == {"players": [{"name": "Bo"}]}


def test_a_second_match_has_files_of_its_own(score, videos, monkeypatch):
    def run(self, on_event):
        first = self.matches[0]
        self.matches = [Match(first.game, first.scene, first.setup, [Seen(stroke(at_s, "red"))]) for at_s in (1, 4)]
        return self.matches

    monkeypatch.setattr(Scoring, "run", run)
    assert score(*videos("a.mp4"), "--json", "o.json", "--video", "o.mp4", "--to", "5").status == 0
    assert [json.loads(Path(name).read_text())["shots"][0]["start"] for name in ("o.json", "o-2.json")] == [1, 4]
    with av.open("o.mp4") as first, av.open("o-2.mp4") as second:
        assert [first.duration / 1e6, second.duration / 1e6] == pytest.approx([2, 3], abs=0.2)


def test_ctrl_c_keeps_the_shots_called_so_far(score, videos, monkeypatch):
    whole = Footage.frames

    def frames(self):
        for frame in whole(self):
            yield frame
        yield from (replace(frame, time_s=frame.time_s + step / 15) for step in range(1, 30))
        raise KeyboardInterrupt

    monkeypatch.setattr(Footage, "frames", frames)
    ran = score(*videos("a.mp4"), "--json", "o.json", "--report", "o.html", "--video", "o.mp4")
    saved = json.loads(Path("o.json").read_text())
    assert ran.status == 130
    assert len(saved["shots"]) == 1
    assert "stopped" in [warning["kind"] for warning in saved["warnings"]]
    assert files() == ["a.mp4", "o.html", "o.json"]


def test_ctrl_c_before_any_shot_leaves_an_earlier_result(score, videos, monkeypatch):
    def frames(self):
        raise KeyboardInterrupt

    monkeypatch.setattr(Footage, "frames", frames)
    Path("o.json").write_text("earlier")
    assert score(*videos("a.mp4"), "--json", "o.json").status == 130
    assert Path("o.json").read_text() == "earlier"


def test_failing_to_keep_the_match_is_only_a_warning(score, videos, monkeypatch):
    monkeypatch.setenv("REFEREE_HOME", *videos("a.mp4"))
    ran = score("a.mp4", "--to", "1")
    assert ran.status == 0
    assert "was not kept for `referee review`" in ran.last_error


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["--video", "a.mp4"], 1, "is an input"),
        (["--csv", "said.csv", "--announcements", "said.csv"], 1, "is an input"),
        (["--cmn", "o.cmn"], 1, "Crokinole Match Notation cannot hold"),
        (["--report", "o" * 300], 1, "cannot be used"),
        (["--announcements", "."], 1, "is a folder"),
        (["--video", "o.avi"], 2, "ends in .mp4"),
        (["--listen", "nl", "--announcements", "said.csv"], 2, "either this or --announcements"),
        (["--jobs", "0"], 2, "--jobs"),
    ],
)
def test_refusals_come_before_the_work(score, videos, words, status, cause):
    Path("said.csv").write_text("direct")
    ran = score(*videos("a.mp4"), *words)
    assert (ran.status, ran.out) == (status, "")
    assert cause in ran.last_error
    assert files() == ["a.mp4", "said.csv"]


def test_a_plain_run_outlives_a_closed_pipe_and_loads_no_exporter(videos):
    code = "import sys, referee.cli\ntry: referee.cli.main()\nfinally: print(*sys.modules, file=sys.stderr)"
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-c", code, "score", *videos("a.mp4"), "--json", "o.json"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True, check=True)
    os.close(writer)
    assert len(json.loads(Path("o.json").read_text())["shots"]) == 1
    assert "referee.exports.formats" in done.stderr.split()
    assert not {"jinja2", "distributed", "referee.exports.looks", "referee.exports.video"} & set(done.stderr.split())
