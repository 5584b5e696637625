"""Whose turn it is, and when the turns run out."""

from dataclasses import dataclass, replace

from referee.match.entries import Shooter
from referee.match.setup import Setup

TURNS_ALONE = 30
TURNS_IN_TEAMS = 20


@dataclass(frozen=True)
class Turns:
    taken: tuple[int, ...]  # by side, counting the turn under way
    allowed: tuple[int, ...]
    starter: int | None = None
    last_side: int | None = None
    goes_on: bool = False
    swapped: frozenset[int] = frozenset()  # the teams whose second player takes the odd turns

    @classmethod
    def at_start(cls, setup: Setup) -> "Turns":
        sides = len(setup.sides)
        return cls((0,) * sides, (TURNS_IN_TEAMS if setup.in_teams else TURNS_ALONE,) * sides)

    @property
    def left(self) -> tuple[int, ...]:
        return tuple(max(allowed - taken, 0) for allowed, taken in zip(self.allowed, self.taken, strict=True))

    @property
    def next_side(self) -> int | None:
        """None once the match is over."""
        if self.last_side is None:
            return 0
        if self.goes_on:
            return self.last_side
        in_order = ((self.last_side + step + 1) % len(self.taken) for step in range(len(self.taken)))
        return next((side for side in in_order if self.left[side]), None)

    def may_shoot(self, side: int) -> bool:
        return self.next_side is not None and (self.left[side] > 0 or side == self.next_side)

    def _is_same_turn(self, side: int) -> bool:
        """Shots in a row are one turn, even where a correction has since turned one of them into a miss."""
        return side == self.last_side and (self.goes_on or self.next_side != side)

    def after_shot(self, side: int, *, scored: bool) -> "Turns":
        same_turn = self._is_same_turn(side)
        taken = tuple(count + (each == side and not same_turn) for each, count in enumerate(self.taken))
        starter = side if self.starter is None else self.starter
        return replace(self, taken=taken, starter=starter, last_side=side, goes_on=scored)

    def after_full_card(self, side: int) -> "Turns":
        """Each other side that did not start gets one final turn, within its limit."""
        allowed = tuple(
            min(limit, taken + (each not in (side, self.starter)))
            for each, (limit, taken) in enumerate(zip(self.allowed, self.taken, strict=True))
        )
        return replace(self, allowed=allowed, goes_on=False)

    def ended(self) -> "Turns":
        return replace(self, allowed=self.taken, goes_on=False)

    def with_partner(self, named: Shooter | None) -> "Turns":
        """As it was said who takes that side's latest turn."""
        if named is None or named.second_partner in (None, self._is_second(named.side)):
            return self
        return replace(self, swapped=self.swapped ^ {named.side})

    def player(self, setup: Setup, side: int) -> str:
        """Who takes this side's latest turn. Partners alternate."""
        return setup.players[side + 2 * (setup.in_teams and self._is_second(side))]

    def _is_second(self, side: int) -> bool:
        return self.taken[side] % 2 == (side in self.swapped)
