"""Calibrating the camera from the set-up page."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from calibration.pictures import shrunk, to_jpeg
from calibration.table import LONGEST_MM, SHORTEST_MM
from messages import Message
from messages.errors import UnusableInputError
from referee.games import GAMES
from referee.scoring.hints import CalibrationHints
from referee.storage.profiles import load_profile, profile_path, remove_profile, save_profile
from referee.surfaces.registry import surface_of
from referee.web.access import OWNER_ONLY, ForbiddenError, is_owner
from referee.web.dependencies import Table
from referee.web.models import GameName
from referee.web.views.setup import CalibrationView, calibration_view

PICTURE_SIDE_PX = 1280
PICTURE_QUALITY = 75

Coordinate = Annotated[float, Field(ge=-20_000, le=20_000)]
Pixel = tuple[Coordinate, Coordinate]
Length = Annotated[float, Field(ge=SHORTEST_MM, le=LONGEST_MM)]

router = APIRouter(prefix="/page/setup")


class Search(BaseModel):
    which: Annotated[int, Field(ge=1)] | None = None
    game: GameName | None = None
    length_mm: Length | None = None


class Drag(BaseModel):
    game: GameName
    handles: list[Pixel]
    snap: bool = True
    length_mm: Length | None = None


class ColourPick(BaseModel):
    piece: str
    pixel: Pixel


class ProfileName(BaseModel):
    name: str
    replace: bool = False


@router.get("")
def calibration(table: Table) -> CalibrationView:
    return calibration_view(table.snapshot.watching())


@router.get("/picture")
def picture(table: Table) -> Response:
    latest = shrunk(table.snapshot.watching().feed.latest.picture(), PICTURE_SIDE_PX)
    return Response(to_jpeg(latest, PICTURE_QUALITY), media_type="image/jpeg")


@router.post("/search")
def search(table: Table, wanted: Search) -> None:
    table.snapshot.watching().calibrator.start_over(CalibrationHints(wanted.game, wanted.length_mm, which=wanted.which))


@router.post("/drag")
def fit_to_handles(table: Table, drag: Drag) -> None:
    if len(drag.handles) != len(surface_of(GAMES[drag.game]).first_handles):
        raise UnusableInputError(Message("refusal.not_understood"))
    table.snapshot.watching().calibrator.fit(drag.game, np.array(drag.handles), drag.length_mm, snap=drag.snap)


@router.post("/pick")
def pick_colour(table: Table, pick: ColourPick) -> None:
    table.snapshot.watching().calibrator.pick(pick.piece, pick.pixel)


@router.post("/back")
def go_back(table: Table) -> None:
    table.snapshot.watching().calibrator.go_back()


@router.post("/use")
def use_saved(table: Table, profile: ProfileName) -> None:
    saved = load_profile(str(profile_path(profile.name))).calibration
    table.snapshot.watching().calibrator.start_over(CalibrationHints(earlier=saved))


@router.post("/remove", dependencies=OWNER_ONLY)
def remove_saved(profile: ProfileName) -> None:
    remove_profile(profile.name)


@router.post("/save")
def save(request: Request, table: Table, profile: ProfileName) -> bool:
    """Answers false if the name is taken, and is not to be replaced."""
    if profile.replace and profile.name != table.plan.profile and not is_owner(request):
        raise ForbiddenError
    if profile_path(profile.name).exists() and not profile.replace:
        return False
    table.saved_profile = save_profile(profile.name, table.snapshot.watching().calibrator.required())
    if table.plan.profile:
        table.is_over.set()
    return True
