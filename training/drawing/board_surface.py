"""The flat parts of a crokinole board: its wood, lines, numerals and blemishes, and the ditch round it."""

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.board.model import Board, directions, full_turn
from training.drawing.canvas import Canvas
from training.drawing.chance import Chance
from training.drawing.textures import Patch, coloured, grain, lettering, lit, paint

SURFACE = Patch((700, 700), 1.0)
FRAME = Patch((480, 480), 2.0)
RADII_MM = np.hypot(*SURFACE.axes_mm())


def surface_colour(chance: Chance) -> Array:
    maple, yellow = chance.colour((25, 55), (0.1, 0.45), (0.7, 1)), chance.colour((38, 65), (0.35, 0.75), (0.65, 1))
    stained = chance.colour((18, 42), (0.5, 0.9), (0.4, 0.9))
    odd = chance.pick(
        [chance.white(), chance.colour(value=(0.25, 0.9)), chance.colour((0, 30), (0.3, 0.7), (0.2, 0.5))]
    )
    return chance.pick([maple, maple, maple, yellow, stained, stained, odd])


def surface_texture(chance: Chance, board: Board, wood: Array) -> Array:
    levels = grain(chance, SURFACE.shape[0], chance.pick([chance.log(0.008, 0.08), chance(0.03, 0.22)]))
    x, y = SURFACE.axes_mm()
    if chance.odds(0.3):  # veneer in two tones
        across, down = chance.way().tolist()
        levels *= np.where(np.abs(x * across + y * down + chance(-60, 60)) < chance(40, 220), 1, chance(0.75, 1.3))
    if chance.odds(0.3):  # burl and flame
        levels *= np.exp(
            chance.log(0.03, 0.4) * np.tanh(chance.noise(SURFACE.shape, chance.log(6, 40), chance.log(6, 40)))
        )
    for _ in range(chance.pick([0, 2, 8, 25])):
        _add_knot(chance, levels)
    texture: Array = cv2.merge([levels * levels * wood[0], levels * wood[1], (0.8 * levels + 0.2) * wood[2]])
    if chance.odds(0.12):  # painted zones
        zone = (chance.pick(board.rings).radius_mm > RADII_MM) ^ chance.odds(0.5)
        paint(texture, zone * np.uint8(255), chance.colour(), chance(0.2, 0.9))
    _add_blemishes(chance, texture, wood)
    ink = chance.white() if wood.mean() < 0.3 or chance.odds(0.12) else chance.black()
    paint(texture, _lines(chance, board), ink, chance.pick([chance(0.1, 0.5), chance(0.5, 1), 1]))
    if chance.odds(0.45):
        paint(texture, _numerals(chance, board), chance.pick([ink, ink, wood * 0.5]), chance(0.6, 1))
    for _ in range(chance.pick([0, 1, 2, 5])):
        paint(texture, _logo(chance), chance.pick([ink, chance.colour()]), chance(0.2, 1))
    return texture


def _add_knot(chance: Chance, levels: Array) -> None:
    """A dark heart, with the grain in rings round it."""
    row, column = chance.rng.integers(0, len(levels) - 80, 2)
    offsets = np.moveaxis(np.mgrid[-40:40, -40:40], 0, -1) @ (np.eye(2) + chance.scatter(0.3, 4).reshape(2, 2))
    radii = np.abs(np.linalg.norm(offsets, axis=-1) + chance(0.5, 3) * chance.noise((80, 80), 8))
    rings = chance(0, 0.15) * np.sin(radii * chance(0.4, 1.5)) * np.exp(-((radii / chance(10, 22)) ** 2))
    # The grain rises round a knot, so one side of it catches the light.
    sheen = chance.pick([0, chance(0, 0.03)]) * offsets[..., 0] * np.exp(-((radii / chance(8, 18)) ** 2))
    heart = chance.log(0.05, 0.6) * np.exp(-((radii / chance(2, 19)) ** chance(1.5, 3.5)))
    halo = chance.pick([0, chance(0, 0.08)]) * np.exp(-(((radii - chance(14, 26)) / 7) ** 2))
    levels[row : row + 80, column : column + 80] *= 1 + rings + sheen + halo - heart


def _add_blemishes(chance: Chance, texture: Array, wood: Array) -> None:
    """Stains and powder."""
    for colour in (wood * chance(0.3, 0.8), chance.white()):
        if chance.odds(0.35):
            mask = SURFACE.mask()
            for _ in range(chance.count(1, 14)):
                place_mm = chance.scatter(170)
                SURFACE.line(mask, place_mm, place_mm + chance.scatter(12), chance.log(2, 20), chance(0.3, 1))
            paint(texture, cv2.blur(mask, (chance.count(3, 14),) * 2), colour, chance(0.3, 1))


def _lines(chance: Chance, board: Board) -> Array:
    steps_mm = np.arange(0, 500, 0.25)
    gaps_mm = np.abs(steps_mm[:, None] - [ring.radius_mm for ring in board.rings]).min(1)
    profile = np.clip(board.line_width_mm / 2 - gaps_mm + 0.5, 0, 1)
    mask: Array = (255 * profile).astype(np.uint8).take((RADII_MM * 4).astype(np.intp))
    for way in directions(np.radians(board.quadrant_lines_deg)):
        SURFACE.line(mask, way * board.rings[1].radius_mm, way * board.starting_line.radius_mm, board.line_width_mm)
    return mask


