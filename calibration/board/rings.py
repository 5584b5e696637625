"""Snapping a rough camera to the three lines and the surface's edge."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from calibration.arrays import Array, Mask, Picture
from calibration.board.model import STANDARD_RADII_MM, STARTING_LINE_MM, directions, full_turn
from calibration.camera import Camera
from calibration.fitting import Feet, refine_camera
from calibration.pictures import sample, size_of, within

SECTORS = 60
BEARINGS = full_turn(SECTORS)
SAMPLES_PER_SECTOR = 8
STEP_MM = 0.5
FLANK_MM = 3.0  # bare wood lies this far from the middle of the widest line
FLANK_PX = 1.8
# Blur and a low view take a line's contrast, but the grain's too. Half of what is clear is seen, though faintly.
CLEAR_GRAINS = 3.0
CLEAR_LINE = (0.006, 0.02)  # the least and most that this comes to, as shares of the wood's brightness
SAME_WOOD = 0.17  # of its brightness
CLEAR_EDGE = 0.12
HOPELESS_COVER = 0.4
ON_LINE_MM = 1.0
ON_LINE_PX = 0.6
RADIUS_SIGMAS_MM = (7.0, 14.0, 7.0)  # how much boards differ in the 15 line, the 10 line and the edge
GREY = np.full(3, 1 / 3, np.float32)  # a product takes the mean of a short axis quickest
OTHERS = [0, 1, 3]  # the circles whose radius is measured


@dataclass(frozen=True, eq=False)
class Tracing:
    """The four circles as found in each sector. Arrays are circles × sectors."""

    camera: Camera
    radii_mm: Array
    misses_mm: Array  # outwards from the fitted circle
    found: Mask
    in_view: Mask
    pixel_mm: Array  # how far one pixel reaches across the circle
    profiles: Array  # brightness across each circle, in steps of STEP_MM round what was found

    @property
    def cover(self) -> Array:
        """For each circle, the share of what is in view that was found."""
        return np.asarray(self.found.sum(1) / np.maximum(self.in_view.sum(1), SECTORS / 3))

    @property
    def is_hopeless(self) -> bool:
        return bool(self.cover.max() < HOPELESS_COVER)


def snap(picture: Picture, camera: Camera, radii_mm: Array, reach_mm: float) -> Tracing:
    """Looks this far to either side of each circle, and fits the camera to what it finds."""
    circles_mm = radii_mm[:, None, None] * directions(BEARINGS)
    pixel_mm = np.linalg.norm(
        directions(BEARINGS)[:, None] @ np.linalg.inv(camera.pixels_per_mm(circles_mm)), axis=(2, 3)
    )
    in_view = within(camera.project(circles_mm), size_of(picture), 2)
    flanks = np.rint(np.clip(FLANK_PX * pixel_mm, FLANK_MM, 5 * FLANK_MM) / STEP_MM).astype(int)
    reach, margin = round(reach_mm / STEP_MM), int(flanks.max())
    strips = _strips(picture, camera, radii_mm, reach + margin)
    strength = _strengths(strips, flanks, reach) * in_view[..., None]
    path = _best_paths(strength)
    peak = np.take_along_axis(strength, path[..., None], 2)[..., 0]
    offsets_mm = (_summits(strength, path) - reach) * STEP_MM
    pixels = camera.project((radii_mm[:, None] + offsets_mm)[..., None] * directions(BEARINGS))
    tolerance_mm = np.maximum(ON_LINE_MM, ON_LINE_PX * pixel_mm) * [[1], [1], [1], [2]]  # the edge is rounded off
    sigmas_px = tolerance_mm / 2 / pixel_mm / np.clip(peak, 1e-6, 1)
    circles = np.arange(len(radii_mm)).repeat(SECTORS)

    def feet(fitted: Camera, others_mm: Array) -> Feet:
        own = feet_on_circles(fitted, pixels.reshape(-1, 2), np.insert(others_mm, 2, STARTING_LINE_MM)[circles])
        outwards = own.points_mm / np.linalg.norm(own.points_mm, axis=1, keepdims=True)
        return own._replace(slopes=outwards[..., None] * (circles[:, None, None] == OTHERS))

    usual_mm = np.take(STANDARD_RADII_MM, OTHERS)
    camera, others_mm = refine_camera(
        camera, pixels.reshape(-1, 2), sigmas_px.ravel(), feet, usual_mm, RADIUS_SIGMAS_MM
    )
    radii_mm = np.insert(others_mm, 2, STARTING_LINE_MM)
    left_mm = np.linalg.norm(camera.locate(pixels), axis=-1) - radii_mm[:, None]
    window = (path + margin)[..., None] + np.arange(-margin, margin + 1)
    return Tracing(
        camera,
        radii_mm,
        left_mm,
        (peak > 0.5) & (np.abs(left_mm) < 1.5 * tolerance_mm),
        in_view,
        pixel_mm,
        np.take_along_axis(strips @ GREY, window, 2),
    )


def feet_on_circles(camera: Camera, pixels: Array, radii_mm: Array | float) -> Feet:
    x, y = camera.locate(pixels).T
    scale = radii_mm / (np.hypot(x, y) + 1e-9)
    return Feet(np.column_stack([x * scale, y * scale, np.zeros_like(x)]), np.column_stack([-y, x]))


def _strips(picture: Picture, camera: Camera, radii_mm: Array, reach: int) -> Array:
    """Colours across each circle, averaged along each sector: circles × sectors × steps × channels."""
    spread = (np.arange(SAMPLES_PER_SECTOR) + 0.5) / SAMPLES_PER_SECTOR - 0.5
    ways = directions((BEARINGS[:, None] + spread * BEARINGS[1]).ravel())
    # Over so short a way the picture of a radius is a parabola, which saves projecting every step.
    inner, middle, outer = (
        camera.project((radii_mm[:, None, None] + side * reach * STEP_MM) * ways).reshape(-1, 2, 1)
        for side in (-1, 0, 1)
    )
    along = np.linspace(-1, 1, 2 * reach + 1)
    terms = np.concatenate([middle, (outer - inner) / 2, (outer + inner) / 2 - middle], -1).astype(np.float32)
    pixels = cv2.merge([terms[:, axis] @ np.array([along**0, along, along**2], np.float32) for axis in (0, 1)])
    colours = sample(picture, pixels).astype(np.float32)
    means = cv2.resize(colours, (len(along), len(radii_mm) * SECTORS), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(means, (5, 1), 1.0).reshape(len(radii_mm), SECTORS, len(along), -1)


def _strengths(strips: Array, flanks: Array, reach: int) -> Array:
    """How much each step looks like a line, or for the last circle an edge. 1 is clear."""
    steps = np.arange(-reach, reach + 1) + strips.shape[2] // 2
    starts = np.arange(flanks.size).reshape(*flanks.shape, 1) * strips.shape[2]
    inner, middle, outer = (
        strips.reshape(-1, 3).take(starts + steps + side * flanks[..., None], axis=0) for side in (-1, 0, 1)
    )
    wood = np.maximum(inner.mean((2, 3)), 10)[..., None]
    inward, outward = (inner - middle) @ GREY / wood, (outer - middle) @ GREY / wood
    grain = np.median(np.abs(inward + outward)[:3]) / 2
    clear = np.clip(CLEAR_GRAINS * grain, *CLEAR_LINE)
    # A line differs from both its flanks, which an edge does not. Those are the same wood, unlike the ditch's.
    unlike = np.maximum(np.abs(inward - outward) - SAME_WOOD, 0)
    dark, light = ((np.minimum(sign * inward, sign * outward) - unlike)[:3] / clear for sign in (1, -1))
    lines = max(dark, light, key=lambda lines: float(np.log1p(lines.max(2).clip(0)).sum()))
    slope = np.linalg.norm(np.gradient(strips[3], axis=1), axis=-1)[:, steps] * flanks[3, :, None]
    edge = np.minimum(slope, np.linalg.norm(outer[3] - inner[3], axis=-1)) / wood[3] / CLEAR_EDGE
    return np.concatenate([lines, edge[None]])


def _best_paths(strength: Array) -> Array:
    """For each circle, the smooth way through the sectors that gathers most strength (Viterbi)."""
    steps = np.arange(strength.shape[2])
    jump_cost = (0.12 * np.abs(steps[:, None] - steps) ** 1.5).astype(np.float32)
    gains = np.log1p(strength.clip(0)) - 0.3 * np.linspace(-1, 1, len(steps)) ** 2
    lead = SECTORS // 6  # a run-up and a run-out, since a circle has no ends
    totals = gains[:, np.arange(-lead, SECTORS + lead) % SECTORS].swapaxes(0, 1).astype(np.float32)
    for before, total in pairwise(totals):
        total += (before[:, :, None] - jump_cost).max(1)
    path = [totals[-1].argmax(1)]
    for total in totals[-2::-1]:
        path.append((total - jump_cost[path[-1]]).argmax(1))
    return np.array(path[::-1][lead:-lead]).T


def _summits(strength: Array, path: Array) -> Array:
    """The middle of the peak that the path is on, between steps."""
    steps = np.arange(strength.shape[2])
    near = strength * (np.abs(steps - path[..., None]) <= FLANK_MM / STEP_MM)
    weights = (near - 0.6 * near.max(2, keepdims=True)).clip(0) + 1e-6 * (steps == path[..., None])
    return np.asarray((weights * steps).sum(2) / weights.sum(2))
