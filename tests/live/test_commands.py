"""`referee live`, `calibrate` and `review`, as they are typed."""

import json
import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from referee.storage.matches import Origin, store
from referee.storage.profiles import load_profile
from referee.web.server import Server
from tests.exports.matches import kikkeren
from tests.live.staging import CROKINOLE, KIKKEREN, PATIENCE_S, SAMPLES, excerpt, until
from vision.video.sources.camera import cameras

needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")


@contextmanager
def serving(*arguments):
    """Gives the process, and a client that has opened the address which it printed."""
    command = [sys.executable, "-m", "referee", *arguments, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            url = next(found[0] for line in process.stderr if (found := re.search(r"http://127\S+", line)))
            with httpx.Client(base_url=url.partition("?")[0], timeout=PATIENCE_S, trust_env=False) as client:
                client.get(url).raise_for_status()
                yield process, client
        finally:
            process.kill()


def match_with(client, shots):
    return until(lambda: len((match := client.get("/api/match").json())["shots"]) >= shots and match)


def say(client, number, annotations):
    revision = client.get("/page/state").json()["match"]["revision"]
    client.post(
        "/page/matches/1/annotate", json={"revision": revision, "number": number, "annotations": annotations}
    ).raise_for_status()


@pytest.mark.slow
@pytest.mark.parametrize("command", [[], ["live"]])
def test_without_a_camera_the_start_page_opens_and_a_match_by_hand_can_be_resumed(command):
    if command and cameras():
        pytest.skip("this computer has a camera")
    with serving(*command) as (_, client):
        lineup = {"game": "libre", "players": ["Ann"], "by_hand": True, "current": None}
        client.post("/page/matches", json=lineup).raise_for_status()
    with serving("live", "--resume") as (_, client):
        assert client.get("/api/match").json()["game"] == "libre"


@pytest.mark.slow
def test_after_kill_9_resume_has_it_all_and_goes_on(tmp_path):
    video = excerpt(CROKINOLE, 9, tmp_path / "match.mp4")
    with serving("live", video, "--players", "Ann,Bo") as (_, client):
        match_with(client, 1)
        allowed = [{"kind": "foul", "fields": {"called": False}}, {"kind": "confirmed"}]
        say(client, 0, allowed)
        before = client.get("/api/match").json()
    with serving("live", "--resume") as (_, client):
        after = match_with(client, 2)
    assert before["shots"][0]["reason"] == "the players allowed it"
    assert "the referee was away" in after["warnings"][0]["text"]
    assert after["shots"][0] == before["shots"][0]
    assert (after["sides"], [shot["side"] for shot in after["shots"]]) == (["Ann", "Bo"], [0, 1])


@pytest.mark.slow
@needs_signals
@pytest.mark.usefixtures("heeding_ctrl_c")
def test_review_scores_a_recording_once_and_keeps_what_is_tapped(tmp_path):
    video, saved = excerpt(KIKKEREN, 9, tmp_path / "match.mp4"), tmp_path / "match.json"
    with serving("review", video) as (_, client):
        assert client.get("/api/match").json()["scores"] == [0, 0]
        say(client, 0, [{"kind": "announced", "fields": {"figure": "direct"}}])
    moved = video.rename(tmp_path / "final.mp4")
    with serving("review", moved, "--players", "Ann,Bo", "--json", saved, "--lan") as (process, client):
        assert client.get("/page/matches/1/replay/0").headers["content-type"] == "video/mp4"
        assert httpx.get(client.base_url, trust_env=False).status_code == 401
        process.send_signal(signal.SIGINT)
        summary, _ = process.communicate(timeout=PATIENCE_S)
    assert (process.returncode, summary) == (0, f"Unfinished: Ann 1, Bo 0.\nSaved {saved}\n")
    assert json.loads(saved.read_text())["scores"] == [1, 0]


def test_a_profile_is_saved_listed_and_removed(run):
    assert "Saved as" in run("calibrate", SAMPLES / "crokinole-board.jpg", "--name", "club").out
    assert load_profile("club").calibration.game.name == "crokinole"
    assert re.search(r"club +crokinole", run("calibrate", "--list").out)
    assert "on which Libre is not played" in run("live", CROKINOLE, "--calibration", "club", "--game", "libre").err
    run("calibrate", "--remove", "club")
    assert run("calibrate", "--list").out == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["live", "missing.mp4", "--port", 0], "missing.mp4 does not exist"),
        (["live", "--resume"], "no match to resume"),
        (["live", KIKKEREN, "--resume"], "no match to resume on this camera"),
        (["live", KIKKEREN, "--calibration", "club"], 'No calibration is called "club"'),
        (["calibrate", KIKKEREN, "--name", "../club"], "That name cannot be used"),
        (["calibrate", "--remove", "club"], 'No calibration is called "club"'),
        (["review", "missing.mp4", "--port", 0], "missing.mp4 does not exist"),
        (["review", KIKKEREN, "--json", KIKKEREN], "is an input"),
    ],
)
def test_unusable_input_is_refused_with_its_cause(run, arguments, cause):
    done = run(*arguments)
    assert (done.status, cause in done.last_error) == (1, True)


@pytest.mark.parametrize(
    "arguments", [["calibrate"], ["calibrate", KIKKEREN, "--list"], ["live", "--listen", "en", "--announcements", "a"]]
)
def test_wrong_usage_exits_with_2(run, arguments):
    assert run(*arguments).status == 2


@pytest.mark.parametrize("first_is_lan", [False, True])
@pytest.mark.parametrize("options", [[], ["--lan"]])
def test_a_port_that_another_referee_has_is_refused(run, first_is_lan, options):
    with Server(0, lan=first_is_lan) as first:
        assert "is in use" in run("review", "missing.mp4", "--port", httpx.URL(first.url()).port, *options).last_error


def test_resuming_on_a_stream_asks_for_its_address(run):
    store(kikkeren(), Origin("rtsp://camera.test"))
    assert "Give it again" in run("live", "--resume").last_error
