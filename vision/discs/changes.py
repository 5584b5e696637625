"""The discs at rest, and what has changed since they were last seen so."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from calibration.arrays import Array, Mask
from calibration.board.model import Board
from vision.discs.events import Disc
from vision.discs.margins import measured_disc
from vision.discs.outline import DISC_RADIUS_MM, fit_outline, length
from vision.discs.plan import PlanView, grown
from vision.discs.sides import FAINT_CONTRAST, tint
from vision.discs.spotting import POSSIBLE, DiscSpot, Snapshot, find_spots, spot_at
from vision.events import Point

UNMOVED_MM = 0.4
SAME_DISC_MM = 6.0
KNOWN_TO_MM = 3.0  # a disc's place, beside another or on a board that has been turned
PLACED_WITHIN_MM = 70.0  # of the starting line
COVERED = 0.2  # of its cells
IN_SHADOW = 0.35  # of the wood's brightness
SAME_EDGE = 0.55  # of what its outline had
OTHER_TINT = 0.25  # as far from its own as this, it is another disc
POORER = 2.0  # times the error of an earlier measure


@dataclass(frozen=True, eq=False)
class RestingDisc:
    disc: Disc
    spot: DiscSpot
    cells: Array  # of the plan, as flat indices
    by_hand: bool = False  # it was put there, rather than shot

    @classmethod
    def at(cls, disc: Disc, spot: DiscSpot, view: PlanView, *, by_hand: bool = False) -> "RestingDisc":
        return cls(disc, spot, np.flatnonzero(view.footprint(spot.place_mm, 0)), by_hand)

    @property
    def is_in_play(self) -> bool:
        return self.disc.inside_mm[2] > 0

    @property
    def is_ready(self) -> bool:
        """To be shot."""
        return self.disc.inside_mm[2] <= PLACED_WITHIN_MM * self.by_hand

    def moved_to(self, spot: DiscSpot, board: Board) -> Disc:
        return measured_disc(self.disc.id, self.disc.colour, spot.outline, board)

    def seen_again(self, spot: DiscSpot, board: Board) -> Disc:
        """With nothing known to have moved it. In a poor light a pale disc's outline strays by millimetres."""
        old, new = self.disc, self.moved_to(spot, board)
        is_poorer = new.sigma_mm > POORER * old.sigma_mm and math.dist(old.place_mm, new.place_mm) < DISC_RADIUS_MM
        return replace(old, pixel=new.pixel) if is_poorer else new

    def share_in(self, mask: Mask) -> float:
        return float(np.count_nonzero(mask.ravel()[self.cells]) / len(self.cells))


@dataclass(frozen=True, eq=False)
class Changes:
    kept: list[RestingDisc]  # where they were, or under a hand
    shifted: list[tuple[RestingDisc, DiscSpot]]  # by a few millimetres
    gone: list[RestingDisc]
    new: list[DiscSpot]
    found: tuple[RestingDisc, ...] = ()  # there before, though not known; they are among the others

    @property
    def is_turn_of_board(self) -> bool:
        """Several discs have gone round the hole by one angle, and none elsewhere. The round rim does not show that."""
        was = np.array([complex(*old.spot.place_mm) for old in (*self.gone, *(old for old, _ in self.shifted))])
        now = np.array([complex(*spot.place_mm) for spot in (*self.new, *(spot for _, spot in self.shifted))])
        if not (self.gone and now.size):
            return False
        nearest = now[np.abs(was[:, None] - now).argmin(1)]
        turned = was * np.exp(1j * np.angle(np.vdot(was, nearest)))
        return bool(np.abs(nearest - turned).max() < KNOWN_TO_MM and (np.abs(turned - was) > KNOWN_TO_MM).sum() > 1)

    def lying_before(self, moved: Collection[str]) -> list[RestingDisc]:
        """Before a shot that moved these discs. Any others that are gone were lifted, or lay ready."""
        return [*self.kept, *(old for old, _ in self.shifted), *(old for old in self.gone if old.disc.id in moved)]

    def after_launch_from(self, origin_mm: Point) -> "Changes":
        """A disc that lay ready there was the one shot, though a fingertip in its place may look just like it."""
        staying = (*self.kept, *(old for old, _ in self.shifted))
        shot = [old for old in staying if old.is_ready and math.dist(old.disc.place_mm, origin_mm) < 2 * DISC_RADIUS_MM]
        kept, shifted = (
            [old for old in self.kept if old not in shot],
            [each for each in self.shifted if each[0] not in shot],
        )
        return replace(self, kept=kept, shifted=shifted, gone=self.gone + shot)


