"""Following a camera that is bumped, drifts or is held in the hand.

Edges round the playing surface are remembered as short profiles of brightness. Each frame is compared with
those same profiles, so errors never add up.
"""

import math
from dataclasses import replace

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.pictures import sample, within
from vision.blindness import small
from vision.video.frames import Frame

RIM_EDGES, RING_EDGES = 240, 40
RING_BAND = (0.98, 1.02)
RIM_BAND = (0.9, 1.13)  # of the outline: the rim, where no pieces lie for long
WORK_SIDE_PX = 1280  # steps below are pixels of a picture this size
PROFILE = np.arange(-4, 5)
REACH = 6
LONGEST_KNOCK = 60
CORNERS = 150
SAME_EDGE = 0.85  # correlation
STILL_SHIFT = 0.3
ALL_BUT_IN_PLACE = 0.8
MOSTLY_IN_PLACE = 0.5
ENOUGH_IN_PLACE = 0.25  # players may hide the other edges
FIXED_AFTER_S = 1.0
CLOSE_CHECK_S = 0.11  # in between, a fixed camera gets only a glance, which still shows a knock or a cut
MOST_SKEW = 0.015
SAME_LEVELS = 4.0
# Radians, millimetres and skews that shift a picture alike.
POSE_STEPS = np.array([1e-3, 1e-3, 1e-3, 2.0, 2.0, 2.0, 1e-3, 1e-3])


