"""A browser whose camera is a video file sends it to the referee."""

import stat
import subprocess
import sys

import cv2
import httpx
import numpy as np
import pytest
from playwright.sync_api import expect

from referee.live.plan import Plan
from referee.live.session import Session
from referee.scoring.hints import CalibrationHints
from referee.scoring.recording import VideoScorer
from referee.scoring.settings import Settings
from tests.live.staging import ANN_AND_BO, CROKINOLE, KIKKEREN, program, staged_session, until
from tests.pages.browsing import PHONE, tap

LEAD_S = 4  # in which the referee calibrates
OFF_THIS_COMPUTER = "Object.defineProperty(window, 'isSecureContext', { value: location.protocol === 'https:' });"
AS_SAFARI = """
MediaRecorder = function (stream, { mimeType }) { this.start = (chunkMs) => (window.recording = [mimeType, chunkMs]); };
MediaRecorder.isTypeSupported = (type) => !type.includes("h264");
"""
WAKE_LOCK = """
locks = 0;
const request = async () => (locks++, new EventTarget());
Object.defineProperty(navigator, "wakeLock", { value: isSecureContext ? { request } : null });
"""
LONG_BREAK = """async () => {
  Object.assign(window, { isOnline: false, takes: [] });
  const blob = new Blob([new Uint8Array(62_500)]); // a tenth of a second
  window.MediaRecorder = class {
    static isTypeSupported = () => true;
    start(chunkMs) { this.timer = setInterval(() => this.ondataavailable({ data: blob }), chunkMs); }
    stop() { clearInterval(this.timer); }
  };
  window.fetch = async (url, { method }) => {
    if (!isOnline || method !== "PUT") throw new Error();
    takes.push(new URL(url, location).searchParams.get("began_s"));
    return { ok: true, json: async () => ({}) };
  };
  const { Sender } = await import("/pages/sender.js");
  new Sender("a").record({ active: true, getVideoTracks: () => [{}], getAudioTracks: () => [] });
}"""


