"""Leaving still stretches undecoded changes no call and no warning."""

from functools import cache

import av
import numpy as np
import pytest

from referee.scoring.recording import VideoScorer
from referee.scoring.settings import Settings
from tests.crokinole import scenes as board
from tests.kikkeren import scenes as table
from vision.pipeline import Pipeline
from vision.video.footage import Footage


@cache
def disc_into_the_ditch():
    """Between the key frames at 4 and 6 s. It leaves nothing in view."""
    play = board.Play().wait(4.2)
    play.discs["r1"], play.hand_mm = np.array([60.0, -295.0]), np.array([62.0, -307.0])
    play.wait(0.5).velocities["r1"] = np.array([200.0, 1800.0])
    play.wait(0.35).hand_mm = None
    play.discs, play.velocities = {}, {}
    return play.wait(5).frames


@cache
def ball_back_to_its_place():
    play = table.Play(table.OPENING).wait(4.2).strike("yellow", (-575, 575), 900)
    while not play.contacts or play.balls["yellow"][1] > 180:
        play.wait(0.001)
    play.velocities["yellow"][:], play.balls["yellow"][:] = 0, table.OPENING["yellow"]
    return play.wait(4.5).frames


def film(frames, path, settings="keyint=60:scenecut=0", rate=30):
    with av.open(str(path), "w") as file:
        width, height = frames[0].size
        options = {"preset": "superfast", "x264-params": settings}
        stream = file.add_stream("libx264", rate, width=width, height=height, options=options)
        for frame in frames:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(frame.stacked(), "yuv420p")))
        file.mux(stream.encode(None))
    return path


def scored(path, monkeypatch, *, skims):
    """The calls and warnings, and how many frames were given."""
    given, whole = [], Footage.frames

    def frames(self, stillness):
        for frame in whole(self, stillness if skims else None):
            given.append(frame.time_s)
            yield frame

    with monkeypatch.context() as patched:
        patched.setattr(Footage, "frames", frames)
        (match,) = VideoScorer([path], Settings()).run()
    calls = [(round(call.shot.start_s, 1), call.describe(), call.review) for call in match.calls]
    return (calls, [(each.kind, each.time_s and round(each.time_s)) for each in match.warnings]), len(given)


@pytest.mark.slow
@pytest.mark.parametrize("scene", [disc_into_the_ditch, ball_back_to_its_place])
def test_a_shot_between_two_key_frames_is_seen(tmp_path, monkeypatch, scene):
    path = film(scene(), tmp_path / "match.mp4")
    (skimmed, few), (read_whole, every) = (scored(path, monkeypatch, skims=skims) for skims in (True, False))
    assert skimmed == read_whole
    assert len(skimmed[0]) == 1
    assert few < every - 50


@pytest.mark.parametrize(
    "settings", ["keyint=150:scenecut=0", "keyint=30:open-gop=1:b-adapt=0:scenecut=0"], ids=["long", "open"]
)
def test_other_groups_of_pictures_are_read_whole(tmp_path, monkeypatch, settings):
    frames = ball_back_to_its_place()[:1] * 200
    assert scored(film(frames, tmp_path / "match.mp4", settings), monkeypatch, skims=True)[1] == 200


def test_damage_in_a_still_stretch_is_reported(tmp_path, monkeypatch):
    path = film(ball_back_to_its_place()[:1] * 240, tmp_path / "match.mp4")
    with av.open(str(path)) as file:
        place = [packet.pos for packet in file.demux(video=0)][150]
    with path.open("r+b") as file:
        file.seek(place)
        file.write(b"\xff" * 100)
    (_, warnings), _ = scored(path, monkeypatch, skims=True)
    assert ("damage", 5) in warnings


def test_no_gap_is_long_enough_for_a_whole_crokinole_turn(tmp_path):
    scoring = VideoScorer(
        [film(disc_into_the_ditch()[:1] * 200, tmp_path / "a.mp4", "keyint=30:scenecut=0")], Settings()
    )
    stillness = Pipeline(scoring.calibration.scene, scoring.calibration.picture).stillness
    assert max(frame.lasts_s for frame in scoring.footage.frames_in_turn(stillness)) == pytest.approx(1.0)


@pytest.mark.parametrize(("rate", "count"), [(30, 61), (60, 31)])
def test_a_board_needs_only_thirty_frames_a_second_decoded(tmp_path, rate, count):
    frames = disc_into_the_ditch()[110:171]
    path = film(frames, tmp_path / "a.mp4", "keyint=300:scenecut=0:bframes=3:b-adapt=0:b-pyramid=none", rate)
    scorer = VideoScorer([path], Settings())
    stillness = Pipeline(scorer.calibration.scene, scorer.calibration.picture).stillness
    times_s = [frame.time_s for frame in scorer.footage.frames_in_turn(stillness)]
    assert times_s == pytest.approx(np.arange(count) / 30)
