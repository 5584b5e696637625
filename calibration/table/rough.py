"""A first guess at a table, from the outline of its cloth or from four corners."""

from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera, Lens
from calibration.fitting import Feet, camera_from_points, refine_camera
from calibration.pictures import within
from calibration.table.fit import CORRELATED, LOWEST_VIEW_DEG
from calibration.table.table import CORNERS, NOSE_HEIGHT_MM, USUAL_CUSHION_MM, Table

LEAST_SQUARENESS = 0.87  # share of its bounding quadrilateral that the cloth fills; a circle fills 0.79
BROAD_FACE_MM = 70.0  # of the bed that a cushion's face seems to cover; past a narrower one the finder sees the nose
OVAL_WITHIN = 0.035  # of the radius; a rectangle misses its best ellipse by about 0.1


def table_at(corners: Array, lens: Lens, length_mm: float, beyond_noses_mm: float, reading: int = 0) -> Table | None:
    """Either pair of sides may be the long one. Reading 0 has the likelier camera, and reading 1 the other."""
    offsets = corners - corners.mean(0)
    corners = corners[np.argsort(np.arctan2(-offsets[:, 1], offsets[:, 0]))]
    if not cv2.isContourConvex(corners.astype(np.float32)) or cv2.contourArea(corners.astype(np.float32)) < 400:
        return None
    points_mm = CORNERS * (np.array([length_mm / 2, length_mm / 4]) + beyond_noses_mm)
    readings = []
    for pixels in (corners, np.roll(corners, 1, axis=0)):
        camera = camera_from_points(points_mm, pixels, lens, NOSE_HEIGHT_MM)
        miss = np.linalg.norm(camera.project(points_mm, NOSE_HEIGHT_MM) - pixels, axis=1).mean() / max(lens.size)
        readings.append(((miss / 0.01) ** 2 + (np.log(camera.lens.focal_px / lens.focal_px) / 0.6) ** 2, camera))
    camera = sorted(readings, key=lambda each: each[0])[reading][1]
    return Table(camera, length_mm) if camera.elevation_deg > LOWEST_VIEW_DEG else None


def rough_table(outline: Array, size: tuple[int, int], length_mm: float, reading: int) -> Table | None:
    hull = cv2.convexHull(outline)
    if len(hull) < 4 or within(outline, size, margin_px=2).mean() < 0.6:
        return None
    corners = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float32)
    if cv2.contourArea(hull) < LEAST_SQUARENESS * cv2.contourArea(corners):
        return None
    # Players and shadows only ever bite into the cloth, so its true edge lies on the hull.
    rim = np.zeros(size[::-1], np.uint8)
    cv2.polylines(rim, [hull.astype(np.int32)], isClosed=True, color=(1,), thickness=5)
    columns, rows = outline[::2].astype(int).T
    on_hull = outline[::2][rim[rows, columns] > 0]
    pixels = on_hull[within(on_hull, size, margin_px=2)][:: len(on_hull) // 160 + 1]
    if len(pixels) < 20 or _is_oval(pixels):
        return None
    if (table := table_at(corners.astype(float), Lens.ordinary(size), length_mm, USUAL_CUSHION_MM, reading)) is None:
        return None
    for tolerance_px in (6.0, 2.0, 1.0):
        points_mm = table.camera.locate(pixels, NOSE_HEIGHT_MM)
        sides = np.argmax([table.beyond_mm(points_mm, np.array(side)) for side in range(4)], axis=0)
        feet = partial(_feet_on_cloth_edge, table, pixels, sides)
        table = replace(table, camera=refine_camera(table.camera, pixels, tolerance_px, feet, weight=CORRELATED)[0])
    points_mm = table.camera.locate(pixels, NOSE_HEIGHT_MM)
    misses_px = (table.beyond_mm(points_mm, sides) - table.cushion_mm) * table.pixels_per_mm_across(points_mm, sides)
    on_edge = np.abs(misses_px) < 2
    return table if on_edge.mean() > 0.6 and _has_corners(table, outline) else None


def beyond_far_faces(table: Table) -> Table | None:
    """The table, if the cloth's outline ended at their feet. From low down their dark faces cut it off there."""
    position_mm = table.camera.position_mm
    faces_mm = -table.beyond_mm(position_mm[:2], np.arange(4)) * NOSE_HEIGHT_MM / position_mm[2]
    edge_mm = table.outline_mm(table.cushion_mm)[:-1]
    pixels, sides = table.camera.project(edge_mm, NOSE_HEIGHT_MM), np.arange(4).repeat(len(edge_mm) // 4)
    shows_top = faces_mm[sides] < BROAD_FACE_MM
    if shows_top.all():
        return None

    def feet(camera: Camera, _: Array) -> Feet:
        return replace(table, camera=camera).feet(
            pixels, sides, table.cushion_mm * shows_top, NOSE_HEIGHT_MM * shows_top
        )

    return replace(table, camera=refine_camera(table.camera, pixels, 3.0, feet)[0])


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


def _feet_on_cloth_edge(table: Table, pixels: Array, sides: Array, camera: Camera, _: Array) -> Feet:
    return replace(table, camera=camera).feet(pixels, sides, table.cushion_mm, NOSE_HEIGHT_MM)
