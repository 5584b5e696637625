import json
import os
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import av
import pytest

from referee.exports.video.overlay import Overlay
from referee.scoring.recording import VideoScorer
from referee.storage.archive import first_scored
from tests.exports.matches import SAMPLE, stroke
from vision.pipeline import Pipeline
from vision.video.footage import Footage


def files():
    return sorted(path.name for path in Path().iterdir())


def test_every_output_is_saved_and_the_match_is_kept_for_review(score, videos):
    ran = score(*videos("a.mp4"), "--json", "o.json", "--csv", "o.csv", "--report", "o.html", "--video", "o.mp4")
    assert ran.status == 0
    assert files() == ["a.mp4", "o.csv", "o.html", "o.json", "o.mp4"]
    assert first_scored([Path("a.mp4")]).match.as_json() == json.loads(Path("o.json").read_text())


def test_a_forgotten_out_costs_no_video_but_an_earlier_result_is_replaced(score, videos):
    first, second = videos("a.mp4", "b.mp4")
    for option in ("--json", "--video"):
        assert "a.mp4 is a video or photo, and would be overwritten" in score(option, first, second).last_error
    assert [score(first, "--to", "0.5", "--video", "o.mp4").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("name", ["backup.zip", "matches.sqlite"])
def test_a_result_replaces_no_backup_or_database(score, videos, name):
    Path(name).write_text("kept")
    assert "may hold matches" in score(*videos("a.mp4"), "--json", name).last_error
    assert Path(name).read_text() == "kept"


@pytest.mark.parametrize(
    ("slip", "remedy"), [("--csv --tournament", "Give a file name"), ("--players Ann, Bo", "only commas between")]
)
def test_a_word_in_the_wrong_place_is_named(score, videos, slip, remedy):
    assert remedy in score(*videos("a.mp4"), *slip.split()).last_error


def test_one_video_can_be_saved_into_a_folder(score, videos):
    assert score(*videos("a.mp4"), "--to", "0.5", "--json", "results/").status == 0
    assert Path("results/a.json").is_file()


def test_crokinole_is_saved_in_its_notation(score):
    ran = score(SAMPLE.with_stem("crokinole-overhead"), "--to", "1", "--players", "Ann,Bo", "--cmn", "o.cmn")
    assert ran.status == 0
    assert json.loads(Path("o.cmn").read_text())["match"]["teams"][1] == {"players": [{"name": "Bo"}]}


def test_a_second_match_has_files_of_its_own(score, videos, monkeypatch):
    def finish(self):
        return [stroke(at_s, "red white") for at_s in (1, 4)]

    monkeypatch.setattr(Pipeline, "see", lambda self, frame: [])
    monkeypatch.setattr(Pipeline, "finish", finish)
    alone = "--game", "libre", "--players", "Ann", "--target", 1
    assert score(*videos("a.mp4"), *alone, "--json", "o.json", "--video", "o.mp4", "--to", "5").status == 0
    assert [json.loads(Path(name).read_text())["shots"][0]["start"] for name in ("o.json", "o-2.json")] == [1, 4]
    with av.open("o.mp4") as first, av.open("o-2.mp4") as second:
        assert [first.duration / 1e6, second.duration / 1e6] == pytest.approx([2, 3], abs=0.2)
    assert "o-2.json is from an earlier time" in score("a.mp4", "--game", "libre", "--json", "o.json").err


def test_ctrl_c_keeps_the_shots_called_so_far(score, videos, monkeypatch):
    whole = Footage.frames

    def frames(self, stillness):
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
    Path("o.json").write_text("complete")
    assert "Saved o (2).json" in score("a.mp4", "--json", "o.json").out
    assert Path("o.json").read_text() == "complete"


def test_what_a_killed_run_left_is_cleared_by_the_next(score, videos):
    Path(".o.123.part.json").write_text("{")
    score(*videos("a.mp4"), "--to", "0.5", "--json", "o.json")
    assert files() == ["a.mp4", "o.json"]


def test_ctrl_c_before_any_shot_leaves_an_earlier_result(score, videos, monkeypatch):
    def frames(self, stillness):
        raise KeyboardInterrupt

    monkeypatch.setattr(Footage, "frames", frames)
    Path("o.json").write_text("earlier")
    assert score(*videos("a.mp4"), "--json", "o.json").status == 130
    assert Path("o.json").read_text() == "earlier"


def test_a_file_that_is_opened_during_the_scoring_costs_no_result(score, videos, monkeypatch):
    def replace_unless_held(part, path):
        if path.name == "o.csv":
            raise PermissionError(13, "Access is denied")
        return part.rename(path)

    Path("o.csv").write_text("earlier")
    monkeypatch.setattr(Path, "replace", replace_unless_held)
    ran = score(*videos("a.mp4"), "--to", "1", "--csv", "o.csv", "--report", "o.html")
    assert (ran.status, Path("o.csv").read_text()) == (1, "earlier")
    assert "is open in another program, or is read-only, so the result is in o (2).csv" in ran.last_error
    assert files() == ["a.mp4", "o (2).csv", "o.csv", "o.html"]


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows keeps an open file from being replaced")
def test_a_file_that_excel_has_open_is_refused_before_the_work(score, videos):
    import _winapi

    Path("o.csv").write_text("earlier")
    share_only_reading = 1
    held = _winapi.CreateFile("o.csv", _winapi.GENERIC_WRITE, share_only_reading, 0, _winapi.OPEN_EXISTING, 0, 0)
    ran = score(*videos("a.mp4"), "--csv", "o.csv")
    _winapi.CloseHandle(held)
    assert (ran.status, ran.out) == (1, "")
    assert "o.csv is open in another program" in ran.last_error


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_costs_only_its_own_file(score, videos):
    ran = score(*videos("a.mp4"), "--to", "1", "--json", "/dev/full", "--csv", "o.csv")
    assert (ran.status, files()) == (1, ["a.mp4", "o.csv"])
    assert ran.last_error.startswith("/dev/full could not be written: No space left on device. Free some space")


@pytest.mark.parametrize("failing", [(Overlay, "draw"), (VideoScorer, "_enter")], ids=["drawing", "scoring"])
def test_an_error_leaves_no_decoder_for_python_to_wait_for_at_exit(score, videos, monkeypatch, failing):
    monkeypatch.setattr(*failing, lambda *_: 1 / 0)
    monkeypatch.setattr("vision.video.footage.READ_AHEAD_PIXELS", 0)
    before = set(threading.enumerate())
    with pytest.raises(ZeroDivisionError) as _kept_with_its_frames:
        score(*videos("a.mp4"), "--to", "1", "--video", "o.mp4")
    assert set(threading.enumerate()) <= before


def test_failing_to_keep_the_match_is_only_a_warning(score, videos, monkeypatch):
    monkeypatch.setenv("REFEREE_HOME", *videos("a.mp4"))
    ran = score("a.mp4", "--to", "1")
    assert ran.status == 0
    assert "was not kept for `referee review`" in ran.last_error


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--video", "a.mp4"], 1, "is an input"),
        (["--csv", "said.csv", "--announcements", "said.csv"], 1, "is an input"),
        (["--cmn", "o.cmn"], 1, "Crokinole Match Notation cannot hold"),
        (["--report", "o" * 300], 1, "cannot be used"),
        (["--announcements", "."], 1, "is a folder"),
        (["--video", "o.avi"], 2, "ends in .mp4"),
        (["--listen", "nl", "--announcements", "said.csv"], 2, "either this or --announcements"),
        (["--players", "A" * 61], 2, "60 letters at most"),
        (["--players", "Rene\u0301,Ren\u00e9"], 2, "--players"),
        (["b.mp4", "--announcements", "said.csv"], 1, "cannot serve several videos"),
        (["--jobs", "0"], 2, "--jobs"),
    ],
)
def test_refusals_come_before_the_work(score, videos, arguments, status, cause):
    Path("said.csv").write_text("direct")
    ran = score(*videos("a.mp4"), *arguments)
    assert (ran.status, ran.out) == (status, "")
    assert cause in ran.last_error
    assert files() == ["a.mp4", "said.csv"]


def test_a_plain_run_outlives_a_closed_pipe_and_loads_no_exporter(videos):
    code = "import sys, referee.cli.main\ntry: referee.cli.main.main()\nfinally: print(*sys.modules, file=sys.stderr)"
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-c", code, "score", *videos("a.mp4"), "--json", "o.json"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True, check=True)
    os.close(writer)
    assert len(json.loads(Path("o.json").read_text())["shots"]) == 1
    assert "referee.exports.formats" in done.stderr.split()
    assert not {"jinja2", "distributed", "referee.exports.video"} & set(done.stderr.split())
