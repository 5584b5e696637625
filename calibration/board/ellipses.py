"""The large ellipses in a picture. On a board they are its lines, the surface's edge and the rail."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import cv2
import numpy as np

from calibration.arrays import Array, Mask, Picture
from calibration.board.model import directions, full_turn

# This search comes before any scale is known, so its sizes are in pixels of a picture shrunk to a fixed size.
SEARCH_SIZE_PX = 800
SHORTEST_ARC_PX = 30
SMALLEST_RADIUS_PX = 45
SHARPEST_TURN = np.radians(40)
FLATTEST = 0.12  # minor axis over major: a view from 7° above the board
MOST_ARCS = 48
LEAST_SUPPORT = 0.3  # of the way round
MOST_SLANT = 0.24  # the sine of the angle between an edge and an ellipse that it follows
PROBES = directions(full_turn(96))
TANGENTS = PROBES[:, ::-1] * (-1, 1)

Ellipses: TypeAlias = tuple[Array, Array]  # the centres and axes of many


@dataclass(frozen=True, eq=False)
class Edges:
    mask: Mask
    pixels: Array
    normals: Array

    @classmethod
    def of(cls, picture: Picture) -> "Edges":
        smooth = cv2.GaussianBlur(picture, (0, 0), 1.0)
        gain = 200 / max(float(np.percentile(smooth[::8, ::8], 95)), 20)
        across, down = (cv2.Sobel(smooth, cv2.CV_16S, *order, scale=gain) for order in ((1, 0), (0, 1)))
        mask = cv2.Canny(across, down, 12, 30, L2gradient=True)
        rows, columns = np.nonzero(mask)
        slopes = np.stack([across[rows, columns], down[rows, columns]], -1).astype(np.float32)
        steepest = slopes[np.arange(len(rows)), (slopes**2).sum(-1).argmax(1)]
        return cls(mask, np.column_stack([columns, rows]), steepest / np.linalg.norm(steepest, axis=1, keepdims=True))


@dataclass(frozen=True, eq=False)
class Ellipse:
    """The unit circle, mapped to `centre + axes @ point`. The first axis is the long one."""

    centre: Array
    axes: Array

    def unit_points(self, pixels: Array) -> Array:
        return np.asarray((pixels - self.centre) @ np.linalg.inv(self.axes).T)

    def pixels(self, unit_points: Array) -> Array:
        return np.asarray(unit_points @ self.axes.T + self.centre)


def find_ellipses(edges: Edges, most: int) -> list[Ellipse]:
    """Those with most edge along them come first, and of those the largest: a hall has more boards behind."""
    arcs = sorted(_arcs(edges.mask), key=len, reverse=True)[:MOST_ARCS]
    if not arcs:
        return []
    scatters = _scatters(np.array([arc[np.linspace(0, len(arc) - 1, 16).astype(int)] for arc in arcs]))
    one, other = np.triu_indices(len(arcs))
    nearest = _NearestEdge(edges)
    ellipses = _best_distinct(_through(scatters[one] + scatters[other]), nearest, 3 * most, LEAST_SUPPORT / 2)
    for reach_px in (4, 3, 3, 2):
        is_found, index = nearest.along(ellipses, reach_px)
        ellipses = _through(_scatters(edges.pixels[index], is_found))
    best = [Ellipse(*each) for each in zip(*_best_distinct(ellipses, nearest, most, LEAST_SUPPORT), strict=True)]
    largest_px = max((np.linalg.norm(ellipse.axes) for ellipse in best), default=0.0)
    return sorted(best, key=lambda ellipse: bool(np.linalg.norm(ellipse.axes) < largest_px / 2))


def _arcs(mask: Mask) -> Iterator[Array]:
    """Runs of edge that bend gently, and one way only."""
    for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        if len(contour) < 2 * SHORTEST_ARC_PX:
            continue
        corners = cv2.approxPolyDP(contour, 1.3, True)[:, 0].astype(np.float32)
        steps = corners[1:] - corners[:-1]
        reached = np.append(np.zeros(1), np.hypot(*steps.T).cumsum())
        turns = (np.diff(np.arctan2(steps[:, 1], steps[:, 0])) + np.pi) % (2 * np.pi) - np.pi
        # A contour runs along each edge there and back, so turns to one side are enough to find every arc.
        breaks = [-1, *np.flatnonzero((turns < 0) | (turns > SHARPEST_TURN)).tolist(), len(turns)]
        for first, last in pairwise(breaks):
            if last - first >= 3 and reached[last + 1] - reached[first + 1] >= SHORTEST_ARC_PX:
                along = np.arange(reached[first + 1], reached[last + 1])
                yield np.column_stack([np.interp(along, reached, axis) for axis in corners.T])


def _scatters(pixels: Array, counts: Mask | None = None) -> Array:
    """For each run of pixels, the sums from which a conic is fitted. Those of two runs add up to those of both."""
    x, y = np.moveaxis(pixels / SEARCH_SIZE_PX, -1, 0)
    terms = np.stack([x * x - y * y, 2 * x * y, 2 * x, 2 * y, np.ones_like(x), x * x + y * y], 1)
    return np.asarray((terms if counts is None else terms * counts[:, None]) @ terms.swapaxes(1, 2))


def _through(scatters: Array) -> Ellipses:
    """The conics that fit best, as far as they are ellipses that may be a board's."""
    terms = np.linalg.solve(scatters[:, :5, :5] + 1e-12 * np.eye(5), -scatters[:, :5, 5:])[..., 0]
    terms = terms[np.hypot(terms[:, 0], terms[:, 1]) < (1 - FLATTEST**2) / (1 + FLATTEST**2)]
    (stretch, shear), linear, constant = terms.T[:2], terms[:, 2:4], terms[:, 4]
    forms = np.array([[1 + stretch, shear], [shear, 1 - stretch]]).transpose(2, 0, 1)
    centres = np.linalg.solve(forms, -linear[..., None])[..., 0]
    steepness, ways = np.linalg.eigh(forms)
    radii = np.sqrt(np.maximum(-constant - (centres * linear).sum(1), 0)[:, None] / steepness)
    is_likely = (radii[:, 0] > SMALLEST_RADIUS_PX / SEARCH_SIZE_PX) & (radii[:, 0] < 1)
    return SEARCH_SIZE_PX * centres[is_likely], SEARCH_SIZE_PX * (ways * radii[:, None])[is_likely]


