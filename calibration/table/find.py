"""Finding a carom table in a picture, and fitting a camera to it."""

from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.camera import Camera, Lens
from calibration.errors import NotInViewError, UnusableInputError
from calibration.fitting import camera_from_points, refine_camera
from calibration.pictures import shrunk, size_of, within
from calibration.table.cloth import cloth_regions
from calibration.table.edges import CUSHION_RANGE_MM, STATIONS, Edges, cloth_edges, noses, pixels_per_mm_across
from calibration.table.pockets import has_pockets
from calibration.table.table import CORNERS, NOSE_HEIGHT_MM, USUAL_CUSHION_MM, Table

SEARCH_SIDE_PX = 480
FIT_SIDE_PX = 1920
MIDDLING_LENGTH_MM = 2540.0  # until the balls give the scale
LOWEST_VIEW_DEG = 6.0
RAIL_RISE_SIGMA_MM = 3.0  # the cloth's edge may stand a little above the noses
ASPECT_SIGMA = 0.015
CORRELATED = 0.3  # the weight of an edge point, since its neighbours share its error
LEAST_SQUARENESS = 0.87  # share of its bounding quadrilateral that the cloth fills; a circle fills 0.79
OVAL_WITHIN = 0.035  # of the radius; a rectangle misses its best ellipse by about 0.1
UNSEEN_EDGE_MM = 30.0  # what an edge that was not found adds to the error
MANY_BALLS = 7
SURE_SUPPORT = 0.92
GOOD_SUPPORT = 0.8
LEAST_SUPPORT = 0.55

NO_TABLE = "No carom table is in view. Hold the camera higher, with all four cushions in the picture."
POOL_BALLS = "This table has many balls on it, as for pool or snooker. Kikkeren needs a carom table and three balls."
POCKETS = "This table has pockets, as for pool or snooker. Kikkeren needs a carom table, which has none."


def find_table(picture: Picture, length_mm: float | None = None) -> Table:
    small, large = shrunk(picture, SEARCH_SIDE_PX), shrunk(picture, FIT_SIDE_PX)
    best, best_support, most_balls = None, LEAST_SUPPORT, 0
    for region in cloth_regions(small):
        rough = _rough_table(region.outline, size_of(small), length_mm or MIDDLING_LENGTH_MM)
        if rough is None:
            continue
        most_balls = max(most_balls, region.round_holes)
        table, support = _snapped(large, rough.seen_at(size_of(large)), (75, 35, 20))
        if support > best_support:
            best, best_support = table, support
        if support > SURE_SUPPORT:
            break
    # Pockets can spoil the fit, and then only the many balls tell what game this is.
    if best_support < GOOD_SUPPORT and most_balls >= MANY_BALLS:
        raise UnusableInputError(POOL_BALLS)
    if best is None or (best_support < GOOD_SUPPORT and has_pockets(large, best)):
        raise NotInViewError(NO_TABLE)
    if has_pockets(large, best):
        raise UnusableInputError(POCKETS)
    return best.seen_at(size_of(picture))


def fit_table(picture: Picture, corners: Array, length_mm: float | None = None) -> Table:
    """Snaps to the table whose noses meet near these four pixels. If no edges show, they stand, as a loose fit."""
    rough = _table_at(np.asarray(corners, float), size_of(picture), length_mm or MIDDLING_LENGTH_MM, 0.0)
    if rough is None:
        raise UnusableInputError("Those four points do not outline a table. Put one on each corner of the cloth.")
    large = shrunk(picture, FIT_SIDE_PX)
    table, support = _snapped(large, rough.seen_at(size_of(large)), (70, 40, 20))
    return table.seen_at(size_of(picture)) if support > LEAST_SUPPORT else replace(rough, error_mm=UNSEEN_EDGE_MM)


def _table_at(corners: Array, size: tuple[int, int], length_mm: float, beyond_noses_mm: float) -> Table | None:
    """Either pair of sides may be the long one; the likelier camera decides."""
    offsets = corners - corners.mean(0)
    corners = corners[np.argsort(np.arctan2(-offsets[:, 1], offsets[:, 0]))]
    if not cv2.isContourConvex(corners.astype(np.float32)) or cv2.contourArea(corners.astype(np.float32)) < 400:
        return None
    lens = Lens.ordinary(size)
    points_mm = CORNERS * (np.array([length_mm / 2, length_mm / 4]) + beyond_noses_mm)
    readings = []
    for pixels in (corners, np.roll(corners, 1, axis=0)):
        camera = camera_from_points(points_mm, pixels, lens, NOSE_HEIGHT_MM)
        miss = np.linalg.norm(camera.project(points_mm, NOSE_HEIGHT_MM) - pixels, axis=1).mean() / max(size)
        readings.append(((miss / 0.01) ** 2 + (np.log(camera.lens.focal_px / lens.focal_px) / 0.6) ** 2, camera))
    camera = min(readings, key=lambda reading: reading[0])[1]
    return Table(camera, length_mm) if camera.elevation_deg > LOWEST_VIEW_DEG else None


