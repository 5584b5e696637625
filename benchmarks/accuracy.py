"""How often the referee is right on labelled footage."""

import json
import math
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.changes import UNCHANGED, Change
from benchmarks.judging import Marks, judge_match, judge_photo
from messages.errors import UnusableInputError
from referee.scoring.photo import InspectedPhoto
from referee.scoring.recording import VideoScorer
from referee.scoring.settings import Settings
from vision.video.photo import is_photo


def labelled(folders: Sequence[Path], only: str = "") -> Iterator[tuple[Path, dict]]:
    for path in sorted(path for folder in folders for path in folder.rglob("*.*")):
        labels = path.with_suffix(".json")
        if path.suffix not in (".json", ".txt") and labels.exists() and re.search(only, path.as_posix()):
            label = json.loads(labels.read_text(encoding="utf-8"))
            if "game" in label:
                yield path, label


def announcements_of(path: Path) -> Path | None:
    return path.with_suffix(".txt") if path.with_suffix(".txt").exists() else None


def players_of(label: dict) -> tuple[str, ...] | None:
    return tuple("ABCD") if label.get("players") == 4 else None


def language_of(label: dict) -> str | None:
    """In which the figures are spoken."""
    return label["options"][-1] if "--listen" in label.get("options", ()) else None


def scored(copy: Path, label: dict, announcements: Path | None = None) -> dict:
    """Empty if it is refused, or taken for another game."""
    game = label["game"] if "--game" in label.get("options", ()) else None
    options = Settings(announcements, players_of(label), game=game, listen=language_of(label))
    try:
        result = (
            InspectedPhoto.of(copy, Settings()) if is_photo(copy) else VideoScorer([copy], options).run()[0]
        ).as_json()
    except UnusableInputError:
        return {}
    return result if result.get("game") == label["game"] else {}


def mark(path: Path, label: dict, marks: Marks, change: Change = UNCHANGED, seconds: float | None = None) -> None:
    """With `seconds`, only that much of a changed video is used."""
    copy = change.applied_to(path, seconds)
    result = scored(copy, label, announcements_of(path))
    if is_photo(path):
        judge_photo(label, result, marks, change.pixel_mover(path))
    else:
        judge_match(label, result, marks, seconds if seconds and copy != path else math.inf)


def report(folders: Sequence[Path], only: str, changes: Sequence[Change], seconds: float | None) -> None:
    for change in changes:
        print(f"\n{change.name}")
        groups: dict[str, Marks] = defaultdict(Marks)
        for path, label in labelled(folders, only):
            origin = "real" if "source" in label else "rendered, close" if label.get("close") else "rendered"
            origin += f", spoken in {language_of(label)}" * bool(language_of(label))
            marks = groups[f"{label['game']} {'photos' if is_photo(path) else 'videos'}, {origin}"]
            mark(path, label, marks, change, seconds)
            while marks.faults:
                print(f"    {path.name}: {marks.faults.pop(0)}", flush=True)
        for name, marks in sorted(groups.items()):
            print_marks(name, marks)


def print_marks(name: str, marks: Marks) -> None:
    figures = [f"{measure} {marks.holds[measure]}/{cases}" for measure, cases in marks.cases.items()]
    if marks.time_errors_ms:
        figures.append(f"median time error {statistics.median(marks.time_errors_ms):.1f} ms")
    print(f"  {name}: {', '.join(figures)}", flush=True)
