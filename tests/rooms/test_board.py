"""A crokinole board in an ordinary room."""

from dataclasses import replace
from functools import cache, partial

import cv2
import numpy as np
import pytest

from calibration.board import find_board
from tests.crokinole.scenes import Play, camera_at
from tests.crokinole.test_watching import MIDDLE, summary
from tests.rooms import effects
from vision.banding import Debander
from vision.discs.background import BackgroundModel
from vision.discs.plan import POINTS_MM, RADII_MM, PlanView
from vision.discs.spotting import Snapshot, spot_at
from vision.discs.watcher import BoardWatcher
from vision.following import Follower
from vision.look import Look
from vision.video.frames import Frame


@cache
def two_shots():
    return Play().wait(0.3).flick("r1", MIDDLE, 240).flick("b1", (-12, -60), 420)


@pytest.mark.parametrize(
    "room",
    [
        effects.banded,
        partial(effects.banded, depth=0.05, axis=1),
        effects.wobbling,
        partial(effects.slowed, times=4),
        effects.shadowed,
        partial(effects.shadowed, from_share=0, pace=0.2),
    ],
    ids=["bands", "faint upright bands", "wobble", "slow motion", "a shadow leaves", "a shadow comes"],
)
def test_the_room_changes_no_call(room):
    match = two_shots().match(effects.filmed(room(two_shots().frames)))
    assert summary(match.sheet) == summary(two_shots().sheet())
    assert len(match.calls) == 2 and not match.sheet.questions


@pytest.mark.parametrize("how", ["dark", "grey", "frozen", "missing"])
def test_a_blind_spell_is_named_and_invents_no_shot(how):
    match = two_shots().match(effects.blinded(effects.filmed(two_shots().frames), how, 0.5, 2.7))
    assert [(each.kind, each.time_s) for each in match.warnings] == [("skipped", pytest.approx(0.4, abs=0.2))]
    assert [(call.valid, len(call.discs)) for call in match.calls] == [(True, 2)]


def test_a_leap_in_the_room_is_no_frozen_picture():
    frames = Play({"b0": (150, 100)}).wait(3).frames
    frames[70:] = [replace(each, luma=cv2.circle(each.luma.copy(), (20, 20), 15, 235, -1)) for each in frames[70:]]
    assert not Play().match(frames).warnings


@pytest.mark.parametrize("shirt", [(70, 128, 128), (225, 128, 128), (80, 100, 200)], ids=["grey", "white", "red"])
def test_someone_who_walks_past_is_no_flicker_and_no_change_of_light(shirt):
    first, *frames = effects.walked_past(effects.filmed(two_shots().frames[:60]), 0.1, 2, shirt)
    debander = Debander(first)
    assert all(debander.evened(frame) is frame and Look.of(frame).is_like(Look.of(first)) for frame in frames)


def test_a_shot_behind_someone_who_walks_past_is_counted_by_the_turns_and_flagged():
    play = Play().wait(0.3).flick("r1", MIDDLE, 240).wait(1)
    from_s = play.frames[-1].time_s
    play.flick("b1", (-12, -60), 420).flick("r2", (40, 40), 300)
    match = play.match(effects.walked_past(effects.filmed(play.frames), from_s - 1, 3, (30, 128, 128), 0.35))
    assert [call.side for call in match.calls] == [0, 1, 0] and match.calls[1].review
    assert match.sheet.round_points == play.sheet().round_points


@pytest.mark.parametrize(("how", "for_s"), [("glare", 2), ("blur", 1), ("blur", 3), ("cast", 3)])
def test_a_cameras_bad_start_invents_no_shot(how, for_s):
    play = Play({"b0": (150, 100)}).wait(3.6).flick("r1", MIDDLE, 240)
    match = play.match(effects.filmed(effects.starting_badly(play.frames, how, for_s)))
    assert (summary(match.sheet), match.sheet.questions) == (summary(play.sheet()), ())


def test_a_disc_that_a_change_of_exposure_treats_otherwise_than_the_wood_does_not_stir():
    [frame, *_] = Play({"r0": (0, -120)}).wait(0.1).frames
    board = find_board(frame.picture())
    view = PlanView(board.camera)
    plan = view.of(frame)
    disc = view.footprint(board.camera.locate(camera_at().project((0, -120))), 10)
    background = BackgroundModel(plan, Snapshot(frame, board), disc)
    brighter = replace(frame, luma=cv2.convertScaleAbs(frame.luma, alpha=1.15, beta=-2))
    assert not background.foreground(view.of(brighter), view).smears


@pytest.mark.parametrize("contrast", [0.8, 1.15])
def test_a_camera_that_bends_its_tone_curve_makes_no_hand_of_the_ditch(contrast):
    [frame, *_] = Play().wait(0.1).frames
    board = find_board(frame.picture())
    view = PlanView(board.camera)
    background = BackgroundModel(view.of(frame), Snapshot(frame, board), np.zeros(RADII_MM.shape, bool))
    bent = Frame.from_picture(np.clip(150 + contrast * (frame.picture() - 150.0), 0, 255).astype(np.uint8))
    seen = background.foreground(view.of(bent), view)
    assert not (seen.cover.any() or seen.smears)


@pytest.mark.parametrize(("reach_mm", "is_a_hand"), [(335, False), (400, True)])
def test_a_small_change_at_the_rim_is_a_hand_only_if_it_comes_over_the_ditch(reach_mm, is_a_hand):
    board = find_board(Play().wait(0.1).frames[0].picture())
    change = (abs(POINTS_MM.imag) < 20) & (POINTS_MM.real > 250) & (POINTS_MM.real < reach_mm)
    assert PlanView(board.camera).cover_among(change, board).any() == is_a_hand