def _numerals(chance: Chance, board: Board) -> Array:
    mask, height_mm = SURFACE.mask(), chance(14, 42)
    for text, radius_mm in (("20", chance(30, 48)), ("15", chance(68, 85)), ("10", chance(130, 185)), ("5", 260)):
        numeral = lettering(chance, text)[::-1]
        for bearing in full_turn(4) + np.radians(board.quadrant_lines_deg[0] + chance.pick([0, 45])):
            SURFACE.stamp(mask, numeral, radius_mm * directions(bearing), height_mm, 90 - np.degrees(bearing))
    return mask


def _logo(chance: Chance) -> Array:
    """Words, a scribbled drawing, or a ragged emblem such as a leaf."""
    mask, place_mm = SURFACE.mask(), chance.way() * chance.pick([chance(120, 300), chance(280, 320)])
    if chance.odds(0.4):
        SURFACE.stamp(mask, lettering(chance), place_mm, chance(10, 45), chance(0, 360))
    elif chance.odds(0.5):
        for _ in range(chance.count(8, 40)):
            start_mm = place_mm + chance.scatter(14)
            SURFACE.line(mask, start_mm, start_mm + chance.scatter(9), chance(1.5, 7), chance(0.4, 1))
    else:
        reaches_mm = chance(8, 30) * chance.rng.uniform(0.6, 1, 14) * np.tile((1, 0.5), 7)
        SURFACE.polygon(mask, place_mm + reaches_mm[:, None] * directions(full_turn(14)))
    return mask


def with_glare(chance: Chance, texture: Array, light: Array) -> Array:
    """Under this light, with lamps and windows mirrored in the varnish."""
    shape = SURFACE.shape[0] // 4, SURFACE.shape[1] // 4
    glare: Array = np.zeros(shape, np.float32)
    for _ in range(chance.pick([0, 0, 1, 2, 4])):
        patch = np.zeros(shape, np.float32)
        start = chance.rng.integers(0, shape[0], 2)
        end = (start + chance.scatter(chance.log(1, 40))).astype(int)
        cv2.line(patch, start.tolist(), end.tolist(), chance(0.2, 1), round(chance.log(3, 60)))
        glare = np.maximum(glare, cv2.GaussianBlur(patch, (0, 0), chance.log(1.2, 10)))
    uneven = 1 + chance(0.02, 0.16) * chance.noise(shape, chance(30, 120))
    glare, kept = (cv2.resize(each, SURFACE.shape) for each in (glare, uneven * (1 - 0.85 * glare)))
    return cv2.add(lit(texture, kept * light), cv2.merge([glare * light] * 3))


class Surround:
    """The ditch and the rail, round or with eight sides."""

    def __init__(self, chance: Chance, board: Board, wood: Array) -> None:
        x, y = FRAME.axes_mm()
        self.inner_mm = board.edge_mm + chance(38, 65)
        self.floor_mm, self.top_mm = -chance(8, 18), chance(2, 20)
        self._radii_mm = self._out_mm = np.hypot(x, y)
        self._foot_mm, self._corners = self.floor_mm - chance(5, 25), directions(full_turn(90))
        if chance.odds(0.3):
            bearings = full_turn(8) + chance(0, 1)
            self._corners = directions(bearings + np.pi / 8) / np.cos(np.pi / 8)
            ways = directions(bearings[:4]).tolist()
            self._out_mm = np.max([np.abs(x * across + y * down) for across, down in ways], axis=0)
        self._edge_mm, self._outer_mm = board.edge_mm, self.inner_mm + chance.log(4, 30)
        self._levels = grain(chance, FRAME.shape[0], chance.log(0.01, 0.2))
        self._rail = chance.pick([chance.timber(), chance.timber(), wood, chance.black(), chance.white()])
        self._side = chance.pick([wood * chance(0.4, 0.9), chance.black()])

    def draw_ditch(self, chance: Chance, canvas: Canvas, colour: Array) -> None:
        """A ray that would pass under the surface or the rail meets a wall."""
        whole, wall = self._mask(canvas, self.top_mm, self._foot_mm), self._rail * chance(0.5, 1)
        cv2.copyTo(np.full_like(canvas.colours, wall), whole, canvas.colours)
        texture = coloured(self._levels, colour)
        texture[self._radii_mm < self._edge_mm] = self._side
        texture[self._out_mm > self.inner_mm] = wall
        shade = 1 - chance(0, 0.6) * np.clip(1 - (self._radii_mm - self._edge_mm) / chance(3, 25), 0, 1)
        canvas.lay(FRAME, lit(texture, shade), (self._out_mm < self._outer_mm) * np.uint8(255), self.floor_mm)

    def draw_rail(self, chance: Chance, canvas: Canvas) -> None:
        """From low down its outer wall hides the near ditch."""
        wall = self._mask(canvas, self.top_mm, self._foot_mm) > self._mask(canvas, self.top_mm)
        shade = chance(0.4, 1) + chance(0, 0.15) * chance.noise(wall.shape, chance.log(20, 200), chance.log(20, 300))
        canvas.colours[wall], canvas.owners[wall] = shade[wall, None] * self._rail, 0
        cover = ((self._out_mm > self.inner_mm) & (self._out_mm < self._outer_mm + 2)) * np.uint8(255)
        canvas.lay(FRAME, coloured(self._levels, self._rail), cover, self.top_mm)

    def _mask(self, canvas: Canvas, *heights_mm: float) -> Array:
        rims = np.vstack([canvas.camera.project(self._outer_mm * self._corners, each) for each in heights_mm])
        return cv2.fillPoly(np.zeros(canvas.owners.shape, np.uint8), [cv2.convexHull(rims.astype(np.int32))], 1)
