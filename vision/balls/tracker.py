"""Following the three balls from frame to frame."""

import math
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.table.table import Table
from vision.balls.cloth import Cloth
from vision.balls.colours import Classifier, Palette, light
from vision.balls.outline import RADIUS_MM, Outline, Silhouette, find_outline
from vision.balls.overview import Blob, Grid, Overview
from vision.balls.path import Sighting
from vision.frames import Frame

FASTEST_MM_S = 9000.0
USUAL_EXPOSURE_S = 0.012
CREEPING_MM_S = 25.0
TRUSTED_MOTION_S = 0.35  # how long a ball's last velocity is worth extrapolating
LOOK_AGAIN_S = 0.1  # between searches for a ball that has been hidden for a while
RECHECK_S = 0.5  # a resting ball is measured this often, even if its pixels do not change
CHANGED_LEVELS = 14
RELIGHT_S = 2.0
NEW_LIGHT = 0.08  # relative change of the cloth's colour
LONGEST_REPEAT_S = 0.11
CENTRE_SIGMA_PX = 0.1
SHAKE_SIGMA_PX = 0.35
SHAKE_LASTS_S = 0.3


@dataclass
class Track:
    """What is known of one ball."""

    last: Sighting | None = None
    velocity: Array | None = None
    radius: float = 1.0
    measured_s: float = -math.inf
    searched_s: float = -math.inf
    window: tuple[slice, slice] | None = None  # round a resting ball, in chroma pixels
    snapshot: tuple[Array, ...] = ()

    @property
    def speed_mm_s(self) -> float:
        return 0.0 if self.velocity is None else math.hypot(*self.velocity)