def _rough_table(outline: Array, size: tuple[int, int], length_mm: float) -> Table | None:
    hull = cv2.convexHull(outline)
    if len(hull) < 4 or within(outline, size, margin_px=2).mean() < 0.6:
        return None
    corners = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float32)
    if cv2.contourArea(hull) < LEAST_SQUARENESS * cv2.contourArea(corners):
        return None
    table = _table_at(corners.astype(float), size, length_mm, USUAL_CUSHION_MM)
    # Players and shadows only ever bite into the cloth, so its true edge lies on the hull.
    on_hull = np.array([pixel for pixel in outline[::2] if cv2.pointPolygonTest(hull, pixel.tolist(), True) < 3])
    pixels = on_hull[within(on_hull, size, margin_px=2)][:: len(on_hull) // 160 + 1]
    if table is None or len(pixels) < 20 or _is_oval(pixels):
        return None
    for tolerance_px in (6.0, 2.0, 1.0):
        points_mm = table.camera.locate(pixels, NOSE_HEIGHT_MM)
        sides = np.argmax([table.beyond_mm(points_mm, np.array(side)) for side in range(4)], axis=0)
        weights = pixels_per_mm_across(table, points_mm, sides) / tolerance_px
        misses = partial(_outline_misses, table, pixels, sides, weights)
        table = replace(table, camera=refine_camera(table.camera, misses, weight=CORRELATED)[0])
    on_edge = np.abs(misses(table.camera, np.empty(0))) < 2
    return table if on_edge.mean() > 0.6 and _has_corners(table, outline) else None


def _is_oval(pixels: Array) -> bool:
    centre, axes, angle_deg = cv2.fitEllipse(np.ascontiguousarray(pixels))
    turned = (pixels - centre) @ cv2.getRotationMatrix2D((0, 0), angle_deg, 1)[:, :2].T
    return bool(np.median(np.abs(np.linalg.norm(2 * turned / np.maximum(axes, 1), axis=1) - 1)) < OVAL_WITHIN)


def _has_corners(table: Table, outline: Array) -> bool:
    """Lens distortion can bend four sides round an oval, but cannot give it corners."""
    corners_mm = CORNERS * (table.half_mm + table.cushion_mm)
    reached_mm = table.camera.locate(outline, NOSE_HEIGHT_MM)
    gaps_mm = np.linalg.norm(reached_mm[:, None] - corners_mm, axis=-1).min(0)
    in_view = within(table.corner_pixels(), table.camera.lens.size)
    return bool(np.count_nonzero(in_view & (gaps_mm > 0.05 * table.length_mm)) <= 1)


def _outline_misses(table: Table, pixels: Array, sides: Array, weights: Array, camera: Camera, _: Array) -> Array:
    return np.asarray((table.beyond_mm(camera.locate(pixels, NOSE_HEIGHT_MM), sides) - table.cushion_mm) * weights)


def _snapped(picture: Picture, table: Table, reaches_mm: tuple[float, ...]) -> tuple[Table, float]:
    """The table fitted to the picture's edges, and how well they support it, from 0 to 1."""
    for reach_mm in reaches_mm:
        outer = cloth_edges(picture, table, reach_mm)
        if np.bincount(outer.sides, minlength=4).min() < STATIONS // 8:
            return table, 0.0
        table, _ = _fitted(table, outer, Edges.of([np.empty((0, 2))] * 4, [0] * 4))
    inner = noses(picture, table)
    table, fits = _fitted(table, outer, inner)
    outer_shares = np.bincount(outer.sides, fits[: len(outer.sides)], 4) / np.maximum(outer.stations_in_view, 10)
    inner_shares = np.bincount(inner.sides, fits[len(outer.sides) :], 4) / np.maximum(inner.stations_in_view, 10)
    cushion_is_likely = CUSHION_RANGE_MM[0] < table.cushion_mm < CUSHION_RANGE_MM[1]
    has_four_sides = np.maximum(outer_shares, inner_shares).min() >= 0.2
    if table.camera.elevation_deg < LOWEST_VIEW_DEG or not has_four_sides or not cushion_is_likely:
        return table, 0.0
    # Any rug has four edges. Noses make it a table.
    support = float(0.45 * outer_shares.mean() + 0.55 * np.sort(inner_shares)[-2:].mean())
    return replace(table, error_mm=float(np.hypot(table.error_mm, UNSEEN_EDGE_MM * (1 - support)))), support


def _fitted(table: Table, outer: Edges, inner: Edges) -> tuple[Table, Array]:
    """Also gives which of the edge points, the outer ones first, lie on the fitted table."""
    pixels, sides = np.concatenate([outer.pixels, inner.pixels]), np.concatenate([outer.sides, inner.sides])
    is_outer = np.arange(len(sides)) < len(outer.sides)
    px_per_mm = pixels_per_mm_across(table, table.camera.locate(pixels, NOSE_HEIGHT_MM), sides)
    sigmas_mm = np.hypot(0.5 / px_per_mm, np.where(is_outer, 2.0, 1.0))

    def misses(camera: Camera, shape: Array) -> Array:
        cushion_mm, rise_mm, aspect = shape
        shaped = replace(table, aspect=aspect)
        points_mm = camera.locate(pixels, NOSE_HEIGHT_MM + rise_mm * is_outer)
        return np.asarray((shaped.beyond_mm(points_mm, sides) - cushion_mm * is_outer) / sigmas_mm)

    spread = (10.0, RAIL_RISE_SIGMA_MM, ASPECT_SIGMA) if len(inner.sides) else (1e-3, 1e-3, ASPECT_SIGMA)
    camera, shape = refine_camera(table.camera, misses, (table.cushion_mm, 0.0, 2.0), spread, weight=CORRELATED)
    final = np.abs(misses(camera, shape))
    error_mm = float(1.5 * np.median(final * sigmas_mm))
    return Table(camera, table.length_mm, float(shape[0]), error_mm, float(shape[2])), final < 2.5
