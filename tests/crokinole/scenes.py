"""Small drawn scenes on a crokinole board, with simple physics."""

from dataclasses import dataclass, field
from functools import cache

import cv2
import numpy as np

from calibration.board.model import HOLE_RADIUS_MM, STANDARD_RADII_MM, directions, full_turn
from calibration.camera import Camera, Lens
from referee.games import GAMES
from referee.match.entries import Seen
from referee.match.match import Match
from referee.match.setup import Setup
from tests.drawing import fill, looking_at_origin, scene_in
from vision.discs.outline import DISC_HEIGHT_MM, DISC_RADIUS_MM
from vision.events import Event
from vision.pipeline import Pipeline
from vision.video.frames import Frame

SIZE = (720, 640)
OVERHEAD, TRIPOD = (20, -60, 1000), (100, -950, 520)
WOOD, DITCH, INK, SKIN = (135, 185, 220), (45, 40, 40), (40, 45, 55), (120, 135, 205)
COLOURS = {"r": (40, 40, 190), "b": (35, 32, 30)}  # by the first letter of a disc's name
EDGE_MM = STANDARD_RADII_MM[3]
ROUND = directions(full_turn(90))
TICK_S = 0.002
BRAKING_MM_S2 = 900.0
DROPS_BELOW_MM_S = 250.0


def camera_at(position_mm=OVERHEAD):
    return looking_at_origin(Lens.ordinary(SIZE), position_mm)


def _cylinder(picture, camera, place_mm, radius_mm, heights_mm, colour):
    bottom, top = (camera.project(place_mm + radius_mm * ROUND[::3], height_mm) for height_mm in heights_mm)
    fill(picture, cv2.convexHull(np.vstack([bottom, top]).astype(np.float32))[:, 0], np.multiply(colour, 0.8))
    fill(picture, top, colour)


@cache
def empty_board(camera, lines_mm=STANDARD_RADII_MM[:3], hole=(105, 150, 180)):
    large = camera.resized((3 * SIZE[0], 3 * SIZE[1]))
    picture = np.full((3 * SIZE[1], 3 * SIZE[0], 3), (95, 105, 115), np.uint8)
    rings = [ring for line_mm in lines_mm[::-1] for ring in ((line_mm + 1, INK), (line_mm - 1, WOOD))]
    for radius_mm, colour in ((400, (40, 60, 110)), (385, DITCH), (EDGE_MM, WOOD), *rings, (HOLE_RADIUS_MM, hole)):
        fill(picture, large.project(radius_mm * ROUND), colour)
    for way in directions(full_turn(4) + np.pi / 4):
        ends_mm, across_mm = np.outer(lines_mm[1:], way), way[::-1] * (1, -1)
        fill(picture, large.project(np.vstack([ends_mm + across_mm, ends_mm[::-1] - across_mm])), INK)
    for way in directions(full_turn(8) + np.pi / 8):
        _cylinder(picture, large, lines_mm[0] * way, 4.8, (0, 22), (50, 60, 75))
    return cv2.resize(picture, SIZE, interpolation=cv2.INTER_AREA)


def picture_of(camera, discs, hand_mm=None, **looks):
    """A disc at the very middle lies in the hole. The hand reaches in from the nearest edge."""
    picture = empty_board(camera, **looks).copy()
    for name, place_mm in sorted(discs.items(), key=lambda item: -item[1][1]):
        heights_mm = (0, DISC_HEIGHT_MM - 6 * (not np.any(place_mm)))
        # Smoothed drawing adds half a pixel all round.
        _cylinder(picture, camera, np.array(place_mm), DISC_RADIUS_MM - 0.7, heights_mm, COLOURS[name[0]])
    if hand_mm is not None:
        outwards = np.divide(hand_mm, np.hypot(*hand_mm))
        arm_mm = np.vstack([hand_mm + 22 * outwards + 22 * ROUND, 620 * outwards + 55 * ROUND])
        fill(picture, cv2.convexHull(camera.project(arm_mm, 15).astype(np.float32))[:, 0], SKIN)
    return picture


@dataclass
class Play:
    """Discs that slide, slow down, collide and drop. They pass through pegs, so aim between those."""

    discs: dict = field(default_factory=dict)
    camera: Camera = field(default_factory=camera_at)
    rebounding: str = ""  # this disc comes back from the ditch, once
    light: float = 1.0
    hand_mm: object = None
    time_s: float = 0.0
    frames: list = field(default_factory=list)

    def __post_init__(self):
        self.discs = {name: np.array(place, float) for name, place in self.discs.items()}
        self.velocities = {}

    def flick(self, name, toward_mm, distance_mm, from_mm=None):
        """Red shoots from below and black from above. Left alone, the disc would slide this far."""
        start_mm = np.array(from_mm or (0, -300 if name[0] == "r" else 300), float)
        self.discs[name], self.hand_mm = start_mm, start_mm * (1 + 12 / np.hypot(*start_mm))
        self.wait(0.5)
        aim = toward_mm - start_mm
        self.velocities[name] = np.sqrt(2 * BRAKING_MM_S2 * distance_mm) * aim / np.hypot(*aim)
        self.wait(0.4).hand_mm = None
        return self.wait(1.7)

    def lift(self, *names):
        for name in names:
            self.hand_mm = self.discs[name] + (0, -8)
            del self.wait(0.4).discs[name]
            self.wait(0.2).hand_mm = None
            self.wait(0.4)
        return self.wait(0.6)

    def wait(self, seconds):
        picture = None
        for _ in range(round(seconds / TICK_S)):
            if self.time_s >= len(self.frames) / 30 - 1e-9:
                if picture is None or self.velocities:
                    picture = cv2.convertScaleAbs(picture_of(self.camera, self.discs, self.hand_mm), alpha=self.light)
                    frame = Frame.from_picture(picture)
                self.frames.append(Frame(self.time_s, frame.luma, frame.blueness, frame.redness))
            self.time_s += TICK_S
            for name in list(self.velocities):
                self._slide(name)
                picture = None
        return self

    def sheet(self):
        return self.match(self.frames).sheet

    def match(self, frames):
        scene = _scene(self.camera)
        pipeline = Pipeline(scene, empty_board(self.camera))
        happened = [event for frame in frames for event in pipeline.see(frame)] + pipeline.finish()
        entries = (Seen(each) if isinstance(each, Event) else each for each in happened)
        return Match(GAMES["crokinole"], scene, Setup(), entries)

    def _slide(self, name):
        velocity = self.velocities[name]
        speed = np.hypot(*velocity)
        velocity *= max(speed - BRAKING_MM_S2 * TICK_S, 0) / speed
        self.discs[name] = at = self.discs[name] + velocity * TICK_S
        for other, other_mm in self.discs.items():
            apart = other_mm - at
            if other != name and (distance_mm := np.hypot(*apart)) < 2 * DISC_RADIUS_MM:
                closing = (velocity - self.velocities.get(other, 0)) @ apart / distance_mm
                if closing > 0:
                    velocity -= (kick := 0.9 * closing * apart / distance_mm)
                    self.velocities[other] = self.velocities.get(other, 0) + kick
        if np.hypot(*at) < 4 and speed < DROPS_BELOW_MM_S:
            at[:] = velocity[:] = 0
        elif np.hypot(*at) > EDGE_MM + 25 and at @ velocity > 0:
            velocity *= -0.5 * (name == self.rebounding)
            self.rebounding = self.rebounding.replace(name, "")
        if not velocity.any():
            del self.velocities[name]


@cache
def _scene(camera):
    return scene_in(empty_board(camera))