def scanned(code):
    picture = cv2.imdecode(np.frombuffer(code.screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    return cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0]


@pytest.fixture
def filming(launch, visit, running, tmp_path):
    """Scans the code on the computer's page, and starts a phone that sees this video."""

    def filming(session, video, to_s, script=""):
        held = f"trim=end={to_s},tpad=start_mode=clone:start_duration={LEAD_S}:stop_mode=clone:stop_duration=30"
        subprocess.run(
            [
                program("ffmpeg"),
                "-v",
                "error",
                "-i",
                video,
                "-vf",
                f"{held},scale=960:-2",
                "-q:v",
                "3",
                path := tmp_path / "camera.mjpeg",
            ],
            check=True,
        )
        fake = (
            "--use-fake-ui-for-media-stream",
            "--use-fake-device-for-media-stream",
            f"--use-file-for-fake-video-capture={path}",
        )
        context = running.enter_context(launch(*fake)).new_context(ignore_https_errors=True, locale="en", **PHONE)
        context.add_init_script(OFF_THIS_COMPUTER + script)
        computer = visit(session, "#phone")
        phone = visit(session, scanned(computer.locator(".code img")), context)
        phone.get_by_role("link", name="Go on").click()
        phone.wait_for_url("https://*/camera?token=*")
        tap(phone, "Start the camera")
        return computer, phone

    return filming


@pytest.mark.parametrize(
    ("video", "to_s", "game"), [(KIKKEREN, 9, "libre"), (CROKINOLE, 9, "crokinole")], ids=["table", "board"]
)
def test_the_calls_are_those_of_score_though_the_connection_is_cut_in_mid_shot(filming, running, video, to_s, game):
    def rulings(match):
        return [(call.side, call.describe().verdict, call.scores) for call in match.calls]

    (scored,) = VideoScorer([video], Settings(players=ANN_AND_BO.players, game=game, to_s=to_s)).run()
    session = running.enter_context(Session(None, Plan(CalibrationHints(game), ANN_AND_BO, starts_at_once=True)))
    computer, phone = filming(session, video, to_s)
    until(lambda: session.snapshot.worker and session.snapshot.worker.is_busy)
    phone.context.set_offline(True)
    expect(computer.locator("#trouble")).to_contain_text("The phone has stopped sending")
    expect(computer.locator("#by-hand")).to_be_visible()
    phone.context.set_offline(False)
    expect(computer.locator(".chips button")).to_have_count(len(scored.calls))
    assert (rulings(session.snapshot.stored.match), session.snapshot.stored.match.notices) == (rulings(scored), [])


def test_a_phone_that_is_stopped_while_it_is_cut_off_still_sends_what_it_has_filmed(filming, running):
    session = running.enter_context(Session(None, Plan(CalibrationHints("libre"), ANN_AND_BO, starts_at_once=True)))
    _, phone = filming(session, KIKKEREN, 9)
    until(lambda: session.snapshot.stored)
    phone.context.set_offline(True)
    phone.wait_for_function("seconds => document.querySelector('video').currentTime > seconds", arg=LEAD_S + 10)
    tap(phone, "Stop the camera")
    expect(phone.locator("#status")).to_contain_text("still to be sent")
    phone.context.set_offline(False)
    expect(phone.locator("#status")).to_be_empty()
    assert until(lambda: session.snapshot.stored.match.calls)


def test_a_phone_shows_its_fit_and_comes_back_by_itself_with_a_warning(filming, no_camera):
    computer, phone = filming(no_camera, KIKKEREN, 0.1)
    expect(phone.locator("#fit circle")).to_have_count(3)
    tap(computer, "Start the match")
    address = phone.url
    phone.goto("about:blank")
    phone.wait_for_timeout(1500)
    phone.goto(address)
    assert "gave no picture" in str(until(lambda: no_camera.snapshot.stored.match.notices)[0].text)


def test_safari_records_mp4_in_pieces_that_force_few_key_frames(filming, no_camera):
    _, phone = filming(no_camera, KIKKEREN, 0.1, AS_SAFARI)
    assert until(lambda: phone.evaluate("window.recording")) == ["video/mp4;codecs=avc1", 550]


def test_a_long_break_loses_only_what_the_phone_cannot_hold(visit, no_camera):
    page = visit(no_camera)
    page.clock.install()
    page.evaluate(LONG_BREAK)
    page.clock.run_for(100_000)
    page.evaluate("isOnline = true")
    until(lambda: page.clock.run_for(1000) or len(set(page.evaluate("takes"))) > 1)
    assert page.evaluate("takes.filter((take) => take === takes[0]).length") == 65  # requests of ten chunks: 65 s


def test_a_tablet_is_asked_for_a_tap_and_led_to_the_page_that_can_stay_awake(visit, browser, running):
    session, _ = running.enter_context(staged_session(KIKKEREN, starts_at_once=True))
    computer = visit(session)
    tap(computer, "On a phone")
    context = running.enter_context(browser.new_context(ignore_https_errors=True, locale="en", **PHONE))
    context.add_init_script(OFF_THIS_COMPUTER + WAKE_LOCK)
    tablet = visit(session, scanned(computer.locator(".code img")), context)
    tap(tablet, "Tap to hear the calls")
    expect(tablet.locator("#hints button")).to_have_text(["Keep this screen on"])
    tap(tablet, "Keep this screen on")
    tablet.get_by_role("link", name="Go on").click()
    tablet.wait_for_url("https://*/?token=*")
    until(lambda: tablet.evaluate("locks") == 1)
    session.may_sleep = True
    tap(tablet, "Tap to hear the calls")  # one hint at a time, and a new page is silent again
    expect(tablet.locator("#hints p")).to_contain_text(["computer may fall asleep"])
    expect(tablet.locator("#menu")).not_to_contain_text("Matches")


def test_phones_get_in_only_when_asked_and_only_with_the_token(visit, no_camera, home):
    page = visit(no_camera)
    expect(page.locator("#screen")).to_contain_text("A phone as the camera")
    assert not (home / "certificates").exists()
    tap(page, "A phone as the camera")
    expect(page.locator("#screen")).to_contain_text("will warn that the connection is not private")
    plain = page.locator("figcaption").text_content()
    (address,) = httpx.post(plain.replace("camera?", "page/invite?"), trust_env=False).json()
    for url in (plain, address["secure_url"]):
        statuses = [httpx.get(each, verify=False, trust_env=False).status_code for each in (url, url.partition("?")[0])]
        assert statuses == [200, 401]
    assert sys.platform == "win32" or stat.S_IMODE((home / "certificates" / "127.0.0.1.pem").stat().st_mode) == 0o600
