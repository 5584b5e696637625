"""The nearest stroke that would have scored. Pure."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from messages import Message, Text, joined
from referee.match.trajectories import trajectory_mm
from referee.surfaces.carom.simulation import Simulation
from referee.surfaces.carom.strokes import Carom, carom_in
from vision.balls.events import CUSHION, Stroke

AIMS = np.linspace(-1, 1, 121)
REACH_MM = {"ball": 60.0, CUSHION: 180.0}  # how far beside its first contact the cue ball is aimed
SPEED_SHARES = np.array([0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.35, 1.5, 1.75, 2, 2.5])
LONGER_S = 3.0  # a harder stroke rolls on


@dataclass(frozen=True)
class Suggestion:
    text: Text
    stroke: Stroke | None = None  # as it would have gone


def suggestion_for(stroke: Stroke, is_wanted: Callable[[Carom], bool]) -> Suggestion:
    """Only the aim and the speed are varied. The spin stays as it was played."""
    if (simulation := Simulation.of(stroke)) is None:
        return Suggestion(Message("coaching.not_reproduced"))
    first = next((each for each in stroke.contacts if each.partner_of(stroke.cue_ball)), None)
    way_mm = trajectory_mm(stroke, stroke.cue_ball, first.time_s if first else stroke.end_s)
    aims_mm = AIMS * REACH_MM["ball" if first and first.other != CUSHION else CUSHION]
    turns_rad, shares = np.meshgrid(np.arctan2(aims_mm, np.hypot(*np.subtract(way_mm[-1], way_mm[0]))), SPEED_SHARES)
    strokes = simulation.varied(turns_rad.ravel(), shares.ravel())
    outcomes = simulation.played(strokes, simulation.steps_until(stroke.end_s + LONGER_S))
    caroms = (carom_in(contacts, stroke.cue_ball) for contacts in outcomes.contacts)
    scores = np.array([bool(carom and is_wanted(carom)) for carom in caroms]).reshape(shares.shape)
    if (nearest := _nearest(scores)) is None:
        return Suggestion(Message("coaching.none_near"))
    speed, aims = nearest
    aim = (aims.start + aims.stop - 1) // 2
    leeway_mm = (aims.stop - aims.start) * (aims_mm[1] - aims_mm[0]) / 2
    text = Message(
        "coaching.advice", changes=_changes(aims_mm[aim], SPEED_SHARES[speed]), leeway=round(float(leeway_mm))
    )
    return Suggestion(text, simulation.as_stroke(outcomes, speed * len(AIMS) + aim))


def _nearest(scores: Array) -> tuple[int, slice] | None:
    """A speed, and a range of aims that score at it. A single aim would be luck, and no stroke to learn."""
    edges = np.argwhere(np.diff(scores, prepend=False, append=False)).reshape(-1, 4).tolist()
    wide = [(speed, slice(start, stop)) for speed, start, _, stop in edges if stop - start > 1]
    return min(wide, key=lambda run: np.hypot(np.log(SPEED_SHARES[run[0]]), 1.5 * AIMS[run[1]].mean()), default=None)


def _changes(aim_mm: float, speed_share: float) -> Text:
    percent = 5 * round(20 * abs(speed_share - 1))
    aim = Message("coaching.left" if aim_mm > 0 else "coaching.right", length=round(abs(aim_mm)))
    speed = Message("coaching.harder" if speed_share > 1 else "coaching.softer", percent=percent)
    changes = [aim] * (round(abs(aim_mm)) > 0) + [speed] * (percent > 0)
    return joined(changes, Message("text.and")) if changes else Message("coaching.same")
