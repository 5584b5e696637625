"""Comparing the referee's JSON with labels."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

SAME_SHOT_S = 0.5


@dataclass
class Marks:
    """Each measure is counted as (cases where it holds, cases)."""

    holds: Counter = field(default_factory=Counter)
    cases: Counter = field(default_factory=Counter)
    time_errors_ms: list[float] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    def count(self, measure: str, holds: object, fault: str | None = None) -> None:
        self.holds[measure] += bool(holds)
        self.cases[measure] += 1
        if fault and not holds:
            self.faults.append(fault)


def judge_match(label: dict, result: dict, marks: Marks, until_s: float = math.inf) -> None:
    spare = list(result.get("shots", []))
    for played in label["shots"]:
        called = next((shot for shot in spare if abs(shot["start"] - played["start"]) < SAME_SHOT_S), None)
        spare = [shot for shot in spare if shot is not called]
        if played.get("end", 0) > until_s - 1:
            continue
        marks.count("shots found", called, f"{played['start']:.1f} s: not found")
        if called and played.get("close"):
            wanted, got = _calls(played, called)
            fault = f"{played['start']:.1f} s: {got}, not {wanted}"
            marks.count("close calls right or flagged", wanted == got or called["review"], fault)
        elif called and played.get("sure", True):
            wanted, got = _calls(played, called)
            marks.count(
                "calls right", wanted == got, f"{played['start']:.1f} s: {got}, not {wanted} ({called['review']})"
            )
            marks.count("flagged", called["review"])
            same_points = {"figures", "points"} <= played.keys() and bool(played["points"]) == bool(called["points"])
            marks.count("wrong and not flagged", wanted != got and not same_points and not called["review"])
            if "figures" in played:
                marks.count("announcement right", played["announced"] == called["announced"])
                _time_contacts(played, called, marks)
    marks.count("no invented shot", not spare, f"invented shots at {[shot['start'] for shot in spare]}")
    if "scores" in label and until_s == math.inf:
        marks.count("scores right", result.get("scores") == label["scores"])


def _calls(played: dict, called: dict) -> tuple[object, object]:
    """The label and the call, in the terms that this kind of label has."""
    if "figures" in played:
        return sorted(played["figures"]), sorted(map(str, called["figures"]))
    if "sequence" in played:
        touched = [other for _, other in _cue_ball_contacts(called)]
        shown = touched if played["complete"] else touched[: len(played["sequence"])]
        return [played["cue_ball"], *played["sequence"]], [called["cue_ball"], *shown]
    if "twenty" in played:
        return (played["valid"], played["twenty"]), (called["valid"], any(called["twenties"]))
    if "cue_ball" in played:
        return (played["cue_ball"], played["points"], None), (called["cue_ball"], called["points"], called["foul"])
    return tuple(
        (shot["side"], shot["valid"], shot["twenties"], sorted((disc["side"], disc["value"]) for disc in shot["discs"]))
        for shot in (played, called)
    )


def _cue_ball_contacts(shot: dict) -> list[tuple[dict, str]]:
    """Up to the second ball."""
    found: list[tuple[dict, str]] = []
    for contact in shot["contacts"]:
        others = {contact["piece"], contact["with"]} - {shot["cue_ball"]}
        if len(others) == 1 and len({other for _, other in found} - {"cushion"}) < 2:
            found.append((contact, others.pop()))
    return found


def _time_contacts(played: dict, called: dict, marks: Marks) -> None:
    true, seen = _cue_ball_contacts(played), _cue_ball_contacts(called)
    in_order = [other for _, other in true] == [other for _, other in seen]
    marks.count("sequence right", in_order)
    for (wanted, _), (got, _) in zip(true, seen, strict=True) if in_order else ():
        error_s = abs(wanted["time"] - got["time"])
        marks.time_errors_ms.append(1000 * error_s)
        marks.count("time within two sigma", error_s <= 2 * got["sigma_s"])


def judge_photo(label: dict, result: dict, marks: Marks, moved: Callable) -> None:
    if label["game"] == "kikkeren":
        landmarks, fitted = [moved(pixel) for pixel in label.get("corners", [])], result.get("corners", [])
        reach_px = label.get("reach") or 0.012 * math.dist(landmarks[0], landmarks[2])
    else:
        landmarks = [moved(pixel) for pixel in (label["hole"], *label["ring5"])]
        fitted = [result["hole"], *result["starting_line"]] if result else []
        reach_px = 0.06 * max(math.dist(landmarks[0], pixel) for pixel in landmarks)
    calibrated = bool(fitted) and all(min(math.dist(mark, each) for each in fitted) <= reach_px for mark in landmarks)
    marks.count("calibrated", calibrated, "not calibrated")
    is_silent = not calibrated
    spare, sides, right = list(result.get("pieces", [])), {}, []
    for piece in label["pieces"]:
        gaps_px = [math.dist(each["pixel"], moved(piece["pixel"])) for each in spare]
        found = spare[gaps_px.index(min(gaps_px))] if min(gaps_px, default=math.inf) <= reach_px else None
        spare = [each for each in spare if each is not found]
        if not piece.get("optional"):
            right.append(bool(found) and _same_piece(piece, found, sides))
            marks.count("pieces right", right[-1], f"{piece['colour']} at {piece['pixel']}: {found}")
            is_silent |= not right[-1] and not (found and found.get("review"))
    is_right = calibrated and all(right) and not spare
    marks.count("wholly right", is_right, f"invented pieces: {spare}" if spare else None)
    is_silent |= any(not each.get("review") for each in spare)
    marks.count("wrong and not flagged", result and is_silent and not result["warnings"])
    if is_right:
        marks.count("warned though right", result["warnings"])


def _same_piece(piece: dict, found: dict, sides: dict) -> bool:
    """`sides` gathers which colour in the labels is which side in the result."""
    if "value" not in piece:
        return found["colour"] == piece["colour"]
    if found["side"] not in sides.values():
        sides.setdefault(piece["colour"], found["side"])
    return sides.get(piece["colour"]) == found["side"] and (found["value"] == piece["value"] or not piece["sure"])
