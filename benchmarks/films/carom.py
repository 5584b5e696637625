"""Some innings of libre, from an open position or from balls that lie gathered."""

import cmath
import itertools
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.films.studio import LOWEST_DEG, Piece, Studio, shifted, xy
from calibration.arrays import Array
from calibration.table.table import BALL_RADIUS_MM, Table
from tests.motion.simulation import STRIKE_S, TICK_S, Simulation
from training.drawing.canvas import CUE, Canvas, Light
from training.drawing.chance import Chance
from training.drawing.people import player
from training.drawing.sensor import colour_response
from training.drawing.solids import Ball, Limb
from training.drawing.table_surface import Build, TableSurface
from training.drawing.tables import any_ball, any_table, behind_near_nose
from training.drawing.textures import room
from vision.balls.events import BALLS

SHOTS, LONGEST_S, AIM_S = 8, 8.0, 1.6
FAINT_MM = 3.0  # a touch that moves a ball less than this, or a miss by less, makes a close call


def film(path: Path, seed: int) -> dict:
    game = _Game(path, seed)
    game.wait(2.5)
    shots = [game.shoot() for _ in range(SHOTS)]
    game.studio.close()
    return {"game": "libre", "options": ["--game", "libre"], "shots": shots}


class _Game:
    def __init__(self, path: Path, seed: int) -> None:
        self._seed, self._side = seed, 0
        self._chance = chance = Chance(1, seed)
        self._table, canvas, self._draws = _set(chance)
        self.studio = Studio(chance, canvas, colour_response(chance), path)
        self._places_mm = _places(chance, self._table)

    def wait(self, seconds: float) -> None:
        self.studio.take(seconds, lambda _: (self._balls(np.array([self._places_mm])), []))

    def shoot(self) -> dict:
        """Gives the shot's label."""
        side, start_s = self._side, self.studio.time_s + AIM_S
        order = [side, 1 - side, 2]  # the simulation strikes its first ball; this order is its own inverse
        stroke = _stroke(self._chance, self._table, [self._places_mm[ball] for ball in order])
        paths_mm, stay_s = np.array(stroke.path)[:, order], self._chance(0.3, 1.5)
        limbs = _player(Chance(self._seed, side), stroke, stay_s)

        def scene(time_s: float) -> tuple[list[Piece], list[Limb]]:
            ticks = (time_s - AIM_S + self.studio.shutter_s * np.linspace(-0.5, 0.5, 12)) / TICK_S
            return self._balls(paths_mm[ticks.clip(0, len(paths_mm) - 1).astype(int)]), limbs(time_s - AIM_S)

        self.studio.take(AIM_S + max(stroke.end_s - STRIKE_S, stay_s + 0.6) + self._chance(0.6, 1.5), scene)
        points = int(_is_carom(stroke))
        self._places_mm, self._side = paths_mm[-1].tolist(), side if points else 1 - side
        return {"start": start_s, "cue_ball": BALLS[side], "points": points, "close": _is_close(stroke)}

    def _balls(self, moments_mm: Array) -> list[Piece]:
        paths_mm = zip(self._draws, moments_mm.T, strict=True)
        return [Piece(draw, xy(path_mm).T, BALL_RADIUS_MM, 2 * BALL_RADIUS_MM) for draw, path_mm in paths_mm]


def _set(chance: Chance) -> tuple[Table, Canvas, list[Callable[[Array], None]]]:
    builds = (Build.random(chance, any_table(chance)) for _ in itertools.count())
    build = next(
        each
        for each in builds
        if each.table.camera.elevation_deg > LOWEST_DEG and not each.is_rug and not len(each.pockets_mm)
    )
    table, surface = build.table, TableSurface(chance, build)
    canvas = Canvas(table.camera, Light.random(chance), room(chance, table.camera.lens.size[::-1], [build.cloth / 2]))
    surface.draw_bed(canvas, np.empty((0, 2)), [])
    surface.draw_rails(canvas)

    def draw(ball: Ball, place_mm: Array) -> None:
        canvas.owners[:] = 0
        nose = behind_near_nose(canvas, table, place_mm)
        ball.draw(canvas, place_mm, 1)
        if nose:
            canvas.blend(*nose)

    return table, canvas, [partial(draw, any_ball(chance, kind, build.cloth)) for kind in BALLS]


