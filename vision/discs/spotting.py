"""Finding the discs that lie still in one frame, by their outlines, which show even for wood on wood."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array, Mask
from calibration.board.model import (
    HOLE_DEPTH_MM,
    HOLE_RADIUS_MM,
    PEG_HEIGHT_MM,
    PEG_RADIUS_MM,
    STARTING_LINE_MM,
    Board,
    directions,
    full_turn,
)
from calibration.camera import Camera
from vision.discs.outline import (
    DISC_HEIGHT_MM,
    DISC_RADIUS_MM,
    WAYS,
    Outline,
    behind,
    colours,
    fit_outline,
    length,
    outline_heights_mm,
    pixel_sizes_mm,
)
from vision.discs.plan import PLACES_MM, RADII_MM, cell_of, colour_at
from vision.frames import Frame

PROBE_WAYS = directions(full_turn(12))
PROBE_SPAN_MM = 3.5
TOP_FACE_MM = np.vstack([radius_mm * directions(full_turn(12) + radius_mm) for radius_mm in (4, 7.5, 11)])
MOST_CANDIDATES = 90
LEAST_PROMISE = 0.3
LEAST_PROMISE_AT_RIM = 0.62
LEAST_OVERHANG_MM = 10.0  # what seems nearer to the edge than this lies in the ditch
IN_HOLE_MM = 5.5  # a disc as near to the middle as this has dropped in
LEAST_IN_SIGHT = 0.45  # of an outline, past pegs and other discs
SURE_COVER = 0.77  # of the outline in sight
SUSPECT_COVER = 0.08
PLAINER_THAN_SKIN = 0.03  # touching discs at the rim look like a hand from afar
LEAST_ON_WOOD = 0.45
RADIUS_RANGE_MM = (13.8, 17.8)


@dataclass(frozen=True, eq=False)
class Spot:
    """Something with a disc's outline. Colours are shares of the wood's brightness."""

    camera: Camera
    outline: Outline
    top: Array
    wood: Array
    mottle: float  # how much the top's colour varies

    @property
    def place_mm(self) -> Array:
        return self.outline.place_mm

    @property
    def contrast(self) -> Array:
        return np.asarray(self.top - self.wood)

    @property
    def evidence(self) -> Array:
        """In each direction: 1 for an edge, and half for a mere change of colour, as against the disc's own shadow."""
        differs = length(self.outline.beyond - self.top) > max(0.12, 0.4 * float(length(self.contrast)))
        return np.asarray(np.maximum(self.outline.edged, 0.5 * differs))

    @property
    def on_wood(self) -> Mask:
        """In each direction, whether there is wood beside it, in light or in shadow."""
        light = np.clip(self.outline.beyond[:, :1], 0.6, 1.3)
        return np.asarray(length(self.outline.beyond - light * self.wood) < 0.1 + 0.12 * length(self.contrast))

    @property
    def is_sharp(self) -> bool:
        """Whether its outline alone is proof of a disc."""
        return bool(self.evidence.mean() >= SURE_COVER)

    @property
    def is_faint(self) -> bool:
        return bool(length(self.contrast) < 0.1)

    @property
    def is_plausible(self) -> bool:
        """Of a disc's size, and plainer than fingers or numerals, though a highlight stands out on a dark disc."""
        smallest_mm, largest_mm = RADIUS_RANGE_MM
        is_plain = self.mottle < 0.08 + 0.35 * float(length(self.contrast))
        return is_plain and smallest_mm < self.outline.radius_mm < largest_mm


def find_spots(
    frame: Frame,
    board: Board,
    wood: Array,
    where: Mask | bool = True,
    known_mm: Sequence[Array] = (),
    least_cover: float = SURE_COVER,
    hands: Mask | None = None,
    colours_in_play: Sequence[Array] = (),
) -> list[Spot]:
    """The discs that stand on these cells of the plan, besides those that are known and any in the hole."""
    furthest_mm = board.edge_mm - LEAST_OVERHANG_MM
    places_mm = _candidates(frame, board.camera, wood, PLACES_MM[where & (furthest_mm > RADII_MM)])
    spots = [spot_at(frame, board.camera, wood, place_mm) for place_mm in places_mm]
    spots = [spot for spot in spots if spot.is_plausible and length(spot.place_mm) < furthest_mm]
    # The hole, or a disc in it, also fits a disc that leans on its lip, but not as well.
    sunk = max((spot.outline.edged.sum() for spot in spots if _is_in_hole(board.camera, spot.place_mm)), default=0)
    spots = [spot for spot in spots if length(spot.place_mm) > HOLE_RADIUS_MM or spot.outline.edged.sum() > sunk]
    suspect = np.array([_is_suspect(spot, board, hands, colours_in_play) for spot in spots])
    return _best_apart(spots, suspect, board, known_mm, least_cover) if spots else []


