"""Drawn scenes, from pixels to calls."""

from dataclasses import replace

import numpy as np
import pytest

from calibration.board import find_board
from tests.crokinole.scenes import BRAKING_MM_S2, COLOURS, OVERHEAD, TRIPOD, Play, camera_at, picture_of
from vision.detection.discs import detect_on_board
from vision.discs.background import BackgroundModel
from vision.discs.changes import Changes, RestingDisc, changes_in, has_slid
from vision.discs.margins import measured_disc
from vision.discs.outline import fit_outline
from vision.discs.plan import POINTS_MM, RADII_MM, PlanView
from vision.discs.spotting import Snapshot, find_spots
from vision.discs.state import BoardState
from vision.discs.watcher import _Take
from vision.video.frames import Frame

MIDDLE = (0, 0)


def summary(sheet):
    """Each call as (side, valid, twenties, the values that stay in play)."""
    return [(c.side, c.valid, c.twenties, sorted(lying.value for lying in c.discs)) for c in sheet.calls]


def one_disc():
    first = Frame.from_picture(picture_of(camera_at(), {"b0": (150, -150)}))
    board = find_board(first.picture())
    [spot] = find_spots(Snapshot(first, board))
    return first, board, spot


def reviews(sheet):
    return [call.review for call in sheet.calls if call.review]


def test_two_like_colours_are_told_apart_by_their_seats_though_no_disc_is_seen_to_lie_ready(monkeypatch):
    monkeypatch.setitem(COLOURS, "b", (40, 40, 150))
    monkeypatch.setattr(
        "tests.crokinole.scenes.picture_of",
        lambda camera, discs, hand: picture_of(camera, {n: at for n, at in discs.items() if abs(at[1]) < 299}, hand),
    )
    sheet = Play().wait(0.3).flick("r1", MIDDLE, 240).flick("b1", (150, 0), 300).flick("r2", (-150, 0), 300).sheet()
    assert sheet.colours == ("light red", "dark red")


@pytest.mark.parametrize("position_mm", [OVERHEAD, TRIPOD], ids=["overhead", "tripod"])
def test_a_twenty_a_disc_in_the_middle_and_a_take_out(position_mm):
    play = Play(camera=camera_at(position_mm)).wait(0.3).flick("r1", MIDDLE, 315).lift("r1")
    sheet = play.flick("b1", MIDDLE, 240).flick("r2", (0, 60), 1100).sheet()
    assert summary(sheet) == [(0, True, (1, 0), []), (1, True, (0, 0), [15]), (0, True, (0, 0), [15])]
    assert (sheet.colours, reviews(sheet)) == (("red", "black"), [])
    [hit] = sheet.calls[2].shot.contacts
    assert (hit.piece, hit.other) == (sheet.calls[2].shot.disc, sheet.calls[1].shot.disc)


def test_a_shot_goes_on_while_a_disc_slides_that_leaves_no_smear(monkeypatch):
    def far_out(*given):
        return [smear for smear in smears(*given) if abs(smear.place_mm) > 200]

    smears = BackgroundModel._smears
    monkeypatch.setattr(BackgroundModel, "_smears", far_out)
    sheet = Play().wait(0.3).flick("r1", (11, 0), 260).sheet()
    assert (summary(sheet), sheet.questions) == ([(0, True, (0, 0), [15])], ())


def test_a_disc_whose_outline_trembles_does_not_keep_a_shot_going(monkeypatch):
    def trembling(*given):
        outline = fit_outline(*given)
        return replace(outline, place_mm=outline.place_mm + 4)

    monkeypatch.setattr("vision.discs.changes.fit_outline", trembling)
    [call] = Play().wait(0.3).flick("r1", MIDDLE, 240).wait(3).sheet().calls
    assert call.shot.end_s - call.shot.start_s < 1.5


