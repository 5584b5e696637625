"""A finished round in a photo, as discs for the players to check on their match's own diagram."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array, Picture
from calibration.board import Board
from calibration.pictures import sample, shrunk, size_of
from messages import Message, Text
from referee.surfaces.advice import is_loose
from referee.surfaces.crokinole.discs import value
from referee.surfaces.crokinole.inspection import doubt_about, warnings_of
from vision.discs.outline import DISC_HEIGHT_MM
from vision.discs.photo import BoardPhoto, discs_in
from vision.discs.scene import BoardScene
from vision.discs.sides import OTHER_SIDE
from vision.events import Point

PLAN_SIDE_PX = 800


@dataclass(frozen=True)
class PhotographedDisc:
    id: str
    side: int
    value: int
    place_mm: Point
    doubt: Text | None


@dataclass(frozen=True)
class PhotographedRound:
    discs: list[PhotographedDisc]  # the doubtful ones first
    colours: list[str | None]  # by side
    looks: list[tuple[float, ...]]
    warnings: list[Text]
    plan: Picture  # the board as if from above, out to its edge


def round_in(
    picture: Picture, scene: BoardScene, drawn: Board, looks: Sequence[Sequence[float]], names: Sequence[str | None]
) -> PhotographedRound:
    """`drawn` is the board of the diagram, and `looks` and `names` are what is known of each side's colour."""
    board = scene.board.turned(-scene.camera.right_bearing_deg)
    photo = discs_in(picture, board)
    first_side = _side_of_first_colour(photo, looks, names)
    discs = []
    for disc in photo.discs:
        if (doubt := doubt_about(disc, photo)) or value(disc):
            x, y = _onto(np.array(disc.place_mm), board, drawn).round(1).tolist()
            discs.append(PhotographedDisc(disc.id, disc.colour ^ first_side, value(disc), (x, y), doubt))
    order = [first_side, 1 - first_side]
    return PhotographedRound(
        sorted(discs, key=lambda disc: disc.doubt is None),
        [(*photo.colour_names, None, None)[colour] for colour in order],
        [(*photo.looks, (), ())[colour] for colour in order],
        [*[Message("photo.loose_fit")] * is_loose(scene), *(each.text for each in warnings_of(photo, scene))],
        _plan(picture, board, drawn),
    )


def _side_of_first_colour(photo: BoardPhoto, looks: Sequence[Sequence[float]], names: Sequence[str | None]) -> int:
    """Only earlier photos give looks. A camera gives names."""

    def unlikeness(colour: int, side: int) -> float:
        now, then = photo.looks[colour], looks[side]
        return (
            math.dist(now, then) if len(then) == len(now) else OTHER_SIDE * (photo.colour_names[colour] != names[side])
        )

    return min((0, 1), key=lambda first: sum(unlikeness(each, each ^ first) for each in range(len(photo.looks))))


def _onto(places_mm: Array, board: Board, other: Board) -> Array:
    """Boards differ, so a place keeps its distance from the lines, and not from the middle."""
    own, others = (
        [0, *(ring.radius_mm for ring in each.rings), each.edge_mm, 2 * each.edge_mm] for each in (board, other)
    )
    radii_mm = np.linalg.norm(places_mm, axis=-1, keepdims=True) + 1e-6
    return np.asarray(places_mm * np.interp(radii_mm, own, others) / radii_mm)


def _plan(picture: Picture, board: Board, drawn: Board) -> Picture:
    small, across_mm = shrunk(picture, 2 * PLAN_SIDE_PX), np.linspace(-1, 1, PLAN_SIDE_PX) * drawn.edge_mm
    places_mm = _onto(np.stack(np.meshgrid(across_mm, across_mm), -1), drawn, board)
    return sample(small, board.camera.resized(size_of(small)).project(places_mm, DISC_HEIGHT_MM / 2))
