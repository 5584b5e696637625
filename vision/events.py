"""What vision reports of any game. Plain values, so that the rules can import them."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

from messages import Text

if TYPE_CHECKING:
    from calibration.camera import Camera

Point: TypeAlias = tuple[float, float]  # millimetres from the middle of the playing surface


@dataclass(frozen=True)
class Contact:
    time_s: float
    sigma_s: float
    piece: str
    other: str  # another piece, or a fixed part such as "cushion" or "peg"
    place_mm: Point = (0.0, 0.0)  # of `piece`'s centre

    def partner_of(self, piece: str) -> str | None:
        """What that piece touched here, or None if it took no part."""
        return {self.piece: self.other, self.other: self.piece}.get(piece)


@dataclass(frozen=True)
class Trail:
    """Where one piece went, for drawing. A piece that lay still has one point."""

    piece: str
    times_s: tuple[float, ...]
    points_mm: tuple[Point, ...]


@dataclass(frozen=True, kw_only=True)
class Event:
    """Something that happened on the surface, such as a shot."""

    start_s: float
    end_s: float


@dataclass(frozen=True, kw_only=True)
class Shot(Event):
    contacts: tuple[Contact, ...] = ()  # in time order
    trails: tuple[Trail, ...] = ()
    start_seen: bool = True
    end_seen: bool = True
    is_unsure: bool = False  # it may as well have been a hand's work
    follows_break: bool = False  # play may have gone unseen since the last shot
    camera: "Camera | None" = field(default=None, compare=False, repr=False)  # as it then stood, for drawing

    @property
    def resting_mm(self) -> dict[str, Point]:
        """Where each piece on the surface came to rest."""
        return {trail.piece: trail.points_mm[-1] for trail in self.trails if trail.points_mm and self.end_seen}


@dataclass(frozen=True)
class Notice:
    """A warning about the footage or the match."""

    kind: str
    time_s: float | None
    text: Text
