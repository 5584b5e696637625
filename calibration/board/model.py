"""A crokinole board as measured in one picture.

No picture gives a size, so the starting line is taken to have its standard radius and sets the scale.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array
from calibration.camera import Camera

STARTING_LINE_MM = 304.8
STANDARD_RADII_MM = (101.6, 203.2, STARTING_LINE_MM, 330.2)  # the 15, 10 and starting lines, and the surface's edge
HOLE_RADIUS_MM = 17.5
HOLE_DEPTH_MM = 6.0
PEG_RADIUS_MM = 4.8


def directions(bearings: ArrayLike) -> Array:
    """Unit vectors for these angles, in radians anticlockwise from the x axis."""
    return np.stack([np.cos(bearings), np.sin(bearings)], -1)


def full_turn(count: int) -> Array:
    """Evenly spread bearings."""
    return np.arange(count) * (2 * np.pi / count)


@dataclass(frozen=True)
class Ring:
    """The middle of a painted circle."""

    radius_mm: float
    error_mm: float = 0.0  # of the place of its edges, at any one bearing
    wobble_mm: tuple[float, ...] = (0.0,)  # added to the radius at even bearings: no board or lens is perfect

    def radius_at(self, bearings: ArrayLike) -> Array:
        known = full_turn(len(self.wobble_mm))
        wobble_mm = np.interp(np.asarray(bearings, float), known, self.wobble_mm, period=2 * np.pi)
        return np.asarray(self.radius_mm + wobble_mm)

    def turned(self, turn: float) -> "Ring":
        wobble_mm = self.radius_at(full_turn(len(self.wobble_mm)) - turn) - self.radius_mm
        return replace(self, wobble_mm=tuple(wobble_mm.round(2).tolist()))

    def points_mm(self, count: int = 360) -> Array:
        bearings = full_turn(count)
        return np.asarray(directions(bearings) * self.radius_at(bearings)[:, None])


@dataclass(frozen=True)
class Board:
    camera: Camera
    rings: tuple[Ring, ...] = tuple(map(Ring, STANDARD_RADII_MM[:3]))  # the 15, 10 and starting lines
    edge_mm: float = STANDARD_RADII_MM[3]  # where the ditch begins
    line_width_mm: float = 2.0
    pegs_mm: tuple[tuple[float, float], ...] = ()
    quadrant_lines_deg: tuple[float, ...] = ()  # rising bearings; empty if none can be seen
    error_mm: float = 0.0  # the likely distance from a fitted line to the true one
    is_confirmed: bool = True  # the lines and the pegs or the edge agree

    @property
    def starting_line(self) -> Ring:
        return self.rings[2]

    def quadrant_at(self, bearing_deg: float) -> int | None:
        """Quadrants are numbered anticlockwise."""
        if len(self.quadrant_lines_deg) != 4:
            return None
        return int((bearing_deg - self.quadrant_lines_deg[0]) % 360 // 90)

    def turned(self, turn_deg: float) -> "Board":
        """The same board and view, with this added to every bearing."""
        turn = np.radians(turn_deg)
        spin = cv2.Rodrigues(np.array([0, 0, turn]))[0]
        pose = cv2.Rodrigues(self.camera.axes @ spin.T)[0], np.array(self.camera.translation_mm)
        pegs_mm = np.reshape(self.pegs_mm, (-1, 2)) @ spin[:2, :2].T
        return replace(
            self,
            camera=Camera.posed(self.camera.lens, *pose),
            rings=tuple(ring.turned(turn) for ring in self.rings),
            pegs_mm=tuple((x, y) for x, y in pegs_mm.tolist()),
            quadrant_lines_deg=tuple(sorted((line + turn_deg) % 360 for line in self.quadrant_lines_deg)),
        )

    def lines_mm(self) -> list[Array]:
        """Runs of (x, y, height), from the starting line inwards, then the quadrant lines."""
        circles = [ring.points_mm() for ring in (*reversed(self.rings), Ring(HOLE_RADIUS_MM))]
        runs = [np.vstack([circle, circle[:1]]) for circle in circles]
        span_mm = np.linspace(self.rings[1].radius_mm, self.starting_line.radius_mm, 8)
        runs += [np.outer(span_mm, way) for way in directions(np.radians(self.quadrant_lines_deg))]
        return [np.column_stack([run, np.zeros(len(run))]) for run in runs]
