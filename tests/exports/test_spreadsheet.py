import csv

import pytest

from referee.exports.spreadsheet import save_spreadsheet, spreadsheet
from tests.exports.matches import kikkeren


def rows_of(match, tmp_path, delimiter=","):
    save_spreadsheet(match, "=a.mp4", tmp_path / "shots.csv")
    with (tmp_path / "shots.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def test_a_row_for_each_shot(tmp_path):
    assert [",".join(row) for row in rows_of(kikkeren(), tmp_path)] == [
        "shot,start_s,end_s,side,player,announced,figures,cue_ball,touched,foul,points,score_0,score_1,review,video,"
        "overruled",
        "1,3,4,0,Ann,direct,frog direct,yellow,white red,,1,1,0,,'=a.mp4,0",
        "2,13,14,0,Ann,direct,,yellow,white,,0,1,0,,'=a.mp4,0",
        "3,23,24,1,Bo,one_cushion,red_first one_cushion,yellow,red cushion white,,1,1,1,"
        "a player hid the balls,'=a.mp4,0",
    ]


@pytest.mark.parametrize(
    "name",
    ["=1+1", "+Ann", "-Ann", "@Ann", " =A1", "\uff1dA1", "007", "1e5", "3/4", "$5", "May 5", "2-mar", "TRUE", "#N/A"],
)
def test_a_name_that_a_spreadsheet_would_convert_is_marked_as_text(tmp_path, name):
    assert rows_of(kikkeren((name, "Bo")), tmp_path)[1][4] == f"'{name}"


@pytest.mark.parametrize(
    "name", ["Zoë", "李明", 'Ann "Ace", jr', "Jan", "May", "Marie 2", "Jan-Willem", "Player 1", "2Pac"]
)
def test_other_names_are_as_typed(tmp_path, name):
    assert rows_of(kikkeren((name, "Bo")), tmp_path)[1][4] == name


def test_no_cell_is_a_formula_where_semicolons_separate(tmp_path):
    rows = rows_of(kikkeren(("Ann;=1+1;", "Bo")), tmp_path, delimiter=";")
    assert "'=1+1" in rows[1]
    assert not any(cell.startswith("=") for row in rows for cell in row)


def test_the_file_tells_excel_that_it_is_utf8(tmp_path):
    save_spreadsheet(kikkeren(), "", tmp_path / "shots.csv")
    assert (tmp_path / "shots.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_decimal_commas_go_with_semicolons():
    assert spreadsheet([["Ann", 1.411]], decimal_mark=",").decode("utf-8-sig") == '"Ann";"1,411"\r\n'
