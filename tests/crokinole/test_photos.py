"""Boards and discs in one picture."""

import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from calibration.board import find_board, finding
from calibration.board.fit import fit_from
from calibration.board.model import HOLE_RADIUS_MM, STANDARD_RADII_MM, directions, full_turn
from messages import Message
from messages.errors import UnusableInputError
from referee.scoring.photo import InspectedPhoto
from referee.scoring.settings import Settings
from referee.surfaces.crokinole.discs import doubt_mm, value
from referee.surfaces.crokinole.photo_round import round_in
from tests.crokinole.scenes import COLOURS, OVERHEAD, SIZE, TRIPOD, WOOD, camera_at, empty_board, picture_of
from tests.drawing import inspected, scene_in
from tests.kikkeren.scenes import empty_table, table_from
from tests.live.staging import SAMPLES
from vision.detection.discs import CELL_MM
from vision.discs.outline import DISC_RADIUS_MM
from vision.discs.photo import discs_in
from vision.discs.spotting import Snapshot
from vision.video.frames import Frame

ORIENTATION, TURNED_CLOCKWISE = 0x0112, 6


def values_in(picture):
    still = discs_in(picture, find_board(picture))
    return sorted((still.colour_names[disc.colour], value(disc)) for disc in still.discs)


def test_a_painted_ring_does_not_make_two_sides_of_one_colour(monkeypatch):
    monkeypatch.setitem(COLOURS, "r", (215, 150, 170))
    camera, discs = camera_at(), {"r1": (50, 10), "r2": (0, -140), "r3": (265, 30), "r4": (-30, 265)}
    picture = picture_of(camera, discs)
    radii_mm = np.linalg.norm(camera.locate(np.indices(SIZE).T), axis=-1)
    is_bare = (picture == WOOD).all(-1)
    picture[is_bare & (radii_mm > STANDARD_RADII_MM[1])] = 40, 70, 150
    assert [disc.colour for disc in discs_in(picture, find_board(picture)).discs] == [0] * 4


@pytest.mark.parametrize("names", [("red", "black"), ("black", "red")])
def test_a_first_photo_gives_each_colour_to_the_side_that_the_camera_knew(names):
    scene = scene_in(picture := picture_of(camera_at(), {"r1": (50, 10)}))
    assert [disc.side for disc in round_in(picture, scene, scene.board, ((), ()), names).discs] == [names.index("red")]


def test_a_lamp_over_the_middle_does_not_make_two_sides_of_one_colour(monkeypatch):
    monkeypatch.setitem(COLOURS, "r", (170, 215, 245))
    picture = picture_of(camera := camera_at(), {"r1": (50, 10), "r2": (-20, -50), "r3": (275, 30), "r4": (-30, 275)})
    radii_mm = np.linalg.norm(camera.locate(np.indices(SIZE).T), axis=-1, keepdims=True)
    picture = (picture / (1 + (radii_mm / 375) ** 2)).astype(np.uint8)
    assert [disc.colour for disc in discs_in(picture, find_board(picture)).discs] == [0] * 4


def test_each_ring_is_measured():
    board = find_board(empty_board(camera_at(TRIPOD), lines_mm=(105.0, 219.0, 304.8)))
    assert [ring.radius_mm for ring in board.rings] == pytest.approx([105, 219, 304.8], abs=1)
    assert (len(board.pegs_mm), len(board.quadrant_lines_deg)) == (8, 4)


def lined_board(camera, width_mm, blur_px):
    """Only its circles, with exact edges."""
    large = camera.resized((2 * SIZE[0], 2 * SIZE[1]))
    radii_mm = np.linalg.norm(large.locate(np.indices(large.lens.size).T), axis=-1)
    is_ink = np.abs(radii_mm[..., None] - STANDARD_RADII_MM[:3]).min(-1) < width_mm / 2
    light = np.where(is_ink | (radii_mm > STANDARD_RADII_MM[3]) | (radii_mm < HOLE_RADIUS_MM), 0.25, 1)
    light = cv2.GaussianBlur(cv2.resize(light, SIZE, interpolation=cv2.INTER_AREA), (0, 0), blur_px)
    return (light[..., None] * WOOD).astype(np.uint8)


