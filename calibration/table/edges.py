"""Measuring the cloth's edge and the cushion noses, to a fraction of a pixel."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Picture
from calibration.pictures import sample, within
from calibration.table.table import CORNERS, NOSE_HEIGHT_MM, OUTWARD, Table

STATIONS = 40  # along each side
STEP_MM = 1.5
CUSHION_RANGE_MM = (28.0, 85.0)
SHADOW_MM = (6.0, 16.0)  # inside a nose
BEHIND_A_NOSE_MM = (15.0, 20.0, 25.0, 30.0)
CLOTH_EDGE_STEP = 0.03  # least change of log colour per pixel
NOSE_STEP = 0.012  # least darkening per pixel under a nose


@dataclass(frozen=True)
class Edges:
    pixels: Array
    sides: Array
    stations_in_view: Array  # by side

    @classmethod
    def of(cls, found: list[Array], in_view: list[int]) -> "Edges":
        sides = np.repeat(np.arange(4), [len(pixels) for pixels in found])
        return cls(np.concatenate(found), sides, np.array(in_view))


@dataclass(frozen=True)
class Strip:
    """One side of the table, straightened: stations down, millimetres outward across."""

    pixels: Array
    offsets_mm: Array  # from the nose
    colours: Array
    slopes: Array  # of each log colour, per pixel outward
    in_view: Array

    @classmethod
    def along(
        cls, picture: Picture, table: Table, side: int, span_mm: tuple[float, float], ends: bool = False
    ) -> "Strip":
        """With `ends`, all stations lie in the shadows of the two neighbouring cushions."""
        first, last = CORNERS[[side, (side + 1) % 4]] * table.half_mm
        in_shadow = np.linspace(*SHADOW_MM, STATIONS * 3 // 2) / np.linalg.norm(last - first)
        shares = np.concatenate([in_shadow, 1 - in_shadow]) if ends else np.linspace(0.03, 0.97, STATIONS * 3)
        stations = first + shares[:, None] * (last - first)
        offsets_mm = np.arange(*span_mm, STEP_MM)
        pixels = table.camera.project(stations[:, None] + offsets_mm[:, None] * OUTWARD[side], NOSE_HEIGHT_MM)
        colours = sample(picture, pixels).astype(np.float32).reshape(STATIONS, 3, -1, 3).mean(1)
        stations, pixels = stations[1::3], pixels[1::3]
        px_per_step = STEP_MM * pixels_per_mm_across(table, stations, np.full(STATIONS, side))
        blur = float(np.clip(0.6 / np.median(px_per_step), 0.8, 6))
        # Blur before the logarithm and divide after, or the edge would seem to lie on its dark side.
        colours = cv2.GaussianBlur(colours, (0, 1), blur)
        level = cv2.GaussianBlur(colours, (0, 1), 6 * blur) + 25
        slopes = np.gradient(colours, axis=1) / level / np.minimum(px_per_step, 1 / blur)[:, None, None]
        return cls(pixels, offsets_mm, colours, slopes, within(pixels, table.camera.lens.size, margin_px=1))

    def peaks(self, strength: Array, near_mm: float, reach_mm: float, least: float, favour: Array | float = 1) -> Array:
        """For each station that has one, the pixel of the strongest peak near this offset."""
        nearness = np.clip(1 - ((self.offsets_mm - near_mm) / reach_mm) ** 2, 0, 1)
        rows = np.arange(STATIONS)
        best = np.clip((strength * favour * nearness * self.in_view).argmax(1), 1, len(self.offsets_mm) - 2)
        before, peak, after = (strength[rows, best + step] for step in (-1, 0, 1))
        fraction = np.clip((after - before) / (2 * np.maximum(2 * peak - before - after, 1e-9)), -1, 1)
        step_px = (self.pixels[rows, best + 1] - self.pixels[rows, best - 1]) / 2
        found = (peak > least) & self.in_view[rows, best + 1]
        return np.asarray((self.pixels[rows, best] + fraction[:, None] * step_px)[found])


def pixels_per_mm_across(table: Table, points_mm: Array, sides: Array) -> Array:
    """How far a side's line moves in the picture when it moves a millimetre outward."""
    stretch = table.camera.pixels_per_mm(points_mm, NOSE_HEIGHT_MM)
    along = np.einsum("nij,nj->ni", stretch, OUTWARD[(sides + 1) % 4])
    return np.asarray(np.abs(np.linalg.det(stretch)) / (np.linalg.norm(along, axis=1) + 1e-9) + 1e-6)


