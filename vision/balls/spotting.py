"""Finding the balls in a single picture, with no colours known."""

import colorsys
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import permutations

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.pictures import size_of
from calibration.table.table import NOSE_HEIGHT_MM, Table
from vision.balls.cloth import Cloth
from vision.balls.colours import CLOTH, DARK, DARKEST_SHADOW, Colour, as_colour, unlikeness
from vision.balls.events import BALLS, RED, WHITE, YELLOW
from vision.balls.outline import RADIUS_MM, RAYS, Silhouette, find_outline
from vision.frames import BLACK, Frame

SEARCH_RADIUS_PX = 5.0  # the picture is searched at a scale that makes a ball in the middle this large
UNLIKE_CLOTH = 0.27
MOST_CANDIDATES = 30
SURELY_ROUND = 0.7
WHOLLY_ROUND = 0.85


@dataclass(frozen=True)
class Spot:
    """Something round on the cloth, of about a ball's size."""

    point_mm: Array
    pixel: tuple[float, float]
    radius_px: float
    radius: float  # as a share of a ball's, if the table's length is right
    colour: Colour
    roundness: float  # from 0 to 1


def spots(frame: Frame, table: Table, cloth: Cloth) -> list[Spot]:
    """The roundest first."""
    found: list[Spot] = []
    for guess_mm in _candidates(frame, table, cloth):
        spot = _measured(frame, table, as_colour(cloth.colour_at(guess_mm)), guess_mm)
        if spot and all(np.hypot(*np.subtract(spot.pixel, other.pixel)) > 0.8 * spot.radius_px for other in found):
            found.append(spot)
    return sorted(found, key=lambda spot: -spot.roundness)


def ball_count(found: list[Spot]) -> int:
    """How many are surely balls: heads and hands can be round too, but are seldom the size and colour of one."""
    clear = [spot for spot in found if spot.roundness > WHOLLY_ROUND and max(_likeness(spot.colour).values()) > 0.5]
    return max((sum(abs(spot.radius / other.radius - 1) < 0.1 for other in clear) for spot in clear), default=0)


def named(found: list[Spot]) -> dict[str, Spot]:
    """Which spot is which ball. They are named together, since one set's red is another's yellow."""
    options: list[Spot | None] = [*found[:7], None, None, None]

    def likelihood(choice: tuple[Spot | None, ...]) -> float:
        _, yellow, red = choice
        if yellow and red and _hue_and_saturation(yellow.colour)[0] <= _hue_and_saturation(red.colour)[0]:
            return -1.0
        return sum(
            spot.roundness * _likeness(spot.colour)[ball] - 0.1
            for ball, spot in zip(BALLS, choice, strict=True)
            if spot
        )

    best = max(permutations(options, len(BALLS)), key=likelihood)
    return {ball: spot for ball, spot in zip(BALLS, best, strict=True) if spot}


@lru_cache
def _hue_and_saturation(colour: Colour) -> tuple[float, float]:
    """Hue is in degrees from red, toward yellow."""
    luma, blueness, redness = (np.subtract(colour, BLACK) / (219, 224, 224)).tolist()
    rgb = luma + 1.402 * redness, luma - 0.344 * blueness - 0.714 * redness, luma + 1.772 * blueness
    hue, saturation, _ = colorsys.rgb_to_hsv(*(max(part, 1e-3) for part in rgb))
    return (hue * 360 + 180) % 360 - 180, saturation


@lru_cache
def _likeness(colour: Colour) -> dict[str, float]:
    hue, saturation = _hue_and_saturation(colour)
    vivid = float(np.interp(saturation, (0.1, 0.45), (0.05, 1)))
    return {
        WHITE: float(np.interp(saturation, (0.2, 0.65), (1, 0)) * np.interp(colour[0], (50, 120), (0, 1))),
        YELLOW: vivid * float(np.interp(hue, (-5, 30, 70, 110), (0, 1, 1, 0))),
        RED: vivid * float(np.interp(hue, (-80, -35, 10, 45), (0, 1, 1, 0))),
    }


