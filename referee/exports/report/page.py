"""Filling the report's templates."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import ImageColor

from referee.exports.looks import look_of
from referee.exports.marks import course_mm, order_labels
from referee.exports.report.chart import chart_of
from referee.match import Match
from referee.saving import whole_file
from referee.telling import clock, warning_line
from vision.events import Point

TRAIL_TOLERANCE_MM = 1.0  # points that bend a trail by less than this are left out, which keeps the page small
MID_GREY = 140


def save_report(match: Match, source_name: str, path: Path) -> None:
    with whole_file(path) as part:
        part.write_text(report(match, source_name), encoding="utf-8", errors="replace")


def report(match: Match, source_name: str) -> str:
    templates = Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"clock": clock, "warning_line": warning_line, "points": _points, "ink_on": _ink_on}
    templates.globals |= {"course_mm": course_mm, "order_labels": order_labels}
    look, calls = look_of(match), match.calls
    numbered = list(enumerate(calls, start=1))
    return templates.get_template("report.html").render(
        match=match,
        look=look,
        source_name=source_name,
        turn_deg=round(match.scene.camera.right_bearing_deg / look.turn_step_deg) * look.turn_step_deg,
        chart=chart_of(match) if any(match.sheet.scores) else None,
        statistics=[look.statistics([call for call in calls if call.player == name]) for name in match.setup.players],
        flagged=[(number, call) for number, call in numbered if call.review],
        clear=[(number, call) for number, call in numbered if not call.review],
    )


def _points(points_mm: Sequence[Point]) -> str:
    kept_mm = cv2.approxPolyDP(np.array(points_mm, np.float32), TRAIL_TOLERANCE_MM, closed=False)
    return " ".join(f"{x:.0f},{y:.0f}" for x, y in kept_mm.reshape(-1, 2))


def _ink_on(colour: str) -> str:
    return "#000" if ImageColor.getcolor(colour, "L") > MID_GREY else "#fff"  # type: ignore[operator]  # "L" gives one number
