"""Telling when the pictures cannot show play: they are dark, grey, frozen, missing or not yet adjusted."""

import math
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import lru_cache

import cv2
import numpy as np

from calibration.arrays import Array, Mask
from vision.look import SAME_LIGHT, Look
from vision.scene import Scene
from vision.video.frames import BLACK, Frame

LEAST_LIGHT = 0.22  # of what there was at calibration
LEAST_COLOUR = 0.2  # likewise, for the light that there is
PLAIN_COLOUR = 0.02  # of the light; a scene with less has none to lose
LONGEST_STEP_S = 1.0
SHORTEST_FREEZE_S = 1.5
WARM_UP_S = 2.0
LOOK_AHEAD_S = 0.12
GLANCE_S = 0.09  # between looks, until the picture has been still for long enough to be frozen
THUMBNAIL_PX = 320
SAME_LEVELS, OTHER_LEVELS = 6, 16
LEAST_PATCH_PX = 6
BEYOND_THE_EDGE = 1.15


class Blindness(StrEnum):
    OUT_OF_VIEW = auto()
    DARK = auto()
    GREY = auto()
    FROZEN = auto()
    MISSING = auto()
    ADJUSTING = auto()
    CUT = auto()


@dataclass(frozen=True)
class BlindInterval:
    cause: Blindness
    since_s: float


def light_and_colour(frame: Frame) -> tuple[float, float]:
    """The mean light above black, and the mean colour as a share of that."""
    luma, blueness, redness = (_nearest(plane, (32, 18)) for plane in (frame.luma, frame.blueness, frame.redness))
    light = max(cv2.mean(luma)[0] - float(BLACK[0]), 1.0)
    colour = sum(cv2.norm(plane, np.full_like(plane, 128), cv2.NORM_L1) for plane in (blueness, redness)) / luma.size
    return light, colour / light


class LightMeter:
    def __init__(self, calibrated_on: Frame) -> None:
        self._light, self._colour = light_and_colour(calibrated_on)

    def fault(self, frame: Frame) -> Blindness | None:
        light, colour = light_and_colour(frame)
        if light < LEAST_LIGHT * self._light:
            return Blindness.DARK
        return Blindness.GREY if self._colour > PLAIN_COLOUR and colour < LEAST_COLOUR * self._colour else None


class WarmUp:
    """A camera that has just opened is not believed until its picture looks as it should, or has stopped changing."""

    def __init__(self, calibrated_on: Frame) -> None:
        self._usual = self._lately = Look.of(calibrated_on)
        self._since_s = -math.inf

    def is_over(self, frame: Frame) -> bool:
        look = Look.of(frame)
        if not look.is_like(self._lately):
            self._lately, self._since_s = look, frame.time_s
        return look.is_like(self._usual) or frame.time_s > self._since_s + WARM_UP_S


class GapFinder:
    """Passes frames on, and puts an interval wherever play went on without them.

    Compression makes a quiet room as still as a frozen picture. So a freeze shows only as it ends: things are
    suddenly elsewhere, and do not move on. To see that, the frames after any long stillness are held for a moment.
    Only the surface counts, since people in the room leap wherever a still stretch was not decoded.
    """

    def __init__(self, calibrated_on: Frame, scene: Scene) -> None:
        self._surface = surface_in(calibrated_on, scene)
        self._last_s = math.inf
        self._still: Array | None = None  # the picture as it has been since `_still_s`
        self._still_s = self._looked_s = 0.0
        self._held: list[Frame] = []

    def filtered(self, frame: Frame) -> list[Frame | BlindInterval]:
        last_s, self._last_s = self._last_s, frame.time_s
        if frame.time_s > last_s + LONGEST_STEP_S:
            self._still = None
            # This frame is left out too, so that a run of such steps is one interval.
            return [*self.released(), BlindInterval(Blindness.MISSING, last_s)]
        if self._held:
            self._held.append(frame)
            return self.released() if frame.time_s >= self._held[0].time_s + LOOK_AHEAD_S else []
        is_long_still = frame.time_s > self._still_s + SHORTEST_FREEZE_S
        if self._still is not None and not is_long_still and frame.time_s < self._looked_s + GLANCE_S:
            return [frame]
        now, self._looked_s = thumbnail(frame), frame.time_s
        if self._still is not None and self._still.shape == now.shape:
            if cv2.norm(now, self._still, cv2.NORM_INF) <= SAME_LEVELS:
                return [frame]
            if is_long_still:
                self._held.append(frame)
                return []
        self._still, self._still_s = now, frame.time_s
        return [frame]

    def released(self) -> list[Frame | BlindInterval]:
        held, self._held = self._held, []
        if not held or self._still is None:
            return list(held)
        first, last = thumbnail(held[0]), thumbnail(held[-1])
        was_frozen = first.shape == last.shape == self._surface.shape and self._has_leapt(self._still, first, last)
        intervals = [BlindInterval(Blindness.FROZEN, self._still_s)] * was_frozen
        # A key frame stirs every pixel a little, which does not end the stillness.
        if first.shape != last.shape or cv2.norm(self._still, last, cv2.NORM_INF) > OTHER_LEVELS:
            self._still_s = held[-1].time_s
        self._still = last
        return [*intervals, *held]

    def _has_leapt(self, before: Array, first: Array, later: Array) -> bool:
        """A piece that sets off leaves one patch behind, and goes on changing the picture."""
        if _is_relit(before, first):
            return False
        _, patches, sizes, _ = cv2.connectedComponentsWithStats(changed(before, first).view(np.uint8) & self._surface)
        large = set(np.flatnonzero(sizes[:, cv2.CC_STAT_AREA] >= LEAST_PATCH_PX).tolist()) - {0}
        onwards = cv2.dilate(changed(first, later).view(np.uint8) & self._surface, np.ones((5, 5), np.uint8)).view(bool)
        return len(large - set(patches[onwards].tolist())) >= (3 if onwards.any() else 1)


def _is_relit(before: Array, now: Array) -> bool:
    """Whether a lamp was switched, which changes the picture as suddenly as a cut does."""
    return bool(abs(math.log(max(now.mean() - BLACK[0], 1) / max(before.mean() - BLACK[0], 1))) > math.log(SAME_LIGHT))


def changed(one: Array, other: Array) -> Mask:
    """Whatever the exposure did."""
    gain = cv2.mean(one)[0] / max(cv2.mean(other)[0], 1)
    return np.asarray(cv2.absdiff(one, cv2.convertScaleAbs(other, alpha=gain)) > OTHER_LEVELS)


def surface_in(frame: Frame, scene: Scene) -> Array:
    """A thumbnail that is 1 on the playing surface and its rim."""
    surface = np.zeros_like(thumbnail(frame))
    outline = scene.camera.project(scene.lines_mm()[0][:, :2] * BEYOND_THE_EDGE).clip(-1e4, 1e4)
    corners = cv2.convexHull((outline * surface.shape[1] / frame.size[0]).astype(np.int32))
    return cv2.fillConvexPoly(surface, corners, (1,))


@lru_cache(1)  # each stage of the pipeline asks for it
def thumbnail(frame: Frame) -> Array:
    return small(frame.luma)


def small(plane: Array) -> Array:
    height, width = (max(side * THUMBNAIL_PX // max(plane.shape), 1) for side in plane.shape)
    return cv2.blur(_nearest(plane, (width, height)), (3, 3))


def _nearest(plane: Array, size: tuple[int, int]) -> Array:
    return cv2.resize(plane, size, interpolation=cv2.INTER_NEAREST)