def _is_suspect(spot: Spot, board: Board, hands: Mask | None, colours_in_play: Sequence[Array]) -> bool:
    """Logos and the ditch crowd the rim, the hole is a disc's size, and grain can mimic a disc of its own colour."""
    top_mm = spot.camera.locate(spot.camera.project(spot.place_mm, DISC_HEIGHT_MM))
    return bool(
        length(spot.place_mm) > board.starting_line.radius_mm - 10
        or length(top_mm) < HOLE_RADIUS_MM * 0.6
        or (spot.is_faint and not any(spot.contrast @ known > known @ known / 2 for known in colours_in_play))
        or (hands is not None and hands[cell_of(spot.place_mm)] and spot.mottle > PLAINER_THAN_SKIN)
    )


def _best_apart(
    spots: list[Spot], suspect: Mask, board: Board, known_mm: Sequence[Array], least_cover: float
) -> list[Spot]:
    """Takes the clearest first. Where discs touch there need be no edge, and no edge may count for two discs."""
    camera = board.camera
    points_mm = np.array([spot.outline.points_mm for spot in spots])
    places_mm = np.array([spot.place_mm for spot in spots])
    middles_mm = camera.locate(camera.project(places_mm, DISC_HEIGHT_MM / 2))
    evidence = np.array([spot.evidence for spot in spots])
    on_wood = np.array([spot.on_wood for spot in spots])
    contrast = np.array([spot.outline.contrast for spot in spots])
    merit = (evidence * contrast / (contrast + 0.1)).mean(1)
    edged = np.array([spot.outline.edged for spot in spots])
    in_sight = length(points_mm) > HOLE_RADIUS_MM + np.maximum(2.5, pixel_sizes_mm(camera, np.zeros(2), WAYS))
    for peg_mm in board.pegs_mm:
        in_sight &= ~behind(camera, np.array(peg_mm), PEG_RADIUS_MM + 2, PEG_HEIGHT_MM, points_mm)

    def make_room(place_mm: Array) -> None:
        in_sight[behind(camera, place_mm, DISC_RADIUS_MM + 2, DISC_HEIGHT_MM, points_mm)] = False
        merit[behind(camera, place_mm, 0.6 * DISC_RADIUS_MM, DISC_HEIGHT_MM, middles_mm)] = 0
        merit[length(places_mm - place_mm) < 1.7 * DISC_RADIUS_MM] = 0

    for place_mm in known_mm:
        make_room(place_mm)
    found: list[Spot] = []
    while True:
        cover, sharp, wooden = ((x * in_sight).sum(1) / (in_sight.sum(1) + 1e-6) for x in (evidence, edged, on_wood))
        likely = np.where(suspect, sharp - SUSPECT_COVER, cover) >= least_cover
        likely &= (in_sight.mean(1) >= LEAST_IN_SIGHT) & (wooden >= LEAST_ON_WOOD)
        if not (merit * likely).any():
            return found
        found.append(spots[int((merit * likely).argmax())])
        make_room(found[-1].place_mm)


def spot_at(frame: Frame, camera: Camera, wood: Array, place_mm: Array) -> Spot:
    here = colour_at(wood, place_mm)
    luma = max(float(here[0]), 8.0)
    outline = fit_outline(frame, camera, place_mm, luma)
    face = colours(frame, camera.project(outline.place_mm + TOP_FACE_MM, DISC_HEIGHT_MM)) / luma
    top = np.sort(face, axis=0)[len(face) // 2]
    return Spot(camera, outline, top, here / luma, float(np.sort(length(face - top))[3 * len(face) // 4]))


def _is_in_hole(camera: Camera, place_mm: Array) -> bool:
    """A sunk disc lies lower than the others, which makes it seem nearer to the camera."""
    seems_mm = camera.locate(camera.project((0, 0), DISC_HEIGHT_MM - HOLE_DEPTH_MM), DISC_HEIGHT_MM)
    along = np.clip(place_mm @ seems_mm / (seems_mm @ seems_mm + 1e-6), 0, 1)
    return bool(length(place_mm - along * seems_mm) < IN_HOLE_MM and length(place_mm) < HOLE_RADIUS_MM)


def _candidates(frame: Frame, camera: Camera, wood: Array, places_mm: Array) -> list[Array]:
    """Places where the colour changes all round a disc's outline."""
    if not len(places_mm):
        return []
    spans_mm = np.maximum(PROBE_SPAN_MM, 1.5 * pixel_sizes_mm(camera, np.zeros(2), PROBE_WAYS))[:, None]
    heights_mm = outline_heights_mm(camera, places_mm, PROBE_WAYS)
    inner, outer = (
        colours(frame, camera.project(places_mm[:, None] + (DISC_RADIUS_MM + side * spans_mm) * PROBE_WAYS, heights_mm))
        for side in (-1, 1)
    )
    contrast = length(outer - inner) / np.maximum(colour_at(wood, places_mm)[0, :, None], 8)
    promise = (contrast / (contrast + 0.1)).mean(1)
    # At the rim, the surface's own edge gives every place some promise.
    worthy = promise > np.where(length(places_mm) > STARTING_LINE_MM - 8, LEAST_PROMISE_AT_RIM, LEAST_PROMISE)
    places_mm, promise = places_mm[worthy], promise[worthy]
    found: list[Array] = []
    while len(found) < MOST_CANDIDATES and promise.any():
        found.append(places_mm[promise.argmax()])
        promise[length(places_mm - found[-1]) < 0.6 * DISC_RADIUS_MM] = 0
    return found
