"""Drawn scenes, from pixels to shots."""

from dataclasses import replace

import numpy as np
import pytest

from tests.drawing import fill, scene_in
from tests.kikkeren.scenes import COLOURS, OPENING, Play, picture_of
from vision.balls.watcher import BallWatcher
from vision.motion.ranking import rank
from vision.video.frames import Frame


def touches(shot):
    return [{contact.piece, contact.other} for contact in shot.contacts]


def assert_true_to(play, shot, within_s=0.015):
    assert touches(shot) == [pair for _, pair in play.contacts]
    assert [contact.time_s for contact in shot.contacts] == pytest.approx([t for t, _ in play.contacts], abs=within_s)


@pytest.mark.parametrize("rate", [10, 30, 120])
def test_every_contact_is_found_between_frames(rate):
    play = Play(OPENING, rate=rate).wait(0.5).strike("yellow", (-545, -150), 1250).wait(4.2)
    [shot] = play.shots()
    assert len(play.contacts) >= 3
    assert_true_to(play, shot)
    assert (shot.cue_ball, shot.start_seen, shot.end_seen) == ("yellow", True, True)
    assert shot.start_s == pytest.approx(0.5, abs=0.02)
    assert not (shot.unclear or shot.moved_by_hand or shot.left_table or shot.still_rolling)


def test_the_struck_ball_is_found_even_if_both_leave_between_two_frames():
    balls = {"white": (0, 0), "yellow": (110, 20), "red": (-800, 300)}
    [shot] = Play(balls, rate=10).wait(0.51).strike("white", (110, 0), 900).wait(4).shots()
    assert shot.cue_ball == "white"
    assert touches(shot)[0] == {"white", "yellow"}


def test_a_rolling_ball_is_followed_while_it_has_the_colour_of_another(monkeypatch):
    play = Play(OPENING).wait(0.5).strike("yellow", (575, 400), 900).wait(0.1)
    with monkeypatch.context() as blurred:
        blurred.setitem(COLOURS, "yellow", COLOURS["white"])
        play.wait(0.6)
    [shot] = play.wait(1).shots()
    [trail] = (each for each in shot.trails if each.piece == "yellow")
    assert shot.cue_ball == "yellow"
    assert any(0.8 < time_s < 1.1 for time_s in trail.times_s)


def test_sightings_that_one_stroke_has_explained_are_no_evidence_for_the_next(monkeypatch):
    episodes = []
    monkeypatch.setattr("vision.balls.watcher.rank", lambda *given: episodes.append(given[0]) or rank(*given))
    play = Play(OPENING).wait(0.5).strike("yellow", (0, 0), 100).wait(0.9).strike("white", (0, 0), 100).wait(1.5)
    assert [shot.cue_ball for shot in play.shots()] == ["yellow", "white"]
    assert all(later.times_s[0] >= earlier.times_s[-1] for earlier, later in zip(*episodes, strict=True))


def test_a_near_miss_is_no_contact_and_has_its_margin():
    balls = {"yellow": (-500, 0), "white": (0, 69.5), "red": (800, 400)}
    [shot] = Play(balls).wait(0.5).strike("yellow", (0, 0), 700).wait(3.5).shots()
    [miss] = shot.near_misses
    assert (shot.contacts, shot.stories) == ((), ())
    assert miss.gap_mm == pytest.approx(8, abs=2)


@pytest.mark.parametrize(("nudge_mm", "touched"), [(0.0, []), (1.2, [{"yellow", "white"}])])
def test_a_graze_shows_by_the_millimetre_that_it_shifts_a_ball(nudge_mm, touched):
    play = Play({"yellow": (-500, 0), "white": (0, 62.2), "red": (800, 400)}).wait(0.5).strike("yellow", (0, 0), 700)
    while play.balls["yellow"][0] < 60:
        play.wait(0.01)
    play.balls["white"][1] += nudge_mm
    [shot] = play.wait(3).shots()
    assert touches(shot) == touched


