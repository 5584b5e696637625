"""A carom shot as the camera saw it."""

from dataclasses import dataclass

from messages import Message, Text
from vision.events import Contact, Point, Shot

WHITE, YELLOW, RED = BALLS = ("white", "yellow", "red")
CUSHION = "cushion"
SAME_SHOT_S = 3.0  # no other shot can have begun in so short a break


def named(piece: str) -> Message:
    return Message("name.a_cushion" if piece == CUSHION else f"name.{piece}")


@dataclass(frozen=True)
class NearMiss:
    time_s: float
    piece: str
    other: str
    gap_mm: float
    sigma_mm: float


@dataclass(frozen=True, kw_only=True)
class Story:
    """One account of a stroke that the pictures allow."""

    likelihood: float  # given that it was a stroke at all
    text: Text  # how it differs from the likeliest
    time_s: float  # and when
    cue_ball: str
    contacts: tuple[Contact, ...] = ()
    moved_by_hand: tuple[str, ...] = ()
    still_rolling: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Stroke(Shot):
    """Its own fields tell the likeliest story."""

    cue_ball: str
    near_misses: tuple[NearMiss, ...] = ()
    stories: tuple[Story, ...] = ()  # the others, likeliest first
    unclear: Text | None = None  # why no reading of this shot can be trusted
    left_table: tuple[str, ...] = ()
    moved_by_hand: tuple[str, ...] = ()
    still_rolling: tuple[str, ...] = ()  # at the strike
    half_mm: Point = (0.0, 0.0)  # the table's half length and half width

    def __hash__(self) -> int:
        return hash(self.start_s)  # quicker than going through every trail

    @property
    def likelihood(self) -> float:
        return 1 - sum(story.likelihood for story in self.stories)

    @property
    def resting_mm(self) -> dict[str, Point]:
        return {ball: place_mm for ball, place_mm in super().resting_mm.items() if ball not in self.left_table}

    def is_rest_of(self, earlier: "Stroke") -> bool:
        """The same balls roll on after a short break in the view."""
        return not (self.start_seen or earlier.end_seen) and self.start_s < earlier.end_s + SAME_SHOT_S
