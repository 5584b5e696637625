"""A carom shot as the camera saw it."""

from dataclasses import dataclass

from vision.events import Contact, Shot

WHITE, YELLOW, RED = BALLS = ("white", "yellow", "red")
CUSHION = "cushion"


@dataclass(frozen=True)
class NearMiss:
    time_s: float
    piece: str
    other: str
    gap_mm: float
    sigma_mm: float


@dataclass(frozen=True)
class Doubt:
    """Another reading of the contacts that the pictures allow."""

    text: str
    extra: tuple[Contact, ...] = ()
    without: tuple[Contact, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Stroke(Shot):
    cue_ball: str
    near_misses: tuple[NearMiss, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    unclear: str | None = None  # why no reading of this shot can be trusted
    left_table: tuple[str, ...] = ()
    moved_by_hand: tuple[str, ...] = ()
    still_rolling: tuple[str, ...] = ()  # at the strike
