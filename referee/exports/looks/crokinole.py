"""Crokinole in the exports."""

from collections.abc import Callable, Sequence

from referee.exports.looks.look import Look, Piece, Tally, Tone
from referee.rules.crokinole.ruling import Reason
from referee.rules.crokinole.sheet import CrokinoleCall, CrokinoleSheet
from vision.discs.outline import DISC_HEIGHT_MM, DISC_RADIUS_MM
from vision.discs.scene import BoardScene
from vision.events import Contact

DISC_COLOURS = {
    "black": "#26262b",
    "white": "#fbfbf8",
    "natural": "#f6e3bd",
    "brown": "#7a4a25",
    "red": "#d62f2f",
    "pink": "#f08cb8",
    "orange": "#ee7d1a",
    "yellow": "#f2cb1d",
    "green": "#259a4c",
    "blue": "#2569d6",
    "purple": "#8447c4",
    "dark": "#26262b",  # two sides of one hue are named "dark …" and "light …"
    "light": "#fbfbf8",
}
UNKNOWN_COLOUR = "#8b8f96"
DITCH_AND_RAIL_MM = 46.0


class CrokinoleLook:
    turn_step_deg = 1
    piece_radius_mm = DISC_RADIUS_MM
    piece_height_mm = DISC_HEIGHT_MM
    columns: tuple[str, ...] = ("round", "valid", "reason", "twenties_0", "twenties_1", "round_0", "round_1")

    def __init__(self, scene: BoardScene, sheet: CrokinoleSheet) -> None:
        self.half_mm = scene.board.edge_mm + DITCH_AND_RAIL_MM, scene.board.edge_mm + DITCH_AND_RAIL_MM
        self.side_colours = tuple(map(_colour, sheet.colours))
        names = max((call.shot.colour_names for call in reversed(sheet.calls)), key=len, default=())
        # The camera numbers the colours as it meets them, which need not be the order of the sides.
        self._disc_colours = self.side_colours[:: 1 if names[:1] == sheet.colours[:1] else -1]

    def cells(self, call: CrokinoleCall) -> list[str | float]:
        return [call.round_index + 1, int(call.valid), call.reason.value, *call.twenties, *call.round_points]

    def pieces(self, call: CrokinoleCall) -> list[Piece]:
        flick = call.shot
        colours = {disc.id: self._disc_colours[disc.colour] for disc in (*flick.before, *flick.after)}
        starts_mm = {flick.disc: flick.origin_mm} | {disc.id: disc.place_mm for disc in flick.before}
        ends_mm = {disc.id: disc.place_mm for disc in flick.after}
        labels = {lying.disc.id: str(lying.value) for lying in call.discs}
        labels |= {lying.disc.id: "20" for lying in call.to_lift if lying.disc.in_hole and call.twenties[lying.side]}
        return [
            Piece(name, colour, starts_mm.get(name), ends_mm.get(name), labels.get(name, "×"), out=name not in labels)
            for name, colour in ({flick.disc: self.side_colours[call.side]} | colours).items()
        ]

    def deciding_contacts(self, call: CrokinoleCall) -> Sequence[Contact]:
        return ()

    def intent(self, call: CrokinoleCall) -> str:
        return f"{call.player} shoots"

    def verdict(self, call: CrokinoleCall) -> tuple[str, Tone]:
        if not call.valid:
            return "Foul", Tone.BAD
        return ("Twenty", Tone.GOOD) if call.twenties[call.side] else ("Valid", Tone.PLAIN)

    def standing(self, call: CrokinoleCall) -> str:
        return "Round {}: {} to {}".format(call.round_index + 1, *call.round_points)

    def statistics(self, calls: Sequence[CrokinoleCall]) -> dict[str, Tally]:
        def success(good: Reason, *bad: Reason) -> Tally:
            return Tally(sum(call.reason == good for call in calls), sum(call.reason in (good, *bad) for call in calls))

        return {
            "Valid shots": Tally(sum(call.valid for call in calls), len(calls)),
            "Opposing disc hit": success(Reason.HIT, Reason.NO_HIT, Reason.OWN_FIRST),
            "Middle reached on an open board": success(Reason.MIDDLE, Reason.SHORT),
            "Twenties": Tally(sum(call.twenties[call.side] for call in calls)),
            "Twenties given away": Tally(sum(call.twenties[1 - call.side] for call in calls)),
            "Fouls": Tally(sum(not call.valid for call in calls)),
        }


def _colour(name: str | None) -> str:
    return DISC_COLOURS.get((name or "").partition(" ")[0], UNKNOWN_COLOUR)


LOOK: Callable[[BoardScene, CrokinoleSheet], Look[CrokinoleCall]] = CrokinoleLook
