import csv
import os
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone

import av
import numpy as np
import pytest

from calibration.board.model import Board
from referee.exports.match_video import MatchWithVideo
from referee.exports.notation import notation, recorded_at
from referee.exports.report.page import report
from referee.exports.spreadsheet import save_spreadsheet
from referee.exports.video.overlay import Overlay
from referee.games import GAMES
from referee.games.crokinole.rounds import Round
from referee.match.entries import Seen
from referee.match.match import Match
from referee.match.setup import Setup
from referee.surfaces.crokinole.discs import HEX_COLOURS
from referee.surfaces.registry import SURFACES
from tests.exports.matches import CAMERA, statistics
from vision.discs.events import Disc, Flick
from vision.discs.scene import BoardScene

EVENING = datetime(2026, 2, 11, 20, 30, tzinfo=timezone(timedelta(hours=1)))


def crokinole(setup=None):
    """Red sinks a twenty, and black stops short in the 5. The camera met black first."""
    twenty = Disc(id="a", colour=1, place_mm=(0, 0), inside_mm=(85, 187, 289), reach_mm=118, in_hole=True)
    short = Disc(id="b", colour=0, place_mm=(0, 250), inside_mm=(-165, -63, 39), reach_mm=-132)
    flicks = [
        Flick(
            start_s=at_s, end_s=at_s + 1, disc=disc.id, colour=disc.colour, colour_names=("black", "red"), after=(disc,)
        )
        for at_s, disc in ((1, twenty), (5, short))
    ]
    return Match(GAMES["crokinole"], BoardScene(Board(CAMERA)), setup or Setup(("Ann", "Bo")), map(Seen, flicks))


def test_statistics_count_twenties_and_fouls():
    match = crokinole()
    ann, bo = (statistics(match, player) for player in ("Ann", "Bo"))
    assert (ann["Twenties"], ann["Fouls"], ann["Valid shots"]) == ("1", "0", "1 of 1")
    assert (bo["Twenties"], bo["Fouls"], bo["Middle reached on an open board"]) == ("0", "1", "0 of 1")


def test_discs_are_drawn_in_their_own_colours_with_their_values():
    match = crokinole()
    pieces = [
        piece
        for call in match.calls
        for piece in SURFACES["crokinole"].pieces(call, match.scene, match.sheet.side_colours())
    ]
    assert [(piece.colour, piece.label, piece.out) for piece in pieces] == [
        (HEX_COLOURS["red"], "20", False),
        (HEX_COLOURS["black"], "×", True),
    ]
    assert "Round 1: 20 to 0" in report(MatchWithVideo(match))


def test_the_video_marks_a_disc_once_it_is_at_rest():
    def is_marked_at(time_s):
        picture = np.full((360, 640, 3), 128, np.uint8)
        Overlay(crokinole(), (640, 360)).draw(picture, CAMERA, time_s)
        return (picture[150:190, 300:340] != 128).any()

    assert [is_marked_at(1.5), is_marked_at(2.1), is_marked_at(4)] == [False, True, False]


def test_the_spreadsheet_has_crokinoles_columns(tmp_path):
    save_spreadsheet(crokinole(), "match.mp4", tmp_path / "shots.csv")
    rows = csv.DictReader((tmp_path / "shots.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(row["round"], row["valid"], row["twenties_0"], row["round_0"]) for row in rows] == [
        ("1", "1", "1", "20"),
        ("1", "0", "0", "20"),
    ]


def test_notation_of_a_won_match():
    rounds = (
        Round(points=(20, 20), awarded=(0, 0), twenties=(1, 0), starting_side=0, end_s=80, partial=True),
        Round(points=(10, 115), awarded=(0, 105), twenties=(0, 4), starting_side=1, end_s=160, partial=False),
    )
    record = notation(replace(crokinole().sheet, rounds=rounds, winners=(1,)), EVENING)
    assert (record["cmn"], record["source"]["app"]) == ("1.0", "table-referee")
    assert record["match"] == {
        "date": "2026-02-11T19:30:00Z",
        "format": "singles",
        "teams": [{"players": [{"name": "Ann"}]}, {"players": [{"name": "Bo"}]}],
        "games": [
            {"winner": None, "scores": [20, 20], "twenties": [1, 0], "partial": True},
            {"winner": 1, "scores": [10, 115], "twenties": [0, 4], "hammer": 1},
        ],
        "winner": 1,
    }


def test_notation_of_tournament_doubles_tells_a_draw_from_an_unfinished_match():
    sheet = crokinole(Setup(("Ann", "Bo", "Cy", "Di"), {"tournament": True})).sheet
    unfinished, drawn = (notation(each, EVENING)["match"] for each in (sheet, replace(sheet, winners=(0, 1))))
    assert (drawn["format"], drawn["gameFormat"], drawn["winner"]) == ("doubles", {"type": "fixed", "count": 4}, None)
    assert drawn["teams"][1] == {"players": [{"name": "Bo"}, {"name": "Di"}]}
    assert drawn.pop("winner") is None and unfinished == drawn | {"unfinished": True}


@pytest.mark.parametrize(
    ("stated", "expected"),
    [({"creation_time": "2026-02-11T19:30:00Z"}, EVENING), ({}, datetime(2020, 1, 1, tzinfo=UTC))],
)
def test_the_date_is_the_cameras_or_else_the_files(tmp_path, stated, expected):
    with av.open(str(tmp_path / "a.mp4"), "w") as file:
        file.metadata.update(stated)
        stream = file.add_stream("mpeg4", 25, width=16, height=16)
        file.mux(stream.encode(av.VideoFrame(16, 16, "yuv420p")) + stream.encode(None))
    os.utime(tmp_path / "a.mp4", (datetime(2020, 1, 1, tzinfo=UTC).timestamp(),) * 2)
    assert recorded_at(tmp_path / "a.mp4") == expected