@pytest.mark.parametrize(("yellow", "white"), [((0, 544.2), (600, 0)), ((0, 100), (0, 161.6))], ids=["cushion", "ball"])
def test_playing_away_from_what_yellow_is_frozen_to_is_no_contact(yellow, white):
    play = Play({"yellow": yellow, "white": white, "red": (-800, 0)}).wait(0.5).strike("yellow", (-300, -100), 450)
    [shot] = play.wait(2.5).shots()
    assert (shot.cue_ball, shot.contacts) == ("yellow", ())


def test_a_ball_that_leaves_the_table():
    play = Play(OPENING, rate=20, cushions=False).wait(0.5).strike("yellow", (-300, 575), 1800).wait(6)
    assert [shot.left_table for shot in play.shots()] == [("yellow",)]


def test_a_strike_while_a_ball_still_rolls():
    play = Play(OPENING).wait(0.5).strike("yellow", (-575, -150), 900).wait(1.4).strike("yellow", (0, 400), 500)
    assert [shot.still_rolling for shot in play.wait(3).shots()] == [(), ("white",)]


@pytest.mark.parametrize("let_go", [False, True], ids=["placed", "rolled"])
def test_a_hand_makes_no_shot(let_go):
    assert Play(OPENING).wait(0.5).carry("yellow", (-300, 300), let_go=let_go).wait(3.5).shots() == []


@pytest.mark.parametrize("ball", ["red", "yellow"], ids=["resting", "rolling"])
def test_a_ball_moved_by_hand_during_a_shot(ball):
    play = Play(OPENING).wait(0.5).strike("yellow", (500, 400), 800).wait(0.8).carry(ball, (400, -200)).wait(2.5)
    assert [shot.moved_by_hand for shot in play.shots()] == [(ball,)]


def test_an_arm_over_a_resting_ball_moves_nothing():
    play = Play(OPENING).wait(0.5)
    for x in range(-700, -450, 10):
        play.arms = (((x, 300), (x, -900), 90),)
        play.wait(0.04)
    play.arms = ()
    assert play.wait(1).shots() == []


def test_a_pale_cue_that_stays_behind_is_not_followed_as_the_streak_of_the_ball():
    play = Play(OPENING).wait(0.6).strike("white", (575, -25), 1500).wait(4)
    cue = play.table.camera.project([(-790, -168), (-660, -168), (-660, -132), (-790, -132)], 30)
    for n, frame in list(enumerate(play.frames))[19:65]:
        picture = picture_of(play.table, OPENING | {"white": (5000, 0)}) if n < 26 else frame.picture()
        fill(picture, cue, COLOURS["white"])
        play.frames[n] = Frame.from_picture(picture, frame.time_s)
    [shot] = play.shots()
    assert (shot.cue_ball, touches(shot)[0]) == ("white", {"white", "red"})


def test_a_hidden_strike_is_found_by_what_it_hit():
    play = Play(OPENING).wait(0.5)
    play.arms = (((-575, 180), (-900, 700), 300),)
    play.wait(1).strike("yellow", (575, 25), 1100).wait(1).arms = ()
    [shot] = play.wait(4).shots()
    assert (shot.cue_ball, shot.is_unsure) == ("yellow", False)
    assert touches(shot)[0] == {"yellow", "red"}


def test_a_shot_shown_only_in_part():
    [shot] = Play(OPENING).strike("yellow", (0, 400), 900).wait(1).shots()
    assert (shot.cue_ball, shot.start_seen, shot.end_seen) == ("yellow", False, False)


def test_a_bumped_camera_is_followed():
    play = Play(OPENING).wait(0.5)
    calibrated = play.table
    play.table = replace(calibrated, camera=replace(calibrated.camera, translation_mm=(45.0, -20.0, 2706.0)))
    play.wait(1).strike("yellow", (-545, -150), 1000).wait(4).table = calibrated
    [shot] = play.shots()
    assert_true_to(play, shot)


