"""The camera's view on the set-up page, with the calibration drawn on it."""

from pydantic import BaseModel

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.pictures import size_of
from referee.live.worker import CameraWorker
from referee.storage.profiles import profile_names
from referee.surfaces import advice
from referee.surfaces.calibrating import Calibration
from referee.surfaces.refitting import with_camera
from referee.surfaces.surface import Inspection
from referee.web.models import Translated
from vision.video.sources.files import Still


class MarkView(BaseModel):
    pixel: tuple[float, float]
    radius_px: float


class FitView(BaseModel):
    game: str
    which: int | None  # of those in view
    in_view: int
    error_mm: float | None  # unless nothing confirms the fit, which may then be far off with a small error
    length_mm: float | None
    lines: list[list[tuple[float, float]]]
    handles: list[tuple[float, float]]
    swatches: dict[str, str]
    marks: list[MarkView]
    advice: list[Translated]


class CalibrationView(BaseModel):
    size: tuple[int, int]
    rate_fps: float | None
    dropped: int
    length_mm: float | None
    advice: list[Translated]
    fit: FitView | None
    fit_count: int
    can_go_back: bool
    saved: list[Translated]


def calibration_view(worker: CameraWorker) -> CalibrationView:
    feed, calibrator = worker.feed, worker.calibrator
    found, rate_fps = calibrator.calibration, None if isinstance(feed.source, Still) else feed.rate_fps
    trouble = worker.trouble if found else calibrator.refusal
    return CalibrationView(
        size=feed.latest.size,
        rate_fps=rate_fps,
        dropped=feed.dropped,
        length_mm=calibrator.length_mm,
        advice=list(filter(None, (trouble, *advice.on_the_camera(feed.latest, rate_fps)))),
        fit=_fit_view(found, worker) if found else None,
        fit_count=calibrator.count,
        can_go_back=calibrator.previous is not None,
        saved=[*profile_names()],
    )


def _fit_view(found: Calibration, worker: CameraWorker) -> FitView:
    surface, camera, picture = found.surface, worker.camera_of(found), worker.feed.latest.picture()
    scene = with_camera(found.scene, camera)
    is_still = not (worker.trouble or worker.is_busy) and size_of(picture) == camera.lens.size
    seen = surface.inspect(picture, scene) if is_still else Inspection([], {}, [], [], [])
    return FitView(
        game=found.game.name,
        which=found.which,
        in_view=found.in_view,
        error_mm=scene.error_mm if scene.is_confirmed else None,
        length_mm=surface.length_mm(scene),
        lines=[_pixels(camera, line_mm) for line_mm in scene.lines_mm()],
        handles=_pixels(camera, surface.handles_mm(scene)),
        swatches=surface.swatches(scene),
        marks=[MarkView(pixel=mark.pixel, radius_px=mark.radius_px) for mark in seen.marks],
        advice=[*advice.on_the_view(scene, camera), *(each.text for each in seen.warnings if each.kind == "piece")],
    )


def _pixels(camera: Camera, points_mm: Array) -> list[tuple[float, float]]:
    return [(x, y) for x, y in camera.project(points_mm[:, :2], points_mm[:, 2]).round(1).tolist()]
