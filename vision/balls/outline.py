"""A ball's centre to a fraction of a pixel, from whatever part of its outline lies against cloth.

Rays are cast from a guess at the centre. Highlights and dots lie inside the outline, shadows count as cloth,
and rays that end on a hand, a cue or another ball are left out.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.table.table import BALL_RADIUS_MM, NOSE_HEIGHT_MM, Table
from vision.balls.colours import CLOTH, DARK, FAINTEST_SHARE, OTHER
from vision.video.frames import Frame

ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
DIRECTIONS = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
STEP = 0.1  # lengths in this module are in ball radii
REACHES = np.arange(0.35, 1.8, STEP)
RAYS = (DIRECTIONS[:, None] * REACHES[:, None]).astype(np.float32)
# An outline's terms: the centre, the radius, and stretch by blur.
TERMS = np.column_stack([DIRECTIONS, np.ones(len(ANGLES)), np.cos(2 * ANGLES), np.sin(2 * ANGLES)])
NO_RAYS = np.zeros(len(ANGLES), bool)
IN_OWN_SHADOW = DIRECTIONS[:, 1] < -0.2  # seen from the side, a ball stands on its shadow
FACING_DOWN = -0.3
RAY_SIGMA = STEP / 2
ON_THE_EDGE = 0.17  # a ray that ends this near the fitted edge agrees with it
MOSTLY_SEEN, WELL_SEEN = 0.6, 0.7  # shares of an outline
PAST_THE_NOSE_MM = 15.0  # a ball's centre may seem to lie this far out, where the table's fit is loose
LONG_BLUR = 0.25  # the ball's own smear then reaches the rays' ends
FEWEST_RAYS = 7
NEIGHBOUR_REACH = 1.25  # of another ball, with its blurred edge
FRINGE = 2.0  # steps
FILLING = np.clip((np.arange(256) / 255 - FAINTEST_SHARE) / 0.6, 0, 1).astype(np.float32)

Classify: TypeAlias = Callable[[Array], tuple[Array, Array]]
Neighbours: TypeAlias = Sequence[tuple[int, Array]]  # the labels and places of the other balls


@dataclass(frozen=True)
class Silhouette:
    """How a ball at some place looks: the unit circle, mapped onto the table and into the picture."""

    point_mm: Array
    to_mm: Array
    pixel: Array
    to_px: Array

    @classmethod
    def at(cls, camera: Camera, point_mm: Array) -> "Silhouette":
        x, y, z = camera.position_mm.tolist()
        away_x, away_y = float(point_mm[0]) - x + 1e-6, float(point_mm[1]) - y
        level, height = math.hypot(away_x, away_y), z - BALL_RADIUS_MM
        stretch = math.hypot(level, height) / height
        axes = np.array([(0, 0), (away_y, -away_x), (away_x * stretch, away_y * stretch)]) * (BALL_RADIUS_MM / level)
        pixels = camera.project(point_mm + 0.01 * axes, BALL_RADIUS_MM)
        return cls(point_mm, axes[1:].T, pixels[0], 100 * (pixels[1:] - pixels[0]).T)

    def in_radii(self, point_mm: Array) -> Array:
        """Where another ball appears from here: sideways, and away from the camera."""
        return np.asarray((point_mm - self.point_mm) @ self.to_mm / np.square(self.to_mm).sum(0))

    def colours_at(self, frame: Frame, offsets: Array) -> Array:
        return frame.colours_at(cv2.transform(offsets, np.column_stack([self.to_px, self.pixel])))

    @property
    def underside(self) -> Array:
        """The rays that end where the ball faces the cloth. From straight above, none do."""
        level = math.sqrt(max(1 - BALL_RADIUS_MM**2 / np.square(self.to_mm[:, 1]).sum(), 0))
        return np.asarray(level * DIRECTIONS[:, 1] < FACING_DOWN)

    @property
    def radius_px(self) -> float:
        (a, b), (c, d) = self.to_px.tolist()
        return math.sqrt(abs(a * d - b * c))


@dataclass(frozen=True)
class BallOutline:
    silhouette: Silhouette  # of the last guess
    offset: Array  # from that guess
    covariance: Array
    radius: float
    seen: float  # share of the outline that was found, of what no cushion or other ball hides
    found: float  # and of all of it
    crowded: float  # share of it that has something other than cloth just outside
    roughness: float

    @property
    def point_mm(self) -> Array:
        return np.asarray(self.silhouette.point_mm + self.silhouette.to_mm @ self.offset)

    def radii_from(self, point_mm: Array) -> float:
        return math.dist(self.offset, self.silhouette.in_radii(point_mm))


def find_outline(
    frame: Frame,
    table: Table,
    classify: Classify,
    label: int,
    guess_mm: Array,
    radius: tuple[float, float],
    blur: float = 0.0,
    neighbours: Neighbours = (),
    *,
    is_trimmed: bool = True,
    is_fading: bool = False,
) -> BallOutline | None:
    """`radius` is the expected radius with its standard error, and `blur` the expected smear.

    A ball that `is_fading` has no edge underneath.
    """
    for _ in range(4):
        silhouette = Silhouette.at(table.camera, guess_mm)
        labels, shares = classify(silhouette.colours_at(frame, RAYS))
        own = labels == label
        if np.count_nonzero(own) < 2 * FEWEST_RAYS:
            return None
        filled = FILLING.take(shares)
        hidden, on_rail = at_cushions(table, silhouette)
        hidden = hidden | silhouette.underside if is_fading else hidden
        blocked = beset(labels[:, -1], silhouette, neighbours) & ~on_rail & ~(own[:, -1] & (blur > LONG_BLUR))
        for other, other_mm in neighbours:
            apart = silhouette.in_radii(other_mm)
            if apart @ apart < (REACHES[-1] + 1.3) ** 2:
                overlapped = np.square(RAYS - apart).sum(-1) < NEIGHBOUR_REACH**2
                if apart[1] > 0.5:  # it lies behind, so this ball's edge shows against it
                    # A highlight has another ball's colour too, but there is more of this ball beyond it.
                    overlapped[:, :8] &= ~np.logical_or.accumulate(own[:, 7::-1], axis=1)[:, ::-1]
                    filled[overlapped & ((labels == other) | (labels == OTHER))] = 0
                else:
                    hidden = hidden | overlapped[:, 6:9].any(1)
                    filled[:, 9:] *= ~overlapped[:, 9:]
        usable = own[:, :7].any(1) & ~hidden
        if is_trimmed:  # what lies beyond a strip of cloth is no part of the ball, nor a thick fringe of another colour
            filled[:, 7:] *= np.logical_and.accumulate(filled[:, 5:-2] + filled[:, 6:-1] > 0.5, axis=1)
            usable &= (filled * ~own)[:, 7:].sum(1) <= FRINGE + blur / STEP
        usable &= filled[:, -1] < 0.3
        votes = np.bincount(labels[usable, :4].ravel(), minlength=CLOTH)[:CLOTH]
        lengths = REACHES[0] - STEP / 2 + STEP * filled.sum(1)
        if np.count_nonzero(usable) < FEWEST_RAYS or votes[label] < 0.6 * votes.max():
            return None
        outline = _fitted(silhouette, lengths, usable, radius, blur, blocked, hidden)
        if outline.offset @ outline.offset < ON_THE_EDGE**2:
            return outline if outline.seen else None
        guess_mm = outline.point_mm
    return None


def beset(end_labels: Array, silhouette: Silhouette, neighbours: Neighbours) -> Array:
    """The rays that end on something other than the cloth, the ball's shadow or another ball."""
    ends = (end_labels != CLOTH) & ~((end_labels == DARK) & IN_OWN_SHADOW)
    for _, other_mm in neighbours:
        ends &= np.square(RAYS[:, -1] - silhouette.in_radii(other_mm)).sum(-1) > NEIGHBOUR_REACH**2
    return np.asarray(ends)