def _candidates(frame: Frame, table: Table, cloth: Cloth) -> list[Array]:
    """Places where something unlike cloth is about as thick as a ball."""
    camera = table.camera
    rim = camera.project(table.outline_mm(0.8 * table.cushion_mm), NOSE_HEIGHT_MM)
    step_px = max(Silhouette.at(camera, np.zeros(2)).radius_px / SEARCH_RADIUS_PX, 0.5)
    low, high = np.maximum(rim.min(0), 0), np.minimum(rim.max(0), frame.size)
    grid = np.stack(
        np.meshgrid(*(np.arange(a, b, step_px, dtype=np.float32) for a, b in zip(low, high, strict=True))), -1
    )
    on_table = np.zeros(grid.shape[:2], np.uint8)
    cv2.fillPoly(on_table, [np.rint((rim - low) / step_px).astype(np.int32)], 1)
    excess = cv2.resize(cloth.excess_at(camera.locate(grid[4::8, 4::8])), size_of(grid))
    unlike = (unlikeness(frame.colours_at(grid) - excess, cloth.usual) > UNLIKE_CLOTH) & (on_table > 0)
    solid = cv2.morphologyEx(unlike.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((2, 2), np.uint8))
    depth = cv2.GaussianBlur(cv2.distanceTransform(solid, cv2.DIST_L2, 5), (0, 0), 0.7)
    peaks = (depth == cv2.dilate(depth, np.ones((3, 3), np.uint8))) & (depth > 1.2)
    columns, rows = np.rint(cv2.connectedComponentsWithStats(peaks.astype(np.uint8))[3][1:]).astype(int).T
    points_mm = camera.locate(grid[rows, columns], RADIUS_MM)
    sizes = depth[rows, columns] * step_px / np.array([Silhouette.at(camera, point).radius_px for point in points_mm])
    likely = (sizes > 0.4) & (sizes < 1.7) & (np.abs(points_mm) < table.half_mm + 20).all(1)
    return list(points_mm[likely][np.argsort(np.abs(sizes[likely] - 0.9))][:MOST_CANDIDATES])


def _measured(frame: Frame, table: Table, cloth: Colour, guess_mm: Array) -> Spot | None:
    contrast = float(unlikeness(np.array(_inner_colour(frame, Silhouette.at(table.camera, guess_mm))), cloth))
    outline = find_outline(frame, table, partial(_against_cloth, cloth, contrast), 0, guess_mm, (1.0, 0.15))
    if outline is None or not 0.68 < outline.radius < 1.5 or (np.abs(outline.point_mm) > table.half_mm + 10).any():
        return None
    silhouette = Silhouette.at(table.camera, outline.point_mm)
    roundness = outline.seen * (1 - outline.crowded / 2) * float(np.interp(outline.roughness, (0.05, 0.13), (1, 0.3)))
    x, y = silhouette.pixel.tolist()
    colour = _inner_colour(frame, silhouette)
    return Spot(outline.point_mm, (x, y), silhouette.radius_px, float(outline.radius), colour, roundness)


def _inner_colour(frame: Frame, silhouette: Silhouette) -> Colour:
    inside = RAYS[:, :5] * 0.85 @ silhouette.to_px.T + silhouette.pixel
    return as_colour(np.median(frame.colours_at(inside).reshape(-1, 3), axis=0))


def _against_cloth(cloth: Colour, contrast: float, colours: Array) -> tuple[Array, Array]:
    shares = np.clip(unlikeness(colours, cloth) / max(0.8 * contrast, UNLIKE_CLOTH), 0, 1)
    dark = colours[..., 0] - BLACK[0] < DARKEST_SHADOW * (cloth[0] - BLACK[0])
    return np.where(shares > 0.35, 0, np.where(dark, DARK, CLOTH)), (shares * 255).astype(np.uint8)
