"""A still set, and a camera that films what moves on it."""

import subprocess
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.board.model import directions, full_turn
from training.drawing.canvas import Canvas
from training.drawing.chance import Chance
from training.drawing.sensor import exposed
from training.drawing.solids import Limb

LOWEST_DEG = 20  # from lower down the referee asks for a better view
RIM = directions(full_turn(10))


class Piece(NamedTuple):
    draw: Callable[[Array], None]  # at this place
    path_mm: Array  # while the shutter is open
    radius_mm: float
    height_mm: float


def xy(place_mm: complex) -> Array:
    return np.array([place_mm.real, place_mm.imag])


def shifted(limbs: Sequence[Limb], by_mm: Array) -> list[Limb]:
    return [replace(limb, start_mm=limb.start_mm + by_mm, end_mm=limb.end_mm + by_mm) for limb in limbs]


class Studio:
    def __init__(self, chance: Chance, canvas: Canvas, response: Array, path: Path) -> None:
        self.rate_fps, self.frames = chance.pick([25, 30, 30, 30, 50]), 0
        self.shutter_s = chance(0.2, 1) / max(self.rate_fps, 30)
        self._chance, self._canvas, self._set = chance, canvas, canvas.colours.copy()
        self._response, self._blur_px, scale = response, chance.log(0.3, 1), chance(0.7, 1)
        self._size = width, height = tuple(2 * round(side * scale / 2) for side in canvas.camera.lens.size)
        self._noise = chance.log(0.4, 4) * chance.noise((2 * height, width), 1.5)[..., None].repeat(3, -1)
        self._shown, self._picture = None, None
        command = (
            f"ffmpeg -v error -y -f rawvideo -pix_fmt bgr24 -s {width}x{height} -r {self.rate_fps} -i - -threads 1"
        )
        command += f" -c:v libx264 -preset veryfast -crf {chance.count(19, 27)} -g 60 -pix_fmt yuv420p"
        self._encoder = subprocess.Popen([*command.split(), path.resolve()], stdin=subprocess.PIPE)

    @property
    def time_s(self) -> float:
        return self.frames / self.rate_fps

    def take(self, seconds: float, scene: Callable[[float], tuple[list[Piece], list[Limb]]]) -> None:
        """`scene` is given the time since the take began."""
        for n in range(round(seconds * self.rate_fps)):
            pieces, limbs = scene(n / self.rate_fps)
            shown = [each.path_mm.tobytes() for each in pieces] + [each.start_mm.tobytes() for each in limbs]
            if shown != self._shown:
                self._shown, self._picture = shown, self._render(pieces, limbs)
            noise = self._noise[self._chance.count(0, self._size[1]) :][: self._size[1]]
            self._encoder.stdin.write(cv2.add(self._picture, noise, dtype=cv2.CV_8U).tobytes())
            self.frames += 1

    def close(self) -> None:
        self._encoder.communicate()

    def _render(self, pieces: list[Piece], limbs: list[Limb]) -> Array:
        canvas, eye_mm = self._canvas, self._canvas.camera.position_mm
        canvas.colours = cv2.multiply(self._set, cv2.merge([self._light(pieces, limbs)] * 3))
        things = [(np.append(each.path_mm[0], each.height_mm / 2), each) for each in pieces]
        things += [((each.start_mm + each.end_mm) / 2, each) for each in limbs]
        for _, thing in sorted(things, key=lambda each: -np.linalg.norm(each[0] - eye_mm)):
            if isinstance(thing, Limb):
                thing.draw(Chance(0), canvas)
            else:
                self._smear(thing)
        picture = cv2.resize(exposed(canvas.colours, self._response), self._size, interpolation=cv2.INTER_AREA)
        return cv2.GaussianBlur(picture, (0, 0), self._blur_px)

    def _smear(self, piece: Piece) -> None:
        canvas, way_mm = self._canvas, np.linalg.norm(np.diff(piece.path_mm, axis=0), axis=1).sum()
        count = min(int(way_mm / 3) + 1, len(piece.path_mm))
        places_mm = piece.path_mm[((np.arange(count) + 0.5) * len(piece.path_mm) / count).astype(int)]
        reach_px = 3 * piece.radius_mm * canvas.pixels_per_mm(np.append(places_mm[0], 0))
        if window := canvas.window(canvas.camera.project(places_mm, piece.height_mm / 2), reach_px):
            under, total = canvas.colours[window].copy(), 0
            for place_mm in places_mm:
                canvas.colours[window] = under
                piece.draw(place_mm)
                total = total + canvas.colours[window]
            canvas.colours[window] = total / count

    def _light(self, pieces: list[Piece], limbs: list[Limb]) -> Array:
        """The share that shadows leave of it, for each pixel."""
        canvas, light = self._canvas, self._canvas.light
        near, far, way = (
            np.zeros_like(canvas.owners, np.uint8),
            np.zeros_like(canvas.owners, np.uint8),
            light.shadow_ways[0],
        )

        def cast(mask: Array, places_mm: Array, radius_mm: float, share: float) -> None:
            outline_mm = (places_mm[:, None] + radius_mm * RIM).reshape(-1, 2)
            if ((np.pad(outline_mm, ((0, 0), (0, 1))) - canvas.camera.position_mm) @ canvas.camera.axes[2]).min() > 200:
                hull = cv2.convexHull(np.rint(16 * canvas.camera.project(outline_mm)).astype(np.int32))
                cv2.fillConvexPoly(mask, hull, 255 * share, cv2.LINE_AA, 4)

        for _, path_mm, radius_mm, height_mm in pieces:
            ends_mm, rise_mm = path_mm[[0, -1]], min(height_mm, radius_mm)
            share = 1 / (1 + np.linalg.norm(ends_mm[1] - ends_mm[0]) / radius_mm / 2)
            cast(near, np.vstack([ends_mm + way * (height_mm - rise_mm), ends_mm + way * rise_mm]), radius_mm, share)
        for limb in limbs:
            cast(
                far, np.array([end[:2] + way * end[2] for end in (limb.start_mm, limb.end_mm)]), max(limb.radii_mm), 0.7
            )
        softness_px = 1 + 2 * round(light.softness_mm * canvas.pixels_per_mm(np.zeros(3)))
        shade = np.maximum(cv2.blur(near, (softness_px,) * 2), cv2.blur(far, (3 * softness_px,) * 2))
        return 1 - shade * np.float32(light.shadow / 255)
