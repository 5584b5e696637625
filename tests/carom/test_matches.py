"""Whole drawn matches, recorded and live."""

from functools import cache

import av
import pytest

import referee
from referee.live.plan import Plan
from referee.live.session import Session
from referee.match.setup import Setup
from referee.scoring.hints import CalibrationHints
from tests.kikkeren.scenes import SIZE, Play
from tests.live.staging import until
from vision.video.sources.files import Playback

# Where the balls lie, and each stroke as (ball, aim, speed). The last is the equalising inning.
MATCHES = {
    "libre": (
        {"white": (0, 0), "red": (68, 36), "yellow": (68, -36)},
        [("white", (112, 17), 190), ("yellow", (720, -99), 270)],
    ),
    "one-cushion": (
        {"white": (750, 200), "red": (900, 330), "yellow": (980, 100)},
        [
            ("white", (-1039, 278), 270),
            ("yellow", (-374, 317), 260),
            ("white", (949, 284), 750),
            ("yellow", (386, 241), 270),
        ],
    ),
    "three-cushion": (
        {"white": (200, -100), "red": (-880, -426), "yellow": (-903, -164)},
        [("white", (1100, 500), 2300), ("yellow", (26, 495), 250)],
    ),
}


@cache
def played(game):
    balls, strokes = MATCHES[game]
    play = Play(balls).wait(1)
    for stroke in strokes:
        play.strike(*stroke).wait(0.1)
        while any(velocity.any() for velocity in play.velocities.values()):
            play.wait(0.1)
        play.wait(1.5)
    return play


def film(play, path):
    with av.open(str(path), "w") as file:
        stream = file.add_stream(
            "libx264", 30, width=SIZE[0], height=SIZE[1], options={"preset": "ultrafast", "crf": "20"}
        )
        for frame in play.frames:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(frame.stacked(), "yuv420p")))
        file.mux(stream.encode(None))
    return path


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "target", "points"),
    [("libre", 1, [1, 0]), ("one-cushion", 1, [0, 0, 1, 0]), ("three-cushion", 1, [1, 0])],
)
def test_a_whole_match(tmp_path, game, target, points):
    video = film(played(game), tmp_path / "match.mp4")
    (match,) = referee.score(video, game=game, target=target)
    assert [(shot.details["points"], shot.review) for shot in match.shots] == [(each, None) for each in points]
    assert (match.game, match.winners, match.scores) == (game, (0,), (target, 0))
    assert match.shots[0].speed_mm_s == pytest.approx(MATCHES[game][1][0][2], rel=0.25)
    for ball, place_mm in played(game).balls.items():
        assert match.shots[-1].resting_mm[ball] == pytest.approx(place_mm, abs=15)

    plan = Plan(CalibrationHints(game), Setup(rules={"target": (target,)}), starts_at_once=True)
    with Session(Playback(video, sleep=lambda seconds: None), plan) as session:
        until(lambda: session.snapshot.worker.has_finished)
    assert session.snapshot.stored.match.as_json()["shots"] == match.as_json()["shots"]