@pytest.mark.parametrize(
    ("shift_mm", "is_hit", "is_flagged"), [(2, True, False), (-2, False, True)], ids=["on", "back"]
)
def test_a_slight_shift_is_a_hit_only_if_it_leads_away_from_the_shot_disc(shift_mm, is_hit, is_flagged):
    play = Play({"b0": (0, -60)}).wait(0.3)
    play.discs["r1"], play.hand_mm = np.array([0.0, -300]), np.array([0, -312])
    play.wait(0.5).velocities["r1"] = np.array([0, np.sqrt(2 * BRAKING_MM_S2 * 205)])
    play.wait(0.4).hand_mm = None
    play.discs["b0"][1] += shift_mm
    [call] = play.wait(1.7).sheet().calls
    assert (call.valid, "hardly moved" in (call.review or "")) == (is_hit, is_flagged)


def test_a_disc_that_was_driven_off_is_gone_though_a_hand_soon_covers_its_place():
    play = Play({"b0": (150, -150)}).wait(0.3)
    play.discs["r1"], play.hand_mm = np.array([0.0, -300]), np.array([0, -312])
    play.wait(0.5).velocities["r1"] = np.array([900.0, 830])
    play.wait(0.3).hand_mm = np.array([130, -130])
    [call] = play.wait(2).sheet().calls
    assert (call.valid, len(call.shot.moved)) == (True, 1)


def test_a_hit_that_is_over_before_anything_is_noticed_still_counts(monkeypatch):
    def covered(take, now):
        seen, near_hand = foreground(take, now), abs(POINTS_MM - 300j) < 170
        return replace(seen, cover=near_hand, smears=[]) if 0.5 < now.frame.time_s < 1 else seen

    foreground = _Take._foreground
    monkeypatch.setattr(_Take, "_foreground", covered)
    [call] = Play({"b0": (0, -240)}).wait(0.3).flick("r1", MIDDLE, 200).sheet().calls
    assert (call.valid, len(call.shot.moved)) == (True, 1)


def test_a_disc_stays_under_a_hand_that_is_too_like_the_wood_to_count_as_cover(monkeypatch):
    def uncovered(take, now):
        return replace(foreground(take, now), cover=RADII_MM < 0, smears=[])

    foreground = _Take._foreground
    monkeypatch.setattr(_Take, "_foreground", uncovered)
    play = Play({"b0": (150, -150)}).wait(0.3)
    play.hand_mm = np.array([130, -130])
    assert play.wait(1.5).match(play.frames).entries == ()


@pytest.mark.parametrize(("hand_mm", "is_gone"), [(None, True), (np.array([130, -130]), False)], ids=["bare", "hand"])
def test_a_disc_under_a_large_change_is_gone_if_its_place_is_bare(hand_mm, is_gone):
    _, board, spot = one_disc()
    old = RestingDisc.at(measured_disc("b0", 0, spot.outline, board), spot, PlanView(board.camera))
    now, everywhere = Frame.from_picture(picture_of(camera_at(), {}, hand_mm)), RADII_MM >= 0
    assert changes_in(Snapshot(now, board), [old], everywhere, everywhere).gone == [old] * is_gone


def test_a_disc_that_is_in_its_very_place_is_the_same_whatever_a_shadow_does_to_its_colour():
    first, board, spot = one_disc()
    paler = replace(spot, shade=replace(spot.shade, disc=spot.shade.wood * 1.2))
    old = RestingDisc.at(measured_disc("b0", 0, spot.outline, board), paler, PlanView(board.camera))
    assert changes_in(Snapshot(first, board), [old], RADII_MM < 0, RADII_MM >= 0).kept == [old]


@pytest.mark.parametrize(("stray_mm", "sigma_mm", "is_kept"), [(6, 1.8, True), (6, 0.2, False), (25, 1.8, False)])
def test_a_poor_look_at_a_disc_that_nothing_moved_does_not_replace_a_good_one(stray_mm, sigma_mm, is_kept):
    _, board, spot = one_disc()
    old = RestingDisc.at(measured_disc("b0", 0, spot.outline, board), spot, PlanView(board.camera))
    outline = replace(spot.outline, place_mm=spot.place_mm + np.array([stray_mm, 0]), sigma_mm=sigma_mm)
    assert (old.seen_again(replace(spot, outline=outline), board).inside_mm == old.disc.inside_mm) == is_kept