def changes_in(now: Snapshot, known: list[RestingDisc], cover: Mask, disturbed: Mask) -> Changes:
    """`disturbed` has the cells on or near which anything has moved since the discs were known."""
    left: dict[RestingDisc, DiscSpot] = {}
    for old in known:
        is_seen = now.chance_near(old.spot.place_mm, DISC_RADIUS_MM / 2) >= POSSIBLE
        is_covered, is_disturbed = old.share_in(cover) > COVERED, old.share_in(disturbed) > 0
        if is_seen:
            is_trusted = is_covered or not is_disturbed
        else:
            is_trusted = is_covered and not old.is_ready and not (is_disturbed and _has_left(now, old, known))
        if is_trusted:
            left[old] = old.spot
        elif _is_same_disc(old.spot, spot := spot_at(now, old.spot.place_mm), is_seen):
            left[old] = spot if is_seen else old.spot
    kept = [old for old, spot in left.items() if length(spot.place_mm - old.spot.place_mm) < UNMOVED_MM]
    return Changes(
        kept,
        [(old, spot) for old, spot in left.items() if old not in kept],
        [old for old in known if old not in left],
        find_spots(now, [spot.place_mm for spot in left.values()], POSSIBLE),
    )


def has_slid(spot: DiscSpot, earlier: Snapshot, found_before: list[DiscSpot]) -> bool:
    """Since a look a moment ago. A faint outline trembles, so one that was found here before has not."""
    if any(length(spot.place_mm - other.place_mm) < SAME_DISC_MM for other in found_before):
        return False
    then = fit_outline(earlier.frame, earlier.board.camera, spot.place_mm, spot.light)
    was_there = then.edged.sum() >= SAME_EDGE * spot.outline.edged.sum()
    return not (was_there and length(then.place_mm - spot.place_mm) < SAME_DISC_MM / 2)


def _has_left(now: Snapshot, old: RestingDisc, known: list[RestingDisc]) -> bool:
    """Its place is taken by another, or bare. A shadow, or a few discs together, make as large a change as a hand."""
    arrived = find_spots(now, [each.spot.place_mm for each in known])
    if any(length(each.place_mm - old.spot.place_mm) < 2 * DISC_RADIUS_MM - KNOWN_TO_MM for each in arrived):
        return True
    spot = spot_at(now, old.spot.place_mm)
    is_wood = bool(length(spot.shade.disc - old.spot.shade.wood) < FAINT_CONTRAST)
    return is_wood and not old.share_in(grown(now.hands, DISC_RADIUS_MM))


def _is_same_disc(old: DiscSpot, new: DiscSpot, is_seen: bool) -> bool:
    """A shadow changes a pale disc's colour and leaves it where it was. One that the finder misses must look alike."""
    change, has_edge = (
        length(new.contrast - old.contrast),
        new.outline.edged.sum() > SAME_EDGE * old.outline.edged.sum(),
    )
    moved_mm = length(new.place_mm - old.place_mm)
    if is_seen and moved_mm < (SAME_DISC_MM / 3 if change < IN_SHADOW else UNMOVED_MM):
        return True
    is_alike = (
        length(tint(new.contrast) - tint(old.contrast)) < OTHER_TINT if is_seen else change < length(old.contrast) / 2
    )
    within_mm = SAME_DISC_MM if is_seen else SAME_DISC_MM / 2  # an outline finds edges in figured wood too
    return bool(moved_mm < within_mm and is_alike and has_edge)