class Tracker:
    def __init__(self, table: Table, palette: Palette) -> None:
        self.table = table
        self._classifier = Classifier(palette)
        self._tracks = [Track() for _ in palette.balls]
        self._cloth: Cloth | None = None
        self._grid: Grid | None = None
        self._overview: tuple[Frame, Overview] | None = None
        self._relit_s = self._shaken_s = -math.inf
        self._began_s = math.inf

    def see(self, frame: Frame, camera: Camera) -> list[Sighting | None] | None:
        """Each ball, or None for one that is hidden. None for a frame that only repeats the last."""
        self._began_s = min(self._began_s, frame.time_s)
        if camera is not self.table.camera:
            self.table, self._shaken_s = replace(self.table, camera=camera), frame.time_s
        if abs(frame.time_s - self._relit_s) > RELIGHT_S:
            self._relight(frame)
        sightings = [self._sighting(frame, label, track) for label, track in enumerate(self._tracks)]
        if self._repeats(sightings):
            return None
        for track, sighting in zip(self._tracks, sightings, strict=True):
            if sighting:
                self._advance(track, sighting)
        return sightings

    def forget(self) -> None:
        self._tracks, self._relit_s = [Track(radius=track.radius) for track in self._tracks], -math.inf
        self._began_s = math.inf

    def overview(self, frame: Frame) -> Overview:
        assert self._cloth
        if self._overview is None or self._overview[0] is not frame:
            if self._grid is None or self._grid.table is not self.table or self._grid.cloth is not self._cloth:
                self._grid = Grid(self.table, self._cloth)
            self._overview = frame, Overview(frame, self._grid, self._classifier)
        return self._overview[1]

    def _relight(self, frame: Frame) -> None:
        self._relit_s, palette = frame.time_s, self._classifier.palette
        cloth = Cloth.measured(frame, self.table)
        was, now = light(palette.cloth), light(cloth.usual)
        if np.linalg.norm(now - was) > NEW_LIGHT * np.linalg.norm(was):
            self._classifier = Classifier(palette.relit(cloth.usual))
        self._cloth = cloth.relative_to(self._classifier.palette.cloth)

    def _sighting(self, frame: Frame, label: int, track: Track) -> Sighting | None:
        last = track.last
        if last and self._undisturbed(frame, track):
            return Sighting(frame.time_s, last.point_mm, last.covariance, last.crowded)
        unseen_s = frame.time_s - last.time_s if last else math.inf
        if (
            min(unseen_s, frame.time_s - self._began_s) > TRUSTED_MOTION_S
            and frame.time_s < track.searched_s + LOOK_AGAIN_S
        ):
            return None
        track.window = None
        expected_mm = self._expected_mm(track, unseen_s) if last else None
        outline = None if expected_mm is None else self._outline(frame, label, track, expected_mm)
        if outline is None or outline.seen < 0.6:
            track.searched_s = frame.time_s
            if found := self._searched(frame, label, track, expected_mm, partly_seen=outline is not None):
                return found
        # A sliver of the right colour is believed only where the ball was expected.
        if outline is None or (outline.seen < 0.6 and not self._as_expected(track, outline, expected_mm, unseen_s)):
            return None
        return self._from_outline(frame, track, outline)

    def _as_expected(self, track: Track, outline: Outline, expected_mm: Array | None, unseen_s: float) -> bool:
        assert expected_mm is not None
        miss = outline.offset - outline.silhouette.in_radii(expected_mm)
        return math.hypot(*miss) < 0.4 + 0.2 * track.speed_mm_s * min(unseen_s, 0.1) / RADIUS_MM

    def _undisturbed(self, frame: Frame, track: Track) -> bool:
        if track.window is None or not self._shaken_s < track.measured_s > frame.time_s - RECHECK_S:
            return False
        return all(
            cv2.norm(now, before, cv2.NORM_INF) < CHANGED_LEVELS
            for now, before in zip(_cut(frame, track.window), track.snapshot, strict=True)
        )

    def _expected_mm(self, track: Track, unseen_s: float) -> Array:
        assert track.last
        if track.velocity is None or track.speed_mm_s < CREEPING_MM_S:
            return track.last.point_mm
        limit_mm = self.table.half_mm - RADIUS_MM
        free_mm = track.last.point_mm + track.velocity * min(unseen_s, TRUSTED_MOTION_S)
        inside_mm = np.minimum(np.maximum(free_mm, -limit_mm), limit_mm)
        return np.asarray(inside_mm + 0.75 * (inside_mm - free_mm))

    def _outline(self, frame: Frame, label: int, track: Track, guess_mm: Array, blur: float = 0.0) -> Outline | None:
        assert self._cloth
        classify = partial(self._classifier, excess=self._cloth.excess_at(guess_mm))
        blur = max(blur, track.speed_mm_s * USUAL_EXPOSURE_S / 2 / RADIUS_MM)
        neighbours = [
            (other, self._expected_mm(each, frame.time_s - each.last.time_s))
            for other, each in enumerate(self._tracks)
            if other != label and each.last and frame.time_s - each.last.time_s < 3 * TRUSTED_MOTION_S
        ]
        outline = find_outline(frame, self.table, classify, label, guess_mm, (track.radius, 0.03), blur, neighbours)
        if outline is None or not 0.7 < outline.radius < 1.45 or not self._on_table(outline.point_mm):
            return None
        return outline

    def _on_table(self, point_mm: Array) -> bool:
        x, y = point_mm.tolist()
        return bool(abs(x) < self.table.length_mm / 2 + 10 and abs(y) < self.table.width_mm / 2 + 10)

    def _searched(
        self, frame: Frame, label: int, track: Track, expected_mm: Array | None, *, partly_seen: bool
    ) -> Sighting | None:
        overview = self.overview(frame)
        unseen_s = frame.time_s - track.last.time_s if track.last else math.inf
        # While something covers the place where the ball should be, only a perfect ball is believed elsewhere.
        covered = expected_mm is not None and (partly_seen or overview.cover_near(expected_mm, RADIUS_MM) > 0.3)
        wary = unseen_s > TRUSTED_MOTION_S or (covered and track.speed_mm_s < CREEPING_MM_S)

        def distance_mm(blob: Blob) -> float:
            return 0.0 if expected_mm is None else math.hypot(*(blob.point_mm - expected_mm))

        blobs = [blob for blob in overview.blobs(label) if _may_be_ball(blob)]
        for blob in sorted(
            blobs, key=lambda blob: blob.crowded + abs(math.log(blob.amount)) + distance_mm(blob) / 1500
        ):
            if distance_mm(blob) > FASTEST_MM_S * unseen_s + 2 * RADIUS_MM:
                continue
            smear = blob.length - blob.width
            outline = self._outline(frame, label, track, blob.point_mm, smear / 2) if smear < 0.6 else None
            if outline and outline.seen > (0.8 if wary else 0.6):
                return self._from_outline(frame, track, outline)
            if blob.crowded < (0.12 if wary else 0.3) and (smear > 0.3 or not wary) and blob.amount > 0.45:
                to_mm = Silhouette.at(self.table.camera, blob.point_mm).to_mm
                sigma = 0.08 + 0.08 * smear + 0.5 * blob.crowded + 0.4 * max(0.8 - blob.amount, 0)
                return Sighting(frame.time_s, blob.point_mm, sigma**2 * to_mm @ to_mm.T, blob.crowded)
        return None

    def _from_outline(self, frame: Frame, track: Track, outline: Outline) -> Sighting:
        silhouette = outline.silhouette
        if outline.seen > 0.9 and track.speed_mm_s < 500:
            track.radius += 0.2 * (outline.radius - track.radius)
        track.measured_s = frame.time_s
        if track.speed_mm_s < CREEPING_MM_S:
            reach_px = 1.3 * np.abs(silhouette.to_px).max()
            (left, top), (right, bottom) = (
                np.maximum(silhouette.pixel + np.c_[[-reach_px, reach_px]], 0).astype(int) // 2
            )
            track.window = np.s_[top : bottom + 1, left : right + 1]
            track.snapshot = tuple(plane.copy() for plane in _cut(frame, track.window))
        floor_px = SHAKE_SIGMA_PX if frame.time_s < self._shaken_s + SHAKE_LASTS_S else CENTRE_SIGMA_PX
        # Rays err together, the more so when they are rough or all on one side.
        trust = (0.6 + outline.roughness / 0.06 + 4 * (1 - outline.seen)) ** 2 / 2
        spread = trust * outline.covariance + (floor_px / silhouette.radius_px) ** 2 * np.eye(2)
        return Sighting(frame.time_s, outline.point_mm, silhouette.to_mm @ spread @ silhouette.to_mm.T, outline.crowded)

    def _repeats(self, sightings: list[Sighting | None]) -> bool:
        """Every ball is where it was, although one should have moved well on."""
        overdue = False
        for track, sighting in zip(self._tracks, sightings, strict=True):
            if sighting and track.last:
                elapsed_s = sighting.time_s - track.last.time_s
                due_mm = track.speed_mm_s * elapsed_s
                if math.hypot(*(sighting.point_mm - track.last.point_mm)) > 0.03 * due_mm + 0.7 * sighting.sigma_mm:
                    return False
                overdue |= elapsed_s < LONGEST_REPEAT_S and due_mm > 5 * sighting.sigma_mm
        return overdue

    def _advance(self, track: Track, sighting: Sighting) -> None:
        last, track.last, track.velocity = track.last, sighting, None
        if last and sighting.point_mm is not last.point_mm and sighting.time_s - last.time_s < TRUSTED_MOTION_S:
            step_mm = sighting.point_mm - last.point_mm
            if math.hypot(*step_mm) > 1.5 * sighting.sigma_mm:
                track.velocity = step_mm / (sighting.time_s - last.time_s)


def _may_be_ball(blob: Blob) -> bool:
    return 0.3 < blob.amount < 2.2 and 0.55 < blob.width < 1.45 and blob.length < 6


def _cut(frame: Frame, window: tuple[slice, slice]) -> tuple[Array, ...]:
    rows, columns = window
    return frame.luma[2 * rows.start : 2 * rows.stop, 2 * columns.start : 2 * columns.stop], frame.redness[window]