def test_a_shot_is_unclear_if_a_ball_has_not_been_seen_since_it_rolled_out_of_sight():
    play = Play(OPENING, arms=(((900, 0), (900, -900), 330),)).wait(0.5).strike("red", (900, 0), 410).wait(7)
    shot = play.strike("white", (0, -300), 400).wait(2.5).shots()[-1]
    assert (shot.cue_ball, shot.unclear.code) == ("white", "doubt.not_in_view")


def test_where_the_balls_lay_is_kept_when_a_colour_is_learnt_again():
    play = Play(OPENING).wait(1.08).strike("yellow", (0, 400), 900).wait(4)  # just after the first check
    right = scene_in(play.first_picture).palette
    watcher = BallWatcher(play.table, replace(right, balls=(*right.balls[:2], (60.0, 200.0, 200.0))))
    [shot] = [event for frame in play.frames for event in watcher.see(frame, play.table.camera)]
    assert (shot.start_seen, shot.start_s) == (True, pytest.approx(1.08, abs=0.02))
    assert "red" in shot.resting_mm


def test_a_mark_on_the_cloth_is_not_followed_in_place_of_a_ball_that_lies_against_another():
    play = Play({"white": (-400, 0), "yellow": (-400, 63), "red": (-460, -25)})
    play.wait(1).strike("white", (600, -100), 400).wait(4)
    mark = play.table.camera.project(np.add((500, 350), [(-24, -24), (24, -24), (24, 24), (-24, 24)]))
    for n, frame in enumerate(play.frames):
        fill(picture := frame.picture(), mark, COLOURS["white"])
        play.frames[n] = Frame.from_picture(picture, frame.time_s)
    assert [shot.cue_ball for shot in play.shots()] == ["white"]


def shot_on_white_cloth(monkeypatch, light):
    for ball, colour in (COLOURS | {"white": (200, 205, 205)}).items():
        monkeypatch.setitem(COLOURS, ball, tuple(light * part for part in colour))
    play = Play(OPENING, looks={"cloth": COLOURS["white"], "shaded": True})
    play.wait(1).strike("white", OPENING["red"], 1300).wait(5)
    watcher = scene_in(play.first_picture).watcher()
    [shot] = [event for frame in play.frames for event in watcher.see(frame, play.table.camera)]
    return shot


def test_a_ball_with_the_very_colour_of_the_cloth_is_followed_by_its_shape(monkeypatch):
    shot = shot_on_white_cloth(monkeypatch, light=1)
    assert (shot.cue_ball, shot.unclear) == ("white", None)
    assert touches(shot) == [{"white", "red"}, {"red", "cushion"}]


def test_a_ball_that_is_too_faint_to_follow_is_not_taken_to_lie_still(monkeypatch):
    shot = shot_on_white_cloth(monkeypatch, light=0.25)
    assert shot.cue_ball == "white" or shot.unclear.code == "doubt.not_in_view"


def test_a_ball_that_was_lost_to_a_mark_is_found_again_for_the_next_shot():
    play = Play(OPENING).wait(1).strike("white", (0, -150), 400).wait(1.5)
    mark = play.table.camera.project(play.balls["white"] + [(-34, -20), (34, -20), (0, 38)], 30)
    left_at, play.balls["white"], play.velocities["white"] = len(play.frames), np.array([300.0, 300]), np.zeros(2)
    play.wait(4).strike("white", OPENING["red"], 500).wait(4)
    for n, frame in list(enumerate(play.frames))[left_at:]:
        fill(picture := frame.picture(), mark, COLOURS["white"])
        play.frames[n] = Frame.from_picture(picture, frame.time_s)
    first, second = play.shots()
    assert (first.unclear.code, second.cue_ball, second.unclear) == ("doubt.not_in_view", "white", None)
