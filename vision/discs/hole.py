"""Looking into the hole. Empty, it can look just like a disc, so it is compared with itself."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from calibration.board.model import HOLE_DEPTH_MM, directions, full_turn
from vision.discs.episode import Snapshot
from vision.discs.flight import Track
from vision.discs.outline import DISC_HEIGHT_MM, DISC_RADIUS_MM, behind, colours, length
from vision.discs.palette import Palette

SUNK_TOP_MM = DISC_HEIGHT_MM - HOLE_DEPTH_MM
TOP_MM = np.vstack([radius_mm * directions(full_turn(16) + radius_mm) for radius_mm in (3, 6, 9, 11.5, 13.5)])
AROUND_MM = 34 * directions(full_turn(32))
LEAST_IN_SIGHT = 0.3
HOLE_STIRRED = 0.05  # of the wood's brightness
HOLE_FILLED = 0.15
AT_HOLE_MM = 40.0


@dataclass(frozen=True, eq=False)
class HoleView:
    """Colours are shares of the wood's brightness."""

    top: Array  # where the top of a sunk disc would be
    wood: Array
    light: float  # that brightness

    @classmethod
    def of(cls, snapshot: Snapshot) -> "HoleView":
        camera = snapshot.board.camera
        wood = np.median(colours(snapshot.frame, camera.project(AROUND_MM)), axis=0)
        luma = max(float(wood[0]), 8.0)
        return cls(colours(snapshot.frame, camera.project(TOP_MM, SUNK_TOP_MM)) / luma, wood / luma, luma)

    @property
    def contrast(self) -> Array:
        return np.asarray(np.median(self.top, axis=0) - self.wood)


def hole_change(before: Snapshot, after: Snapshot, discs_mm: Sequence[Array]) -> float:
    """How much the hole's look has changed, where no disc that lay or lies near it is in the way."""
    camera = after.board.camera
    seen_mm = camera.locate(camera.project(TOP_MM, SUNK_TOP_MM))
    in_sight = np.ones(len(TOP_MM), bool)
    for place_mm in discs_mm:
        in_sight &= ~behind(camera, place_mm, DISC_RADIUS_MM + 3, DISC_HEIGHT_MM, seen_mm)
    if in_sight.mean() < LEAST_IN_SIGHT:
        return 0.0
    then, now = HoleView.of(before), HoleView.of(after)
    return float(np.percentile(length((now.top - now.wood) - (then.top - then.wood))[in_sight], 70))


@dataclass(frozen=True, eq=False)
class Sinking:
    track: Track
    colour: int
    is_sure: bool


def find_sinking(missing: list[Track], now: Snapshot, change: float, palette: Palette) -> Sinking | None:
    """Which of the discs that are nowhere on the surface is in the hole, if any."""
    hole = HoleView.of(now)
    looks_like = palette.guess(hole.contrast)

    def clues(track: Track) -> float:
        has_arrived = bool(track.sightings) and length(track.places_mm[-1]) < AT_HOLE_MM
        suits = None in (track.colour, looks_like) or track.colour == looks_like
        return float(1.5 * has_arrived + (change > HOLE_STIRRED) + (change > HOLE_FILLED) + 0.5 * suits)

    best = max(missing, key=lambda track: (clues(track), -length(track.places_mm[-1])), default=None)
    if best is None or clues(best) < 2 or (clues(best) == 2 and change > HOLE_FILLED):
        return None
    seen = palette.learn(hole.contrast, hole.wood) if change > HOLE_FILLED or not palette.contrasts else looks_like
    return Sinking(best, (best.colour or 0) if seen is None else seen, is_sure=clues(best) > 2)