def _places(chance: Chance, table: Table) -> list[complex]:
    room_mm, spread_mm = table.half_mm - BALL_RADIUS_MM - 1, chance.pick([60, 150, 600])
    while True:
        places_mm = chance.rng.uniform(-room_mm, room_mm) + chance.rng.normal(0, spread_mm, (3, 2))
        gaps_mm = np.linalg.norm(places_mm - np.roll(places_mm, 1, 0), axis=1)
        if (np.abs(places_mm) < room_mm).all() and gaps_mm.min() > 2 * BALL_RADIUS_MM + 5:
            return [complex(*each) for each in places_mm]


def _stroke(chance: Chance, table: Table, places_mm: list[complex]) -> Simulation:
    """A player who mostly finds the point, and plays no harder than the position needs."""
    farthest_mm, strokes = max(abs(each - places_mm[0]) for each in places_mm), []
    for _ in range(chance.pick([1, 8, 20])):
        toward_mm = chance.pick(places_mm[1:]) - places_mm[0]
        aim = cmath.phase(toward_mm) + math.asin(min(2 * BALL_RADIUS_MM / abs(toward_mm), 1)) * chance(-1.05, 1.05)
        velocity = cmath.rect(min(math.sqrt(2 * 130 * farthest_mm) * chance.log(1, 3.5), 2400), aim)
        spin = chance(-0.6, 1.1), chance(-0.6, 0.6)
        strokes.append(
            Simulation(places_mm, velocity, *spin, 130, half_mm=tuple(table.half_mm.tolist()), longest_s=LONGEST_S)
        )
        if _is_carom(strokes[-1]):
            break
    return strokes[-1] if strokes[-1].end_s < LONGEST_S else _stroke(chance, table, places_mm)


def _is_carom(stroke: Simulation) -> bool:
    return {each.partner_of(BALLS[0]) for each in stroke.contacts} >= set(BALLS[1:])


def _is_close(stroke: Simulation) -> bool:
    """Whether a millimetre or so decides it, or the cue ball lay frozen."""
    path = np.array(stroke.path)
    gaps_mm = np.abs(path[:, 1:] - path[:, :1]) - 2 * BALL_RADIUS_MM
    moves_mm = np.abs(path[:, 1:] - path[0, 1:]).max(0)
    touched = {each.partner_of(BALLS[0]) for each in stroke.contacts}
    margins_mm = [moves_mm[n] if ball in touched else gaps_mm[:, n].min() for n, ball in enumerate(BALLS[1:])]
    return bool(min(*margins_mm, *gaps_mm[0]) < FAINT_MM)


def _player(chance: Chance, stroke: Simulation, stay_s: float) -> Callable[[float], list[Limb]]:
    """The limbs, by the time since the strike."""
    back = -xy(stroke.velocity / abs(stroke.velocity))
    limbs = player(chance, xy(stroke.places_mm[0]) + back * (BALL_RADIUS_MM + 6), back)
    cue, body = [each for each in limbs if each.owner == CUE], [each for each in limbs if each.owner != CUE]
    swing_mm = min(abs(stroke.velocity) / 12, 120)
    swing_s = swing_mm / abs(stroke.velocity)

    def at(time_s: float) -> list[Limb]:
        away = max(-time_s - 1, time_s - stay_s, 0) / 0.6
        drawn_mm = np.interp(time_s, [-0.9, -0.3, -swing_s, 0, swing_s], [10, swing_mm, swing_mm, 0, -swing_mm / 3])
        posed = body + shifted(cue, np.append(back * drawn_mm, 0))
        return shifted(posed, away**2 * np.append(back * 1400, 700)) if away < 1 else []

    return at
