"""What a phone sends, without a browser."""

import io
import threading
import time
from contextlib import closing
from dataclasses import replace
from itertools import islice
from types import SimpleNamespace

import av
import numpy as np
import pytest

from messages.errors import UnusableInputError
from referee.live.scoreboard import Scoreboard
from tests.live.staging import ANN_AND_BO, KIKKEREN, calibrated_on, staged_session, until
from vision.pipeline import Pipeline
from vision.video.cadence import evenly_timed
from vision.video.footage import Footage
from vision.video.frames import Frame
from vision.video.sources.feed import Feed
from vision.video.sources.phone import BacklogError, Phone, UnknownTakeError

FORMS = {  # as Chrome and Safari record
    "webm": ("libvpx", {"live": "1"}),
    "mp4": ("libx264", {"movflags": "frag_keyframe+empty_moov+default_base_moof"}),
}


def take(form):
    (codec, options), file = FORMS[form], io.BytesIO()
    with av.open(file, "w", form, options=options) as recording:
        video = recording.add_stream(codec, 10, width=64, height=48, options={"g": "5", "bf": "0"})
        sound = recording.add_stream("libopus" if form == "webm" else "aac", 48_000, layout="mono")
        hum = av.AudioFrame.from_ndarray(np.full((1, 48_000), 1000, np.int16), "s16", "mono")
        hum.sample_rate, hum.pts = 48_000, 0
        recording.mux(sound.encode(hum) + sound.encode(None))
        for _ in range(10):
            recording.mux(video.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))))
        recording.mux(video.encode(None))
    return file.getvalue()


@pytest.mark.parametrize("form", FORMS)
def test_frames_keep_the_times_at_which_they_were_taken_and_sound_comes_too(form):
    phone, sent, sounds = Phone("a"), take(form), []
    phone.on_sound = sounds.append
    for began_s, offset, piece in [
        (100, 0, sent[:900]),
        (100, 500, sent[500:]),
        (104, 0, b"junk"),
        (107, 0, sent),
        (200, 0, b""),
    ]:
        phone.receive(began_s, offset, piece)
    times_s = np.array([frame.time_s for frame in islice(phone.frames(), 20)])
    assert times_s - times_s[0] == pytest.approx(np.r_[0:10, 70:80] / 10, abs=0.03)
    assert sum(each.samples for each in sounds) > 48_000


def test_the_present_stays_the_present_while_a_phone_catches_up_and_when_another_takes_over(monkeypatch):
    def send(began_s, expected_s):
        phone.receive(began_s, 0, take("webm"))
        phone.receive(began_s + 1, 0, b"")
        until(lambda: feed.latest.time_s == pytest.approx(expected_s, abs=0.1))

    clock, phone = SimpleNamespace(now=0.0, monotonic=lambda: clock.now), Phone("a")
    for module in ("phone", "feed"):
        monkeypatch.setattr(f"vision.video.sources.{module}.time", clock)
    phone.receive(99, 0, take("webm"))
    phone.receive(100, 0, b"")
    feed = Feed(phone)
    feed.start()
    threading.Thread(target=lambda: list(feed.frames())).start()
    try:
        send(100, 1.9)
        clock.now += 30
        send(101, 2.9)
        assert feed.present_s == pytest.approx(31.9, abs=0.15)
        phone.sender = "b"
        send(5, 32.8)
        feed.skip_to(500)  # for a match that is resumed while the phone is away
        clock.now += 20
        assert feed.present_s == pytest.approx(520)
        send(6, 501)
    finally:
        feed.stop()


def test_a_piece_that_is_out_of_place_or_too_much_is_refused():
    phone = Phone("a")
    with pytest.raises(UnknownTakeError):
        phone.receive(100, 5, b"later")
    phone.receive(100, 0, bytes(9_000_000))
    with pytest.raises(BacklogError):
        phone.receive(100, 9_000_000, b"more")


def test_a_turned_phone_is_calibrated_again_with_a_warning():
    def turned(frame):
        if frame.time_s < 0.5:
            return frame
        return Frame(
            frame.time_s,
            *(np.ascontiguousarray(np.rot90(plane)) for plane in (frame.luma, frame.blueness, frame.redness)),
        )

    with staged_session(KIKKEREN, change=turned, starts_at_once=True) as (session, play_to):
        play_to(2)
        until(lambda: session.snapshot.worker.calibrator.calibration)
        play_to(9)
    assert [notice.kind for notice in session.snapshot.stored.match.notices] == ["skipped"]
    assert [call.figures for call in session.snapshot.stored.match.calls] == [("direct",)]


def test_a_phone_whose_video_cannot_be_read_is_told_so():
    phone = Phone("a")
    threading.Thread(target=lambda: list(phone.frames())).start()
    with closing(phone), pytest.raises(UnusableInputError, match="cannot read"):
        for began_s in range(100):
            phone.receive(began_s, 0, b"junk")
            time.sleep(0.05)


def test_frames_that_are_stamped_on_arrival_get_the_cameras_beat_and_a_dropped_one_stays_a_gap():
    taken_s = np.delete(np.arange(300) / 30, [100, 200])
    frames = (Frame(time_s, *[None] * 3) for time_s in as_they_arrive(taken_s))
    steps_s = np.diff([frame.time_s for frame in evenly_timed(frames)])
    assert np.abs(steps_s - np.diff(taken_s))[10:].max() < 0.006


def test_the_jitter_of_safaris_stamps_changes_no_shot():
    def seen(frames):
        pipeline = Pipeline(calibrated_on(KIKKEREN).scene, calibrated_on(KIKKEREN).picture)
        [shot] = [shot for frame in frames for shot in pipeline.see(frame)]
        assert not shot.is_unsure
        return [(each.piece, each.other, each.time_s - shot.contacts[0].time_s) for each in shot.contacts]

    frames = list(Footage([KIKKEREN], 18, 25.5).frames_in_turn())
    arrivals_s = as_they_arrive(np.array([frame.time_s for frame in frames]))
    stamped = [replace(frame, time_s=time_s) for frame, time_s in zip(frames, arrivals_s.tolist(), strict=True)]
    assert seen(evenly_timed(stamped)) == [pytest.approx(each, abs=0.004) for each in seen(frames)]


def test_what_was_played_before_the_start_is_warm_up_however_late_its_pictures_come(monkeypatch):
    with staged_session(KIKKEREN) as (session, play_to):
        play_to(1)
        monkeypatch.setattr(Feed, "present_s", 9.0)
        session.do(Scoreboard.start, ANN_AND_BO)
        play_to(17)
    assert [call.shot.start_s > 9 for call in session.snapshot.stored.match.calls] == [True]


def as_they_arrive(taken_s):
    """Each a little late, and now and then so late that the next ones queue behind it."""
    chance, count = np.random.default_rng(1), len(taken_s)
    delays_s = chance.exponential(0.006, count) + (chance.random(count) < 0.04) * chance.uniform(0, 0.07, count)
    return np.maximum.accumulate(taken_s + delays_s) + 1e-5 * np.arange(count)
