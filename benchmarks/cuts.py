"""Labelled matches as an editor cuts them: with every third shot left out, or only the pauses."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from benchmarks.accuracy import labelled, print_marks, scored
from benchmarks.changes import Change
from benchmarks.judging import Marks, judge_match

RATE = 30
NAMED_WITHIN_S = 1.0

Spans = list[tuple[float, float]]


def _shots(shots: list[dict]) -> Spans:
    return [
        (before["end"] + 0.7, after["start"] - 0.9) for before, after in zip(shots[1::3], shots[3::3], strict=False)
    ]


def _pauses(shots: list[dict]) -> Spans:
    spans_s = [(before["end"] + 0.4, after["start"] - 0.5) for before, after in pairwise(shots)]
    return [(from_s, to_s) for from_s, to_s in spans_s if to_s > from_s + 0.4]


def _mark(path: Path, label: dict, spans_s: Spans, marks: Marks) -> None:
    spans = [(round(from_s * RATE), round(to_s * RATE)) for from_s, to_s in spans_s]

    def edited(time_s: float) -> float:
        return time_s - sum(end - first for first, end in spans if end <= time_s * RATE + 0.1) / RATE

    left_out = "+".join(f"between(n,{first},{end - 1})" for first, end in spans) or "0"
    cut = Change("cut", f"fps={RATE},select='not({left_out})',setpts=N/{RATE}/TB", encoding="-g 60")
    result = scored(cut.applied_to(path), label)
    kept = [each for each in label["shots"] if not any(first < each["start"] * RATE < end for first, end in spans)]
    shots = [each | {"start": edited(each["start"])} for each in kept]
    judge_match({"shots": shots} if len(kept) < len(label["shots"]) else label | {"shots": shots}, result, marks)
    named_s = [each["time"] for each in result.get("warnings", []) if each["kind"] == "skipped"]
    for _, end in spans:
        marks.count("cuts named", any(abs(each - edited(end / RATE)) < NAMED_WITHIN_S for each in named_s))


def report(folders: Sequence[Path], only: str) -> None:
    # Kikkeren's announcements would have to be cut too.
    others = ((path, label) for path, label in labelled(folders, only) if label["game"] != "kikkeren")
    matches = [(path, label) for path, label in others if all("end" in each for each in label.get("shots", [{}]))]
    for name, spans_in in {"every third shot left out": _shots, "pauses left out": _pauses}.items():
        marks = Marks()
        for path, label in matches:
            _mark(path, label, spans_in(label["shots"]), marks)
            while marks.faults:
                print(f"    {path.name}: {marks.faults.pop(0)}", flush=True)
        print_marks(name, marks)