def robust_fit(terms: Array, edges: Array, weights: Array, prior: Array) -> tuple[Array, Array, Array]:
    """Least squares in which rays that disagree count for less: the solution, its covariance and the last weights.

    `weights` and `prior` are inverse variances, of the edges and of the solution.
    """
    trust = weights
    for cutoff_sigmas in (4, 2, None):
        weighted = terms.T * trust
        covariance = cv2.invert(weighted @ terms + prior, flags=cv2.DECOMP_CHOLESKY)[1]
        solution = covariance @ (weighted @ edges)
        if cutoff_sigmas:
            trust = weights / (1 + np.square(np.square((edges - terms @ solution) / cutoff_sigmas) * weights))
    return solution, covariance, trust


def _fitted(
    silhouette: Silhouette,
    lengths: Array,
    usable: Array,
    radius: tuple[float, float],
    blur: float,
    blocked: Array,
    hidden: Array,
) -> BallOutline:
    stretch = 0.025 + 0.4 * blur
    priors = np.diag(1 / np.square([1.0, 1.0, radius[1] + 0.3 * blur, stretch, stretch]))
    terms, covariance, weights = robust_fit(TERMS, lengths - radius[0], usable / RAY_SIGMA**2, priors)
    misses = lengths - radius[0] - TERMS @ terms
    fitting = int(np.count_nonzero(usable & (np.abs(misses) < ON_THE_EDGE)))
    return BallOutline(
        silhouette,
        offset=terms[:2],
        covariance=covariance[:2, :2],
        radius=radius[0] + float(terms[2]),
        seen=fitting / max(int(np.count_nonzero(~hidden)), len(ANGLES) / 2) * (fitting >= FEWEST_RAYS),
        found=fitting / len(ANGLES),
        crowded=int(np.count_nonzero(blocked)) / len(ANGLES),
        roughness=math.sqrt(weights @ misses**2 / weights.sum()),
    )


def is_on(table: Table, point_mm: Array) -> bool:
    return bool((np.abs(point_mm) < table.half_mm + PAST_THE_NOSE_MM).all())


def at_cushions(table: Table, silhouette: Silhouette) -> tuple[Array, Array]:
    """The rays on which the near cushion hides the ball's edge, and those that end on a rail."""
    (x, y), (across, along) = silhouette.point_mm.tolist(), np.abs(silhouette.to_mm).sum(1).tolist()
    if abs(x) + 2 * across < table.length_mm / 2 and abs(y) + 2 * along < table.width_mm / 2:
        return NO_RAYS, NO_RAYS
    camera_mm = table.camera.position_mm
    points_mm = silhouette.point_mm + np.multiply.outer((1, REACHES[-1]), DIRECTIONS @ silhouette.to_mm.T)
    rise = (NOSE_HEIGHT_MM - BALL_RADIUS_MM) / (camera_mm[2] - BALL_RADIUS_MM)
    rim_mm, end_mm = points_mm + (camera_mm[:2] - points_mm) * rise
    hidden = (rim_mm * np.sign(camera_mm[:2]) > table.half_mm + 2) & (np.abs(camera_mm[:2]) > table.half_mm)
    return np.asarray(hidden.any(1)), np.asarray((np.abs(end_mm) > table.half_mm - 10).any(1))
