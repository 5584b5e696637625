"""From one ellipse to a rough view of the whole board.

A circle's picture and the picture of its centre fix the perspective, all but a turn. So each possible centre is
tried, and the edges say whether circles in a board's proportions lie round it.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.board.ellipses import Edges, Ellipse
from calibration.board.model import HOLE_RADIUS_MM, STANDARD_RADII_MM, STARTING_LINE_MM, directions, full_turn

MOST_EDGE_POINTS = 2500
# All lengths here are in radii of the ellipse. Perspective moves a circle's centre mainly along the short axis.
FURTHEST_CENTRE = (0.14, 0.5)
REACH = 1.8
SECTORS = 24
SCALES = np.exp(np.arange(np.log(0.66), np.log(1.62), 0.012))  # of the starting line: the ellipse is any circle
READINGS_PART_AT = (0.87, 0.97, 1.15)  # scales between the rail, the edge, the starting line and the 10 line
EDGE_CENTRES = np.linspace(-0.3, 0.3, 13)
HANDLES = directions(full_turn(8))


@dataclass(frozen=True, eq=False)
class Guess:
    score: float
    pixels: Array  # of the starting line, at even bearings


def guess_views(ellipse: Ellipse, edges: Edges) -> list[Guess]:
    """The likeliest view for each circle that the ellipse may be, the best first."""
    points = ellipse.unit_points(edges.pixels).astype(np.float32)
    radii = np.linalg.norm(points, axis=1)
    near = np.flatnonzero(radii < REACH)
    # Small circles have few points, and say most about the centre.
    chance = np.random.default_rng(0).random(len(near)) * np.maximum(radii[near], 0.4) ** 3
    chosen = near[np.argsort(chance)[:MOST_EDGE_POINTS]]
    normals = edges.normals[chosen] @ ellipse.axes.astype(np.float32)
    tangents = normals[:, ::-1] * np.array((1, -1), np.float32) / np.linalg.norm(normals, axis=1, keepdims=True)

    grid = _grid(FURTHEST_CENTRE, 0.04)
    coarse = _scores(points[chosen], tangents, grid, 0.03)
    readings = np.digitize(SCALES, READINGS_PART_AT) == np.arange(len(READINGS_PART_AT) + 1)[:, None]
    likeliest = np.unique([np.argsort(-coarse[:, scales].max(1))[:2] for scales in readings])
    centres = (grid[likeliest, None] + _grid((0.036, 0.036), 0.012)).reshape(-1, 2)
    scores = _scores(points[chosen], tangents, centres, 0.014)
    guesses = []
    for scales in readings:
        centre, scale = np.unravel_index((scores * scales).argmax(), scores.shape)
        handles = _seen_round(centres[centre], SCALES[scale] * HANDLES)
        guesses.append(Guess(float(scores[centre, scale]), ellipse.pixels(handles)))
    return sorted(guesses, key=lambda guess: -guess.score)


def views_as_edge(ellipse: Ellipse) -> list[Array]:
    """Pixels of the starting line under each likely perspective, if the ellipse is the surface's edge."""
    line = HANDLES * STARTING_LINE_MM / STANDARD_RADII_MM[3]
    return [ellipse.pixels(_seen_round(np.array([0, rise]), line)) for rise in EDGE_CENTRES]


def _grid(reach: tuple[float, float], step: float) -> Array:
    steps = np.arange(-round(max(reach) / step), round(max(reach) / step) + 1) * step
    grid = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2).astype(np.float32)
    return np.asarray(grid[np.linalg.norm(grid / reach, axis=1) <= 1.01])


def _seen_round(centre: Array, points: Array) -> Array:
    """The perspective map that keeps the unit circle and moves the origin to this centre."""
    squash = np.sqrt(1 - centre @ centre)
    along = (points @ centre)[:, None]
    return np.asarray((squash * points + centre * (1 + along / (1 + squash))) / (1 + along))


def _scores(points: Array, tangents: Array, centres: Array, step: float) -> Array:
    """For each centre and scale, how much of a board's circles the edges cover."""
    cover = _cover(points, tangents, centres, step)
    cover -= cv2.blur(cover, (round(0.2 / step) | 1, 1))  # grain covers every radius alike
    roughly = cv2.dilate(cover, np.ones((1, round(0.04 / step) | 1), np.uint8))

    def at(radius_mm: float, table: Array) -> Array:
        return np.asarray(table[:, (SCALES * radius_mm / STARTING_LINE_MM / step).astype(int)])

    fifteen_mm, ten_mm, start_mm, edge_mm = STANDARD_RADII_MM
    inner = at(HOLE_RADIUS_MM, cover) / 2 + at(fifteen_mm, roughly) + at(ten_mm, roughly)
    return np.asarray(inner + at(start_mm, cover) / 2 + at(edge_mm, roughly) / 2)


def _cover(points: Array, tangents: Array, centres: Array, step: float) -> Array:
    """For each centre and radius, the share of that circle that has an edge along it."""
    # The normal of the circle through a point is linear in the centre, so products give it for every pair.
    inside, ones = 1 - (points**2).sum(1), np.ones((len(centres), 1), np.float32)
    by_centre = np.vstack([np.ones_like(inside), -points.T])
    normals = points.T[:, None] * by_centre - np.eye(2, 3, 1, np.float32)[..., None] * inside
    depth, across, down, slant = np.hstack([ones, centres]) @ [
        by_centre,
        *normals,
        (normals * tangents.T[:, None]).sum(0),
    ]
    pairs = np.flatnonzero((slant**2 < 0.05 * (across**2 + down**2)) & (depth > 0.2))
    which, bins = pairs // len(points), round(REACH / step)
    squares = 1 - np.outer(1 - (centres**2).sum(1), inside).take(pairs) / depth.take(pairs) ** 2
    ring = np.minimum((np.sqrt(np.abs(squares)) / step).astype(np.int32), bins)
    sector = (np.arctan2(down.take(pairs), across.take(pairs)) * (SECTORS / 2 / np.pi) + SECTORS / 2).astype(np.int32)
    covered = np.zeros((SECTORS, len(centres), bins + 1), np.uint8)
    covered.put((np.minimum(sector, SECTORS - 1) * len(centres) + which) * (bins + 1) + ring, 1)
    return np.asarray(covered.sum(0, dtype=np.uint8)[:, :bins] / np.float32(SECTORS))