def cloth_edges(picture: Picture, table: Table, reach_mm: float) -> Edges:
    """Where the cloth meets the rail."""
    found, in_view = [], []
    for side in range(4):
        span_mm = table.cushion_mm - 2 * reach_mm, table.cushion_mm + reach_mm + BEHIND_A_NOSE_MM[-1]
        strip = Strip.along(picture, table, side, span_mm)
        # A change of tint counts most: the nose's shadow, close by, changes only the brightness.
        tint = strip.slopes - 0.6 * strip.slopes.mean(-1, keepdims=True)
        # The rail's outer edge may be sharper, so favour the first edge after the cloth.
        inner = np.linspace(CORNERS[side], CORNERS[(side + 1) % 4], STATIONS) * 0.8
        bed = table.camera.project(inner[None] * table.half_mm)
        is_cloth = _like(strip.colours, np.median(sample(picture, bed)[0], axis=0))
        favour = np.exp(-np.cumsum(~is_cloth, axis=1) * STEP_MM / 20)
        # A nose can be as sharp a line, but has more cloth behind it, where the picture is fine enough to show that.
        behind = np.mean([np.roll(is_cloth, -round(each_mm / STEP_MM), axis=1) for each_mm in BEHIND_A_NOSE_MM], axis=0)
        px_per_mm = np.linalg.norm(strip.pixels[:, 1] - strip.pixels[:, 0], axis=1, keepdims=True) / STEP_MM
        favour *= 1 - 0.9 * behind * (px_per_mm * BEHIND_A_NOSE_MM[0] > 1.5)
        strength = np.linalg.norm(tint, axis=-1)
        found.append(strip.peaks(strength, table.cushion_mm, reach_mm, CLOTH_EDGE_STEP, favour))
        in_view.append(int(strip.in_view[:, round(2 * reach_mm / STEP_MM)].sum()))
    return Edges.of(found, in_view)


def _like(colours: Array, cloth: Array) -> Array:
    gain = np.clip(colours @ cloth / (cloth @ cloth + 1), 0.3, 1.6)
    return np.asarray(np.linalg.norm(colours - gain[..., None] * cloth, axis=-1) < 0.16 * np.linalg.norm(cloth))


def noses(picture: Picture, table: Table) -> Edges:
    """Where the lit top of each cushion meets the shadow under it.

    A nose that faces away from the camera hides its own shadow, but it cuts off those of its neighbours.
    """
    nearest_mm, farthest_mm = (table.cushion_mm - width_mm for width_mm in CUSHION_RANGE_MM)
    camera_mm = table.camera.position_mm
    found, in_view = [], []
    for side in range(4):
        faces_away = table.beyond_mm(camera_mm[:2], np.array(side)) > 0.25 * camera_mm[2]
        strip = Strip.along(picture, table, side, (farthest_mm - 20, table.cushion_mm), ends=bool(faces_away))
        lightening = strip.slopes.mean(-1)
        usual = np.percentile(lightening, 75 if faces_away else 50, axis=0)
        usual *= (strip.offsets_mm > farthest_mm) & (strip.offsets_mm < nearest_mm)
        least = 0.4 * usual.max() if usual.max() > NOSE_STEP * (1 + faces_away) else np.inf
        found.append(strip.peaks(lightening, strip.offsets_mm[usual.argmax()], 15, least))
        in_view.append(int(strip.in_view[:, usual.argmax()].sum()))
    return Edges.of(found, in_view)
