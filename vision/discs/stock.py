"""The discs that lie on the board, under names that last."""

from typing import TypeVar

import numpy as np

from calibration.arrays import Mask
from calibration.board.model import Board
from vision.discs.census import Resting
from vision.discs.events import Disc
from vision.discs.margins import measured_disc
from vision.discs.outline import length
from vision.discs.palette import Palette
from vision.discs.plan import RADII_MM, PlanView, grown
from vision.discs.spotting import Spot

SHADOW_MM = 10.0
NUDGE_MM = 40.0  # a disc that a hand has moved less than this is still the same disc

Name = TypeVar("Name", str, int)


class Stock:
    def __init__(self) -> None:
        self.palette = Palette()
        self.resting: list[Resting] = []
        self.cells: Mask = np.zeros(RADII_MM.shape, bool)  # of all the discs, with their shadows
        self._named = 0

    @property
    def next_name(self) -> str:
        return f"disc{self._named}"

    def take_name(self) -> str:
        self._named += 1
        return f"disc{self._named - 1}"

    def cells_of(self, resting: list[Resting], *, shadows: bool = True) -> Mask:
        mask = np.zeros(RADII_MM.shape, bool)
        for old in resting:
            mask.ravel()[old.cells] = True
        return grown(mask, SHADOW_MM) if shadows else mask

    def recognised(self, spots: list[Spot], missing: list[Resting], board: Board) -> list[tuple[Disc, Spot]]:
        """Names for discs that were not seen to arrive. One near where another went missing is that disc."""
        sides = self.palette.learn_together([spot.contrast for spot in spots], [spot.wood for spot in spots])
        pairs = [
            (float(length(old.spot.place_mm - spot.place_mm)), n, old.disc.id)
            for n, spot in enumerate(spots)
            for old in missing
            if old.disc.colour == sides[n]
        ]
        names = nearest_first([pair for pair in pairs if pair[0] < NUDGE_MM])
        return [
            (measured_disc(names.get(n) or self.take_name(), sides[n], spot.outline, board), spot)
            for n, spot in enumerate(spots)
        ]

    def replace(
        self, kept: list[Resting], landed: list[tuple[Disc, Spot]], view: PlanView, *, by_hand: bool = False
    ) -> None:
        known = {old.disc.id for old in self.resting if not old.by_hand}
        self.resting = kept + [Resting.at(d, spot, view, by_hand=by_hand and d.id not in known) for d, spot in landed]
        self.cells = self.cells_of(self.resting)


def nearest_first(pairs: list[tuple[float, int, Name]]) -> dict[int, Name]:
    """From (distance, index, name), each index and each name at most once."""
    names: dict[int, Name] = {}
    for _, index, name in sorted(pairs):
        if index not in names and name not in names.values():
            names[index] = name
    return names
