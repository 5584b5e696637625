"""What one picture of a carom table shows."""

from collections.abc import Iterator

from calibration.arrays import Picture
from calibration.table.table import BALL_RADIUS_MM
from messages import Message, Text, joined
from referee.surfaces.surface import Inspection, Mark
from vision.balls.events import BALLS, named
from vision.balls.scene import UNSURE_SIZE, TableScene
from vision.balls.spotting import BallLayout
from vision.events import Notice


def inspect_table(picture: Picture, scene: TableScene) -> Inspection:
    table, layout = scene.table, scene.layout_in(picture)
    length_mm, width_mm = round(table.length_mm), round(table.length_mm / 2)
    code = "photo.table" if table.is_length_sure else "photo.table_perhaps"
    lines: list[Text] = [Message(code, length=length_mm, width=width_mm, error=round(table.error_mm))]
    lines += [Message("photo.balls", balls=joined(map(named, layout.balls)))] if layout.balls else []
    marks = [Mark(ball.pixel, ball.radius_px, colour) for colour, ball in layout.balls.items()]
    pieces = [
        {
            "colour": mark.label,
            "pixel": [round(part, 1) for part in mark.pixel],
            "place_mm": table.camera.locate(mark.pixel, BALL_RADIUS_MM).round(1).tolist(),
        }
        for mark in marks
    ]
    fields = {
        "table": f"{length_mm}x{width_mm}",
        "table_sure": table.is_length_sure,
        "corners": table.corner_pixels().round(1).tolist(),
        "pieces": pieces,
    }
    marks += [Mark(other.pixel, other.radius_px, "?") for other in layout.others]
    warnings = [Notice("piece", None, text) for text in _warnings(layout)]
    warnings += [Notice("fit", None, UNSURE_SIZE)] * (not table.is_length_sure)
    return Inspection(lines, fields, marks, warnings, remarks=[])


def _warnings(layout: BallLayout) -> Iterator[Message]:
    for ball in BALLS:
        if ball not in layout.balls:
            yield Message("photo.ball_missing", ball=named(ball))
        elif layout.balls[ball].is_hidden:
            yield Message("photo.ball_hidden", ball=named(ball))
        elif layout.may_be_mistaken(ball):
            yield Message("photo.ball_unsure", ball=named(ball))
    if layout.others:
        yield Message("photo.other_ball")
