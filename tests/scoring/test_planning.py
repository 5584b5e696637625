import os
from pathlib import Path

import pytest

from messages.errors import UnusableInputError
from referee.exports.formats import Format
from referee.scoring.planning import plan_many, plan_one
from referee.scoring.settings import Settings


def planned(*videos, settings=None):
    return plan_many([Path(video) for video in videos], settings or Settings(), {Format.JSON: Path("out")})


@pytest.mark.parametrize(
    ("videos", "names"),
    [
        (["a.mp4", "sub/b.1.mov"], ["a.json", "b.1.json"]),
        (["mon/final.mp4", "tue/final.mp4", "tue/semi.mp4"], ["mon-final.json", "tue-final.json", "semi.json"]),
        (["x/1/DCIM/a.mp4", "x/2/DCIM/A.mp4"], ["1-DCIM-a.json", "2-DCIM-A.json"]),
        (["a.mp4", "a.mov"], ["a-mp4.json", "a-mov.json"]),
        (["a.mp4", "old/a.mp4"], ["a.json", "old-a.json"]),
        (["a.mp4", "sub/../a.mp4"], ["a.json"]),
    ],
)
def test_every_video_gets_a_name_of_its_own(videos, names):
    assert [job.output(Format.JSON, 1) for job in planned(*videos)] == [Path("out", name) for name in names]


def test_a_second_match_never_takes_the_name_of_another_video():
    seconds = [job.output(Format.JSON, 2).name for job in planned("a.mp4", "A-2.mp4", "b.mp4")]
    assert seconds == ["a-match-2.json", "A-2-2.json", "b-2.json"]


def test_names_that_still_clash_are_refused():
    with pytest.raises(UnusableInputError, match="both be saved as"):
        planned("x/a.mp4", "y/a.mp4", "x-a.mp4")
    with pytest.raises(UnusableInputError, match="both be saved as"):
        plan_one([Path("a.mp4")], Settings(), {Format.JSON: Path("result"), Format.CSV: Path("result")})


def test_no_result_may_replace_the_input_of_any_job():
    Path("out").mkdir()
    Path("b.mp4").touch()
    os.link("b.mp4", "out/a.json")
    with pytest.raises(UnusableInputError, match="is an input"):
        planned("a.mp4", "b.mp4")


def test_several_videos_need_a_folder():
    Path("out").touch()
    with pytest.raises(UnusableInputError, match="need a folder"):
        planned("a.mp4", "b.mp4")


def test_a_folder_of_announcements_has_a_file_for_each_video():
    Path("said").mkdir()
    Path("said/a.txt").touch()
    jobs = planned("a.mp4", "b.mp4", settings=Settings(announcements=Path("said")))
    assert [job.settings.announcements for job in jobs] == [Path("said/a.txt"), None]
