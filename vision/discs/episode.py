"""A stretch of time in which something moves on the board: a shot, or hands tidying up."""

import math
from dataclasses import dataclass, field

from calibration.arrays import Mask
from vision.discs.changes import RestingDisc
from vision.discs.spotting import DiscSpot, Snapshot
from vision.motion.slides import HALF_THE_BOARD, SMEAR_MM, Observation

AT_REST_S = 0.16
REBOUND_S = 0.1  # more, for a disc to come back from the ditch
RIM_FROM_MM = 220.0  # from here a hard shot reaches the ditch within a frame
AT_REST_MM = 3.0
SEEN_TO_STOP_S = 0.08
LONGEST_S = 12.0  # a long shot at an eighth of its speed
MORE_COVER = 1.2
PASSING_S = 1.5  # for someone to walk past the camera
FIDGET_S = 0.6
FIDGET_MM = 30.0  # what stirs this near to a hand is fingers, or their shadow


@dataclass
class Episode:
    before: Snapshot
    cover_before: Mask
    disturbed_before: Mask  # since all last came to rest. Elsewhere a disc still lies, though the finder may miss it
    seen: list[Observation] = field(default_factory=list)
    stirred_s: dict[str, float] = field(default_factory=dict)  # when each resting disc first looked different
    vacated: set[RestingDisc] = field(default_factory=set)  # whose places were then seen bare, whatever covers them now
    spots: list[DiscSpot] = field(default_factory=list)  # that were new when it last seemed to be over
    moving_until_s: float = 0.0
    patience_s: float = AT_REST_S
    _ends_at_rim: bool = False
    _fidgeting_until_s: float = 0.0
    _resting_mm: list[complex] = field(default_factory=list)

    def add(self, now: Observation, stirred: list[str]) -> None:
        self.stirred_s.update(dict.fromkeys(stirred, now.time_s))
        # Each place is compared with where it was first seen, since a slow disc hardly moves between frames.
        places_mm = (smear.place_mm for smear in now.smears)
        least_mm = SMEAR_MM if self.is_at_rest else AT_REST_MM  # a shadow shifts a smear a little
        arrived_mm = [each for each in places_mm if all(abs(each - old) > least_mm for old in self._resting_mm)]
        if stirred or not self.seen or any(now.cover_gap_mm(each) > FIDGET_MM for each in arrived_mm):
            self.moving_until_s = now.time_s
            self._ends_at_rim = any(abs(each) > RIM_FROM_MM for each in arrived_mm)
        if arrived_mm:
            self._fidgeting_until_s = now.time_s
        self._resting_mm = [*self._resting_mm[-24:], *arrived_mm]
        self.seen.append(now)

    @property
    def is_at_rest(self) -> bool:
        return bool(self.seen) and self.seen[-1].time_s - self.moving_until_s >= SEEN_TO_STOP_S

    @property
    def has_disc_under_way(self) -> bool:
        return bool(self.seen[-1].smears) and self.moving_until_s == self.seen[-1].time_s

    @property
    def is_in_clear_view(self) -> bool:
        """Whether hands cover hardly more now than at any time since all came to rest."""
        return len(self.seen[-1].cover_mm) <= MORE_COVER * self._least_cover

    @property
    def ends_out_of_sight(self) -> bool:
        """Whether someone has stood before the board ever since all came to rest."""
        return self._least_cover > HALF_THE_BOARD

    @property
    def _least_cover(self) -> float:
        at_rest = (each for each in self.seen if each.time_s >= self.moving_until_s + SEEN_TO_STOP_S)
        return min((len(each.cover_mm) for each in at_rest), default=math.inf)

    @property
    def is_over(self) -> bool:
        now_s = self.seen[-1].time_s
        # What stirs at a hand may be a flick that is just beginning.
        patience_s = self.patience_s + (FIDGET_S if now_s - self._fidgeting_until_s < SEEN_TO_STOP_S else 0)
        patience_s += REBOUND_S * self._ends_at_rim + PASSING_S * self.ends_out_of_sight
        return now_s - self.moving_until_s >= patience_s or self.is_overdue

    @property
    def is_overdue(self) -> bool:
        return self.seen[-1].time_s - self.seen[0].time_s > LONGEST_S
