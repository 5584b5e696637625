"""The discs that lie still in one frame: the finder says where they are, and their outlines are then measured."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from calibration.arrays import Array, Mask
from calibration.board.model import Board, directions, full_turn
from calibration.camera import Camera
from vision.detection.discs import LIKELY, BoardDetections, detect_on_board
from vision.discs.colours import Shade
from vision.discs.outline import (
    CHANNEL_WEIGHTS,
    DISC_HEIGHT_MM,
    DISC_RADIUS_MM,
    DiscOutline,
    colours,
    fit_outline,
    length,
)
from vision.discs.plan import PLACES_MM, RADII_MM, PlanView, colour_at, wood_of
from vision.discs.sides import FAINT_CONTRAST, appearance
from vision.video.frames import BLACK, Frame

POSSIBLE = 0.2  # a doubtful disc will do where one is known to lie, or a slide ends
TOP_FACE_MM = np.vstack([radius_mm * directions(full_turn(12) + radius_mm) for radius_mm in (4, 7.5, 11)])
ALL_ROUND = directions(full_turn(24))
BODY_HEIGHTS_MM = (2.0, 5.0, 8.0)
LEAST_OVERHANG_MM = 10.0  # a disc nearer to the edge than this is out of play, wherever it lies
IN_HOLE_MM = 7.0  # a disc cannot lie as near to the middle as this without dropping in
APART_MM = 1.4 * DISC_RADIUS_MM  # two sightings nearer than this are of one disc


@dataclass(frozen=True, eq=False)
class Snapshot:
    frame: Frame
    board: Board  # with the camera of that moment
    is_photo: bool = False  # and so the only evidence

    @cached_property
    def detections(self) -> BoardDetections:
        """The network runs only on the few frames that are asked about."""
        return detect_on_board(self.frame, self.board, twice=self.is_photo)

    @cached_property
    def hands(self) -> Mask:
        """On the plan. An arm comes from beyond the board, which a window's reflection does not."""
        _, patches = cv2.connectedComponents((self.detections.hand_chances(PLACES_MM) > LIKELY).view(np.uint8))
        outside = patches[self.board.edge_mm + DISC_RADIUS_MM < RADII_MM]
        return np.isin(patches, outside[outside > 0])

    @cached_property
    def wood(self) -> Array:
        """In this very picture, so that a disc in a shadow keeps its colour."""
        return wood_of(PlanView(self.board.camera).of(self.frame), self.board)

    def shade_on(self, here: Array, top: Array, body: Array) -> Shade:
        """Wood that is darker or paler in its usual hue shows the light. In another hue it shows paint or glare."""
        usual, luma = self._usual_wood, brightness(here)
        other_hue = length(here / luma - usual / brightness(usual)) / FAINT_CONTRAST
        lit = usual + (here - usual) / (1 + other_hue**2)
        return Shade(top / luma, here / luma, appearance(body / brightness(lit), lit / brightness(lit)))

    @cached_property
    def _usual_wood(self) -> Array:
        radii_mm = np.linspace(0.1, 0.9, 9) * self.board.starting_line.radius_mm
        rings = np.median(colour_at(self.wood, np.multiply.outer(radii_mm, ALL_ROUND)), axis=2)
        return np.asarray(np.median(rings, axis=1))

    def chance_near(self, place_mm: Array, reach_mm: float) -> float:
        """That a disc lies there."""
        places_mm = self.detections.places_mm
        is_near = (length(places_mm - place_mm) < reach_mm) & (length(places_mm) > IN_HOLE_MM)
        return float(self.detections.chances[is_near].max(initial=0))


@dataclass(frozen=True, eq=False)
class DiscSpot:
    """A disc, or what may be one."""

    camera: Camera
    outline: DiscOutline
    shade: Shade  # of its top
    light: float  # the wood's brightness
    chance: float = 1.0  # that it is a disc

    @property
    def place_mm(self) -> Array:
        return self.outline.place_mm

    @property
    def contrast(self) -> Array:
        return self.shade.contrast

    @property
    def is_likely(self) -> bool:
        """Whether its look alone is proof enough of a disc."""
        return self.chance >= LIKELY


def find_spots(snapshot: Snapshot, known_mm: Sequence[Array] = (), least: float = LIKELY) -> list[DiscSpot]:
    """The discs with at least this chance, besides the known ones and any in the hole."""
    board, found = snapshot.board, snapshot.detections
    spots: list[DiscSpot] = []
    for place_mm, chance in zip(found.places_mm, found.chances.tolist(), strict=True):
        taken_mm = np.reshape([*known_mm, *(spot.place_mm for spot in spots)], (-1, 2))
        is_on_surface = IN_HOLE_MM < length(place_mm) < board.edge_mm - LEAST_OVERHANG_MM
        if chance >= least and is_on_surface and (length(taken_mm - place_mm) > APART_MM).all():
            spots.append(replace(spot_at(snapshot, place_mm), chance=chance))
    return spots


def spot_at(snapshot: Snapshot, place_mm: Array) -> DiscSpot:
    frame, camera, here = snapshot.frame, snapshot.board.camera, colour_at(snapshot.wood, place_mm)
    outline = fit_outline(frame, camera, place_mm, brightness(here))
    face = colours(frame, camera.project(outline.place_mm + TOP_FACE_MM, DISC_HEIGHT_MM))
    top, body = np.sort(face, axis=0)[len(face) // 2], _body_colour(snapshot, outline.place_mm)
    return DiscSpot(camera, outline, snapshot.shade_on(here, top, body), brightness(here))


def brightness(wood: Array) -> float:
    return max(float(wood[0]), 8.0)


def _body_colour(snapshot: Snapshot, place_mm: Array) -> Array:
    """Half as measured on its side, which glare spares, and half as the finder says, which sees past other discs."""
    pixels = np.array([snapshot.board.camera.project(place_mm + TOP_FACE_MM, each) for each in BODY_HEIGHTS_MM])
    recognised = (snapshot.detections.colour_at(place_mm) - BLACK) * CHANNEL_WEIGHTS
    return np.asarray((np.median(colours(snapshot.frame, pixels), axis=(0, 1)) + recognised) / 2)
