"""The commands, as a user runs them."""

import errno
import json
import os
import subprocess
import sys
from contextlib import redirect_stdout
from importlib.metadata import version
from pathlib import Path
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from referee.cli.main import with_files_matched
from referee.cli.terminal import LANGUAGE_VARIABLES, language, say
from tests.kikkeren.scenes import OPENING, picture_of, table_from

DRILL = Path(__file__).parents[1] / "sample_videos" / "kikkeren-drill.mp4"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_score_tells_each_call_and_saves_the_match(run, tmp_path):
    lineup = "--announcements", DRILL.with_suffix(".txt"), "--players", "Ann,[b]o"
    done = run("score", DRILL, *lineup, "--from", "0:40", "--to", 49, "--json", "m.json")
    assert (done.status, done.err) == (0, "")
    assert "0:42 Ann, Direct: red, white. Point." in done.out
    assert "Unfinished: Ann 1, [b]o 0." in done.out
    match = json.loads((tmp_path / "m.json").read_text())
    assert (match["format"], match["game"], match["scores"], match["status"]) == (1, "kikkeren", [1, 0], "playing")
    assert (match["shots"][0]["figures"], match["shots"][0]["points"]) == (["red_first", "direct"], 1)


def test_inspect_finds_the_balls_and_draws_its_fit(run, tmp_path):
    cv2.imwrite(str(tmp_path / "table.png"), photo := picture_of(table_from(), OPENING))
    assert run("inspect", "table.png", "--json", "t.json", "--picture", "fit.png").status == 0
    found = json.loads((tmp_path / "t.json").read_text())
    assert {piece["colour"] for piece in found["pieces"]} == set(OPENING)
    x, y = map(round, found["corners"][0])
    assert np.abs(cv2.imread(str(tmp_path / "fit.png"))[y, x].astype(int) - photo[y, x]).max() > 50


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["score", "missing.mp4"], "does not exist"),
        (["inspect", "green.png"], "is in view"),
        (["inspect", "green.png", "--json", "green.png"], "would be overwritten"),
        (["score", DRILL, "--announcements", "said.txt"], "Line 2 of said.txt"),
    ],
)
def test_unusable_input_gets_one_line(run, tmp_path, arguments, cause):
    cv2.imwrite(str(tmp_path / "green.png"), np.full((90, 160, 3), (0, 128, 0), np.uint8))
    (tmp_path / "said.txt").write_text("frog\nfrug\n")
    done = run(*arguments)
    [line] = done.err.splitlines()
    assert (done.status, done.out) == (1, "")
    assert cause in line


@pytest.mark.parametrize(
    "option",
    [
        ["--table", "2300x2300"],
        ["--players", "Ann,ann"],
        ["--game", "pool"],
        ["--target", "many"],
        ["--innings", "0"],
        ["--from", "soon"],
    ],
)
def test_wrong_usage(run, option):
    done = run("score", DRILL, *option)
    assert (done.status, option[0] in done.err) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "status", "line"),
    [
        (["inspect", "weg.jpg"], 1, "weg.jpg bestaat niet. Controleer de naam en de map."),
        (["score", "a.mp4", "b.mp4"], 1, "2 van de 2 video's zijn mislukt. De eerste was a.mp4: a.mp4 bestaat niet."),
        (["score", DRILL, "--jobs", "0"], 2, "Deze opdracht klopt niet ("),
        (["score", DRILL, "--to", "straks"], 2, "--to: Geef een tijd"),
        (["live", "--table", "groot"], 2, "--table: Geef de maat tussen de banden"),
        (["export", "--json", "o.json"], 1, "Er is nog geen partij bewaard."),
    ],
)
def test_a_refusal_comes_in_the_language_that_is_asked_for(run, arguments, status, line):
    done = run(*arguments, "--language", "nl")
    assert (done.status, done.last_error[: len(line)]) == (status, line)


@pytest.mark.parametrize(
    ("variables", "windows", "expected"),
    [
        ({"LANG": "nl_BE.UTF-8"}, "C", "nl"),
        ({"LANG": "nl_NL.UTF-8", "LANGUAGE": "en_GB:nl"}, "C", "en"),
        ({}, "Dutch_Netherlands.1252", "nl"),
        ({}, "French_France.1252", "en"),
    ],
)
def test_otherwise_the_terminal_has_the_systems_language(monkeypatch, variables, windows, expected):
    for name in LANGUAGE_VARIABLES:
        monkeypatch.setenv(name, variables.get(name, ""))
    monkeypatch.setattr("locale.setlocale", lambda category: windows)
    assert language() == expected


def test_help_loads_no_vision_library():
    code = "import sys, referee.cli.main; print(sorted({'av', 'cv2', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


@pytest.mark.parametrize("command", ["--port 9000 --lan live", "--port 1 live --lan --port 9000"])
def test_the_options_of_the_page_may_come_before_the_command(run, monkeypatch, command):
    monkeypatch.setattr("referee.cli.page.show_page", shown := Mock())
    run(*command.split())
    assert (shown.call_args.args[1], shown.call_args.kwargs) == (9000, {"lan": True, "no_browser": False})


def test_version():
    done = subprocess.run([sys.executable, "-m", "referee", "--version"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, f"referee {version('table-referee')}\n")


def test_on_windows_wildcards_are_matched_and_nothing_is_taken_for_a_variable(monkeypatch):
    monkeypatch.setenv("word", "spoilt")
    for name in ("b[1].mp4", "a[1].mp4", "a1.mp4"):
        Path(name).touch()
    plain = ["rtsp://ann:pa$$$word%word%%40@camera.test/?a=*", "$word.mp4", "a[1].mp4", "*.mov", "out/"]
    assert with_files_matched([*plain, "*[1].mp4"]) == [*plain, "a[1].mp4", "b[1].mp4"]


def test_a_name_reaches_the_command_as_it_was_typed(run):
    assert run("score", "100%%$PATH.mp4").err.startswith("100%%$PATH.mp4 does not exist")


@pytest.mark.parametrize(("code", "is_told"), [(errno.EPIPE, False), (errno.EINVAL, False), (errno.ENOSPC, True)])
def test_output_that_cannot_be_printed_stops_nothing(tmp_path, capsys, code, is_told):
    with (tmp_path / "out").open("w") as file:
        broken = Mock(fileno=file.fileno, **{"write.side_effect": OSError(code, os.strerror(code))})
        with redirect_stdout(broken):
            say("a call")
    assert ("cannot be printed" in capsys.readouterr().err) == is_told


def test_a_name_that_excel_would_not_open_is_refused_before_any_scoring(run):
    done = run("score", DRILL, "--csv", "shots.xlsx")
    assert (done.status, done.err.strip()) == (2, "--csv: Give a name that ends in .csv.")
