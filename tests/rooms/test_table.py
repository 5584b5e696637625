"""A carom table in an ordinary room."""

from dataclasses import replace
from functools import cache
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from messages import Message
from referee.games import candidates
from referee.surfaces.calibrating import calibrate
from tests.kikkeren.scenes import OPENING, Play, picture_of, table_from
from tests.live.staging import KIKKEREN
from tests.rooms import effects
from vision.events import Notice, Shot
from vision.pipeline import Pipeline
from vision.video.footage import Footage


@cache
def one_shot():
    return Play(OPENING).wait(0.5).strike("yellow", (-545, -150), 900).wait(3.4)


@cache
def two_shots():
    play = Play(OPENING).wait(0.5).strike("yellow", (0, 400), 500).wait(3.6)
    return play.strike("yellow", (-500, -400), 500).wait(2.8)


@pytest.mark.parametrize(
    "room",
    [
        effects.banded,
        effects.wobbling,
        lambda frames: effects.with_a_clock(frames, (200, 290)),
        lambda frames: effects.blinded(frames, "frozen", 1.5, 2),
    ],
    ids=["bands", "wobble", "clock", "stall"],
)
def test_the_room_changes_no_call(room):
    play = one_shot()
    [shot] = play.happened(effects.filmed(room(play.frames)))
    assert [{each.piece, each.other} for each in shot.contacts] == [pair for _, pair in play.contacts]
    assert not (shot.moved_by_hand or shot.is_unsure)


@cache
def a_late_shot():
    return Play(OPENING).wait(3).strike("yellow", (-545, -150), 900).wait(3.4)


@pytest.mark.parametrize("how", ["glare", "blur", "cast"])
def test_a_cameras_bad_start_changes_no_call(how):
    play = a_late_shot()
    happened = play.happened(effects.filmed(effects.starting_badly(play.frames, how)))
    [shot] = [each for each in happened if isinstance(each, Shot)]
    assert [{each.piece, each.other} for each in shot.contacts] == [pair for _, pair in play.contacts]


def test_colours_that_were_learnt_wrongly_are_learnt_again():
    play, picture = a_late_shot(), a_late_shot().frames[0].picture()
    scene = calibrate([picture], candidates(None)).scene
    white, _, red = scene.palette.balls
    pipeline = Pipeline(replace(scene, palette=replace(scene.palette, balls=(white, (120, 190, 110), red))), picture)
    [shot] = [shot for frame in effects.filmed(play.frames) for shot in pipeline.see(frame)]
    assert (shot.cue_ball, len(shot.contacts), shot.unclear) == ("yellow", len(play.contacts), None)


def test_the_icons_on_a_score_bar_are_no_balls():
    picture = next(Footage([KIKKEREN]).frames_in_turn()).picture()
    cv2.rectangle(picture, (400, 590), (880, 650), (10, 10, 10), cv2.FILLED)
    for x, colour in ((430, (0, 255, 255)), (850, (255, 255, 255))):
        cv2.circle(picture, (x, 613), 13, colour, cv2.FILLED, cv2.LINE_AA)
    balls = calibrate([picture], candidates(None)).scene.layout_in(picture).balls
    assert [ball.pixel[1] < 400 for ball in balls.values()] == [True] * 3


def test_slow_motion_is_one_shot():
    [shot] = one_shot().happened(effects.filmed(effects.slowed(one_shot().frames, 5)))
    assert shot.start_s == pytest.approx(2.5, abs=0.2)


@pytest.mark.parametrize("how", ["dark", "grey", "frozen", "missing"])
def test_a_blind_spell_is_named_and_play_is_taken_up(how):
    warning, shot = two_shots().happened(effects.blinded(effects.filmed(two_shots().frames), how, 0.3, 3.6))
    assert isinstance(warning, Notice) and isinstance(shot, Shot)
    assert warning.time_s == pytest.approx(0.3, abs=0.35)
    assert shot.start_s == pytest.approx(4.1, abs=0.05)
    assert shot.follows_break


def test_a_light_that_is_switched_off_over_a_still_table_is_no_freeze():
    play = Play(OPENING).wait(5)
    [warning] = play.happened(effects.blinded(effects.filmed(play.frames), "dark", 2.5, 4.5))
    assert (warning.text.code, warning.time_s) == ("blind.dark", pytest.approx(2.5, abs=0.1))


def test_a_long_wait_before_a_strike_is_no_freeze():
    play = Play(OPENING).wait(2.5).strike("yellow", (0, 400), 1500).wait(0.5)
    assert [type(each).__name__ for each in play.happened(play.frames)] == ["Stroke"]


@pytest.mark.parametrize(
    ("white_mm", "speed_mm_s", "touched"),
    [((600, 0), 100, []), ((72, 0), 110, ["white"]), ((66, 0), 500, ["white"])],
    ids=["two centimetres", "the other moves millimetres", "a stun from close by"],
)
def test_a_soft_or_short_stroke_is_a_plain_shot(white_mm, speed_mm_s, touched):
    play = Play({"yellow": (0, 0), "white": white_mm, "red": (20, 110)}).wait(0.6)
    play.strike("yellow", white_mm, speed_mm_s).wait(2.5)
    [shot] = play.happened(effects.filmed(play.frames))
    assert (shot.cue_ball, shot.unclear, shot.is_unsure) == ("yellow", None, False)
    assert [contact.partner_of("yellow") for contact in shot.contacts] == touched


def test_the_end_of_a_roll_is_not_taken_for_another_stroke_when_the_ball_settles():
    play = Play(OPENING).wait(0.5).strike("yellow", (0, 400), 400).wait(1.95)
    play.balls["red"] += (4, 0)
    assert len(play.wait(1).shots()) == 1


