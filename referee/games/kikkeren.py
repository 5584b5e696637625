"""Kikkeren: a carom table, three balls and seven figures."""

from collections.abc import Sequence

from calibration.arrays import Picture
from calibration.table.find import find_table
from referee.games.game import Inspection, Json, Mark, Rows
from referee.rules.entries import Entry
from referee.rules.kikkeren.figures import Figure
from referee.rules.kikkeren.match import KikkerenCall, KikkerenSheet, tally
from referee.rules.sheet import Setup
from vision.balls.events import CUSHION, Stroke
from vision.balls.scene import TableScene, scene_on
from vision.events import Shot


class Kikkeren:
    name = "kikkeren"
    surface = "carom table"
    player_counts: tuple[int, ...] = (2, 3, 4)
    has_announcements = True

    def find_scene(self, median: Picture, pictures: list[Picture], length_mm: float | None) -> TableScene:
        return scene_on(find_table(median, length_mm), pictures, size_known=length_mm is not None)

    def inspect(self, picture: Picture, scene: TableScene) -> Inspection:
        table, balls = scene.table, scene.balls_in(picture)
        size = f"{table.length_mm:.0f}x{table.length_mm / 2:.0f}"
        marks = [Mark(ball.pixel, ball.radius_px, colour) for colour, ball in balls.items()]
        lines = [f"A carom table of {size.replace('x', ' × ')} mm, fitted to within {table.error_mm:.1f} mm."]
        lines += [f"{mark.label.title()} is at pixel {mark.pixel[0]:.0f}, {mark.pixel[1]:.0f}." for mark in marks]
        fields = {
            "table": size,
            "corners": table.corner_pixels().round(1).tolist(),
            "pieces": [{"colour": mark.label, "pixel": [round(part, 1) for part in mark.pixel]} for mark in marks],
        }
        return Inspection(lines, fields, marks)

    def tally(self, entries: Sequence[Entry], setup: Setup) -> KikkerenSheet:
        return tally(entries, setup)

    def next_setup(self, sheet: KikkerenSheet, opening: Shot) -> Setup:
        return sheet.setup  # all play with yellow, so only an announcement can say who starts

    def calls(self, sheet: KikkerenSheet) -> Sequence[KikkerenCall]:
        return sheet.calls

    def tell(self, call: KikkerenCall) -> str:
        announced = f", {call.announced.english}" if call.announced else ""
        return f"{call.player}{announced}: {', '.join(touches(call.shot)) or 'nothing hit'}. {_outcome(call)}."

    def milestones(self, sheet: KikkerenSheet) -> list[str]:
        return []

    def score_rows(self, sheet: KikkerenSheet) -> Rows:
        return [
            ["", *sheet.setup.sides],
            *([figure.english, *(str(card.count(figure)) for card in sheet.cards)] for figure in Figure),
            ["Bonus", *(str(card.bonus) for card in sheet.cards)],
            ["Turns left", *map(str, sheet.turns_left)],
            ["Score", *map(str, sheet.scores)],
        ]

    def match_fields(self, sheet: KikkerenSheet) -> Json:
        return {}

    def shot_fields(self, call: KikkerenCall) -> Json:
        near_misses = [
            {
                "time": round(miss.time_s, 3),
                "piece": miss.piece,
                "with": miss.other,
                "gap_mm": round(miss.gap_mm, 1),
                "sigma_mm": round(miss.sigma_mm, 1),
            }
            for miss in call.shot.near_misses
        ]
        return {
            "cue_ball": call.shot.cue_ball,
            "near_misses": near_misses,
            "figures": list(call.figures),
            "announced": call.announced,
            "points": call.points,
            "foul": call.foul,
        }


def touches(stroke: Stroke) -> list[str]:
    """What the cue ball touched, up to the second ball."""
    touched: list[str] = []
    for contact in stroke.contacts:
        if (other := contact.partner_of(stroke.cue_ball)) and len(set(touched) - {CUSHION}) < 2:
            touched.append(other)
    return touched


def _outcome(call: KikkerenCall) -> str:
    fits = " or ".join(figure.english for figure in call.figures)
    if call.foul:
        return f"Foul: {call.foul}"
    if call.points:
        return "Point" if call.points == 1 else f"Point, and {call.points - 1} bonus"
    if not call.figures:
        return "Miss"
    if call.announced is None:
        return f"Fits {fits}"
    return "No point" if call.announced in call.figures else f"Miss: that was {fits}"
