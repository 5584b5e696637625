"""A crokinole board, for the page's editor."""

import base64

from pydantic import BaseModel

from calibration.arrays import Picture
from calibration.pictures import to_jpeg
from messages import Message
from messages.errors import UnusableInputError
from referee.games.crokinole.calls import CrokinoleCall
from referee.games.crokinole.sheet import CrokinoleSheet
from referee.match.match import Match
from referee.match.sheet import Call
from referee.surfaces.calibrating import calibrate
from referee.surfaces.crokinole.discs import TWENTY, ScoredDisc, hex_colour
from referee.surfaces.crokinole.photo_round import round_in
from referee.surfaces.diagram import diagram
from referee.surfaces.registry import surface_of
from referee.web.models import Translated
from vision.discs.outline import DISC_RADIUS_MM
from vision.discs.scene import BoardScene

PICTURE_QUALITY = 80


class DiscView(BaseModel):
    id: str
    side: int
    value: int
    place_mm: tuple[float, float]
    doubt: Translated | None = None


class PositionView(BaseModel):
    discs: list[DiscView]
    set_aside: tuple[int, ...]  # each side's twenties that are off the board


class DiscColours(BaseModel):
    """By side, as a photo showed them."""

    colours: list[str | None]
    looks: list[tuple[float, ...]]


class RoundView(PositionView):
    """As it lay after one shot."""

    call_number: int
    round_number: int
    points: tuple[int, ...]
    whole_round: DiscColours | None  # if it was entered at once


class BoardView(BaseModel):
    diagram: str  # SVG of the empty board
    turn_deg: int
    rings_mm: list[float]
    edge_mm: float
    disc_radius_mm: float
    now: PositionView
    points: tuple[int, ...]  # of the open round, with any totals that were typed
    shown: RoundView | None
    rounds: list[RoundView]


class PhotoView(PositionView):
    whole_round: DiscColours
    fills: list[str | None]  # CSS colours, by side
    are_sides_known: bool
    warnings: list[Translated]
    picture: str  # the board as if from above, as a data URL


def board_view(match: Match, shown: Call | None) -> BoardView | None:
    """None for a game on another surface."""
    sheet, scene = match.sheet, match.scene
    if not (isinstance(sheet, CrokinoleSheet) and isinstance(scene, BoardScene)):
        return None
    last_calls = {call.round_index: call for call in sheet.calls}
    return BoardView(
        diagram=diagram(surface_of(match.game).layout(scene)),
        turn_deg=round(scene.camera.right_bearing_deg),
        rings_mm=[ring.radius_mm for ring in scene.board.rings],
        edge_mm=scene.board.edge_mm,
        disc_radius_mm=DISC_RADIUS_MM,
        now=PositionView(discs=[_disc_view(each, each.value) for each in sheet.discs], set_aside=sheet.twenties),
        points=sheet.round_points,
        shown=_round_view(shown) if isinstance(shown, CrokinoleCall) else None,
        rounds=list(map(_round_view, last_calls.values())),
    )


def photo_view(match: Match, picture: Picture) -> PhotoView:
    sheet, scene = match.sheet, match.scene
    if not (isinstance(sheet, CrokinoleSheet) and isinstance(scene, BoardScene)):
        raise UnusableInputError(Message("refusal.not_understood"))
    found = calibrate([picture], [match.game]).scene
    assert isinstance(found, BoardScene)
    seen = round_in(picture, found, scene.board, sheet.looks, sheet.colours)
    return PhotoView(
        discs=[
            DiscView(id=disc.id, side=disc.side, value=disc.value, place_mm=disc.place_mm, doubt=disc.doubt)
            for disc in seen.discs
        ],
        set_aside=sheet.twenties,
        whole_round=DiscColours(colours=seen.colours, looks=seen.looks),
        fills=[name and hex_colour(name) for name in seen.colours],
        are_sides_known=any(sheet.looks),
        warnings=seen.warnings,
        picture=f"data:image/jpeg;base64,{base64.b64encode(to_jpeg(seen.plan, PICTURE_QUALITY)).decode()}",
    )


def _round_view(call: CrokinoleCall) -> RoundView:
    """A twenty of this shot is still shown in the hole, so that it can be made a leaner."""
    discs, set_aside = [_disc_view(each, each.value) for each in call.discs], list(call.round_twenties)
    for each in call.to_lift:
        is_twenty = each.disc.in_hole and call.twenties[each.side] > 0 and set_aside[each.side] > 0
        discs.append(_disc_view(each, TWENTY if is_twenty else 0))
        set_aside[each.side] -= is_twenty
    if (whole := call.whole_round) and whole.in_hole is not None and set_aside[whole.in_hole] > 0:
        discs.append(DiscView(id="in-hole", side=whole.in_hole, value=TWENTY, place_mm=(0, 0)))
        set_aside[whole.in_hole] -= 1
    return RoundView(
        discs=discs,
        set_aside=tuple(set_aside),
        call_number=call.number,
        round_number=call.round_index + 1,
        points=call.round_points,
        whole_round=DiscColours(colours=[*whole.colours], looks=[*whole.looks]) if whole else None,
    )


def _disc_view(resting: ScoredDisc, value: int) -> DiscView:
    return DiscView(id=resting.disc.id, side=resting.side, value=value, place_mm=resting.disc.place_mm)
