"""Giving each recording the names of its results, before any time is spent on it."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from messages import Message
from messages.errors import UnusableInputError
from referee.exports.formats import Format
from referee.scoring.job import Job
from referee.scoring.settings import Settings
from referee.storage.files import (
    ANNOUNCEMENTS_SUFFIXES,
    VIDEO_SUFFIXES,
    check_outputs,
    file_in,
    is_own_result,
    refusing_impossible_names,
)
from vision.video.files import check_readable

LATER_TAG = "-match"


@refusing_impossible_names()
def videos_in(paths: Sequence[Path]) -> list[Path]:
    """In the order given, unless that is the alphabet's: a shell's `*` puts part 10 before part 9."""
    are_numbered = len({path.parent / re.sub(r"\d+", "", path.name) for path in paths}) == 1
    in_order = sorted(paths, key=_in_counting_order) if are_numbered and list(paths) == sorted(paths) else paths
    return [video for path in in_order for video in _videos_at(path)]


def _videos_at(path: Path) -> list[Path]:
    """A folder's recordings, by name, without hidden ones such as the "._" files of macOS. Or else the file itself."""
    if not path.is_dir():
        return [path]
    shown = (each for each in path.iterdir() if each.suffix.lower() in VIDEO_SUFFIXES and each.name[0] != ".")
    if not (videos := [each for each in sorted(shown, key=_in_counting_order) if not is_own_result(each)]):
        raise UnusableInputError(Message("scoring.empty_folder", path=str(path)))
    return videos


def _in_counting_order(path: Path) -> tuple[str, str]:
    """Part 9 comes before part 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.stem.casefold()), path.name


@refusing_impossible_names()
def plan_one(paths: Sequence[Path], settings: Settings, outputs: Mapping[Format, Path], language: str = "en") -> Job:
    """The paths are the parts of one recording."""
    outputs = {form: file_in(place, paths[0].stem + form.value) for form, place in outputs.items()}
    announcements = _announcements_for(paths[0].stem, settings.announcements) or settings.announcements
    job = Job(tuple(paths), replace(settings, announcements=announcements), outputs, language)
    check_outputs(outputs.values(), job.inputs)
    return job


@refusing_impossible_names()
def plan_many(
    videos: Sequence[Path], settings: Settings, folders: Mapping[Format, Path], language: str = "en"
) -> list[Job]:
    """Each video is a recording, and each output is a folder."""
    for folder in folders.values():
        if folder.exists() and not folder.is_dir():
            raise UnusableInputError(Message("scoring.needs_folder", path=str(folder)))
    names = _names(list({os.path.realpath(video): video for video in videos}.values()))
    if len(names) > 1 and settings.announcements and not settings.announcements.is_dir():
        check_readable(settings.announcements, may_be_empty=True)
        raise UnusableInputError(Message("announcements.one_for_many"))
    numbered_stems = {found[1] for name in names.values() if (found := re.fullmatch(r"(.*)-\d+", name.casefold()))}
    jobs = []
    for video, name in names.items():
        tag = ""
        while (name + tag).casefold() in numbered_stems:
            tag += LATER_TAG
        outputs = {form: folder / f"{name}{form.value}" for form, folder in folders.items()}
        own = replace(settings, announcements=_announcements_for(name, settings.announcements))
        jobs.append(Job((video,), own, outputs, language, tag))
    check_outputs(
        (path for job in jobs for path in job.outputs.values()), (path for job in jobs for path in job.inputs)
    )
    return jobs


def _names(videos: list[Path]) -> dict[Path, str]:
    """A video's stem, with as much of its folders and suffix as tells it from the others."""
    namesakes: dict[str, list[Path]] = defaultdict(list)
    for video in videos:
        namesakes[video.stem.casefold()].append(video)
    names = {}
    for group in namesakes.values():
        folders = [Path(os.path.abspath(video)).parent.parts for video in group]  # noqa: PTH100 - links keep their names
        shared = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*folders, strict=False))))
        for video, folder in zip(group, folders, strict=True):
            suffix = [video.suffix.lstrip(".")] if folders.count(folder) > 1 else []
            parts = [*folder[shared:], video.stem, *suffix]
            names[video] = "-".join(part.strip(":\\/") for part in parts)
    return {video: names[video] for video in videos}


def _announcements_for(name: str, given: Path | None) -> Path | None:
    """A folder holds a file for each recording that has any."""
    if given is None or not given.is_dir():
        return given
    paths = (given / f"{name}{suffix}" for each in ANNOUNCEMENTS_SUFFIXES for suffix in (each, each.upper()))
    return next((path for path in paths if path.is_file() and not is_own_result(path)), None)
