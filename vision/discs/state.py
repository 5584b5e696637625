"""The discs that lie on the board, under names that last."""

import itertools
import math
from collections.abc import Iterable

import numpy as np

from calibration.arrays import Array, Mask
from calibration.board.model import Board
from vision.discs.changes import COVERED, Changes, RestingDisc
from vision.discs.colours import DiscColours
from vision.discs.events import Disc, Flick
from vision.discs.margins import measured_disc
from vision.discs.outline import DISC_RADIUS_MM, length
from vision.discs.plan import RADII_MM, PlanView, cell_of, grown
from vision.discs.sides import FAINT_CONTRAST, OTHER_SIDE
from vision.discs.spotting import DiscSpot, Snapshot, find_spots
from vision.events import Point
from vision.motion.slides import best_pairs

CLEAR = 0.95  # a chance
SHADOW_MM = 10.0
NUDGE_MM = 40.0  # a disc that a hand has moved less than this is still the same disc


class BoardState:
    def __init__(self) -> None:
        self.palette = DiscColours()
        self.resting: list[RestingDisc] = []
        self.cells: Mask = np.zeros(RADII_MM.shape, bool)  # of all the discs, with their shadows
        self.has_been_played_on = False
        self.shots = 0
        self._last_origin_mm: Point | None = None  # of a sure flick whose disc was also seen at rest
        self._blemishes: list[DiscSpot] = []
        self._spare_names = (f"found{n}" for n in itertools.count())

    @property
    def has_discs_in_play(self) -> bool:
        return any(old.is_in_play for old in self.resting)

    def cells_of(self, resting: Iterable[RestingDisc], *, shadows: bool = True) -> Mask:
        mask = np.zeros(RADII_MM.shape, bool)
        for old in resting:
            mask.ravel()[old.cells] = True
        return grown(mask, SHADOW_MM) if shadows else mask

    def take_up(self, first: Snapshot, view: PlanView) -> None:
        """From a first picture. If no disc is clear, they are likelier knots, numerals or lamps in the varnish."""
        hidden = self._still_under_hands(first)
        found = find_spots(first, [old.spot.place_mm for old in hidden])
        spots = [spot for spot in found if not first.hands[cell_of(spot.place_mm)]]
        has_clear_disc = any(spot.chance > CLEAR and length(spot.contrast) > FAINT_CONTRAST for spot in spots)
        if not (self.has_been_played_on or has_clear_disc):
            self._blemishes += spots
        self._last_origin_mm = None  # another view may have the board turned
        discs = [spot for spot in spots if not self._is_blemish(spot)]
        missing = [old for old in self.resting if old not in hidden]
        self._replace(hidden, self.recognised(discs, missing, first.board), view)

    def after_flick(
        self, flick: Flick, changes: Changes, landed: list[tuple[Disc, DiscSpot]], view: PlanView, board: Board
    ) -> None:
        self.shots += 1
        self._replace(changes.kept, landed, view)
        self.has_been_played_on |= not flick.is_unsure
        was_seen_at_rest = any(old.is_ready for old in changes.gone) or flick.disc in flick.resting_mm
        if was_seen_at_rest and not flick.is_unsure:
            if flick.quadrant is not None:  # the hand may have hidden the disc while it lay ready
                self.palette.learn([], has_second=self._is_at_another_seat(np.array(flick.origin_mm), board))
            self._last_origin_mm = flick.origin_mm

    def after_handling(self, changes: Changes, board: Board, view: PlanView) -> None:
        spots = [spot for spot in changes.new if spot.is_likely] + [spot for _, spot in changes.shifted]
        missing = changes.gone + [old for old, _ in changes.shifted]
        self._replace(changes.kept, self.recognised(spots, missing, board), view, by_hand=True)

    def _still_under_hands(self, first: Snapshot) -> list[RestingDisc]:
        """None if any other has left, since play has then gone on unseen."""
        lying = [old for old in self.resting if not old.is_ready]
        hidden = [old for old in lying if old.share_in(first.hands) > COVERED]
        is_as_left = all(old in hidden or first.chance_near(old.spot.place_mm, DISC_RADIUS_MM) for old in lying)
        return hidden if is_as_left else []

    def _is_blemish(self, spot: DiscSpot) -> bool:
        near = (each for each in self._blemishes if length(spot.place_mm - each.place_mm) < DISC_RADIUS_MM)
        return any(spot.shade.apart_from(each.shade) < OTHER_SIDE for each in near)

    def could_be_disc(self, spot: DiscSpot) -> bool:
        return self.palette.could_be_at_rest(spot.shade) and not self._is_blemish(spot)

    def recognised(
        self, spots: list[DiscSpot], missing: list[RestingDisc], board: Board
    ) -> list[tuple[Disc, DiscSpot]]:
        """Names for discs that were not seen to arrive. One near where another went missing is that disc."""
        has_second = any(self._is_at_another_seat(spot.place_mm, board) for spot in spots)
        sides = self.palette.learn([spot.shade for spot in spots], has_second=has_second)
        pairs = best_pairs(
            [
                [
                    (old.disc.colour == side) * NUDGE_MM / (1 + length(old.spot.place_mm - spot.place_mm))
                    for old in missing
                ]
                for spot, side in zip(spots, sides, strict=True)
            ]
        )
        return [
            (
                missing[pairs[n]].seen_again(spot, board)
                if n in pairs
                else measured_disc(next(self._spare_names), sides[n], spot.outline, board),
                spot,
            )
            for n, spot in enumerate(spots)
        ]

    def _is_at_another_seat(self, place_mm: Array, board: Board) -> bool:
        """Than the last flick's. What starts from the line there is the other side's."""
        if self._last_origin_mm is None or math.dist(self._last_origin_mm, place_mm) < 2 * NUDGE_MM:
            return False
        now, then = (board.quadrant_at(math.degrees(math.atan2(y, x))) for x, y in (place_mm, self._last_origin_mm))
        return now != then and bool(length(place_mm) > board.starting_line.radius_mm - 2 * DISC_RADIUS_MM)

    def _replace(
        self, kept: list[RestingDisc], landed: list[tuple[Disc, DiscSpot]], view: PlanView, *, by_hand: bool = False
    ) -> None:
        known = {old.disc.id for old in self.resting if not old.by_hand}
        self.resting = kept + [
            RestingDisc.at(d, spot, view, by_hand=by_hand and d.id not in known) for d, spot in landed
        ]
        self.cells = self.cells_of(self.resting)
