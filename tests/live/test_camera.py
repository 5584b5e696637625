"""The camera code and the feed, against a stand-in for OpenCV's capture."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from messages.errors import UnusableInputError
from referee.live.calibrator import Calibrator
from referee.live.plan import Plan
from referee.live.session import Session
from referee.scoring.hints import CalibrationHints
from referee.surfaces.refitting import adapted
from tests.kikkeren.scenes import OPENING, picture_of, table_from
from tests.live.staging import CROKINOLE, KIKKEREN, calibrated_on, until
from vision.look import Look
from vision.video.footage import Footage
from vision.video.frames import Frame
from vision.video.sources import camera
from vision.video.sources import feed as feeds
from vision.video.sources.camera import Webcam
from vision.video.sources.choosing import live_source
from vision.video.sources.feed import FROZEN, Feed

MJPG = cv2.VideoWriter.fourcc(*"MJPG")


class Desk:
    """The cameras that are plugged in, by number, and what they do."""

    def __init__(self):
        self.plugged_in = {0: "Built-in", 72: "Table cam"}
        self.is_busy = self.is_frozen = False
        self.opened, self.settings = [], []
        self._noise = np.random.default_rng(0)

    def capture(self, number, backend):
        self.opened.append(number)

        def read():
            time.sleep(0.005)
            if number not in self.plugged_in or self.is_busy:
                return False, None
            return True, self._noise.integers(1 if self.is_frozen else 256, size=(48, 64, 3), dtype="u1")

        return SimpleNamespace(
            isOpened=lambda: number in self.plugged_in,
            set=lambda *setting: self.settings.append(setting),
            get=lambda _: 0.0,
            read=read,
            release=lambda: None,
        )


@pytest.fixture
def desk(monkeypatch):
    desk = Desk()
    monkeypatch.setattr(cv2, "VideoCapture", desk.capture)
    monkeypatch.setattr(camera, "cameras", lambda: dict(desk.plugged_in))
    monkeypatch.setattr(feeds, "RETRY_S", 0.02)
    return desk


@contextmanager
def running(source):
    feed = Feed(source)
    feed.start()
    try:
        yield feed
    finally:
        feed.stop()


def test_the_installed_opencv_has_this_systems_back_end_and_the_list_of_cameras_answers_on_any_thread():
    assert cv2.videoio_registry.hasBackend(camera.BACKEND)
    with ThreadPoolExecutor() as request:
        assert request.submit(camera.cameras).result() == camera.cameras()


@pytest.mark.parametrize(
    ("backend", "order"), [(cv2.CAP_V4L2, [MJPG, 1280, 720, 60]), (cv2.CAP_DSHOW, [60, 1280, 720, MJPG])]
)
def test_mjpg_is_asked_for_in_the_order_that_the_back_end_keeps(desk, monkeypatch, backend, order):
    monkeypatch.setattr(camera, "BACKEND", backend)
    next(live_source("72").frames())
    assert [value for _, value in desk.settings] == order


def test_a_missing_camera_is_refused_with_those_that_there_are(desk):
    with pytest.raises(UnusableInputError, match=r"no camera 5. Choose from 0 \(Built-in\), 72 \(Table cam\)"):
        Feed(Webcam(5))


def test_a_busy_camera_is_refused(desk):
    desk.is_busy = True
    with pytest.raises(UnusableInputError, match="Camera 72 is busy"):
        Feed(Webcam(72))


def test_an_unplugged_camera_is_found_again_under_another_number_on_the_same_clock(desk):
    with running(Webcam(72)) as feed:
        until(lambda: feed.rate_fps)
        del desk.plugged_in[72]
        until(lambda: "unplugged" in str(feed.trouble))
        desk.plugged_in[73] = "Table cam"
        until(lambda: feed.trouble is None)
        frames = feed.frames()
        before = list(itertools.takewhile(bool, frames))
        after = next(filter(None, frames))
    assert set(desk.opened) == {72, 73}
    assert after.time_s > before[-1].time_s + feeds.RETRY_S


def test_a_frozen_camera_is_shown_as_such_and_opened_again(desk, monkeypatch):
    monkeypatch.setattr(Webcam, "frozen_after_s", 0.2)
    desk.is_frozen = True
    with running(Webcam(72)) as feed:
        until(lambda: len(desk.opened) > 1)
        assert feed.trouble == FROZEN
        desk.is_frozen = False
        until(lambda: feed.trouble is None)


def test_another_camera_can_be_chosen(desk):
    with Session(Webcam(0), Plan()) as session:
        session.use_camera(Webcam(72))
        del desk.plugged_in[0]
        until(lambda: session.snapshot.now_s > 0.1)
    assert (session.snapshot.worker.feed.source.name, desk.opened[-1]) == ("72", 72)


def test_frames_that_nobody_takes_are_dropped_and_counted(desk, monkeypatch):
    monkeypatch.setattr(feeds, "WAITING_PIXELS", 48 * 64 * 3)
    with running(Webcam(72)) as feed:
        assert until(lambda: feed.dropped > 5 and feed.trouble is None)


def test_the_rate_is_that_of_the_frames_delivered(desk, monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(camera, "_exposed_s", lambda capture: next(ticks) / 15)
    with running(Webcam(72)) as feed:
        assert until(lambda: feed.rate_fps) == pytest.approx(15)


def test_a_fit_made_on_a_bad_first_picture_is_made_again_but_a_sound_one_stays():
    sharp = next(Footage([KIKKEREN]).frames_in_turn()).picture()
    shown, adopted = [], []
    feed = SimpleNamespace(steady_look=lambda: Look.of(feed.latest), pictures=lambda: shown[-1:])
    calibrator = Calibrator(feed, CalibrationHints(), adopted.append)
    for picture in (cv2.GaussianBlur(sharp, (0, 0), 5), sharp, sharp, sharp // 3 * 2):
        shown.append(picture)
        feed.latest = Frame.from_picture(picture)
        calibrator.attempt()
        calibrator.keep()
    assert [np.array_equal(each.picture, sharp) for each in adopted] == [False, True]


def test_a_fit_that_is_under_way_when_the_match_starts_does_not_replace_the_matchs_own():
    def pictures():
        if adopted:
            calibrator.keep()  # as a start on another thread would
        return [feed.latest.picture()]

    sharp, adopted = next(Footage([KIKKEREN]).frames_in_turn()).picture(), []
    feed = SimpleNamespace(steady_look=lambda: Look.of(feed.latest), pictures=pictures)
    calibrator = Calibrator(feed, CalibrationHints(), adopted.append)
    for picture in (sharp, sharp // 3 * 2):
        feed.latest = Frame.from_picture(picture)
        calibrator.attempt()
    assert len(adopted) == 1


def calibrator_on(video, hints):
    frame = next(Footage([video]).frames_in_turn())
    feed = SimpleNamespace(steady_look=lambda: Look.of(frame), pictures=lambda: [frame.picture()], latest=frame)
    calibrator = Calibrator(feed, hints, lambda _: None)
    calibrator.attempt()
    return calibrator


def test_a_saved_size_is_kept_for_the_next_fit():
    saved = adapted(calibrated_on(KIKKEREN), None, 2540)
    assert calibrator_on(KIKKEREN, CalibrationHints(earlier=saved)).length_mm == 2540


def test_a_fit_can_be_had_back_after_a_saved_one_was_refused():
    calibrator = calibrator_on(KIKKEREN, CalibrationHints())
    good = calibrator.calibration
    calibrator.start_over(CalibrationHints(earlier=calibrated_on(CROKINOLE)))
    assert calibrator.calibration is None
    calibrator.go_back()
    assert calibrator.calibration is good


def test_handles_that_do_not_snap_keep_the_curve_of_a_lens_that_was_measured():
    table = table_from(focal_px=840, bend=-0.25)
    pictures = [picture_of(table, OPENING)]
    feed = SimpleNamespace(pictures=lambda: pictures, steady_look=lambda: None, latest=Frame.from_picture(pictures[0]))
    calibrator = Calibrator(feed, CalibrationHints(), lambda _: None)
    calibrator.attempt(pictures)
    for _ in range(2):
        calibrator.fit("kikkeren", table.corner_pixels(), table.length_mm, snap=False)
    found = calibrator.calibration.scene.camera.locate(table.camera.project((0, table.width_mm / 2), 37), 37)
    assert np.abs(found) == pytest.approx((0, table.width_mm / 2), abs=4)


@pytest.mark.parametrize(("is_under_way", "surface"), [(True, "carom"), (False, "crokinole")])
def test_another_surface_is_taken_up_only_once_the_match_is_over(is_under_way, surface):
    feed = SimpleNamespace(steady_look=lambda: Look.of(feed.latest), pictures=lambda: [feed.latest.picture()])
    calibrator = Calibrator(feed, CalibrationHints("libre", 2100), lambda _: None)
    calibrator.is_surface_needed = lambda: is_under_way
    for video in (KIKKEREN, CROKINOLE):
        feed.latest = next(Footage([video]).frames_in_turn())
        calibrator.attempt()
        calibrator.keep()
    assert calibrator.calibration.game.surface == surface
    feed.latest = next(Footage([KIKKEREN]).frames_in_turn())
    calibrator.attempt()
    assert (calibrator.calibration.game.name, calibrator.length_mm) == ("libre", 2100)