@pytest.mark.parametrize(("off_mm", "is_ready", "was_shot"), [(16, True, True), (40, True, False), (16, False, False)])
def test_a_disc_that_still_seems_to_lie_where_a_flick_began_was_the_one_shot(off_mm, is_ready, was_shot):
    first = Frame.from_picture(picture_of(camera_at(), {"b0": (190, -190)}))
    [spot] = find_spots(Snapshot(first, board := find_board(first.picture())))
    disc = measured_disc("b0", 0, spot.outline, board)
    old = RestingDisc.at(disc, spot, PlanView(board.camera), by_hand=is_ready)
    changes = Changes([old], [], [], []).after_launch_from((disc.place_mm[0] + off_mm, disc.place_mm[1]))
    assert (changes.kept, changes.gone) == ([old] * (not was_shot), [old] * was_shot)


@pytest.mark.parametrize(("stray_mm", "is_kept"), [(2, True), (5, False)])
def test_a_disc_that_the_finder_misses_must_have_its_outline_close_by(monkeypatch, stray_mm, is_kept):
    first, board, spot = one_disc()
    was = replace(spot, outline=replace(spot.outline, place_mm=spot.place_mm + np.array([stray_mm, 0])))
    old = RestingDisc.at(measured_disc("b0", 0, was.outline, board), was, PlanView(board.camera))
    monkeypatch.setattr(Snapshot, "chance_near", lambda *_: 0.0)
    assert changes_in(Snapshot(first, board), [old], RADII_MM < 0, RADII_MM >= 0).kept == [old] * is_kept


def test_a_disc_that_blur_makes_doubtful_may_be_sliding_still():
    first, board, spot = one_disc()
    bare, doubtful = Frame.from_picture(picture_of(camera_at(), {})), replace(spot, chance=0.25)
    assert [has_slid(doubtful, Snapshot(each, board), []) for each in (bare, first)] == [True, False]


def test_a_leaner_is_worth_15_and_is_no_twenty():
    assert summary(Play().wait(0.3).flick("r1", (11, 0), 300).sheet()) == [(0, True, (0, 0), [15])]


def test_a_disc_that_comes_back_from_the_ditch_is_out():
    [call] = Play({"b0": (0, 150)}, rebounding="r1").wait(0.3).flick("r1", (150, 0), 1300).wait(0.5).sheet().calls
    assert (call.valid, [lying.side for lying in call.discs]) == (False, [1])
    assert [rebound.disc for rebound in call.shot.rebounds] == [call.shot.disc]
    assert [lying.side for lying in call.to_lift] == [0]


def test_a_fouled_disc_that_is_forgotten_or_lifted_late_is_not_in_play():
    play = Play().wait(0.3).flick("r1", (60, -150), 160).flick("b1", MIDDLE, 240).lift("r1")
    assert summary(play.sheet()) == [(0, False, (0, 0), []), (1, True, (0, 0), [15])]


def test_a_twenty_that_is_lifted_late_counts_once():
    play = Play().wait(0.3).flick("r1", MIDDLE, 315).flick("b1", MIDDLE, 240).lift("r1")
    assert summary(play.sheet()) == [(0, True, (1, 0), []), (1, True, (0, 0), [15])]


def test_a_round_that_is_joined_late_and_swept_scores_as_it_stood():
    play = Play({"r0": (140, 40), "b0": (0, -150)}).wait(0.3).flick("r1", (0, -150), 230)
    sheet = play.lift("r0", "r1", "b0").sheet()
    assert [(each.points, each.partial) for each in sheet.rounds] == [((20, 15), True)]


@pytest.mark.parametrize("lights", [(0.1, 0.3, 0.6, 1.0), (1.0, 0.8, 0.6)], ids=["fading in", "dimmed"])
def test_the_light_may_change(lights):
    play = Play({"b0": (0, -150)})
    for play.light in lights:
        play.wait(0.2)
    assert summary(play.wait(1).flick("r1", (0, -150), 230).sheet()) == [(0, True, (0, 0), [10, 15])]