def test_shadows_that_have_passed_leave_nothing_behind():
    frames = Play({"r0": (0, -120)}).wait(6).frames[::15]
    board = find_board(frames[0].picture())
    view = PlanView(board.camera)
    disc = view.footprint(board.camera.locate(camera_at().project((0, -120))), 10)
    background = BackgroundModel(view.of(frames[0]), Snapshot(frames[0], board), disc)
    for frame in [*effects.shadowed(frames, from_share=0, pace=0.12), *effects.shadowed(frames)]:
        seen = background.foreground(view.of(frame), view)
        background.drift(seen, disc, Snapshot(frame, board))
        assert not seen.smears
    assert not background.foreground(view.of(frames[0]), view).changed.any()


def test_a_short_sideways_shot_beside_the_fingers_is_no_shove():
    play = Play({"b0": (62, -268)}).wait(0.3).flick("r1", (62, -268), 200, from_mm=(-10, -300))
    assert [(call.valid, len(call.shot.moved)) for call in play.match(effects.filmed(play.frames)).calls] == [(True, 1)]


def test_a_disc_that_was_overlooked_is_found_at_the_next_rest(monkeypatch):
    play = Play({"b0": (150, 100)}).wait(0.3).flick("r1", MIDDLE, 240)
    monkeypatch.setattr("vision.discs.spotting.LIKELY", -1)  # as if a hand lay over it all in the first picture
    [call] = play.sheet().calls
    assert (call.valid, [lying.value for lying in call.discs]) == (False, [10])


def test_the_middle_of_a_wobbling_board_is_followed_too():
    frames = Play({"b0": (0, -120)}).wait(2).frames
    board = find_board(frames[0].picture())
    follower, places_mm = Follower(frames[0], board.camera, board.lines_mm()), []
    for frame in effects.wobbling(frames):
        assert follower.follow(frame)
        places_mm.append(
            spot_at(Snapshot(frame, replace(board, camera=follower.camera)), np.array([0.0, -120.0])).place_mm
        )
    assert np.ptp(np.linalg.norm(places_mm, axis=1)) < 1.5


def test_a_shot_that_is_under_way_in_the_first_frame_is_flagged():
    play = Play().wait(0.3).flick("r1", MIDDLE, 240)
    start_s = play.sheet().calls[0].shot.start_s
    [call] = play.match([frame for frame in play.frames if frame.time_s > start_s + 0.05]).calls
    assert (bool(call.review), call.shot.moved) == (True, ())


def test_an_arm_in_the_first_frame_hides_no_later_shot():
    play = Play()
    play.hand_mm = np.array([20.0, -110.0])
    play.wait(0.2).hand_mm = None
    assert [call.valid for call in play.wait(1).flick("r1", MIDDLE, 240).sheet().calls] == [True]


def test_a_cut_is_named_and_makes_no_shot_though_a_hand_is_moving():
    before = Play({"b0": (60, 40)}).wait(0.6)
    after = Play({"b0": (60, 40), "b2": (-100, -20), "r0": (-70, 50)})
    for y_mm in range(345, 312, -4):
        after.hand_mm = np.array([0.0, y_mm])
        after.wait(1 / 30)
    after.flick("b1", (-70, 50), 420)
    later = [replace(frame, time_s=frame.time_s + 0.6) for frame in after.frames]
    match = after.match(effects.filmed(before.frames + later))
    assert [(each.text.code, each.time_s) for each in match.warnings] == [("blind.cut", pytest.approx(0.6, abs=0.05))]
    assert len(match.calls) == 1


@pytest.mark.parametrize(("until_s", "count"), [(1.1, 0), (2.8, 1)], ids=["sliding", "at rest"])
def test_a_disc_that_slides_is_no_evidence_of_a_cut(until_s, count):
    frames = [frame for frame in two_shots().frames if frame.time_s < until_s]
    watcher = BoardWatcher(board := find_board(frames[0].picture()))
    for frame in frames:
        watcher.see(frame, board.camera)
    assert len(watcher.pieces_in(frames[-1:])[0]) == count


def test_a_picture_that_sticks_while_a_disc_slides_changes_no_call():
    play = Play().wait(0.3).flick("r1", MIDDLE, 240).wait(0.6)
    start_s = play.sheet().calls[0].shot.start_s
    match = play.match(effects.blinded(play.frames, "frozen", start_s + 0.15, start_s + 0.65))
    assert summary(match.sheet) == summary(play.sheet())
    assert not (match.warnings or match.calls[0].review)


def test_a_board_that_is_turned_makes_no_shot():
    play = Play({"b0": (60, 200), "b2": (-230, -20), "r0": (-70, 150)}).wait(1)
    play.discs["r1"] = np.array([200.0, -225.0])  # put ready meanwhile
    play.wait(1.5)

    def turned(frame):
        def change(plane, _):
            middle = play.camera.project((0, 0)) * len(plane) / len(frame.luma)
            turn = cv2.getRotationMatrix2D(middle, 4 * np.clip((frame.time_s - 0.9) / 0.1, 0, 1), 1)
            return cv2.warpAffine(plane, turn, plane.shape[::-1], borderMode=cv2.BORDER_REPLICATE)

        return effects.each_plane(frame, change)

    match = play.match(list(map(turned, play.frames)))
    assert not (match.calls or match.sheet.questions)
