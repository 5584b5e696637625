"""What may have happened on the table."""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from itertools import takewhile
from typing import NamedTuple, TypeAlias

from calibration.arrays import Array

MOST_STORIES = 24
RAREST = 1e-4
SAME_PASS_S = 0.5
SAME_TOUCH_S = 0.15  # spin needs this long to bring a ball back to what it has just left


class Kind(IntEnum):
    STRIKE = auto()  # `other` is a ball that was still rolling, if any
    BALL = auto()  # `other` is the other ball
    CUSHION = auto()  # `other` is the side
    HAND = auto()
    ROLLING = auto()  # already, when it was first seen
    JOLT = auto()  # a change of course that nothing explains
    CUT = auto()  # in the footage


CAUSES = {Kind.STRIKE, Kind.HAND, Kind.ROLLING, Kind.CUT}


@dataclass(frozen=True, slots=True)
class Incident:
    """Two are equal if the same thing happened, whenever and wherever that was."""

    kind: Kind
    ball: int = -1
    other: int = -1
    time_s: float = field(default=0.0, compare=False)
    sigma_s: float = field(default=0.0, compare=False)
    places_mm: Sequence[complex] = field(default=(0j, 0j), compare=False)  # of `ball`, and of `other`

    @property
    def balls(self) -> tuple[int, ...]:
        return (self.ball, self.other) if self.kind is Kind.BALL else (self.ball,)


Timeline: TypeAlias = tuple[Incident, ...]  # in time order


class Explanation(NamedTuple):
    """One story of a whole episode, which may hold several strokes or none."""

    likelihood: float
    timeline: Timeline
    key: str  # a letter for each incident, by which timelines are quickly compared

    @classmethod
    def of(cls, likelihood: float, timeline: Timeline) -> "Explanation":
        return cls(likelihood, timeline, "".join(chr(64 * each.kind + 8 * each.ball + each.other) for each in timeline))


@dataclass(frozen=True, eq=False)
class History:
    """How a hypothesis came about. Stories that differ only in the past share one, and are followed as one."""

    pasts: tuple[Explanation, ...] = (
        Explanation(1.0, (), ""),
    )  # whose likelihoods are their shares of this hypothesis
    recent: Timeline = ()  # still being timed
    held: frozenset[int] = frozenset()  # balls that are in a hand
    cause: Incident | None = None  # the last thing that set balls moving
    cut_s: float = -math.inf

    def timed(self, times_s: Array, variances: Array) -> "History":
        """With the times that are now known for the latest incidents, last first."""
        recent = list(self.recent)
        for n, time_s, variance in zip(range(len(recent))[::-1], times_s.tolist(), variances.tolist(), strict=False):
            each = recent[n]
            recent[n] = Incident(each.kind, each.ball, each.other, time_s, max(variance, 0) ** 0.5, each.places_mm)
        return History(self.pasts, tuple(recent), self.held, self.cause, self.cut_s)

    def settled(self, count: int) -> "History":
        """With so many of the recent incidents taken as past."""
        _, timeline, key = Explanation.of(1.0, self.recent[:count])
        pasts = tuple(Explanation(each.likelihood, each.timeline + timeline, each.key + key) for each in self.pasts)
        return History(pasts, self.recent[count:], self.held, self.cause, self.cut_s)

    def has_moved(self, ball: int) -> bool:
        return any(ball in each.balls for each in (*self.pasts[0].timeline, *self.recent))

    def is_repeated_by(self, incident: Incident) -> bool:
        """Whether it only goes on with the last contact of those balls."""
        last = next((each for each in reversed(self.recent) if not set(each.balls).isdisjoint(incident.balls)), None)
        return last is not None and last == incident and incident.time_s < last.time_s + SAME_TOUCH_S

    def followed_by(self, incident: Incident) -> "History":
        joins_shot = incident.kind is Kind.ROLLING and self.cause and self.cause.kind is Kind.STRIKE
        cause = incident if incident.kind in CAUSES and not joins_shot else self.cause
        held = self.held | {incident.ball} if incident.kind is Kind.HAND else self.held
        cut_s = incident.time_s if incident.kind is Kind.CUT else self.cut_s
        return History(self.pasts, (*self.recent, incident), held, cause, cut_s)

    def with_missed_contact(self, contact: Incident) -> "History":
        """With an earlier contact in its place, unless that was already told."""

        def amended(past: Timeline) -> Timeline:
            is_told = any(each == contact and each.time_s > contact.time_s - SAME_PASS_S for each in past)
            place = sum(each.time_s < contact.time_s for each in past)
            return past if is_told else (*past[:place], contact, *past[place:])

        settled = self.settled(len(self.recent))
        return replace(
            settled, pasts=likeliest(Explanation.of(each.likelihood, amended(each.timeline)) for each in settled.pasts)
        )

    def disturbed_by(self, incident: Incident) -> "History":
        """It is not timed further, and nor is what came before."""
        return self.followed_by(incident).settled(len(self.recent) + 1)


def pooled(histories: Sequence[History], shares: Sequence[float]) -> History:
    """Of histories that differ only in their pasts, likeliest first."""
    first = histories[0]
    if all(each.pasts is first.pasts for each in histories):
        return first
    pasts = (
        Explanation(share * past.likelihood, past.timeline, past.key)
        for each, share in zip(histories, shares, strict=True)
        for past in each.pasts
    )
    return replace(first, pasts=likeliest(pasts))


def likeliest(stories: Iterable[Explanation], most: int = MOST_STORIES) -> tuple[Explanation, ...]:
    """Likeliest first, each only once. One that is left out adds to the one that begins most like it."""
    timelines: dict[str, Timeline] = {}
    likelihoods: dict[str, float] = defaultdict(float)
    for likelihood, timeline, key in sorted(stories, key=lambda story: -story.likelihood):
        timelines.setdefault(key, timeline)
        likelihoods[key] += likelihood
    ranked = sorted((key for key in timelines if likelihoods[key] > RAREST), key=lambda key: -likelihoods[key])
    kept = sorted(ranked[:most])
    for key in ranked[most:]:
        place = bisect(kept, key)
        neighbours = kept[max(place - 1, 0) : place + 1]
        heir = max(neighbours, key=lambda other: sum(takewhile(bool, map(str.__eq__, key, other))))
        likelihoods[heir] += likelihoods[key]
    kept.sort(key=lambda key: -likelihoods[key])
    return tuple(Explanation(likelihoods[key], timelines[key], key) for key in kept)
