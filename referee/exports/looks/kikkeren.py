"""Kikkeren in the exports."""

from collections.abc import Callable, Sequence
from itertools import groupby

from referee.exports.looks.look import Look, Piece, Tally, Tone
from referee.games.kikkeren import touches
from referee.rules.kikkeren.figures import Figure
from referee.rules.kikkeren.match import KikkerenCall, KikkerenSheet
from vision.balls.events import RED, WHITE, YELLOW
from vision.balls.outline import RADIUS_MM
from vision.balls.scene import TableScene
from vision.events import Contact

BALL_COLOURS = {WHITE: "#ffffff", YELLOW: "#ffd21f", RED: "#ff4d42"}
SIDE_COLOURS = ("#2f8fdd", "#ee8a1f", "#b565d8")  # unlike the balls, and unlike each other to colour-blind eyes
RAIL_MM = 110.0


class KikkerenLook:
    turn_step_deg = 180
    piece_radius_mm = piece_height_mm = RADIUS_MM
    columns: tuple[str, ...] = ("announced", "figures", "cue_ball", "touched", "foul", "points")

    def __init__(self, scene: TableScene, sheet: KikkerenSheet) -> None:
        self.side_colours = SIDE_COLOURS[: len(sheet.setup.sides)]
        self.half_mm = scene.table.length_mm / 2 + RAIL_MM, scene.table.width_mm / 2 + RAIL_MM
        self._is_practice = not any(call.announced for call in sheet.calls)

    def cells(self, call: KikkerenCall) -> list[str | float]:
        figures, touched = " ".join(call.figures), " ".join(touches(call.shot))
        return [call.announced or "", figures, call.shot.cue_ball, touched, call.foul or "", call.points]

    def pieces(self, call: KikkerenCall) -> list[Piece]:
        return [
            Piece(
                trail.piece,
                BALL_COLOURS[trail.piece],
                trail.points_mm[0],
                None if trail.piece in call.shot.left_table else trail.points_mm[-1],
            )
            for trail in call.shot.trails
            if trail.points_mm
        ]

    def deciding_contacts(self, call: KikkerenCall) -> Sequence[Contact]:
        stroke = call.shot
        return [contact for contact in stroke.contacts if contact.partner_of(stroke.cue_ball)][: len(touches(stroke))]

    def intent(self, call: KikkerenCall) -> str:
        return f"{call.player} plays {call.announced.english}" if call.announced else f"{call.player} plays"

    def verdict(self, call: KikkerenCall) -> tuple[str, Tone]:
        if call.foul:
            return "Foul", Tone.BAD
        if call.points:
            return "Point" if call.points == 1 else f"{call.points} points", Tone.GOOD
        if call.figures and call.announced is None:
            return "Carom", Tone.GOOD if self._is_practice else Tone.PLAIN
        return "No point" if call.announced in call.figures else "Miss", Tone.PLAIN

    def standing(self, call: KikkerenCall) -> str:
        return ""

    def statistics(self, calls: Sequence[KikkerenCall]) -> dict[str, Tally]:
        fouls = {"Fouls": Tally(sum(call.foul is not None for call in calls))}
        caroms = {"Both balls hit": Tally(sum(bool(call.figures) for call in calls), len(calls))}
        if self._is_practice:
            fitted = {figure.english: Tally(sum(figure in call.figures for call in calls)) for figure in Figure}
            return caroms | fitted | fouls
        tried = {figure.english: [call for call in calls if call.announced == figure] for figure in Figure}
        made = {name: _success(shots) for name, shots in {"Shots that scored": calls, **tried}.items()}
        runs = [len(list(run)) for scored, run in groupby(calls, lambda call: call.points > 0) if scored]
        return made | caroms | {"Longest run": Tally(max(runs, default=0))} | fouls


def _success(calls: Sequence[KikkerenCall]) -> Tally:
    return Tally(sum(call.points > 0 for call in calls), len(calls))


LOOK: Callable[[TableScene, KikkerenSheet], Look[KikkerenCall]] = KikkerenLook
