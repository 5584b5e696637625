"""Following a camera that is knocked."""

from pathlib import Path
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from referee.games import candidates
from referee.storage.codec import decoded, encoded
from referee.surfaces.calibrating import calibrate
from tests.rooms.effects import each_plane
from vision.following import Follower
from vision.pipeline import Pipeline
from vision.video.footage import Footage
from vision.video.frames import Frame

SAMPLES = Path(__file__).parent.parent / "sample_videos"


@pytest.mark.parametrize("sample", ["kikkeren-overhead", "kikkeren-drill", "crokinole-overhead"])
def test_a_knock_between_two_frames_settles_on_no_neighbouring_edge(sample):
    picture = Footage([SAMPLES / f"{sample}.mp4"], 0, 1).samples(1)[0].picture()
    scene = calibrate([picture], candidates(sample.partition("-")[0])).scene
    rim_mm, size = scene.lines_mm()[0], scene.camera.lens.size
    for shift_px in [(34, 20), (30, 14), (-38, 5), (8, -25), (-20, -20), (45, -10)]:
        follower = Follower(Frame.from_picture(picture), scene.camera, scene.lines_mm())
        knocked = cv2.warpAffine(picture, np.column_stack([np.eye(2), shift_px]), size, borderMode=cv2.BORDER_REPLICATE)
        assert follower.follow(Frame.from_picture(knocked, 5.0))
        before, after = (camera.project(rim_mm[:, :2], rim_mm[:, 2]) for camera in (scene.camera, follower.camera))
        assert np.abs(after - before - shift_px).max() < 4


def test_a_camera_that_is_carried_is_followed_though_the_room_shifts_otherwise():
    picture = Footage([SAMPLES / "kikkeren-overhead.mp4"], 0, 1).samples(1)[0].picture()
    scene = calibrate([picture], candidates("kikkeren")).scene
    follower = Follower(Frame.from_picture(picture), scene.camera, scene.lines_mm())
    before = scene.camera.project(scene.lines_mm()[0][:, :2], scene.lines_mm()[0][:, 2])
    warp = cv2.getRotationMatrix2D(before[before.sum(1).argmin()].tolist(), 0, 1.025)  # two rails stay where they are
    follower._shifted = lambda frame: None
    assert follower.follow(Frame.from_picture(np.roll(picture, 2, 1), 4.9))
    assert follower.follow(Frame.from_picture(cv2.warpAffine(picture, warp, scene.camera.lens.size), 5.0))
    after = follower.camera.project(scene.lines_mm()[0][:, :2], scene.lines_mm()[0][:, 2])
    assert np.abs(after - cv2.transform(before[None], warp)[0]).max() < 4


def test_a_shot_keeps_the_camera_that_saw_it():
    frames = list(Footage([SAMPLES / "kikkeren-overhead.mp4"], 2, 8.5).frames_in_turn())[::2]
    scene = calibrate([frames[0].picture()], candidates("kikkeren")).scene
    pipeline = Pipeline(scene, frames[0].picture())
    moved = (each_plane(frame, lambda plane, _: np.roll(plane, len(plane) // 36, 1)) for frame in frames)
    [shot] = [each for frame in moved for each in pipeline.see(frame)] + pipeline.finish()
    shift_px = decoded(encoded(shot)).camera.project((0, 0)) - scene.camera.project((0, 0))
    assert shift_px == pytest.approx((20, 0), abs=1)


@pytest.mark.parametrize(("shift_px", "interruptions"), [(20, 0), (90, 1)])
def test_a_view_that_leaps_further_than_a_knock_is_watched_afresh(shift_px, interruptions):
    frames = list(Footage([SAMPLES / "crokinole-overhead.mp4"], 0, 1).frames_in_turn())
    scene = calibrate([frames[0].picture()], candidates("crokinole")).scene
    watcher = scene.watcher()
    watcher.interrupt = Mock(wraps=watcher.interrupt)
    pipeline = Pipeline(scene, frames[0].picture(), watcher)
    for frame in frames:
        pipeline.see(Frame.from_picture(np.roll(frame.picture(), shift_px * (frame.time_s > 0.4), 1), frame.time_s))
    assert pipeline.in_view
    assert watcher.interrupt.call_count == interruptions
