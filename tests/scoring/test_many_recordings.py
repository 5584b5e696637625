import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pytest
from distributed import LocalCluster

from referee.exports.formats import Format
from referee.scoring import job as job_module
from referee.scoring.done import DoneMarker
from referee.scoring.job import Job, JobResult
from referee.scoring.planning import videos_in
from referee.scoring.settings import Settings
from referee.storage.files import save_json
from referee.storage.profiles import profile_path

BRIEFLY = ("--to", "0.5")
STAND_IN = sys.executable, Path(__file__).with_name("stand_in.py"), "score"


def shot_counts():
    return {path.name: len(json.loads(path.read_text())["shots"]) for path in Path("out").glob("*.json")}


def test_one_bad_file_does_not_stop_the_rest(score, videos):
    Path("bad.mp4").write_text("no video")
    ran = score("bad.mp4", *videos("a.mp4"), "--json", "out")
    assert ran.status == 1
    assert ran.last_error.startswith("1 of 2 videos failed. bad.mp4")
    assert "is not a video" in ran.last_error
    assert "white, red" in ran.out
    assert shot_counts() == {"a.json": 1}


def test_a_fault_in_the_referee_does_not_stop_the_rest(score, monkeypatch):
    monkeypatch.setattr(job_module, "VideoScorer", lambda paths, settings: 1 / 0)
    ran = score("a.mp4", "b.mp4")
    assert ran.last_error.startswith("2 of 2 videos failed. The first was a.mp4: Scoring broke off (ZeroDivisionError")


@pytest.mark.slow
def test_a_process_that_dies_costs_only_its_own_job(videos):
    command = [*STAND_IN, *videos("crashing.mp4", "a.mp4"), "missing.mp4", "--json", "out", "--jobs", "2"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "crashing.mp4: Scoring broke off (its process ended with status 9)" in done.stderr
    assert "2 of 3 videos failed" in done.stderr
    assert "white, red" in done.stdout
    assert (done.returncode, shot_counts()) == (1, {"a.json": 1})


def test_finished_files_are_not_done_again_until_something_changes(score, videos):
    Path("bad.mp4").touch()

    def is_skipped(*more):
        return "a.mp4: already done. Unfinished" in score("a.mp4", "bad.mp4", "--json", "out", *BRIEFLY, *more).out

    videos("a.mp4")
    assert not is_skipped()
    assert is_skipped()
    assert not is_skipped("--again")
    Path("out/a.json").write_text("{")
    assert not is_skipped()
    os.utime("a.mp4", (0, 0))
    assert not is_skipped()
    assert not is_skipped("--players", "Ann,Bo")
    assert not is_skipped("--players", "Ann,Bo", "--csv", "out")
    assert is_skipped("--players", "Ann,Bo", "--csv", "out")


def test_a_video_is_not_done_once_its_named_calibration_changes():
    job = Job((Path("a.mp4"),), Settings(calibration="club"), {Format.JSON: Path("a.json")})
    save_json(profile_path("club"), {})
    DoneMarker(job).leave(JobResult(job))
    assert DoneMarker(job).already_done()
    save_json(profile_path("club"), {"changed": True})
    assert DoneMarker(job).already_done() is None


def test_a_video_that_grew_while_it_was_scored_is_not_done():
    job = Job((Path("a.mp4"),), Settings(), {Format.JSON: Path("a.json")})
    Path("a.mp4").write_text("half")
    marker = DoneMarker(job)
    Path("a.mp4").write_text("half, and the rest")
    marker.leave(JobResult(job))
    assert marker.already_done()
    assert not DoneMarker(job).already_done()


def test_a_skipped_file_repeats_its_warnings(score, videos):
    arguments = (*videos("a.mp4", "b.mp4"), "--json", "out", *BRIEFLY)
    first, second = score(*arguments), score(*arguments)
    assert second.out.count("already done") == 2
    assert "b.mp4: Warning: no shot was seen" in second.err
    assert second.err == first.err


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_ctrl_c_stops_every_process_and_only_finished_files_count_as_done(videos):
    command = [*STAND_IN, *videos("a.mp4", "endless.mp4"), "--json", "out", "--jobs", "2"]
    with subprocess.Popen(command, stdout=PIPE, stderr=PIPE, text=True, start_new_session=True) as process:
        try:
            assert any(line.startswith("Saved") for line in process.stdout)
            assert any("under way" in line for line in process.stderr)
            os.killpg(process.pid, signal.SIGINT)
            errors = process.stderr.read()  # which ends only when every process has
        except BaseException:
            os.killpg(process.pid, signal.SIGKILL)  # or the endless video would be waited for
            raise
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert "endless.mp4: Stopped before the end" in errors
    assert [path.name for path in Path("out").glob(".*")] == [".a.json.done"]


def test_a_cluster_gives_the_same_results(score, videos):
    Path("bad.mp4").write_text("no video")
    arguments = ("bad.mp4", *videos("a.mp4"), "--json", "out", "--report", "out")
    with LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    ) as cluster:
        ran = score(*arguments, "--cluster", cluster.scheduler_address)
    assert ran.status == 1
    assert "is not a video" in ran.last_error
    assert shot_counts() == {"a.json": 1}
    assert "a.mp4: already done" in score(*arguments).out