class Follower:
    def __init__(self, frame: Frame, camera: Camera, lines_mm: list[Array]) -> None:
        """`lines_mm` are the scene's. A round rim fits many a warped view, so the rings inside it are followed too."""
        self.camera, self._followed = camera, frame
        self._step_px = max(max(frame.size) / WORK_SIDE_PX, 0.75)
        self._height_mm = float(lines_mm[0][0, 2])
        smooth = cv2.GaussianBlur(frame.luma, (0, 0), 1.2).astype(np.float32)
        edges = [_edges(smooth, camera, lines_mm[0], RIM_EDGES, RIM_BAND)]
        edges += [_edges(smooth, camera, ring_mm, RING_EDGES, RING_BAND) for ring_mm in lines_mm[1:3]]
        pixels, self._normals = map(np.vstack, zip(*edges, strict=True))
        self._points_mm = camera.locate(pixels, self._height_mm)
        angles = np.linspace(0, np.pi, 6, endpoint=False)
        facing = np.square(self._normals @ [np.cos(angles), np.sin(angles)])
        self._facing = facing / (facing.sum(0) + 1e-6)
        self._aim()
        self._moved_s, self._checked_s, self._checked = -math.inf, -math.inf, sample(frame.luma, self._grid)
        self._profiles = _standardised(self._checked.astype(np.float32))
        slopes = np.gradient(self._profiles, axis=1)
        slopes -= self._profiles * (slopes * self._profiles).sum(1, keepdims=True)
        self._shift_weights = slopes / (np.square(slopes).sum(1, keepdims=True) + 1e-6)

    def follow(self, frame: Frame) -> bool:
        """Brings `camera` up to date. False if the surface is no longer where it can be followed."""
        if frame.size != self.camera.lens.size:
            return False
        if not self._has_not_moved(frame):
            if (camera := self._found(frame)) is None:
                return False
            if np.percentile(np.abs(self._pixels_for(camera) - self._pixels), 90) > STILL_SHIFT * self._step_px:
                self.camera, self._moved_s = camera, frame.time_s
                self._aim()
        self._followed = frame
        return True

    def has_leapt_from(self, camera: Camera) -> bool:
        """Further than a knock takes it: the video was edited, or the camera put elsewhere."""
        if camera is self.camera:
            return False
        return bool(np.abs(self._pixels_for(camera) - self._pixels).max() > LONGEST_KNOCK * self._step_px)

    def _found(self, frame: Frame) -> Camera | None:
        """Rails are rows of like edges, so after a knock only the picture as a whole tells which is which."""
        (best, best_share), enough = self._nudged(frame, self.camera), ENOUGH_IN_PLACE
        if best_share < ALL_BUT_IN_PLACE and (expected := self._shifted(frame)) is not None:
            far, share = self._settled(frame, self._posed_for(expected), REACH)
            if share > best_share + 0.05:
                agrees = np.abs(self._pixels_for(far) - expected).max() < REACH * self._step_px
                best, best_share, enough = far, share, ENOUGH_IN_PLACE if agrees else ALL_BUT_IN_PLACE
        if enough < best_share < MOSTLY_IN_PLACE:  # a camera that is carried shifts the near rails more than the room
            carried, share = self._settled(frame, best, LONGEST_KNOCK, LONGEST_KNOCK // 3)
            best = carried if share > best_share + ENOUGH_IN_PLACE else best
        return best if best_share > enough else None

    def _settled(self, frame: Frame, camera: Camera, *reaches: int) -> tuple[Camera, float]:
        for reach in reaches:
            camera, _ = self._nudged(frame, camera, reach)
        return self._nudged(frame, camera)

    def _shifted(self, frame: Frame) -> Array | None:
        """Where the edges are, to judge by the corners in this picture and the last."""
        lens, before, now = self.camera.lens, small(self._followed.luma), small(frame.luma)
        corners, scale = cv2.goodFeaturesToTrack(before, CORNERS, 0.003, 6), frame.size[0] / now.shape[1]
        if corners is None or len(corners) < CORNERS / 10:
            return None
        arrived = cv2.calcOpticalFlowPyrLK(before, now, corners, corners.copy(), maxLevel=4)[0]
        warp = cv2.findHomography(
            lens.straighten(corners * scale), lens.straighten(arrived * scale), cv2.RANSAC, 0.7 * scale
        )[0]
        if warp is None:
            return None
        return lens.distort(cv2.perspectiveTransform(lens.straighten(self._pixels[None]), warp)[0])

    def _posed_for(self, pixels: Array) -> Camera:
        lens, points_mm = self.camera.lens, np.insert(self._points_mm, 2, self._height_mm, axis=1)
        rotation, translation_mm = np.reshape([self.camera.rotation, self.camera.translation_mm], (2, 3, 1))
        rays = lens.straighten(pixels) / lens.focal_px
        return Camera.posed(lens, *cv2.solvePnPRefineLM(points_mm, rays, np.eye(3), None, rotation, translation_mm))

    def _pixels_for(self, camera: Camera) -> Array:
        return camera.project(self._points_mm, self._height_mm)

    def _share(self, chosen: Array) -> float:
        """The share of the edges that these are, in the direction where it is least: an edge hides a slide along it."""
        return float((chosen @ self._facing).min())

    def _aim(self) -> None:
        self._pixels = self._pixels_for(self.camera)
        self._grid = self._across(self._pixels, PROFILE)

    def _across(self, pixels: Array, steps: Array) -> Array:
        return np.asarray(pixels[:, None] + self._normals[:, None] * steps[:, None] * self._step_px, np.float32)

    def _has_not_moved(self, frame: Frame) -> bool:
        levels = sample(frame.luma, self._grid)
        is_fixed = frame.time_s > self._moved_s + FIXED_AFTER_S and 0 < frame.time_s - self._checked_s < CLOSE_CHECK_S
        if is_fixed and cv2.norm(levels, self._checked, cv2.NORM_L1) < SAME_LEVELS * levels.size:
            return True
        profiles = _standardised(levels.astype(np.float32))
        alike = np.einsum("ij,ij->i", profiles, self._profiles) > SAME_EDGE
        in_place = alike & (np.abs(np.einsum("ij,ij->i", profiles, self._shift_weights)) < STILL_SHIFT)
        # Edges that are lacking may be hidden by a player. While the camera is unsteady, they have more likely moved.
        enough = ENOUGH_IN_PLACE if frame.time_s > self._moved_s + FIXED_AFTER_S else ALL_BUT_IN_PLACE
        is_in_place = self._share(in_place) > max(0.65 * self._share(alike), enough)
        self._checked_s, self._checked = frame.time_s if is_in_place else -math.inf, levels
        return is_in_place

    def _nudged(self, frame: Frame, camera: Camera, reach: int = REACH) -> tuple[Camera, float]:
        """The camera that best explains where the edges now are, and the share of them that it explains."""
        pixels = self._pixels_for(camera)
        shifts, found = self._shifts(frame, pixels, reach)
        # Skew is small. Over a long reach it would only let each side settle on a wrong edge of its own.
        steps = np.eye(len(POSE_STEPS))[: None if reach == REACH else -2]
        moved = np.array([self._pixels_for(_moved(camera, step)) for step in steps])
        slopes = ((moved - pixels) * self._normals).sum(-1).T / self._step_px
        change, weights = np.zeros(len(moved)), found.astype(float)
        for tolerance in np.geomspace(reach / 2, 0.6, 6):
            weighted = slopes.T * weights
            change = np.linalg.solve(weighted @ slopes + 0.02 * np.eye(len(moved)), weighted @ shifts)
            weights = found / (1 + ((shifts - slopes @ change) / tolerance) ** 2) ** 2
        in_place = found & (np.abs(shifts - slopes @ change) < 1)
        return _moved(camera, change @ steps), self._share(in_place) / max(self._share(within(pixels, frame.size)), 0.5)

    def _shifts(self, frame: Frame, pixels: Array, reach: int) -> tuple[Array, Array]:
        steps = np.arange(PROFILE[0] - reach, PROFILE[-1] + reach + 1)
        strips = sample(frame.luma, self._across(pixels, steps)).astype(np.float32)
        windows = _standardised(sliding_window_view(strips, len(PROFILE), axis=1))
        likeness = np.einsum("isj,ij->is", windows, self._profiles)
        best = (likeness - 0.1 * np.abs(np.linspace(-1, 1, 2 * reach + 1))).argmax(1)
        edges = np.arange(len(best))
        fraction = -np.einsum("ij,ij->i", windows[edges, best], self._shift_weights)
        return best - reach + np.clip(fraction, -1, 1), likeness[edges, best] > SAME_EDGE


def _moved(camera: Camera, steps: Array) -> Camera:
    """Turned about its own centre, as a knock or a hand does, then shifted, and skewed as by a stabiliser."""
    change = steps * POSE_STEPS
    turn = cv2.Rodrigues(change[:3])[0]
    stretch, shear = np.clip(camera.lens.skew + change[6:], -MOST_SKEW, MOST_SKEW).tolist()
    lens = replace(camera.lens, skew=(stretch, shear))
    return Camera.posed(lens, cv2.Rodrigues(turn @ camera.axes)[0], turn @ camera.translation_mm + change[3:6])


def _standardised(profiles: Array) -> Array:
    """Free of the light's level and contrast."""
    centred = profiles - (profiles @ np.full(len(PROFILE), 1 / len(PROFILE), np.float32))[..., None]
    return np.asarray(centred / np.sqrt(np.einsum("...j,...j->...", centred, centred) + 4)[..., None])


def _edges(
    smooth: Array, camera: Camera, outline_mm: Array, count: int, band: tuple[float, float]
) -> tuple[Array, Array]:
    """The pixel and the normal of the sharpest edge on each of many spokes across a line."""
    along = np.linspace(0, len(outline_mm) - 1, count, endpoint=False)
    rim_mm = np.column_stack([np.interp(along, np.arange(len(outline_mm)), part) for part in outline_mm.T[:2]])
    spokes = camera.project(rim_mm[:, None] * np.linspace(*band, 120)[:, None], float(outline_mm[0, 2]))
    gradients = np.stack([sample(smooth, spokes + step) - sample(smooth, spokes - step) for step in np.eye(2)], -1)
    strength = np.linalg.norm(gradients, axis=-1) * within(spokes, camera.lens.size, margin_px=10)
    spoke, best = np.arange(count), strength.argmax(1)
    usable = strength[spoke, best] >= min(4.0, np.percentile(strength[spoke, best], 80))
    normals = gradients[spoke, best] / (strength[spoke, best, None] + 1e-6)
    return spokes[spoke, best][usable], normals[usable]
