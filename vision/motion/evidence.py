"""What was seen of an episode on a crokinole board, for its stories to explain."""

import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

from calibration.arrays import Array
from vision.motion.slides import FRAME_S, HALF_THE_BOARD, SMEAR_MM, Observation, Slide, Smear, closeness

FINGERS_MM = 35.0  # how far a hand reaches beyond what shows of it
MOST_SLIDING = 6  # among more smears than this, some line up by chance
REMEMBERED = 24  # smears
COASTING_BY_A_HAND = 0.25  # of a surprise: fingers seldom keep a course, and a disc may slide where an arm just was


class Piece(NamedTuple):
    """A disc at rest."""

    name: str
    colour: int
    place_mm: complex
    chance: float = 1.0  # that it is a disc
    is_ready: bool = False  # to be shot
    stirred_s: float | None = None  # when it first looked different
    suits_other: float = 0.0  # how well its look suits the other colour


@dataclass(frozen=True, eq=False)
class Evidence:
    seen: Sequence[Observation]
    suits: Mapping[Smear, Sequence[float]]  # how well each smear suits either colour
    vividness: Mapping[Smear, float]  # up to 1, for one that can hardly be noise
    hands_mm: Array  # as recognised beforehand
    gone: Sequence[Piece]
    new: Sequence[Piece]
    sunk_odds: Sequence[float]  # by colour, and by the look of the hole alone
    line_mm: float
    edge_mm: float
    touching_mm: float  # between two discs' centres
    colours_met: int = 2

    def within_reach(self, place_mm: complex, until_s: float = math.inf) -> float:
        """How well a hand could have been at this place."""
        gaps_mm = (gap_mm for time_s, gap_mm in self._cover_gaps_mm(place_mm) if time_s <= until_s)
        return closeness(min(gaps_mm, default=math.inf), FINGERS_MM)

    def covered_afterwards(self, slide: Slide) -> float:
        """How well a hand could have come to where this disc was seen to stop, having been elsewhere until then."""
        if abs(slide.places_mm[-1]) < self.touching_mm:  # a hand that comes to the hole comes for a twenty
            return 0.0
        end_mm = slide.places_mm[-1] + slide.run_out_mm
        arrival = self.within_reach(end_mm) - self.within_reach(end_mm, slide.times_s[-1])
        return slide.was_seen * arrival * closeness(abs(slide.run_out_mm), FINGERS_MM)

    def is_close(self, one: Piece, other: Piece) -> bool:
        """Whether these may be one disc that has hardly moved."""
        return one.colour == other.colour and abs(one.place_mm - other.place_mm) < self.touching_mm / 2

    @cached_property
    def _cover_gaps_mm(self) -> Callable[[complex], list[tuple[float, float]]]:
        """By time. Most stories ask about the same places."""
        seen = self.seen
        return cache(lambda place_mm: [(now.time_s, now.cover_gap_mm(place_mm)) for now in seen])

    @cached_property
    def is_blocked(self) -> bool:
        """Whether someone passed before the board, or stood there."""
        return any(len(now.cover_mm) > HALF_THE_BOARD for now in self.seen)

    @cached_property
    def hole_free(self) -> float:
        """The chance that no disc has come to lean over the hole."""
        return math.prod(1 - each.chance for each in self.new if abs(each.place_mm) < self.touching_mm - SMEAR_MM)

    @cached_property
    def standing(self) -> set[Smear]:
        """Those that were there already, such as a disc that has stopped or a glint on a peg."""
        found: set[Smear] = set()
        lately_mm: deque[complex] = deque(maxlen=REMEMBERED)
        for now in self.seen:
            found |= {each for each in now.smears if any(abs(each.place_mm - old) < SMEAR_MM / 2 for old in lately_mm)}
            lately_mm.extend(each.place_mm for each in now.smears)
        return found

    @cached_property
    def surprises(self) -> dict[Smear, float]:
        """If it were no disc. Fingers and their shadows are common, and a smear that stays put counts once."""
        found: dict[Smear, float] = {}
        for now in self.seen:
            for smear in now.smears:
                if all(abs(smear.place_mm - other.place_mm) > SMEAR_MM for other in list(found)[-REMEMBERED:]):
                    clear = 1 - closeness(now.cover_gap_mm(smear.place_mm), FINGERS_MM)
                    found[smear] = self.vividness[smear] * max(clear, COASTING_BY_A_HAND * (smear in self.coasting))
        return found

    @cached_property
    def coasting(self) -> set[Smear]:
        """Those that are where two earlier ones foretold."""
        found = set()
        smeared = [now for now in self.seen if 0 < len(now.smears) <= MOST_SLIDING]
        for early, then, now in zip(smeared, smeared[1:], smeared[2:], strict=False):
            onwards = (now.time_s - then.time_s) / (then.time_s - early.time_s)
            for first, second, third in product(early.smears, then.smears, now.smears):
                step_mm = (second.place_mm - first.place_mm) * onwards
                if abs(second.place_mm + step_mm - third.place_mm) < min(abs(step_mm) / 3 - SMEAR_MM / 5, SMEAR_MM):
                    found.add(third)
        return found

    @cached_property
    def reach(self) -> dict[Piece, float]:
        """For each disc as it left or came. A hand is near one that lies ready, and a leaner needs none to fall."""
        gone = {each: self.within_reach(each.place_mm, (each.stirred_s or math.inf) + FRAME_S) for each in self.gone}
        leaning = {each: 1.0 for each in self.gone if each.is_ready or abs(each.place_mm) < self.touching_mm / 2}
        return gone | leaning | {each: self.within_reach(each.place_mm) for each in self.new}
