"""The seven figures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from vision.balls.events import CUSHION, RED, WHITE, YELLOW
from vision.events import Contact

SAME_INSTANT_S = 0.0005


class Figure(StrEnum):
    FROG = "frog"
    RED_FIRST = "red_first"
    DIRECT = "direct"
    ONE_CUSHION = "one_cushion"
    TWO_CUSHIONS = "two_cushions"
    THREE_CUSHIONS = "three_cushions"
    CUSHION_FIRST = "cushion_first"

    @property
    def english(self) -> str:
        return self.replace("_", " ").title()


DUTCH_NAMES = {
    Figure.FROG: ("Kikker",),
    Figure.RED_FIRST: ("Van rood", "Rood eerst"),
    Figure.DIRECT: ("Direct",),
    Figure.ONE_CUSHION: ("Eén band",),
    Figure.TWO_CUSHIONS: ("Twee banden",),
    Figure.THREE_CUSHIONS: ("Drie banden",),
    Figure.CUSHION_FIRST: ("Losse band", "Band eerst"),
}


@dataclass(frozen=True)
class Carom:
    """A shot in which yellow hit both other balls."""

    red_first: bool
    cushions: int  # yellow's, until it hit the second ball
    cushions_before_first_ball: int
    any_cushion: bool  # by any ball


HOLDS: dict[Figure, Callable[[Carom], bool]] = {
    Figure.FROG: lambda carom: not carom.any_cushion,
    Figure.RED_FIRST: lambda carom: carom.red_first,
    Figure.DIRECT: lambda carom: carom.cushions == 0,
    Figure.ONE_CUSHION: lambda carom: carom.cushions == 1,
    Figure.TWO_CUSHIONS: lambda carom: carom.cushions == 2,
    Figure.THREE_CUSHIONS: lambda carom: carom.cushions >= 3,
    Figure.CUSHION_FIRST: lambda carom: carom.cushions_before_first_ball >= 1,
}


def figures(contacts: Sequence[Contact], *, house_rules: bool = False) -> tuple[Figure, ...]:
    """All the figures that a shot with yellow fits."""
    carom = _carom(contacts, house_rules)
    return tuple(figure for figure in Figure if carom and HOLDS[figure](carom))


def _carom(contacts: Sequence[Contact], house_rules: bool) -> Carom | None:
    def yellow_touched(other: str) -> list[float]:
        return [contact.time_s for contact in contacts if contact.partner_of(YELLOW) == other]

    def before(times_s: list[float], moment_s: float) -> int:
        return sum(time_s < moment_s - SAME_INSTANT_S for time_s in times_s)

    if not (yellow_touched(RED) and yellow_touched(WHITE)):
        return None
    red_s, white_s = min(yellow_touched(RED)), min(yellow_touched(WHITE))
    first_s, second_s = sorted((red_s, white_s))
    all_cushions_s = [contact.time_s for contact in contacts if contact.other == CUSHION]
    return Carom(
        red_first=red_s <= white_s + SAME_INSTANT_S,
        cushions=before(yellow_touched(CUSHION), second_s),
        cushions_before_first_ball=before(yellow_touched(CUSHION), first_s),
        any_cushion=before(all_cushions_s, second_s if house_rules else float("inf")) > 0,
    )
