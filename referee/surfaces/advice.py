"""Plain advice where the view is poor. docs/accuracy.md has the trials that the limits come from."""

import math

import numpy as np

from calibration.camera import Camera
from calibration.pictures import within
from messages import Message
from vision.scene import Scene
from vision.video.frames import Frame

DIMMEST_LUMA = 50  # of the brightest tenth of the picture; black is 16
LOWEST_VIEW_DEG = 20.0
FEWEST_FPS = 22.0
LEAST_SPAN_PX = 330  # of the playing surface
LOOSEST_FIT_MM = 12.0


def on_the_camera(frame: Frame, rate_fps: float | None) -> list[Message]:
    is_dark = bool(np.percentile(frame.luma[::8, ::8], 90) < DIMMEST_LUMA)
    return [Message("view.dark")] * is_dark + on_the_rate(rate_fps)


def on_the_rate(rate_fps: float | None) -> list[Message]:
    return [Message("view.slow", rate=round(rate_fps))] if rate_fps is not None and rate_fps < FEWEST_FPS else []


def is_loose(scene: Scene) -> bool:
    return not scene.is_confirmed or scene.error_mm > LOOSEST_FIT_MM


def _short_of_height_cm(camera: Camera) -> int:
    """How much higher it must go, where it stands, in round figures."""
    x, y, height_mm = camera.position_mm.tolist()
    short_mm = math.hypot(x, y) * math.tan(math.radians(LOWEST_VIEW_DEG)) - height_mm
    return 5 * math.ceil(float(short_mm) / 50)


def on_the_view(scene: Scene, camera: Camera) -> list[Message]:
    outline_mm = scene.lines_mm()[0]
    outline = camera.project(outline_mm[:, :2], outline_mm[:, 2])
    faults = {
        Message("view.cut_off"): not within(outline, camera.lens.size).all(),
        Message("view.too_low_by", centimetres=_short_of_height_cm(camera)): camera.elevation_deg < LOWEST_VIEW_DEG,
        Message("view.small"): np.ptp(outline, axis=0).max() < LEAST_SPAN_PX,
        Message("view.loose"): is_loose(scene),
    }
    return scene.doubts() + [advice for advice, applies in faults.items() if applies]