@pytest.mark.parametrize(("width_mm", "blur_px"), [(1.3, 0.4), (1.3, 1.2), (3.0, 0.4)])
def test_the_edges_of_the_lines_are_within_their_stated_errors(width_mm, blur_px):
    camera = camera_at(TRIPOD)
    board = find_board(lined_board(camera, width_mm, blur_px))
    for ring, true_mm in zip(board.rings, STANDARD_RADII_MM, strict=False):
        middle_mm = np.linalg.norm(camera.locate(board.camera.project(ring.points_mm())), axis=1)
        misses_mm = middle_mm - board.line_width_mm / 2 - (true_mm - width_mm / 2)
        assert abs(misses_mm.mean()) < 2 * ring.error_mm < 1


def test_a_soft_low_view_whose_lines_are_lost_is_found_by_its_pegs():
    camera = camera_at((60, -1250, 350))
    lined, bare = (empty_board(camera, lines_mm=lines_mm) for lines_mm in (STANDARD_RADII_MM[:3], (101.6,) * 3))
    board = find_board(cv2.GaussianBlur(cv2.addWeighted(lined, 0.06, bare, 0.94, 0), (0, 0), 1.0))
    radii_mm = np.linalg.norm(camera.locate(board.camera.project(board.starting_line.points_mm())), axis=1)
    assert np.abs(radii_mm - STANDARD_RADII_MM[2]).mean() < 5


def test_uneven_lines_seen_from_above_keep_their_radii():
    picture = empty_board(camera_at())
    wobble_px = cv2.resize(np.random.default_rng(1).normal(0, 1, (24, 32, 2)), SIZE, interpolation=cv2.INTER_CUBIC)
    pixels = np.float32(np.indices(SIZE).T + wobble_px)
    board = find_board(cv2.remap(picture, pixels, None, cv2.INTER_LINEAR))
    assert [ring.radius_mm for ring in board.rings] == pytest.approx([101.6, 203.2, 304.8], abs=1.5)


def test_a_board_with_discs_counts_before_a_table_with_no_balls():
    table = empty_table(table_from())
    board = cv2.resize(picture_of(camera_at(), {"r": (150, 0)}), (506, len(table)), interpolation=cv2.INTER_AREA)
    assert inspected(np.hstack([table, board]))["game"] == "crokinole"


@pytest.mark.parametrize("position_mm", [OVERHEAD, TRIPOD], ids=["overhead", "tripod"])
def test_a_disc_is_judged_where_it_stands_and_touching_discs_are_told_apart(position_mm):
    discs = {"r-clear": (0, 181), "r-on-line": (0, -190), "r-left": (-250, 0), "b-left": (-250, 32), "b-out": (295, 0)}
    expected = [("black", 0), ("black", 5), ("red", 5), ("red", 5), ("red", 10)]
    assert values_in(picture_of(camera_at(position_mm), discs)) == expected


@pytest.mark.parametrize("floor", COLOURS.values(), ids=["red", "black"])
def test_the_empty_hole_is_no_disc_whatever_its_colour(floor):
    picture = picture_of(camera_at(), {"r": (150, 0), "b": (-150, 0)}, hole=floor)
    assert values_in(picture) == [("black", 10), ("red", 10)]


def test_a_disc_in_the_hole_is_a_twenty_for_its_side():
    picture = picture_of(camera_at(TRIPOD), {"r": (150, 0), "b": (-150, 0), "r-sunk": (0, 0)})
    assert values_in(picture) == [("black", 10), ("red", 10), ("red", 20)]


def test_discs_that_crowd_the_hole_are_all_found():
    discs = {"b-far": (-8, 52), "b-near": (-26, 24), "b-right": (34, 6)}
    assert values_in(picture_of(camera_at(TRIPOD), discs)) == [("black", 15)] * 3


def test_a_board_whose_lines_lie_far_out_is_not_taken_for_a_larger_one():
    board = find_board(empty_board(camera_at(), lines_mm=(116.0, 232.0, 304.8)))
    assert [ring.radius_mm for ring in board.rings] == pytest.approx([116, 232, 304.8], abs=2)
    assert board.is_confirmed


