"""What the set-up page asks and orders."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, Field

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.pictures import shrunk, size_of, to_jpeg
from calibration.table import LONGEST_MM, SHORTEST_MM
from messages import Message
from messages.errors import UnusableInputError
from referee.games import GAMES
from referee.live.calibrator import CalibrationHints
from referee.live.session import Session
from referee.live.worker import CameraWorker
from referee.match.sheet import Json
from referee.storage.profiles import load_profile, profile_names, profile_path, remove_profile, save_profile
from referee.surfaces import advice
from referee.surfaces.calibrating import Calibration
from referee.surfaces.refitting import with_camera
from referee.surfaces.registry import surface_of
from referee.surfaces.surface import Inspection
from referee.web.access import check_owner
from referee.web.requests import GameName
from referee.web.responses import reply
from vision.video.sources.files import Still

PICTURE_SIDE_PX = 1280
PICTURE_QUALITY = 75


Coordinate = Annotated[float, Field(ge=-20_000, le=20_000)]
Pixel = tuple[Coordinate, Coordinate]
Length = Annotated[float, Field(ge=SHORTEST_MM, le=LONGEST_MM)]


class Search(BaseModel):
    which: Annotated[int, Field(ge=1)] | None = None
    game: GameName | None = None
    length_mm: Length | None = None


class Drag(BaseModel):
    game: GameName
    handles: list[Pixel]
    snap: bool = True
    length_mm: Length | None = None


class Pick(BaseModel):
    piece: str
    pixel: Pixel


class Naming(BaseModel):
    name: str
    replace: bool = False


def setup_routes(session: Session) -> APIRouter:
    routes = APIRouter(prefix="/page/setup")

    @routes.get("")
    def view(request: Request) -> Response:
        return reply(request, _view(session.snapshot.watching()))

    @routes.get("/picture")
    def picture() -> Response:
        latest = shrunk(session.snapshot.watching().feed.latest.picture(), PICTURE_SIDE_PX)
        return Response(to_jpeg(latest, PICTURE_QUALITY), media_type="image/jpeg")

    @routes.post("/search")
    def search(wanted: Search) -> None:
        session.snapshot.watching().calibrator.start_over(
            CalibrationHints(wanted.game, wanted.length_mm, which=wanted.which)
        )

    @routes.post("/drag")
    def drag(dragged: Drag) -> None:
        if len(dragged.handles) != len(surface_of(GAMES[dragged.game]).first_handles):
            raise UnusableInputError(Message("refusal.not_understood"))
        session.snapshot.watching().calibrator.fit(
            dragged.game, np.array(dragged.handles), dragged.length_mm, snap=dragged.snap
        )

    @routes.post("/pick")
    def pick(picked: Pick) -> None:
        session.snapshot.watching().calibrator.pick(picked.piece, picked.pixel)

    @routes.post("/back")
    def go_back() -> None:
        session.snapshot.watching().calibrator.go_back()

    return routes


def profile_routes(session: Session) -> APIRouter:
    routes = APIRouter(prefix="/page/setup")

    @routes.post("/use")
    def use(naming: Naming) -> None:
        saved = load_profile(str(profile_path(naming.name))).calibration
        session.snapshot.watching().calibrator.start_over(CalibrationHints(earlier=saved))

    @routes.post("/remove", dependencies=[Depends(check_owner)])
    def remove(naming: Naming) -> None:
        remove_profile(naming.name)

    @routes.post("/save")
    def save(request: Request, naming: Naming) -> Json:
        if naming.replace and naming.name != session.plan.profile:
            check_owner(request)
        if profile_path(naming.name).exists() and not naming.replace:
            return {"exists": True}
        session.saved_profile = save_profile(naming.name, session.snapshot.watching().calibrator.required())
        if session.plan.profile:
            session.is_over.set()
        return {}

    return routes


def _view(worker: CameraWorker) -> Json:
    feed, found = worker.feed, worker.calibrator.calibration
    rate_fps = None if isinstance(feed.source, Still) else feed.rate_fps
    fit = _fit(found, worker) if found else None
    problems = [worker.calibrator.refusal, *advice.on_the_camera(feed.latest, rate_fps)]
    return {
        "size": feed.latest.size,
        "rate_fps": rate_fps,
        "dropped": feed.dropped,
        "length_mm": worker.calibrator.hints.length_mm,
        "advice": [*filter(None, problems), *(fit.pop("advice") if fit else [])],
        "fit": fit,
        "fits": worker.calibrator.count,
        "can_go_back": worker.calibrator.previous is not None,
        "saved": profile_names(),
    }


def _fit(found: Calibration, worker: CameraWorker) -> Json:
    surface, camera, picture = found.surface, worker.camera_of(found), worker.feed.latest.picture()
    scene = with_camera(found.scene, camera)
    is_still = not (worker.trouble or worker.is_busy) and size_of(picture) == camera.lens.size
    seen = surface.inspect(picture, scene) if is_still else Inspection([], {}, [], [], [])
    return {
        "game": found.game.name,
        "which": found.which,
        "in_view": found.in_view,
        "error_mm": scene.error_mm,
        "table": seen.fields.get("table"),
        "lines": [_pixels(camera, line_mm) for line_mm in scene.lines_mm()],
        "handles": _pixels(camera, surface.handles_mm(scene)),
        "swatches": surface.swatches(scene),
        "marks": seen.marks,
        "advice": [*advice.on_the_view(scene, camera), *(each.text for each in seen.warnings if each.kind == "piece")],
    }


def _pixels(camera: Camera, points_mm: Array) -> Array:
    return camera.project(points_mm[:, :2], points_mm[:, 2]).round(1)
