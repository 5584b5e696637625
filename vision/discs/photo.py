"""The discs in one photo."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.arrays import Picture
from calibration.board.model import Board
from calibration.pictures import shrunk, size_of
from vision.detection.discs import LIKELY
from vision.discs.colours import Shade, colour_names
from vision.discs.events import Disc
from vision.discs.hole import hole_shade, sunk_odds
from vision.discs.margins import measured_disc, sunk_disc
from vision.discs.outline import DISC_RADIUS_MM, length
from vision.discs.plan import CELL_MM, RADII_MM, cell_of, grown
from vision.discs.sides import OTHER_SIDE, Sorting
from vision.discs.spotting import DiscSpot, Snapshot, find_spots
from vision.video.frames import Frame

FINEST_PX_PER_MM = 1.6  # more detail than this is only grain
POSSIBLE, SURE, CLEAR = 0.25, 0.7, 0.9  # chances
TWENTIES_RARER_BY = 0.1  # than in the drawn scenes: players take them out
NEW_COLOUR_ODDS, SAME_COLOUR_ODDS = 0.33, 2.0
SHOOTING_REACH_MM = 70.0  # a hand that is about to flick reaches this far inside the starting line


@dataclass(frozen=True)
class BoardPhoto:
    discs: tuple[Disc, ...]
    colour_names: tuple[str, ...]
    looks: tuple[tuple[float, ...], ...]  # by which each colour is known again in another photo
    unsure: frozenset[str]  # the ids of those that may be something else
    possible: tuple[Disc, ...]  # what was not counted, and may be a disc all the same
    are_sides_unsure: bool
    is_covered: bool  # by hands, so far that a disc could be hidden


def discs_in(picture: Picture, board: Board) -> BoardPhoto:
    px_per_mm = np.linalg.norm(board.camera.pixels_per_mm((0, 0)), 2)
    work = shrunk(picture, round(max(picture.shape) * FINEST_PX_PER_MM / px_per_mm))
    seen = Snapshot(Frame.from_picture(work), replace(board, camera=board.camera.resized(size_of(work))), is_photo=True)
    found = find_spots(seen, least=POSSIBLE)
    fingers = grown(seen.hands, DISC_RADIUS_MM)
    found = [
        spot
        for spot in _weighed_by_colour(found)
        if spot.chance >= (LIKELY if fingers[cell_of(spot.place_mm)] else POSSIBLE)
    ]
    spots = sorted((spot for spot in found if spot.is_likely), key=lambda spot: float(length(spot.place_mm)))
    sides = Sorting.of([spot.shade.look for spot in spots])
    shades = [
        Shade.among([spot.shade for spot, own in zip(spots, sides.of_each, strict=True) if own == side])
        for side in sorted(set(sides.of_each))
    ]
    discs = [measured_disc(f"disc{n}", sides.of_each[n], spot.outline, board) for n, spot in enumerate(spots)]
    unsure = frozenset(disc.id for disc, spot in zip(discs, spots, strict=True) if spot.chance < SURE)
    possible = [measured_disc("", 0, spot.outline, board) for spot in found if not spot.is_likely]

    hole = hole_shade(seen)
    hole_colour = sides.like(hole.look)
    # From straight above, many an empty hole looks just like a disc, so what else is known counts too.
    colour_odds = 1 if hole_colour is not None else NEW_COLOUR_ODDS ** max(len(sides.typical), 1)
    chance = _given(LIKELY, sunk_odds(seen) * TWENTIES_RARER_BY * colour_odds)
    if chance >= LIKELY:
        shades += [hole] * (hole_colour is None and len(shades) < 2)
        owner = min(range(len(shades)), key=lambda side: hole.apart_from(shades[side]))
        discs.insert(0, sunk_disc(f"disc{len(discs)}", owner if hole_colour is None else hole_colour, board))
    elif chance >= POSSIBLE:
        possible.append(sunk_disc("", 0, board))

    hands = seen.hands[board.starting_line.radius_mm - SHOOTING_REACH_MM > RADII_MM]
    is_covered = np.count_nonzero(hands) * CELL_MM**2 > (4 * DISC_RADIUS_MM) ** 2
    looks = tuple(tuple(each.round(3).tolist()) for each in sides.typical)
    return BoardPhoto(
        tuple(discs), colour_names(shades), looks, unsure, tuple(possible), sides.is_unsure, bool(is_covered)
    )


def _weighed_by_colour(spots: list[DiscSpot]) -> list[DiscSpot]:
    """A doubtful disc is likelier if it looks like a clear one. A knot or a fingertip seldom does."""
    clear = [spot.shade for spot in spots if spot.chance >= CLEAR]

    def weighed(spot: DiscSpot) -> DiscSpot:
        apart = min(map(spot.shade.apart_from, clear), default=np.inf)
        odds = NEW_COLOUR_ODDS + SAME_COLOUR_ODDS * np.exp(-((2 * apart / OTHER_SIDE) ** 2))
        return replace(spot, chance=_given(spot.chance, float(odds)))

    return [spot if spot.chance >= CLEAR else weighed(spot) for spot in spots]


def _given(chance: float, odds: float) -> float:
    return chance * odds / (chance * odds + 1.001 - chance)
