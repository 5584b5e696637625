import queue
import sys
import threading
import traceback
from contextlib import closing, nullcontext
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace

import numpy as np
import pytest

from messages.errors import UnusableInputError
from referee.games.kikkeren.figures import Figure
from referee.listening.live import LiveListener
from referee.listening.sound import RATE_HZ, Sound
from referee.listening.sources import PlayedFile, PushedSound, StreamSound
from tests.listening.tones import (
    CHATTER,
    DIRECT,
    FROG,
    MUMBLE,
    TONE_RECOGNISER,
    TWO_CUSHIONS,
    sounds,
    speech,
    write_video,
)

PATIENCE_S = 30  # only so that a failure ends


@pytest.fixture
def heard():
    return queue.Queue()


@pytest.fixture
def listening(heard):
    return lambda source, clock=lambda: 50.0: closing(
        LiveListener("en", heard.put, clock, source, recogniser=TONE_RECOGNISER)
    )


@pytest.fixture
def camera_url(tmp_path):
    """Serves the test's folder, at an address with a password."""
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://ann:hunter2@127.0.0.1:{server.server_port}"
        server.shutdown()


def test_pushed_sound_gives_figures_and_doubts_but_no_other_talk(listening, heard):
    source = PushedSound()
    with listening(source):
        source.push(speech({1: CHATTER, 3: FROG, 5: MUMBLE}, 7, 48_000), 48_000)
        first, second = heard.get(timeout=PATIENCE_S), heard.get(timeout=PATIENCE_S)
    assert (first.figure, second.figure) == (Figure.FROG, None)
    assert first.time_s == pytest.approx(50 - 7 + 3.3, abs=0.1)


def test_talk_during_a_shot_is_never_reported(listening, heard):
    paused = threading.Event()

    def after_the_strike(clock, stopped):
        paused.wait(PATIENCE_S)
        yield from sounds({1: FROG, 3: DIRECT, 6: TWO_CUSHIONS}, 8)

    with listening(SimpleNamespace(sounds=after_the_strike)) as listener:
        listener.pause(2.0)
        paused.set()
        assert heard.get(timeout=PATIENCE_S).figure == Figure.FROG
        listener.resume(5.0)
        assert heard.get(timeout=PATIENCE_S).figure == Figure.TWO_CUSHIONS


def test_a_file_goes_no_further_than_the_clock(tmp_path, listening, heard):
    source = PlayedFile(write_video(tmp_path / "match.mp4", {1: FROG, 4: DIRECT}, 6))
    with listening(source, lambda: 3.0):
        assert heard.get(timeout=PATIENCE_S).time_s == pytest.approx(1.3, abs=0.1)
    assert heard.empty()


def test_a_stream_is_heard(tmp_path, camera_url, listening, heard):
    write_video(tmp_path / "camera.ts", {1: DIRECT}, 3)
    with listening(StreamSound(f"{camera_url}/camera.ts")):
        assert heard.get(timeout=PATIENCE_S).figure == Figure.DIRECT


@pytest.mark.parametrize(
    ("name", "cause"), [("mute.ts", "no sound track"), ("missing.ts", "no stream at that address")]
)
def test_a_stream_is_refused_without_its_password(tmp_path, camera_url, name, cause):
    write_video(tmp_path / "mute.ts", None, 1)
    with pytest.raises(UnusableInputError, match=cause) as refusal:
        StreamSound(f"{camera_url}/{name}")
    assert "hunter2" not in "".join(traceback.format_exception(refusal.value))


class PortAudioError(Exception):
    pass


def plug_in(monkeypatch, **members):
    monkeypatch.setitem(sys.modules, "sounddevice", SimpleNamespace(PortAudioError=PortAudioError, **members))


def test_the_microphone_is_the_default(monkeypatch, listening, heard):
    def input_stream(samplerate, callback, **_):
        callback(speech({1: FROG}, 3, samplerate)[:, None], 0, None, None)
        return nullcontext()

    plug_in(monkeypatch, query_devices=lambda kind: {"default_samplerate": 44100.0}, InputStream=input_stream)
    with listening(None):
        assert heard.get(timeout=PATIENCE_S).figure == Figure.FROG


@pytest.mark.parametrize(("hiss", "is_told"), [(0.0, True), (1e-4, False)])
def test_a_denied_or_lost_microphone_is_told_from_a_quiet_room(listening, hiss, is_told):
    now_s, has_ended = [0.0], threading.Event()

    def quiet(clock, stopped):
        yield from (Sound(second, np.full(RATE_HZ, hiss, np.float32)) for second in range(12))
        has_ended.set()

    with listening(SimpleNamespace(sounds=quiet), lambda: now_s[0]) as listener:
        assert has_ended.wait(PATIENCE_S)
        assert ("only silence" in str(listener.trouble)) == is_told
        now_s[0] = 60.0
        assert "microphone has stopped" in str(listener.trouble)


def test_no_microphone(monkeypatch, listening):
    def query_devices(kind):
        raise PortAudioError("Error querying device -1")

    plug_in(monkeypatch, query_devices=query_devices)
    with pytest.raises(UnusableInputError, match="No microphone"):
        listening(None)