def test_a_ring_that_is_slightly_cut_off_is_scored_with_a_warning():
    picture = picture_of(camera_at(), {"r": (150, 0), "b": (-150, 0)})
    assert inspected(picture)["warnings"] == []
    found = inspected(np.ascontiguousarray(picture[:, :540]))
    assert (found["points"], [warning["kind"] for warning in found["warnings"]]) == ([10, 10], ["view"])


@pytest.mark.parametrize(("reach_mm", "is_a_hand"), [(200, False), (380, True)])
def test_only_what_comes_from_beyond_the_board_is_a_hand(reach_mm, is_a_hand):
    picture = picture_of(camera_at(), {})
    seen = Snapshot(Frame.from_picture(picture), find_board(picture))
    middle = len(chances := seen.detections.hands) // 2
    chances[:] = 0
    chances[middle - 8 : middle + 8, middle : middle + round(reach_mm / CELL_MM)] = 1
    assert seen.hands.any() == is_a_hand


def test_a_warning_is_in_the_terminal_and_under_the_picture(tmp_path):
    Image.open(SAMPLES / "crokinole-board.jpg").crop((0, 0, 1280, 600)).save(photo := tmp_path / "cut.png")
    command = [sys.executable, "-m", "referee", "inspect", photo, "--picture", tmp_path / "out.png"]
    assert "outer ring is cut off" in subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert Image.open(tmp_path / "out.png").height > 600


def test_a_doubt_about_a_disc_is_under_the_picture_too(tmp_path):
    clean = InspectedPhoto.of(SAMPLES / "crokinole-board.jpg", Settings())
    clean.save_picture(tmp_path / "clean.png")
    remarks = [Message("photo.seems_sunk", colour="red")]
    replace(clean, inspection=replace(clean.inspection, remarks=remarks)).save_picture(tmp_path / "doubted.png")
    assert Image.open(tmp_path / "doubted.png").height > Image.open(tmp_path / "clean.png").height == 720


def test_the_search_ends_once_a_board_with_worn_lines_is_found(monkeypatch):
    camera, tried = camera_at(TRIPOD), []
    picture = empty_board(camera)
    picture[:, :300] = empty_board(camera, lines_mm=(101.6, 101.6, 101.6))[:, :300]
    monkeypatch.setattr(finding, "fit_from", lambda *given: tried.append(fit_from(*given)) or tried[-1])
    board = find_board(picture)
    assert board.camera.project((0, 0)) == pytest.approx(camera.project((0, 0)), abs=1)
    assert board.is_confirmed and not any(fit.is_beyond_doubt for fit in tried)
    assert len(tried) <= 4


def test_part_of_a_board_is_refused_with_advice():
    with pytest.raises(UnusableInputError, match=r"Only part of the crokinole board .* Step back"):
        find_board(np.ascontiguousarray(empty_board(camera_at())[:, :420]))


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".heic"])
def test_a_photo_is_scored_as_it_is_displayed(tmp_path, suffix):
    exif = Image.Exif()
    exif[ORIENTATION] = TURNED_CLOCKWISE
    on_its_side = Image.open(SAMPLES / "crokinole-board.jpg").rotate(90, expand=True)
    on_its_side.save(path := tmp_path / f"board{suffix}", exif=exif.tobytes(), quality=90)
    found = InspectedPhoto.of(path, Settings()).as_json()
    assert (found["points"], len(found["pieces"])) == ([35, 15], 6)
    assert found["hole"] == pytest.approx([639.5, 359.5], abs=2)


@pytest.mark.parametrize("position_mm", [OVERHEAD, TRIPOD], ids=["overhead", "tripod"])
def test_a_margin_is_within_its_stated_error_at_every_ring(position_mm):
    camera, touching_mm = camera_at(position_mm), np.subtract(STANDARD_RADII_MM[:3], 1 + DISC_RADIUS_MM)
    places_mm = [radius_mm * way for radius_mm in touching_mm for way in directions(full_turn(4))]
    picture = picture_of(camera, {f"b{n}": place_mm for n, place_mm in enumerate(places_mm)})
    discs = discs_in(picture, find_board(picture)).discs
    assert len(discs) == len(places_mm)
    assert [disc for disc in discs if not min(np.abs(disc.inside_mm)) < doubt_mm(disc) < 4] == []
