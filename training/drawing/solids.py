"""Shaded cylinders, balls and limbs."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.board.model import directions, full_turn
from training.drawing.canvas import PERSON, Canvas
from training.drawing.chance import Chance

ROUND = directions(full_turn(12))


@dataclass(frozen=True, eq=False)
class Cylinder:
    """A disc or a peg."""

    radius_mm: float
    height_mm: float
    colour: Array
    top: Array  # its colour, which glare makes paler
    bevel_mm: float = 1.0
    gloss: float = 0.0
    dish: float = 0.0  # the slope of a hollow top at its edge
    groove: float = 0.0  # how much darker a turned ring on the top is
    grain: float = 0.0

    def draw(self, chance: Chance, canvas: Canvas, place_mm: Array, foot_mm: float = 0.0, owner: int = 0) -> None:
        self._draw(chance, canvas, place_mm, (foot_mm, foot_mm + self.height_mm), 1.0, owner)

    def draw_reflection(self, chance: Chance, canvas: Canvas, place_mm: Array, strength: float) -> None:
        self._draw(chance, canvas, place_mm, (-self.height_mm, 0.0), strength, None)

    def _draw(
        self,
        chance: Chance,
        canvas: Canvas,
        place_mm: Array,
        heights_mm: tuple[float, float],
        opacity: float,
        owner: int | None,
    ) -> None:
        rim_mm = place_mm + 1.05 * self.radius_mm * ROUND
        window = canvas.window(np.concatenate([canvas.camera.project(rim_mm, each) for each in heights_mm]))
        if window is None:
            return
        low, high = (canvas.places_mm(each, window, place_mm).view(np.complex64)[..., 0] for each in heights_mm)
        # A ray runs from `high` to `low`. It meets the side where it first comes within the radius.
        run = low - high + np.float32(1e-3)
        run_mm = np.abs(run)
        nearest = -(high * run.conj()).real / run_mm**2
        miss_mm = np.abs(high + nearest * run)
        depth = np.clip(nearest - np.sqrt(np.maximum(self.radius_mm**2 - miss_mm**2, 0)) / run_mm, 0, 1)
        hit = high + depth * run
        out_mm = np.abs(hit) + np.float32(1e-3)
        # The angle of the surface from level: it rises over the bevel, and turns under at the foot.
        down_mm = depth * (heights_mm[1] - heights_mm[0])
        tilt = np.clip((out_mm - self.radius_mm + down_mm) / self.bevel_mm + 1, 0, 2) * np.float32(np.pi / 4)
        on_side = np.minimum(tilt, 1)[..., None]
        tilt += 0.8 * np.clip((down_mm - self.height_mm) / self.bevel_mm + 1, 0, 1)
        tilt -= self.dish * out_mm / self.radius_mm * (out_mm < 0.78 * self.radius_mm)
        outward = np.sin(tilt) * hit / out_mm
        normals = np.dstack([outward.real, outward.imag, np.cos(tilt)])
        levels = 1 - self.groove * (np.abs(out_mm / self.radius_mm - 0.7) < 0.07)
        levels = levels + self.grain * np.sin((hit * complex(*chance.way())).real * chance.log(0.4, 2.5))
        colours = (self.top + (self.colour - self.top) * on_side) * levels[..., None].astype(np.float32)
        eye = canvas.toward_eye(np.append(place_mm, 0))
        gap_mm = np.abs(high + np.clip(nearest, 0, 1) * run)
        # Rounded edges take the corners off the outline.
        gap_mm += 0.25 * self.bevel_mm * ((nearest < 0) | (nearest > 1)) * np.minimum(run_mm / self.height_mm, 1)
        shares = np.clip(self.radius_mm - gap_mm + 0.5, 0, 1) * opacity
        if owner is None:
            shares = cv2.blur(shares * (1 - 0.6 * depth), (3, 3))
        canvas.blend(window, canvas.light.shade(normals, colours, self.gloss, eye, 14), shares, owner)


@dataclass(frozen=True, eq=False)
class Ball:
    radius_mm: float
    colour: Array
    gloss: float
    bounce: Array  # the cloth's colour, which lights it from below
    underside: float  # how much that light shows
    marks: Array  # unit vectors to dots
    mark_colour: Array
    mark_size: float  # in radians

    def draw(self, canvas: Canvas, place_mm: Array, owner: int, smear_px: int = 0) -> None:
        centre_mm = np.append(place_mm, self.radius_mm)
        reach_px = 2 * self.radius_mm * canvas.pixels_per_mm(centre_mm) + smear_px
        window = canvas.window(canvas.camera.project(place_mm, self.radius_mm)[None], reach_px)
        if window is None:
            return
        rays: Array = np.dstack([canvas.slopes[window], np.ones_like(canvas.slopes[window][..., 0])])
        rays /= np.linalg.norm(rays, axis=-1, keepdims=True)
        from_centre = (canvas.camera.position_mm - centre_mm).astype(np.float32)
        aside = (from_centre - (rays @ from_centre)[..., None] * rays) / self.radius_mm
        miss = np.linalg.norm(aside, axis=-1)
        normals = (aside / np.maximum(miss, 1)[..., None]) + np.sqrt(np.maximum(1 - miss**2, 0))[..., None] * rays
        marked = (normals @ self.marks.T > np.cos(self.mark_size)).any(-1, keepdims=True)
        colours = np.where(marked, self.mark_colour, self.colour)
        shaded = canvas.light.shade(normals, colours, self.gloss, canvas.toward_eye(centre_mm), 90)
        underside = self.underside * np.clip(0.25 - 0.45 * normals[..., 2:], 0, 1)
        shaded += underside * (0.6 * self.bounce * (colours + 0.2) - shaded)
        shares = np.clip((1 - miss) * self.radius_mm * canvas.pixels_per_mm(centre_mm) + 0.5, 0, 1)
        if smear_px:
            spread = cv2.blur(shares, (smear_px, 1))
            shaded, shares = cv2.blur(shaded * shares[..., None], (smear_px, 1)) / (spread[..., None] + 1e-4), spread
        canvas.blend(window, shaded, shares, owner)


@dataclass(frozen=True, eq=False)
class Limb:
    """A tapered rod with round ends: a finger, an arm, a head or a cue."""

    start_mm: Array
    end_mm: Array
    radii_mm: tuple[float, float]
    colour: Array
    mottle: float = 0.03  # folds and print
    owner: int = PERSON
    dimming: float = 0.0  # toward its start

    def draw(self, chance: Chance, canvas: Canvas) -> None:
        ends_mm = np.array([self.start_mm, self.end_mm])
        if ((ends_mm - canvas.camera.position_mm) @ canvas.camera.axes[2]).min() < 200:
            return
        ends = canvas.camera.project(ends_mm[:, :2], ends_mm[:, 2])
        first_px, last_px = (r * canvas.pixels_per_mm(end) for r, end in zip(self.radii_mm, ends_mm, strict=True))
        window = canvas.window(ends, max(first_px, last_px) + 1)
        if window is None:
            return
        rows, columns = (np.arange(part.start, part.stop, dtype=np.float32) for part in window)
        offsets = (columns - float(ends[0, 0])) + 1j * (rows - float(ends[0, 1]))[:, None]
        run = complex(*(ends[1] - ends[0] + 1e-3))
        along = np.clip((offsets / run).real, 0, 1)
        radii_px = first_px + (last_px - first_px) * along
        aside = (offsets - along * run) / radii_px
        miss = np.abs(aside)
        shares = np.clip((1 - miss) * radii_px + 0.5, 0, 1)
        right, down, _ = (canvas.camera.axes @ canvas.light.lamps[0]).tolist()
        levels = 1 - (1.05 - canvas.light.ambient) * chance(0.4, 0.9) * (
            np.minimum(miss, 1) ** 3 - (aside * (right - 1j * down)).real
        )
        levels += self.mottle * chance.noise(levels.shape, max(first_px * chance(0.2, 0.8), 2))
        levels = np.maximum(levels, 0.1) * (1 - self.dimming * (1 - along))
        canvas.blend(window, levels[..., None] * self.colour, shares, self.owner)
