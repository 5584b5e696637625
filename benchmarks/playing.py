"""Labelled matches, played as if they were live."""

import itertools
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.accuracy import announcements_of, labelled, language_of, players_of
from referee.live.plan import Plan
from referee.match.setup import Setup
from referee.storage.files import read_announcements
from vision.video.sources.files import Playback
from vision.video.sources.source import Frames

HOUR_S = 3600


class Camera(Playback):
    """It waits for nobody. Its clock starts with its second frame, so that its times are those of the labels."""

    is_live = True
    began_at = 0.0  # by the wall clock

    def frames(self) -> Frames:
        frames = super().frames()
        self.is_live = False  # or its clock would count the time that is spent on calibrating
        yield next(frames)
        self.is_live, self.began_at = True, time.time()
        yield from frames
        time.sleep(HOUR_S)


class Loop(Playback):
    """Over and over, as fast as it can be watched."""

    def frames(self) -> Frames:
        for lap in itertools.count():
            for frame in super().frames():
                yield replace(frame, time_s=frame.time_s + lap * self._whole.end_s)


def matches(folders: Sequence[Path], only: str) -> Iterator[tuple[Path, dict]]:
    return ((path, label) for path, label in labelled(folders, only) if "scores" in label)


def plan_for(path: Path, label: dict, *, with_figures: bool = True) -> Plan:
    typed = announcements_of(path) if with_figures else None
    return Plan(
        setup=Setup(
            players_of(label) or Setup().players, {"practice": not with_figures and label["game"] == "kikkeren"}
        ),
        starts_at_once=True,
        announcements=read_announcements(typed).said if typed else (),
        listen=language_of(label) if with_figures else None,
    )


def megabytes(field: str = "VmHWM") -> float:
    """Of this process, on Linux. By default its peak."""
    fields = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    return int(fields[field].split()[0]) / 1024
