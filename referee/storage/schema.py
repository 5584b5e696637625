"""The stored form of what vision reports and of a calibration. These names, types and defaults are in users' files.

They stay as they are when vision's own classes change. A field may be added, with the default that earlier files imply.
"""

from dataclasses import dataclass
from typing import TypeAlias

from messages import Text

Pair: TypeAlias = tuple[float, float]
Triple: TypeAlias = tuple[float, float, float]


@dataclass
class Lens:
    size: tuple[int, int]
    focal_px: float
    centre_px: Pair
    bend: float = 0.0
    skew: Pair = (0.0, 0.0)


@dataclass
class Camera:
    lens: Lens
    rotation: Triple
    translation_mm: Triple


@dataclass
class Notice:
    kind: str
    time_s: float | None
    text: Text


@dataclass
class Contact:
    time_s: float
    sigma_s: float
    piece: str
    other: str
    place_mm: Pair = (0.0, 0.0)


@dataclass
class Trail:
    piece: str
    times_s: tuple[float, ...]
    points_mm: tuple[Pair, ...]


@dataclass
class Event:
    start_s: float
    end_s: float


@dataclass
class Shot(Event):
    contacts: tuple[Contact, ...] = ()
    trails: tuple[Trail, ...] = ()
    start_seen: bool = True
    end_seen: bool = True
    is_unsure: bool = False
    follows_break: bool = False
    camera: Camera | None = None


@dataclass
class NearMiss:
    time_s: float
    piece: str
    other: str
    gap_mm: float
    sigma_mm: float


@dataclass
class Story:
    likelihood: float
    text: Text
    time_s: float
    cue_ball: str
    contacts: tuple[Contact, ...] = ()
    moved_by_hand: tuple[str, ...] = ()
    still_rolling: tuple[str, ...] = ()


@dataclass
class Doubt:
    text: Text  # "doubt.passed" and "doubt.hidden" are now found only here, and must stay in the catalogues
    extra: tuple[Contact, ...] = ()
    without: tuple[Contact, ...] = ()


@dataclass(kw_only=True)
class Stroke(Shot):
    cue_ball: str
    near_misses: tuple[NearMiss, ...] = ()
    stories: tuple[Story, ...] = ()
    unclear: Text | None = None
    left_table: tuple[str, ...] = ()
    moved_by_hand: tuple[str, ...] = ()
    still_rolling: tuple[str, ...] = ()
    half_mm: Pair = (0.0, 0.0)
    doubts: tuple[Doubt, ...] | None = None  # formats 1 and 2 have these in place of stories


@dataclass
class Disc:
    id: str
    colour: int
    place_mm: Pair
    inside_mm: tuple[float, ...]
    reach_mm: float
    sigma_mm: float = 0.0
    in_hole: bool = False
    pixel: Pair = (0.0, 0.0)


@dataclass
class Rebound:
    disc: str
    time_s: float


@dataclass
class Flick(Shot):
    chance: float = 1.0
    disc: str = ""
    colour: int | None = None
    colour_names: tuple[str, ...] = ()
    origin_mm: Pair | None = None
    quadrant: int | None = None
    off_line_mm: float = 0.0
    before: tuple[Disc, ...] = ()
    after: tuple[Disc, ...] = ()
    moved: tuple[str, ...] = ()
    grazed: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    has_stray: bool = False
    rebounds: tuple[Rebound, ...] = ()
    hole_in_doubt: bool = False


@dataclass
class Found(Event):
    discs: tuple[Disc, ...]


@dataclass
class Sweep(Event):
    pass


@dataclass
class Table:
    camera: Camera
    length_mm: float
    cushion_mm: float = 50.0
    error_mm: float = 0.0
    aspect: float = 2.0
    give_mm: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
    is_confirmed: bool = True
    is_length_sure: bool = True


@dataclass
class BallColours:
    cloth: Triple
    balls: tuple[Triple, ...]
    is_picked: bool = False


@dataclass
class TableScene:
    table: Table
    palette: BallColours


@dataclass
class Ring:
    radius_mm: float
    error_mm: float = 0.0
    wobble_mm: tuple[float, ...] = (0.0,)


@dataclass
class Board:
    camera: Camera
    rings: tuple[Ring, ...]
    edge_mm: float = 330.2
    line_width_mm: float = 2.0
    pegs_mm: tuple[Pair, ...] = ()
    quadrant_lines_deg: tuple[float, ...] = ()
    error_mm: float = 0.0
    is_confirmed: bool = True


@dataclass
class BoardScene:
    board: Board
