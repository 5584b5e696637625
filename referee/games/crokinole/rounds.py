"""A round: how it stands, when it is over, and what it gives."""

from dataclasses import dataclass

from messages import Message
from referee.games.crokinole.calls import Pair, added
from referee.games.crokinole.options import is_tournament
from referee.match.setup import Setup
from referee.surfaces.crokinole.discs import TWENTY, ScoredDisc
from vision.discs.events import Flick

DISCS_A_SIDE = 12
TOURNAMENT_SINGLES_DISCS = 8
LAST_SHOTS = 4


@dataclass(frozen=True)
class Round:
    points: Pair  # before the difference is taken
    awarded: Pair
    twenties: Pair
    starting_side: int
    end_s: float
    partial: bool  # not all of it was seen


@dataclass
class OpenRound:
    """The round that is being played. Seats go clockwise, and a seat's side is its number's parity."""

    setup: Setup
    first_seat: int = 0
    turns: int = 0
    shots: Pair = (0, 0)
    twenties: Pair = (0, 0)
    lying: tuple[ScoredDisc, ...] = ()
    partial: bool = False
    amendment: Pair = (0, 0)  # by which totals that the players typed differed from the board

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return (self.first_seat + self.turns) % len(self.setup.players)

    def side_due_after(self, shots: int) -> int:
        """Once this round is shot out, the next seat starts the next."""
        beyond = shots - sum(self.discs_left)
        return (self.seat + shots if beyond < 0 or self.partial else self.first_seat + 1 + beyond) % 2

    @property
    def discs_a_side(self) -> int:
        return TOURNAMENT_SINGLES_DISCS if is_tournament(self.setup) and not self.setup.in_teams else DISCS_A_SIDE

    @property
    def discs_left(self) -> Pair:
        return max(self.discs_a_side - self.shots[0], 0), max(self.discs_a_side - self.shots[1], 0)

    @property
    def points(self) -> Pair:
        first, second = (sum(disc.value for disc in self.lying if disc.side == side) for side in (0, 1))
        first, second = added((first + TWENTY * self.twenties[0], second + TWENTY * self.twenties[1]), self.amendment)
        return max(first, 0), max(second, 0)

    def set_points(self, points: Pair) -> None:
        """Later shots add to these, and take from them."""
        self.amendment = (0, 0)
        self.amendment = points[0] - self.points[0], points[1] - self.points[1]

    @property
    def is_shot_out(self) -> bool:
        """A skipped turn is a shot that was missed. But two are likelier a misread colour, or swapped turns."""
        missed = (self.turns - sum(self.shots)) % 2 if self.setup.edition > 2 and not self.partial else 0
        return sum(self.shots) + missed >= 2 * self.discs_a_side

    @property
    def may_be_complete(self) -> bool:
        """Though the count says otherwise."""
        return self.partial or self.shots == (TOURNAMENT_SINGLES_DISCS, TOURNAMENT_SINGLES_DISCS)

    def is_ended_by_sweep(self, last: Flick) -> bool:
        """Lifting a disc or two may be the players' own ruling, if they were just played or the round is young."""
        if len({disc.side for disc in self.lying}) == 2 or len(self.lying) > 2:
            return True
        were_played = {lying.disc.id for lying in self.lying} <= {last.disc, *last.moved}
        is_ruling = sum(self.shots) < self.discs_a_side or (were_played and sum(self.discs_left) > 2)
        return bool(self.lying) and (self.may_be_complete or not is_ruling)

    def was_swept_before(self, live: set[str]) -> bool:
        """These discs are found after a break. A few missed shots could have cleared only one or two of the others."""
        lying = {each.disc.id for each in self.lying}
        return len(live) < len(lying) and not live & lying and (len(lying) > 2 or sum(self.discs_left) <= LAST_SHOTS)

    def goes_on_with(self, flick: Flick) -> bool:
        """Whether this shot is played among the same discs. One alone may just have been forgotten."""
        still_there = {disc.id for disc in flick.before} & {lying.disc.id for lying in self.lying}
        return len(still_there) > max(1, len(self.lying) // 2)

    def count(self, side: int, twenties: Pair, lying: tuple[ScoredDisc, ...]) -> None:
        self.turns += 1
        self.shots = added(self.shots, (1 - side, side))
        self.twenties = added(self.twenties, twenties)
        self.lying = lying

    def skip_turn(self, *, was_played: bool) -> None:
        if was_played:
            self.count(self.seat % 2, (0, 0), self.lying)
        else:
            self.turns += 1

    def miscount(self) -> Message | None:
        """Says so if it ends after the wrong number of shots."""
        if sum(self.shots) == 2 * self.discs_a_side:
            return None
        code = "round.like_tournament" if self.may_be_complete and not self.setup.in_teams else "round.miscount"
        return Message(code, shots=sum(self.shots), due=2 * self.discs_a_side)

    def finished(self, time_s: float) -> Round:
        first, second = self.points
        if is_tournament(self.setup):
            lead = (first > second) - (first < second)
            awarded = 1 + lead, 1 - lead
        else:
            awarded = max(first - second, 0), max(second - first, 0)
        # Totals that were typed may be too low to hold them all.
        twenties = min(self.twenties[0], first // TWENTY), min(self.twenties[1], second // TWENTY)
        return Round(self.points, awarded, twenties, self.first_seat % 2, time_s, self.partial)