class _NearestEdge:
    def __init__(self, edges: Edges) -> None:
        self._edges = edges
        self._distance_px, labels = cv2.distanceTransformWithLabels(
            ~edges.mask, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
        )
        self._index = labels - 1  # labels count the edge's pixels row by row, as `Edges` does

    def along(self, ellipses: Ellipses, reach_px: float) -> tuple[Mask, Array]:
        """For each probe on each ellipse: whether an edge runs beside it, and that edge's index."""
        (centres, axes), (height, width) = ellipses, self._index.shape
        x, y = np.rint(axes @ PROBES.T + centres[..., None]).astype(int).swapaxes(0, 1)
        seen = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        places = (y * width + x) * seen
        index, (across, down) = self._index.take(places), (axes @ TANGENTS.T).swapaxes(0, 1)
        slant = across * self._edges.normals[:, 0].take(index) + down * self._edges.normals[:, 1].take(index)
        is_parallel = slant**2 < MOST_SLANT**2 * (across**2 + down**2)
        return seen & is_parallel & (self._distance_px.take(places) <= reach_px), index


def _best_distinct(ellipses: Ellipses, nearest: _NearestEdge, most: int, least_support: float) -> Ellipses:
    (centres, axes), support = ellipses, nearest.along(ellipses, 1.5)[0].mean(1)
    # An ellipse's reach in each direction does not depend on how its axes are named.
    reach_px = np.linalg.norm(PROBES[::12] @ axes, axis=-1) + centres @ PROBES[::12].T
    kept: list[int] = []
    while len(kept) < most and support.max(initial=0) >= least_support:
        kept.append(int(support.argmax()))
        support[np.abs(reach_px - reach_px[kept[-1]]).max(1) < 5] = 0
    return centres[kept], axes[kept]
