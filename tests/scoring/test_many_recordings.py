import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import LocalCluster

from referee.exports.formats import Format
from referee.scoring import job as job_module
from referee.scoring.job import Job, Outcome
from referee.scoring.processes import run_in_processes
from referee.scoring.receipts import Receipt
from referee.scoring.settings import Settings
from referee.storage.files import save_json
from referee.storage.profiles import profile_path
from tests.exports.matches import SAMPLE

BRIEFLY = ("--to", "0.5")


def shot_counts():
    return {path.name: len(json.loads(path.read_text())["shots"]) for path in Path("out").glob("*.json")}


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_one_bad_file_does_not_stop_the_rest(score, videos, jobs):
    Path("bad.mp4").write_text("no video")
    ran = score("bad.mp4", *videos("a.mp4"), "--json", "out", "--jobs", jobs)
    assert ran.status == 1
    assert ran.last_error.startswith("1 of 2 videos failed. bad.mp4")
    assert "is not a video" in ran.last_error
    assert "white, red" in ran.out
    assert shot_counts() == {"a.json": 1}


def test_a_fault_in_the_referee_does_not_stop_the_rest(score, monkeypatch):
    monkeypatch.setattr(job_module, "VideoScorer", lambda paths, options: 1 / 0)
    ran = score("a.mp4", "b.mp4")
    assert ran.last_error.startswith("2 of 2 videos failed. The first was a.mp4: Scoring broke off (ZeroDivisionError")


class Fatal:
    """Ends the process that unpickles it, as a crash in a decoder would."""

    def __reduce__(self):
        return os._exit, (9,)


@pytest.mark.slow
def test_a_process_that_dies_costs_only_its_own_job():
    outcomes = []
    jobs = [Job((Path("a.mp4"),), Fatal(), {}), Job((Path("missing.mp4"),), Settings(), {})]
    run_in_processes(jobs, 1, outcomes.append)
    assert "ended with status 9" in outcomes[0].failure
    assert "does not exist" in outcomes[1].failure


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
    Receipt(job).leave(Outcome(job))
    assert Receipt(job).already_done()
    save_json(profile_path("club"), {"changed": True})
    assert Receipt(job).already_done() is None


def test_a_video_that_grew_while_it_was_scored_is_not_done():
    job = Job((Path("a.mp4"),), Settings(), {Format.JSON: Path("a.json")})
    Path("a.mp4").write_text("half")
    receipt = Receipt(job)
    Path("a.mp4").write_text("half, and the rest")
    receipt.leave(Outcome(job))
    assert receipt.already_done()
    assert not Receipt(job).already_done()


def test_a_skipped_file_repeats_its_warnings(score, videos):
    words = (*videos("a.mp4", "b.mp4"), "--json", "out", *BRIEFLY)
    first, second = score(*words), score(*words)
    assert second.out.count("already done") == 2
    assert "b.mp4: Warning: no shot was seen" in second.err
    assert second.err == first.err


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.usefixtures("heeding_ctrl_c")
def test_ctrl_c_stops_every_process_and_only_finished_files_count_as_done(videos):
    words = [*videos("a.mp4"), SAMPLE, "--json", "out", "--jobs", "2"]
    with subprocess.Popen(
        [sys.executable, "-m", "referee", "score", *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        assert any(line.startswith("Saved") for line in process.stdout)
        os.killpg(process.pid, signal.SIGINT)
        _, errors = process.communicate()
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert f"{SAMPLE}: Stopped before the end" in errors
    assert [path.name for path in Path("out").glob(".*")] == [".a.json.done"]


def test_a_cluster_gives_the_same_results(score, videos):
    Path("bad.mp4").write_text("no video")
    words = ("bad.mp4", *videos("a.mp4"), "--json", "out", "--report", "out")
    with LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    ) as cluster:
        ran = score(*words, "--cluster", cluster.scheduler_address)
    assert ran.status == 1
    assert "is not a video" in ran.last_error
    assert shot_counts() == {"a.json": 1}
    assert "a.mp4: already done" in score(*words).out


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
