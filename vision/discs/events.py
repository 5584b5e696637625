"""What vision reports of crokinole. Plain values, so that the rules can import them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from vision.events import Event, Point, Shot

PEG = "peg"
SURE = 0.9  # the likelihood at which a flick, or a reading of it, is taken for fact


@dataclass(frozen=True, kw_only=True)
class Disc:
    """A disc at rest on the playing surface. Margins are measured at its bottom edge."""

    id: str
    colour: int  # 0 or 1, in the order in which the camera met them
    place_mm: Point
    inside_mm: tuple[float, ...]  # how far it is clear inside the 15, 10 and starting lines; negative if it is not
    reach_mm: float  # how far it reaches over the outer edge of the 15 line; negative if it falls short
    sigma_mm: float = 0.0  # the standard error of those margins
    in_hole: bool = False  # lying flat in it
    pixel: tuple[float, float] = (0.0, 0.0)  # of its middle


@dataclass(frozen=True)
class Rebound:
    """A disc came back from the ditch."""

    disc: str
    time_s: float


@dataclass(frozen=True, kw_only=True)
class Flick(Shot):
    """One shot, with the board as it really stood, dead discs included. A disc keeps its id until it is lifted."""

    chance: float = 1.0  # that it was a shot at all
    disc: str = ""  # the one that was shot
    colour: int | None = None  # None if it could not be made out
    colour_names: tuple[str, ...] = ()  # such as "red", as far as they are known
    origin_mm: Point | None = None
    quadrant: int | None = None  # where it started, anticlockwise; None unless that is clear
    off_line_mm: float = 0.0  # by how much it certainly did not touch the starting line
    before: tuple[Disc, ...] = ()
    after: tuple[Disc, ...] = ()  # with a disc in the hole only if this shot sank it
    moved: tuple[str, ...] = ()  # the discs of `before` that were struck
    grazed: tuple[str, ...] = ()  # those that may or may not have been: the shift is near the error of measurement
    hidden: tuple[str, ...] = ()  # those that were lost from sight on the surface
    has_stray: bool = False  # a disc slid by from nowhere, or it is unsure whose disc ended where
    rebounds: tuple[Rebound, ...] = ()
    hole_in_doubt: bool = False  # whether a disc sank is a guess

    @property
    def resting_mm(self) -> dict[str, Point]:
        return {disc.id: disc.place_mm for disc in self.after}

    def renamed(self, name: Callable[[str], str]) -> "Flick":
        return replace(
            self,
            disc=name(self.disc),
            before=tuple(replace(each, id=name(each.id)) for each in self.before),
            after=tuple(replace(each, id=name(each.id)) for each in self.after),
            moved=tuple(map(name, self.moved)),
            grazed=tuple(map(name, self.grazed)),
            hidden=tuple(map(name, self.hidden)),
            rebounds=tuple(replace(each, disc=name(each.disc)) for each in self.rebounds),
            trails=tuple(replace(each, piece=name(each.piece)) for each in self.trails),
            contacts=tuple(replace(each, piece=name(each.piece), other=name(each.other)) for each in self.contacts),
        )


@dataclass(frozen=True, kw_only=True)
class Found(Event):
    """These discs had been overlooked. They were lying there already, and nothing was seen to bring them."""

    discs: tuple[Disc, ...]


@dataclass(frozen=True, kw_only=True)
class Sweep(Event):
    """Hands took the last disc off the playing surface."""
