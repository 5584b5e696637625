"""What may have happened on the table."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from itertools import takewhile
from typing import TypeAlias

from calibration.arrays import Array

MOST_STORIES = 40
RAREST = 1e-4
SAME_PASS_S = 0.5


class Kind(IntEnum):
    STRIKE = auto()  # `other` is a ball that was still rolling, if any
    BALL = auto()  # `other` is the other ball
    CUSHION = auto()  # `other` is the side
    HAND = auto()
    ROLLING = auto()  # already, when the footage began
    JOLT = auto()  # a change of course that nothing explains
    CUT = auto()  # in the footage


@dataclass(frozen=True, slots=True)
class Incident:
    """Two are equal if the same thing happened, whenever and wherever that was."""

    kind: Kind
    ball: int = -1
    other: int = -1
    time_s: float = field(default=0.0, compare=False)
    sigma_s: float = field(default=0.0, compare=False)
    place_mm: complex = field(default=0j, compare=False)

    @property
    def balls(self) -> tuple[int, ...]:
        return (self.ball, self.other) if self.kind is Kind.BALL else (self.ball,)


Plot: TypeAlias = tuple[Incident, ...]  # in time order


@dataclass(frozen=True, eq=False)
class History:
    """How a hypothesis came about. Stories that differ only in the past share one, and are followed as one."""

    pasts: dict[Plot, float] = field(default_factory=lambda: {(): 1.0})  # with their shares
    recent: Plot = ()  # still being timed
    held: frozenset[int] = frozenset()  # balls that are in a hand
    cause: Incident | None = None  # the last thing that set balls moving
    cut_s: float = -math.inf

    def timed(self, times_s: Array, variances: Array) -> "History":
        """With the times that are now known for the latest incidents, last first."""
        recent = list(self.recent)
        for n, time_s, variance in zip(range(len(recent))[::-1], times_s.tolist(), variances.tolist(), strict=False):
            each = recent[n]
            recent[n] = Incident(each.kind, each.ball, each.other, time_s, max(variance, 0) ** 0.5, each.place_mm)
        return History(self.pasts, tuple(recent), self.held, self.cause, self.cut_s)

    def settled(self, count: int) -> "History":
        """With so many of the recent incidents taken as past."""
        pasts = {past + self.recent[:count]: share for past, share in self.pasts.items()}
        return History(pasts, self.recent[count:], self.held, self.cause, self.cut_s)

    def followed_by(self, incidents: Plot) -> "History":
        cause = next((each for each in incidents if each.kind is Kind.STRIKE), self.cause)
        return History(self.pasts, self.recent + incidents, self.held, cause, self.cut_s)

    def having_missed(self, contact: Incident) -> "History":
        """With an earlier contact in its place, unless that was already told."""

        def amended(past: Plot) -> Plot:
            is_told = any(each == contact and each.time_s > contact.time_s - SAME_PASS_S for each in past)
            place = sum(each.time_s < contact.time_s for each in past)
            return past if is_told else (*past[:place], contact, *past[place:])

        settled = self.settled(len(self.recent))
        return replace(settled, pasts=likeliest((amended(past), share) for past, share in settled.pasts.items()))

    def upset_by(self, incident: Incident) -> "History":
        held = self.held | {incident.ball} if incident.kind is Kind.HAND else self.held
        cause = self.cause if incident.kind is Kind.JOLT else incident
        cut_s = incident.time_s if incident.kind is Kind.CUT else self.cut_s
        return History(self.followed_by((incident,)).settled(len(self.recent) + 1).pasts, (), held, cause, cut_s)


def pooled(histories: Sequence[History], shares: Sequence[float]) -> History:
    """Of histories that differ only in their pasts, likeliest first."""
    first = histories[0]
    if all(each.pasts is first.pasts for each in histories):
        return first
    pasts = ((past, share * own) for each, share in zip(histories, shares, strict=True) for past, own in each.pasts.items())
    return History(likeliest(pasts), first.recent, first.held, first.cause, first.cut_s)


def likeliest(plots: Iterable[tuple[Plot, float]], most: int = MOST_STORIES) -> dict[Plot, float]:
    """Likeliest first. One that is left out gives its share to the one that begins most like it."""
    shares: dict[Plot, float] = {}
    for plot, share in sorted(plots, key=lambda each: -each[1]):
        shares[plot] = shares.get(plot, 0) + share
    ranked = sorted(shares.items(), key=lambda each: -each[1])
    kept = {plot: share for plot, share in ranked[:most] if share > RAREST}
    for plot, share in ranked[len(kept) :]:
        if share > RAREST:
            kept[max(kept, key=lambda other: shared_start(plot, other))] += share
    return dict(sorted(kept.items(), key=lambda each: -each[1]))


def shared_start(one: Plot, other: Plot) -> int:
    return sum(takewhile(bool, map(Incident.__eq__, one, other)))
