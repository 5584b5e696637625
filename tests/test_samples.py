"""The sample matches, start to end: the tests fail when accuracy falls."""

import statistics
from pathlib import Path

import pytest

from benchmarks.accuracy import labelled, mark
from benchmarks.judging import Marks

SAMPLES = [(path, label) for path, label in labelled([Path(__file__).parents[1] / "sample_videos"]) if "shots" in label]


@pytest.mark.slow
@pytest.mark.parametrize(("path", "label"), SAMPLES, ids=[path.stem for path, _ in SAMPLES])
def test_every_call_is_right(path, label):
    mark(path, label, marks := Marks())
    assert marks.faults == []
    assert marks.holds["calls right"] == len(label["shots"])
    assert marks.holds["scores right"] == 1
    assert marks.holds["flagged"] <= 0.1 * len(label["shots"])
    if label["game"] == "kikkeren":  # a flick is a smear, whose contacts are not timed
        assert statistics.median(marks.time_errors_ms) < 3
