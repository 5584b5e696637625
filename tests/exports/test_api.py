import doctest
import json
import shutil
import subprocess
import sys

import pytest

import referee
from tests.exports.matches import SAMPLE

ROOT = SAMPLE.parents[1]


def test_the_example_in_the_docs(tmp_path, monkeypatch):
    # On Windows, a link takes special rights.
    shutil.copytree(SAMPLE.parent, tmp_path / "sample_videos", copy_function=shutil.copyfile)
    monkeypatch.chdir(tmp_path)
    results = doctest.testfile(str(ROOT / "docs" / "python.md"), module_relative=False, encoding="utf-8")
    assert results.attempted > 5
    assert results.failed == 0
    assert "Ann" in (tmp_path / "match.html").read_text(encoding="utf-8")


def test_the_docs_name_all_that_is_public():
    docs = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert [name for name in referee.__all__ if f"`{name}" not in docs or not getattr(referee, name)] == []


def test_shots_are_told_as_they_come_and_saving_guards_the_inputs(tmp_path):
    said, summary = tmp_path / "said.csv", []
    said.write_text("direct")
    (match,) = referee.score([SAMPLE], announcements=said, from_s=2, to_s=9, on_shot=summary.append)
    assert summary == list(match.shots)
    assert len(summary) == 1
    match.save(tmp_path / "match.JSON")
    assert json.loads((tmp_path / "match.JSON").read_text()) == match.as_json()
    for name, cause in [("said.csv", "is an input"), ("match.pdf", "names no format"), ("match.cmn", "cannot hold")]:
        with pytest.raises(referee.UnusableInputError, match=cause):
            match.save(tmp_path / name)


@pytest.mark.parametrize(
    ("video", "options", "cause"),
    [
        ("missing.mp4", {}, "does not exist"),
        ([], {}, "at least one video"),
        (SAMPLE, {"players": "Bo"}, "list of names"),
        (SAMPLE, {"players": []}, "different players"),
        (SAMPLE, {"players": ["Ann", "ann"]}, "different players"),
        (SAMPLE, {"game": "pool"}, "no such game"),
        (SAMPLE, {"target": 0}, "whole number"),
        (SAMPLE, {"listen": "fr"}, "no such language"),
        (SAMPLE, {"listen": "en", "announcements": "said.txt"}, "heard or read"),
        (SAMPLE, {"from_s": 5, "to_s": 5}, "no part"),
        (SAMPLE, {"table_length_mm": 2.3}, "millimetres"),
    ],
)
def test_unusable_input_is_refused(video, options, cause):
    with pytest.raises(referee.UnusableInputError, match=cause):
        referee.score(video, **options)


def test_the_package_and_its_command_line_start_without_the_heavy_libraries():
    code = "import sys, referee.cli.main; print(*{'numpy', 'cv2', 'av', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
