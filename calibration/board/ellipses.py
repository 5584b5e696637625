"""The large ellipses in a picture. On a board they are its lines, the surface's edge and the rail."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement, pairwise

import cv2
import numpy as np

from calibration.arrays import Array, Mask, Picture
from calibration.board.model import directions, full_turn
from calibration.pictures import size_of, within

# This search comes before any scale is known, so its sizes are in pixels of a picture shrunk to a fixed size.
SEARCH_SIZE_PX = 800
SHORTEST_ARC_PX = 30
SMALLEST_RADIUS_PX = 45
SHARPEST_TURN = np.radians(40)
FLATTEST = 0.12  # minor axis over major: a view from 7° above the board
MOST_ARCS = 48
LEAST_SUPPORT = 0.3  # of the way round
PROBES = directions(full_turn(96))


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
    """The unit circle, mapped to `centre + axes @ point`."""

    centre: Array
    axes: Array

    def unit_points(self, pixels: Array) -> Array:
        return np.asarray((pixels - self.centre) @ np.linalg.inv(self.axes).T)

    def pixels(self, unit_points: Array) -> Array:
        return np.asarray(unit_points @ self.axes.T + self.centre)


def find_ellipses(edges: Edges, most: int) -> list[Ellipse]:
    """Those with most edge along them come first, and of those the largest: a hall has more boards behind."""
    arcs = sorted(_arcs(edges.mask), key=len, reverse=True)[:MOST_ARCS]
    thinned = [arc[:: len(arc) // 16] for arc in arcs]
    fits = (_through(np.vstack(pair)) for pair in combinations_with_replacement(thinned, 2))
    guesses = [ellipse for ellipse in fits if ellipse]
    if not guesses:
        return []
    nearest = _NearestEdge(edges)
    promising = _best_distinct(guesses, nearest, 3 * most, LEAST_SUPPORT / 2)
    best = _best_distinct([nearest.snapped(guess) for guess in promising], nearest, most, LEAST_SUPPORT)
    largest_px = max((np.linalg.norm(ellipse.axes) for ellipse in best), default=0.0)
    return sorted(best, key=lambda ellipse: bool(np.linalg.norm(ellipse.axes) < largest_px / 2))


def _arcs(mask: Mask) -> Iterator[Array]:
    """Runs of edge that bend gently, and one way only."""
    for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        if len(contour) < 2 * SHORTEST_ARC_PX:
            continue
        corners = cv2.approxPolyDP(contour, 1.3, True)[:, 0].astype(np.float32)
        steps = np.diff(corners, axis=0)
        turns = (np.diff(np.arctan2(steps[:, 1], steps[:, 0])) + np.pi) % (2 * np.pi) - np.pi
        # A contour runs along each edge there and back, so turns to one side are enough to find every arc.
        breaks = [-1, *np.flatnonzero((turns < 0) | (turns > SHARPEST_TURN)).tolist(), len(turns)]
        for first, last in pairwise(breaks):
            if last - first >= 3:
                run = corners[first + 1 : last + 2]
                along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(run, axis=0), axis=1))])
                if along[-1] >= SHORTEST_ARC_PX:
                    yield np.column_stack([np.interp(np.arange(along[-1]), along, axis) for axis in run.T])


def _through(pixels: Array) -> Ellipse | None:
    centre, (width, height), angle_deg = cv2.fitEllipse(pixels.astype(np.float32))
    major, minor = max(width, height) / 2, min(width, height) / 2
    if not (SMALLEST_RADIUS_PX < major < SEARCH_SIZE_PX and minor > FLATTEST * major):
        return None
    cos, sin = np.cos(np.radians(angle_deg)), np.sin(np.radians(angle_deg))
    return Ellipse(np.array(centre), np.array([[cos * width, -sin * height], [sin * width, cos * height]]) / 2)


class _NearestEdge:
    def __init__(self, edges: Edges) -> None:
        self._edges = edges
        self._distance_px, labels = cv2.distanceTransformWithLabels(
            ~edges.mask, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
        )
        self._index = labels - 1  # labels count the edge's pixels row by row, as `Edges` does

    def along(self, ellipses: list[Ellipse], reach_px: float) -> tuple[Mask, Array]:
        """For each probe on each ellipse: whether an edge runs beside it, and that edge's index."""
        axes = np.array([ellipse.axes for ellipse in ellipses])
        pixels = PROBES @ axes.transpose(0, 2, 1) + np.array([ellipse.centre for ellipse in ellipses])[:, None]
        normals = PROBES @ np.linalg.inv(axes)
        seen = within(pixels, size_of(self._index))
        columns, rows = np.rint(pixels * seen[..., None]).astype(int).transpose(2, 0, 1)
        index = self._index[rows, columns]
        parallel = np.abs((self._edges.normals[index] * normals).sum(-1)) > 0.97 * np.linalg.norm(normals, axis=-1)
        return seen & parallel & (self._distance_px[rows, columns] <= reach_px), index

    def snapped(self, ellipse: Ellipse) -> Ellipse:
        for reach_px in (4, 3, 3, 2):
            found, index = self.along([ellipse], reach_px)
            if found.sum() > 8:
                ellipse = _through(self._edges.pixels[index[found]]) or ellipse
        return ellipse


def _best_distinct(ellipses: list[Ellipse], nearest: _NearestEdge, most: int, least_support: float) -> list[Ellipse]:
    if not ellipses:
        return []
    support = nearest.along(ellipses, 1.5)[0].mean(1)
    # An ellipse's reach in each direction does not depend on how its axes are named.
    reach_px = np.array([np.linalg.norm(PROBES[::12] @ e.axes, axis=1) + PROBES[::12] @ e.centre for e in ellipses])
    kept: list[Ellipse] = []
    while len(kept) < most and support.max() >= least_support:
        best = int(support.argmax())
        kept.append(ellipses[best])
        support[np.abs(reach_px - reach_px[best]).max(1) < 5] = 0
    return kept
