"""The score over time. Places are percentages from the top left, so that the chart fits any width."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from referee.match.describe import clock
from referee.match.match import Match

MOST_STEPS = 5
TIME_STEPS_S = (5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
SCORE_STEPS = (1, 2, 5, 10, 20, 50, 100)


@dataclass(frozen=True)
class Chart:
    lines: list[str]  # an SVG path for each side
    times: dict[str, float]  # label → place from the left
    scores: dict[int, float]  # label → place from the top


def chart_of(match: Match) -> Chart:
    """The match must have a shot."""
    calls = match.calls
    time_step_s = _step(calls[-1].shot.end_s - calls[0].shot.start_s, TIME_STEPS_S)
    from_s = math.floor(calls[0].shot.start_s / time_step_s) * time_step_s
    span_s = max(calls[-1].shot.end_s - from_s, 1) * 1.03  # room to see the last step
    score_step = _step(max(match.sheet.scores), SCORE_STEPS)
    top_score = max(math.ceil(max(match.sheet.scores) / score_step), 1) * score_step

    def across(time_s: float) -> float:
        return round(100 * (time_s - from_s) / span_s, 2)

    def down(score: int) -> float:
        return round(100 * (1 - score / top_score), 2)

    steps = [
        "".join(f"H{across(call.shot.end_s)}V{down(call.scores[side])}" for call in calls)
        for side in range(len(match.setup.sides))
    ]
    return Chart(
        lines=[f"M0 100{each}H100" for each in steps],
        times={clock(time_s): across(time_s) for time_s in range(from_s, math.ceil(from_s + span_s), time_step_s)},
        scores={score: down(score) for score in range(0, top_score + 1, score_step)},
    )


def _step(span: float, round_steps: tuple[int, ...]) -> int:
    steps: Iterator[int] = (step * 10**power for power in count() for step in round_steps)
    return next(step for step in steps if span <= step * MOST_STEPS)
