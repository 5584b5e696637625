"""Small drawn scenes on a carom table, with simple physics."""

import math
from dataclasses import dataclass, field
from functools import cache

import cv2
import numpy as np

from calibration.camera import Lens
from calibration.table.table import BALL_RADIUS_MM, Table
from tests.drawing import fill, looking_at_origin, scene_in
from vision.balls.outline import Silhouette
from vision.events import Shot
from vision.pipeline import Pipeline
from vision.video.frames import Frame

SIZE = (800, 450)
LENGTH_MM = 2300.0
COLOURS = {"white": (225, 235, 238), "yellow": (40, 195, 240), "red": (35, 35, 200), "orange red": (25, 110, 245)}
COLOURS |= {"second red": COLOURS["red"], "second white": COLOURS["white"]}
COLOURS |= {"ivory": (150, 220, 240), "second ivory": (146, 214, 234), "pale yellow": (175, 235, 242)}
GREEN, SKIN = (70, 125, 35), (130, 160, 215)
OVERHEAD = (60, -150, 2700)
OPENING = {"yellow": (-575, 180), "white": (-575, -150), "red": (575, 0)}
TICK_S = 0.001


def table_from(position_mm=OVERHEAD, focal_px=780, bend=0.0, length_mm=LENGTH_MM):
    lens = Lens(SIZE, focal_px, Lens.ordinary(SIZE).centre_px, bend)
    return Table(looking_at_origin(lens, position_mm), length_mm)


def _circle(steps=32):
    angles = np.linspace(0, 2 * np.pi, steps, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


@cache
def empty_table(table, cloth=GREEN, pockets=False):
    large = table.seen_at((3 * SIZE[0], 3 * SIZE[1]))
    picture = np.full((3 * SIZE[1], 3 * SIZE[0], 3), (80, 90, 100), np.uint8)
    shadow = tuple(0.6 * part for part in cloth)
    for beyond_mm, colour in ((130, (30, 45, 95)), (50, cloth), (0, shadow), (-14, cloth)):
        fill(picture, large.camera.project(table.outline_mm(beyond_mm), 37), colour)
    for x in (-1, 0, 1) if pockets else ():
        for y in (-1, 1):
            fill(picture, large.camera.project((x, y) * (table.half_mm + 35) + 60 * _circle(), 37), (15, 15, 15))
    return cv2.resize(picture, SIZE, interpolation=cv2.INTER_AREA)


def picture_of(table, balls, arms=(), *, shiny=False, shaded=False, **looks):
    """`arms` are (from, to, width) in millimetres."""
    picture = empty_table(table, **looks).copy()
    for name, point_mm in sorted(balls.items(), key=lambda ball: -math.dist(ball[1], table.camera.position_mm[:2])):
        silhouette = Silhouette.at(table.camera, np.array(point_mm, float))
        # Smoothed drawing adds half a pixel all round.
        rim = _circle() @ silhouette.to_px.T * (1 - 0.5 / silhouette.radius_px)
        if shaded:
            fill(picture, silhouette.pixel + rim + silhouette.radius_px / 4, [0.7 * part for part in looks["cloth"]])
        for reach, light in ((1, 0.85), (0.8, 1), (0.25, 1.25)) if shaded else ((1, 1),):
            fill(picture, silhouette.pixel + reach * rim, [min(light * part, 255) for part in COLOURS[name]])
        if shiny:
            fill(picture, silhouette.pixel + silhouette.to_px @ (0, 0.5) + 0.2 * rim, COLOURS["white"])
    for start_mm, end_mm, width_mm in arms:
        ends = np.concatenate([np.add(end, _circle() * width_mm / 2) for end in (start_mm, end_mm)])
        fill(picture, cv2.convexHull(table.camera.project(ends, 40).astype(np.float32))[:, 0], SKIN)
    return picture


@dataclass
class Play:
    """Balls that roll, slow down and bounce. `contacts` gathers the truth."""

    balls: dict
    table: Table = field(default_factory=table_from)
    rate: float = 30
    cushions: bool = True
    arms: tuple = ()
    looks: dict = field(default_factory=dict)
    time_s: float = 0.0
    frames: list = field(default_factory=list)
    contacts: list = field(default_factory=list)

    def __post_init__(self):
        self.balls = {name: np.array(point, float) for name, point in self.balls.items()}
        self.velocities = {name: np.zeros(2) for name in self.balls}
        self.first_picture = picture_of(self.table, self.balls, **self.looks)

    def strike(self, ball, toward_mm, speed_mm_s):
        aim = np.subtract(toward_mm, self.balls[ball])
        self.velocities[ball] = speed_mm_s * aim / np.linalg.norm(aim)
        return self

    def wait(self, seconds):
        for _ in range(round(seconds / TICK_S)):
            if self.time_s >= len(self.frames) / self.rate - 1e-9:
                on_table = {name: at for name, at in self.balls.items() if (np.abs(at) < self.table.half_mm).all()}
                picture = picture_of(self.table, on_table, self.arms, **self.looks)
                self.frames.append(Frame.from_picture(picture, self.time_s))
            self.time_s += TICK_S
            if any(velocity.any() for velocity in self.velocities.values()):
                self._tick()
        return self

    def carry(self, ball, to_mm, seconds=0.8, let_go=False):
        """A hand takes the ball, and puts it down or lets it roll."""
        start_mm, steps = self.balls[ball].copy(), round(seconds * 100)
        self.velocities[ball] = np.zeros(2)
        for share in [0] * 20 + list(np.linspace(0, 1, steps) ** 2):
            self.balls[ball] = start_mm + share * (to_mm - start_mm)
            self.arms = ((self.balls[ball] - (0, 45), (self.balls[ball][0], -900), 80),)
            self.wait(0.01)
        self.arms, self.velocities[ball] = (), let_go * 2 * (to_mm - start_mm) / seconds
        return self

    def shots(self):
        return [event for event in self.happened(self.frames) if isinstance(event, Shot)]

    def happened(self, frames):
        pipeline = Pipeline(_scene(self.table), self.first_picture)
        return [event for frame in frames for event in pipeline.see(frame)] + pipeline.finish()

    def _tick(self):
        for name, velocity in self.velocities.items():
            speed = np.hypot(*velocity)
            velocity *= max(speed - 250 * TICK_S, 0) / (speed or 1)
            self.balls[name] = at = self.balls[name] + velocity * TICK_S
            for axis in (0, 1):
                if (
                    self.cushions
                    and abs(at[axis]) > self.table.half_mm[axis] - BALL_RADIUS_MM
                    and at[axis] * velocity[axis] > 0
                ):
                    velocity[axis] *= -0.75
                    self.contacts.append((self.time_s, {name, "cushion"}))
            for other in self.balls.keys() - {name}:
                apart = self.balls[other] - at
                distance_mm = np.hypot(*apart)
                closing = (velocity - self.velocities[other]) @ apart / distance_mm
                if distance_mm < 2 * BALL_RADIUS_MM and closing > 0:
                    kick = 0.97 * closing * apart / distance_mm
                    velocity -= kick
                    self.velocities[other] += kick
                    self.contacts.append((self.time_s, {name, other}))


@cache
def _scene(table):
    return scene_in(picture_of(table, OPENING))
