"""Libre's corner zones, in which both other balls may stay for only two shots."""

from dataclasses import dataclass
from enum import StrEnum

from referee.match.setup import Option, Setup
from vision.balls.events import Stroke
from vision.events import Point

CORNER_ZONES = Option("corner_zones", "switch", "option.corner_zones")
LARGE_ZONES = Option("large_zones", "switch", "option.large_zones")


class Zone(StrEnum):
    ENTREE = "entree"
    DEDANS = "dedans"  # one of them must leave in the next shot


@dataclass(frozen=True)
class Zones:
    """The triangles that are cut off so far from each corner."""

    along_mm: float  # on the long cushion
    across_mm: float

    @classmethod
    def of(cls, setup: Setup) -> "Zones | None":
        return cls(575.0, 287.5) if setup.has(LARGE_ZONES) else cls(170.0, 170.0) if setup.has(CORNER_ZONES) else None

    def have_stayed(self, stroke: Stroke) -> bool:
        """Whether both other balls lay in one zone throughout."""
        return self._share_one(stroke, stroke.cue_ball, slice(None))

    def after(self, stroke: Stroke, next_cue_ball: str, *, scored: bool) -> Zone | None:
        if scored and self.have_stayed(stroke):
            return Zone.DEDANS
        return Zone.ENTREE if self._share_one(stroke, next_cue_ball, slice(-1, None)) else None

    def _corner(self, place_mm: Point, half_mm: Point) -> tuple[bool, bool] | None:
        (x, y), (half_x, half_y) = place_mm, half_mm
        is_inside = (half_x - abs(x)) / self.along_mm + (half_y - abs(y)) / self.across_mm <= 1
        return (x > 0, y > 0) if half_x and is_inside else None

    def _share_one(self, stroke: Stroke, cue_ball: str, when: slice) -> bool:
        others = [trail for trail in stroke.trails if trail.piece != cue_ball]
        corners = {self._corner(place_mm, stroke.half_mm) for trail in others for place_mm in trail.points_mm[when]}
        return len(others) == 2 and len(corners) == 1 and None not in corners