def test_discs_are_named_in_the_order_of_their_shots():
    sheet = Play({"b0": (0, 150)}).wait(0.3).flick("r1", MIDDLE, 240).flick("b1", MIDDLE, 100).sheet()
    assert [call.shot.disc for call in sheet.calls] == ["disc0", "disc1"]


def test_a_shot_is_read_once_someone_has_walked_past_the_camera():
    play = Play().wait(0.5).flick("r0", MIDDLE, 240).wait(1.0)
    stop = next(n for n in range(45, 90) if np.array_equal(play.frames[n].luma, play.frames[n + 1].luma))
    for n in range(stop - 2, stop + 15):
        picture = play.frames[n].picture()
        height, width = picture.shape[:2]
        picture[:, width // 2 - height // 5 : width // 2 + height // 5] = (150, 80, 50)
        play.frames[n] = Frame.from_picture(picture, play.frames[n].time_s)
    assert summary(play.sheet()) == [(0, True, (0, 0), [15])]


@pytest.mark.parametrize(("chance", "before"), [(0, 0), (0.9, 0), (0.99, 2)], ids=["alone", "two", "by a clear one"])
def test_doubtful_discs_in_the_first_picture_are_knots_unless_the_round_is_under_way(monkeypatch, chance, before):
    def doubtful(frame, board, twice):
        found = detect_on_board(frame, board, twice=twice)
        places_mm = board.camera.locate(camera_at().project([(150, 100), (-150, 100)]))
        is_knot, is_other = np.linalg.norm(found.places_mm - places_mm[:, None], axis=-1) < 20
        return replace(found, chances=np.where(is_knot, 0.88, np.where(is_other, chance, found.chances)))

    monkeypatch.setattr("vision.discs.spotting.detect_on_board", doubtful)
    [call] = Play({"b1": (150, 100), "b0": (-150, 100)}).wait(0.3).flick("r1", MIDDLE, 240).sheet().calls
    assert (call.valid, len(call.shot.before)) == (not before, before)


def test_an_encoders_blocks_in_a_dark_picture_are_no_discs():
    first = Frame.from_picture(picture_of(camera_at(), {}) // 4)
    board = find_board(picture_of(camera_at(), {}))
    view, luma, redness = PlanView(board.camera), first.luma.copy(), first.redness.copy()
    luma[200:232, 300:332] += 2
    redness[100:116, 150:166] += 1
    background = BackgroundModel(view.of(first), Snapshot(first, board), RADII_MM < 0)
    assert not background.foreground(view.of(replace(first, luma=luma, redness=redness)), view).smears


@pytest.mark.parametrize(("apart_mm", "is_gone"), [(27, True), (36, False)])
def test_a_hidden_disc_is_gone_if_another_lies_partly_in_its_place(monkeypatch, apart_mm, is_gone):
    _, board, spot = one_disc()
    old = RestingDisc.at(measured_disc("b0", 0, spot.outline, board), spot, PlanView(board.camera))
    now, everywhere = Frame.from_picture(picture_of(camera_at(), {"r1": (150 - apart_mm, -150)})), RADII_MM >= 0
    monkeypatch.setattr(Snapshot, "hands", everywhere)
    assert changes_in(Snapshot(now, board), [old], everywhere, everywhere).gone == [old] * is_gone


@pytest.mark.parametrize("is_as_left", [True, False])
def test_a_disc_that_a_hand_hides_after_a_break_is_still_known_if_the_others_are_there(is_as_left):
    discs, state = {"b0": (150, -150), "r1": (-50, 100)}, BoardState()
    board = find_board(first := picture_of(camera_at(), discs))
    later = picture_of(camera_at(), discs if is_as_left else {}, np.array([130, -130]))
    for picture in (first, later):
        _Take(Snapshot(Frame.from_picture(picture), board), state, has_flick=False)
    assert len(state.resting) == 2 * is_as_left