def test_a_cluster_without_dask_says_what_to_install(score, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    ran = score("a.mp4", "--cluster", "inproc://none")
    assert ran.status == 1
    assert "cluster extra" in ran.last_error


def test_an_address_that_names_no_scheduler_is_refused(score):
    ran = score("a.mp4", "--cluster", "nonsense://")
    assert ran.status == 1
    assert "No Dask scheduler answers" in ran.last_error


def test_a_folder_is_scored_and_its_rows_name_their_video(score, videos):
    Path("club").mkdir()
    videos("club/b.mp4", "club/a.MOV")
    Path("club/._a.MOV").write_text("what macOS leaves")
    assert score("club", "--csv", "out").status == 0
    assert [
        path.read_text("utf-8-sig").splitlines()[1].split(",")[-2] for path in sorted(Path("out").glob("*.csv"))
    ] == ['"a.MOV"', '"b.mp4"']


def test_a_format_that_does_not_suit_a_game_costs_no_other(score, videos):
    ran = score(*videos("a.mp4"), "--json", "out/", "--cmn", "out")
    assert "cannot hold" in ran.last_error
    assert shot_counts() == {"a.json": 1}


@pytest.mark.parametrize(
    ("given", "joined"), [("p10 p11 p9", "p9 p10 p11"), ("p2 p1", "p2 p1"), ("a/p2 b/p1", "a/p2 b/p1"), ("Z a", "Z a")]
)
def test_parts_keep_their_order_unless_a_shell_has_sorted_their_numbers_as_text(given, joined):
    assert videos_in([*map(Path, given.split())]) == [*map(Path, joined.split())]


def test_the_parts_in_a_folder_are_joined_by_their_numbers_and_found_again_by_any(score, run, videos):
    Path("parts").mkdir()
    videos("parts/deel 10.mp4", "parts/Deel 9.mp4", "parts/deel 11.mp4")
    assert [path.stem for path in videos_in([Path("parts")])] == ["Deel 9", "deel 10", "deel 11"]
    assert score("parts", "--join", *BRIEFLY, "--json", "out/").status == 0
    assert Path("out/Deel 9.json").is_file()
    assert run("export", "parts/deel 10.mp4", "--json", "again.json").status == 0


def test_a_result_beside_its_video_is_not_taken_for_announcements(score, videos):
    Path("a.TXT").write_text("Direct")
    arguments = *videos("a.mp4", "b.mp4"), "--announcements", ".", "--csv", ".", "--again"
    assert [score(*arguments).status for _ in range(2)] == [0, 0]
    assert "Player 1 1" in score(*arguments).out


def test_a_warning_names_the_other_video_whose_results_are_replaced(score, videos):
    Path("mon").mkdir(), Path("tue").mkdir()
    monday, tuesday = videos("mon/final.mp4", "tue/final.mp4")
    warnings = [score(each, *BRIEFLY, "--json", "out/", "--again").err for each in (monday, monday, tuesday)]
    assert ["replace the results" in each for each in warnings] == [False, False, True]


def test_a_mistyped_folder_of_announcements_is_said_to_be_missing(score, videos):
    assert "saidd does not exist" in score(*videos("a.mp4", "b.mp4"), "--announcements", "saidd").last_error
