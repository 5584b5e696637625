"""Finding an editor's cut between two views from the same camera.

A piece is there in one frame and not in the next, or the reverse, and nothing moves near it before or after. Hands and
players may be moving elsewhere.
"""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations

import cv2
import numpy as np

from calibration.arrays import Array
from vision.blindness import LEAST_PATCH_PX, LOOK_AHEAD_S, BlindInterval, Blindness, changed, surface_in, thumbnail
from vision.scene import Scene
from vision.video.frames import Frame
from vision.video.steadiness import steady_groups

LATELY_S = 0.3  # a video that stutters moves on within this
NEAR_MM = 110.0  # whatever knocks a piece away is seen this near to it
WIDEST_RADII = 7.0  # of a few pieces together. A wider patch is a hand or a caption, which only hides one


@dataclass(frozen=True)
class _Leap:
    before: Frame
    after: Frame
    where: Array  # the pixels of a thumbnail that changed then, clear of all movement so far


class CutFinder:
    def __init__(self, calibrated_on: Frame, scene: Scene, pieces_in: Callable[[list[Frame]], list[Array]]) -> None:
        self._pieces_in = pieces_in
        self._last: tuple[Frame, Array] | None = None
        self._surface = surface_in(calibrated_on, scene)
        self._shrinking = self._surface.shape[1] / calibrated_on.size[0]
        px_per_mm = self._shrinking * np.linalg.norm(scene.camera.pixels_per_mm((0, 0)), axis=1)  # across and down
        self._radius_px = scene.piece_mm / 2 * px_per_mm.max()
        self._near = np.ones([2 * math.ceil(NEAR_MM * each) + 1 for each in px_per_mm[::-1]], np.uint8)
        self._movement: deque[tuple[float, Array]] = deque()  # when, and where something moved near by
        self._leap: _Leap | None = None
        self._held: list[Frame] = []

    def filtered(self, frame: Frame | BlindInterval) -> list[Frame | BlindInterval]:
        """Passes frames on. Those after a sudden change are held for a moment, to see whether it goes on."""
        if isinstance(frame, BlindInterval) or (now := thumbnail(frame)).shape != self._surface.shape:
            self._last = None
            return [*self.released(), frame]
        (before, then), self._last = self._last or (frame, now), (frame, now)
        change, passed = changed(then, now).view(np.uint8) & self._surface, []
        while self._movement and self._movement[0][0] < before.time_s - LATELY_S:
            self._movement.popleft()
        if cv2.countNonZero(change) >= LEAST_PATCH_PX / 2:
            stirred = cv2.dilate(change, self._near)
            is_next = frame.time_s < before.time_s + LOOK_AHEAD_S  # or the clock itself tells of the gap
            new_px = is_next * _clear_px(change, *(each for _, each in self._movement))
            if new_px > (held_px := _clear_px(self._leap.where, stirred) if self._leap else 0) or not held_px:
                passed = self.released()
                self._leap = _Leap(before, frame, change) if new_px else None
            self._movement.append((frame.time_s, stirred))
        if not (leap := self._leap):
            return [*passed, frame]
        self._held.append(frame)
        if frame.time_s < leap.after.time_s + LOOK_AHEAD_S:
            return [*passed]
        return [*[BlindInterval(Blindness.CUT, leap.after.time_s)] * self._is_a_cut(leap), *self.released()]

    def released(self) -> list[Frame]:
        held, self._held, self._leap = self._held, [], None
        return held

    def _is_a_cut(self, leap: _Leap) -> bool:
        """A lamp, a clock in the picture and a knock against the camera are as sudden."""
        change = changed(thumbnail(leap.before), thumbnail(leap.after)).view(np.uint8)
        _, patches, sizes, _ = cv2.connectedComponentsWithStats(change)
        is_small = sizes[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(1) <= WIDEST_RADII * self._radius_px
        if not len(leaping := np.argwhere(leap.where & is_small[patches])[:, ::-1]):
            return False
        # In a poor light only the finder sees a struck piece go on, or the hand that has blurred over one.
        frames = [leap.before, leap.after, self._held[-1]]
        before, after, later = (pixels * self._shrinking for pixels in self._pieces_in(frames))
        has_leapt = any(_distance(piece, leaping) < self._radius_px for piece in self._unmatched(before, after))
        is_at_rest = not self._unmatched(after, later)
        return has_leapt and is_at_rest and len(steady_groups([leap.before.picture(), leap.after.picture()])) == 1

    def _unmatched(self, one: Array, other: Array) -> list[Array]:
        """The pieces that only one of two frames has in their place."""
        pairs = permutations((one, other))
        return [piece for own, others in pairs for piece in own if _distance(piece, others) > self._radius_px]


def _clear_px(change: Array, *movements: Array) -> int:
    """Wipes those places from the change, and counts what is left. Less than a patch counts as none."""
    for movement in movements:
        change &= ~movement
    return count if (count := cv2.countNonZero(change)) >= LEAST_PATCH_PX else 0


def _distance(pixel: Array, others: Array) -> float:
    return float(np.linalg.norm(others - pixel, axis=1).min(initial=np.inf))
