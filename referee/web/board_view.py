"""What the page's editor of a crokinole board is told."""

import base64

from calibration.arrays import Picture
from calibration.pictures import to_jpeg
from messages import Message
from messages.errors import UnusableInputError
from referee.games.crokinole.calls import CrokinoleCall
from referee.games.crokinole.sheet import CrokinoleSheet
from referee.match.match import Match
from referee.match.sheet import Call, Json
from referee.surfaces.calibrating import calibrate
from referee.surfaces.crokinole.discs import TWENTY, Lying, hex_colour
from referee.surfaces.crokinole.photo_round import round_in
from referee.surfaces.diagram import diagram
from referee.surfaces.registry import surface_of
from vision.discs.outline import DISC_RADIUS_MM
from vision.discs.scene import BoardScene

PLAN_QUALITY = 80


def board_view(match: Match, shown: Call | None) -> Json | None:
    """None for a game on another surface."""
    sheet, scene = match.sheet, match.scene
    if not (isinstance(sheet, CrokinoleSheet) and isinstance(scene, BoardScene)):
        return None
    last_calls = {call.round_index: call for call in sheet.calls}
    return {
        "empty": diagram(surface_of(match.game).layout(scene)),
        "turn_deg": round(scene.camera.right_bearing_deg),
        "rings_mm": [ring.radius_mm for ring in scene.board.rings],
        "edge_mm": scene.board.edge_mm,
        "disc_radius_mm": DISC_RADIUS_MM,
        "now": {"discs": list(map(_disc, sheet.discs)), "aside": sheet.twenties},
        "shown": _after(shown) if isinstance(shown, CrokinoleCall) else None,
        "rounds": [_after(call) for call in last_calls.values()],
    }


def photo_view(match: Match, picture: Picture) -> Json:
    sheet, scene = match.sheet, match.scene
    if not (isinstance(sheet, CrokinoleSheet) and isinstance(scene, BoardScene)):
        raise UnusableInputError(Message("refusal.not_understood"))
    found = calibrate([picture], [match.game]).scene
    assert isinstance(found, BoardScene)
    seen = round_in(picture, found, scene.board, sheet.looks)
    return {
        "discs": seen.discs,
        "aside": sheet.twenties,
        "colours": seen.colours,
        "fills": [name and hex_colour(name) for name in seen.colours],
        "looks": seen.looks,
        "are_sides_known": any(sheet.looks),
        "warnings": seen.warnings,
        "plan": f"data:image/jpeg;base64,{base64.b64encode(to_jpeg(seen.plan, PLAN_QUALITY)).decode()}",
    }


def _after(call: CrokinoleCall) -> Json:
    """A twenty of this shot is still shown in the hole, so that it can be made a leaner."""
    discs, aside = list(map(_disc, call.discs)), list(call.round_twenties)
    for lying in call.to_lift:
        counts = lying.disc.in_hole and call.twenties[lying.side] > 0 and aside[lying.side] > 0
        discs.append(_disc(lying) | {"value": TWENTY * counts})
        aside[lying.side] -= counts
    return {
        "number": call.number,
        "round": call.round_index + 1,
        "discs": discs,
        "aside": aside,
        "points": call.round_points,
        "whole": call.whole_round,
    }


def _disc(lying: Lying) -> Json:
    return {"id": lying.disc.id, "side": lying.side, "value": lying.value, "place_mm": lying.disc.place_mm}