def test_a_hidden_miss_is_unsure():
    play = Play(OPENING).wait(0.5)
    play.arms = (((-575, 180), (-900, 700), 300),)
    play.wait(0.6).strike("yellow", (575, 400), 700).wait(0.8).arms = ()
    assert [shot.is_unsure for shot in play.wait(2.6).shots()] == [True]


@pytest.mark.parametrize(("asked", "taken"), [(None, 2), (1, 1)])
def test_of_two_tables_the_one_in_use_is_taken_unless_another_is_asked_for(asked, taken):
    table = table_from()
    layouts = [OPENING | {"yellow": (x, 300)} for x in (-600, 0, 600)]
    found = calibrate(
        [np.vstack([picture_of(table, OPENING), picture_of(table, balls)]) for balls in layouts],
        candidates(None),
        which=asked,
    )
    assert (found.which, found.in_view) == (taken, 2)
    assert f"number {taken}" in str(found.choice)
    assert (found.scene.camera.project((0, 0))[1] > 450) == (taken == 2)


def test_frames_that_are_missing_up_to_the_last_are_named():
    frames = one_shot().frames[:5]
    [warning] = one_shot().happened([*frames, replace(frames[-1], time_s=9.0)])
    assert (warning.kind, warning.time_s) == ("skipped", frames[-1].time_s)


@pytest.mark.parametrize(
    ("shown_s", "slowness", "aim_mm", "doubts"),
    [(5, 1, 400, []), (5, 2, 400, []), (0.7, 1, 400, [Message("doubt.replay")]), (5, 1, 430, [None])],
    ids=["as it was", "slowly", "of a shot that was cut short", "a second try"],
)
def test_a_replay_is_left_out_or_flagged(shown_s, slowness, aim_mm, doubts):
    first = Play(OPENING).wait(1).strike("yellow", (500, 400), 1100).wait(shown_s)
    again = Play(OPENING).wait(1).strike("yellow", (500, aim_mm), 1100).wait(5)
    later = [replace(frame, time_s=first.time_s + 3.5 + slowness * frame.time_s) for frame in again.frames]
    happened = first.happened(first.frames + later)
    assert [each.unclear for each in happened if isinstance(each, Shot)] == [None, *doubts]
    assert ("blind.replay" in [each.text.code for each in happened if isinstance(each, Notice)]) == (not doubts)


def test_a_stroke_that_is_repeated_exactly_with_no_cut_counts_and_is_flagged():
    play = Play(OPENING).wait(1).strike("yellow", (500, 400), 850).wait(4).carry("yellow", OPENING["yellow"], 1.5)
    play.balls["yellow"] = np.array(OPENING["yellow"], float)
    shots = play.wait(3).strike("yellow", (500, 400), 850).wait(4).shots()
    assert [shot.unclear for shot in shots] == [None, Message("doubt.replay")]


@pytest.mark.parametrize("leapt", [{"white": (0, -300), "red": (-800, 0)}, {}], ids=["all balls", "one ball"])
def test_a_jump_cut_is_named_and_makes_no_shot(leapt):
    before, after = Play(OPENING).wait(1), Play(OPENING | {"yellow": (300, 200)} | leapt).wait(1)
    frames = before.frames + [replace(frame, time_s=frame.time_s + 1) for frame in after.frames]
    [warning] = before.happened(effects.filmed(frames))
    assert (str(warning.text)[:21], warning.time_s) == ("the video is cut here", pytest.approx(1, abs=0.05))


@pytest.mark.parametrize("path_mm", [(None, None), ((300, 200), (500, 200))], ids=["a streak", "going on"])
def test_a_struck_ball_that_only_the_finder_follows_makes_no_cut(monkeypatch, path_mm):
    def layout(frame, table):
        places = OPENING | ({"yellow": path_mm[frame.time_s > 1.1]} if frame.time_s > 0.99 else {})
        return Mock(balls={name: Mock(pixel=table.camera.project(at, 31)) for name, at in places.items() if at})

    before, after = Play(OPENING).wait(1), Play(OPENING | {"yellow": (300, 200)}).wait(1)
    frames = before.frames + [replace(frame, time_s=frame.time_s + 1) for frame in after.frames]
    monkeypatch.setattr("vision.balls.watcher.layout_in", layout)
    monkeypatch.setattr("vision.balls.watcher.BallWatcher._check_colours", Mock())
    assert not [each for each in before.happened(effects.filmed(frames)) if isinstance(each, Notice)]


def test_a_shot_is_not_over_while_its_stories_have_a_ball_rolling(monkeypatch):
    monkeypatch.setattr("vision.balls.watcher._Ball.may_be_moving", lambda ball, time_s: 0.5 < time_s < 1.3)
    play = one_shot()
    [shot] = play.happened(effects.filmed(play.frames))
    assert [{each.piece, each.other} for each in shot.contacts] == [pair for _, pair in play.contacts]


def test_a_shot_soon_after_a_cut_is_seen_though_the_picture_has_another_cast():
    before = Play(OPENING | {"white": (0, -300)}).wait(1)
    later = [replace(frame, time_s=frame.time_s + 1) for frame in one_shot().frames]
    for n, frame in enumerate(later):  # a red shirt has come into view
        later[n] = replace(frame, redness=cv2.rectangle(frame.redness.copy(), (0, 0), (9999, 22), (255,), -1))
    warning, shot = before.happened(effects.filmed(before.frames + later))
    assert (warning.text.code, shot.start_s) == ("blind.cut", pytest.approx(1.5, abs=0.05))
