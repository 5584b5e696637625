"""Streams from real servers, which each test starts, stops and starts again."""

import itertools
import json
import socket
import ssl
import subprocess
import sys
import threading
import traceback
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from messages.errors import UnusableInputError
from referee.live.plan import Plan
from referee.live.session import Session
from referee.scoring.hints import CalibrationHints
from referee.web.views.state import state_view
from tests.live.staging import KIKKEREN, calibrated_on, excerpt, program, until
from vision.video.sources import feed as feeds
from vision.video.sources.choosing import live_source
from vision.video.sources.feed import Feed
from vision.video.sources.stream import Stream
from vision.video.streams import without_secrets

pytestmark = pytest.mark.slow

PASSWORD = "hunter2"


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(feeds, "RETRY_S", 0.1)


@contextmanager
def started(*command):
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def ffmpeg(*output):
    """Sends the first seconds of a sample, small, over and over."""
    source = "-v", "fatal", "-re", "-stream_loop", "-1", "-i", KIKKEREN, "-s", "640x360"
    return started(program("ffmpeg"), *source, *output)


@contextmanager
def rtsp_camera(port, folder):
    settings = {
        "rtspAddress": f"127.0.0.1:{port}",
        "rtspTransports": ["tcp"],
        **dict.fromkeys(("rtmp", "hls", "webrtc", "srt"), False),
        "authInternalUsers": [
            {"user": "ann", "pass": PASSWORD, "permissions": [{"action": "publish"}, {"action": "read"}]}
        ],
        "paths": {"table": {}},
    }
    (folder / "mediamtx.yml").write_text(json.dumps(settings))
    url = f"rtsp://ann:{PASSWORD}@127.0.0.1:{port}/table"
    with started(program("mediamtx"), folder / "mediamtx.yml"):
        until(lambda: is_listening(port))
        with ffmpeg("-preset", "ultrafast", "-g", "10", "-f", "rtsp", "-rtsp_transport", "tcp", url):
            yield url


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def once_up(opening):
    def attempt():
        with suppress(UnusableInputError):
            return opening()

    return until(attempt)


def test_an_rtsp_camera_is_picked_up_again_and_its_password_goes_nowhere(port, tmp_path, home, caplog):
    plan = Plan(CalibrationHints(earlier=calibrated_on(KIKKEREN)), starts_at_once=True)
    with ExitStack() as running:
        with rtsp_camera(port, tmp_path) as url:
            session = running.enter_context(once_up(lambda: Session(live_source(url), plan)))
            until(lambda: session.snapshot.stored)
            assert session.snapshot.worker.feed.rate_fps == pytest.approx(30, abs=2)
            with pytest.raises(UnusableInputError, match="refuses the name or password") as wrong:
                Feed(Stream(url.replace(PASSWORD, f"{PASSWORD}2")))
        until(lambda: "does not answer" in str(session.snapshot.worker.trouble))
        shown, lost_s = str(state_view(session, session.snapshot, "", None)), session.snapshot.now_s
        with rtsp_camera(port, tmp_path):
            until(lambda: session.snapshot.now_s > lost_s and session.snapshot.worker.trouble is None)
    assert session.snapshot.stored.origin.source == f"rtsp://127.0.0.1:{port}"
    assert PASSWORD not in shown + caplog.text + "".join(traceback.format_exception(wrong.value, limit=0))
    assert PASSWORD.encode() not in (home / "matches.sqlite").read_bytes()


def test_mjpeg_over_http_is_timed_by_arrival_and_picked_up_again(port):
    url = f"http://127.0.0.1:{port}/table"
    output = "-r", "10", "-f", "mpjpeg", "-listen", "1", url
    with ExitStack() as running:
        with ffmpeg(*output):
            feed = once_up(lambda: Feed(Stream(url)))
            running.callback(feed.stop)
            feed.start()
            assert until(lambda: feed.rate_fps) != pytest.approx(25)  # FFmpeg's guess
        until(lambda: "does not answer" in str(feed.trouble))
        lost_s = feed.latest.time_s
        with ffmpeg(*output):
            until(lambda: feed.latest.time_s > lost_s and feed.trouble is None)


@pytest.fixture
def secure_camera(tmp_path):
    """Starts one with a certificate of its own making. Gives its port, that certificate, and the requests it got."""
    excerpt(KIKKEREN, 1, tmp_path / "table.ts")

    def start():
        pem, asked = tmp_path / f"{next(numbers)}.pem", []
        names = "-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"
        making = "req", "-x509", "-newkey", "rsa:2048", "-nodes", *names, "-keyout", pem, "-out", pem
        subprocess.run([program("openssl"), *making], check=True, capture_output=True)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(pem)

        class Files(SimpleHTTPRequestHandler):
            def parse_request(self):
                asked.append(self.raw_requestline)
                return super().parse_request()

        camera = running.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=tmp_path)))
        camera.socket = tls.wrap_socket(camera.socket, server_side=True)
        threading.Thread(target=camera.serve_forever, args=(0.02,)).start()
        running.callback(camera.shutdown)
        return camera.server_port, pem, asked

    with ExitStack() as running:
        numbers = itertools.count()
        yield start


@pytest.mark.parametrize("scheme", ["https", "rtsps"])
def test_nothing_is_sent_to_a_camera_whose_certificate_fails(secure_camera, scheme):
    port, _, asked = secure_camera()
    with pytest.raises(UnusableInputError, match="set REFEREE_TRUST_CAMERA=1"):
        next(Stream(f"{scheme}://ann:{PASSWORD}@localhost:{port}/table.ts").frames())
    assert asked == []


def test_a_camera_with_its_own_certificate_can_be_trusted(secure_camera, monkeypatch):
    port, _, _ = secure_camera()
    monkeypatch.setenv("REFEREE_TRUST_CAMERA", "1")
    assert next(Stream(f"https://localhost:{port}/table.ts").frames()).size == (1280, 720)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere only the system's own store names authorities")
def test_a_good_certificate_passes_but_its_playlist_cannot_lead_to_a_bad_one(secure_camera, tmp_path, monkeypatch):
    (port, pem, _), (other_port, _, asked) = secure_camera(), secure_camera()
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    assert next(Stream(f"https://localhost:{port}/table.ts").frames()).size == (1280, 720)
    part = f"https://localhost:{other_port}/table.ts"
    (tmp_path / "table.m3u8").write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{part}\n#EXT-X-ENDLIST\n")
    with pytest.raises(UnusableInputError):
        next(Stream(f"https://localhost:{port}/table.m3u8").frames())
    assert asked == []


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://ann:secret@camera.test:554/table", "rtsp://camera.test:554"),
        ("rtsp://ann:se@cret@camera.test/table", "rtsp://camera.test"),
        ("rtsp://ann:se/c#ret@camera.test/table", "rtsp://…"),
        ("rtsp://camera.test/user=ann&password=secret", "rtsp://camera.test"),
        ("http://camera.test?pwd=secret", "http://camera.test"),
    ],
)
def test_only_the_host_of_an_address_is_shown(url, shown):
    assert without_secrets(url) == shown


@pytest.mark.parametrize(
    "text", ["ann:secret@camera.test/table", "rtsp:/ann:secret@camera.test", "ftp://a:secret@b.test"]
)
def test_a_mistyped_address_is_not_quoted_back(text):
    with pytest.raises(UnusableInputError, match=r"^That is no stream that can be read") as refusal:
        live_source(text)
    assert "secret" not in str(refusal.value)
