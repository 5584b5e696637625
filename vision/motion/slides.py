"""How discs slide. Places are complex numbers, in millimetres."""

import cmath
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

import numpy as np
from lap import lapjv

from calibration.arrays import Array

BRAKING_MM_S2 = 600.0  # on a well-waxed board
SMEAR_MM = 10.0  # how far a smear's middle may be from its disc's
UNSEEN_MM = 90.0  # how far a disc goes between two frames, if nothing more is known
LEAST_TURN = 0.15  # in radians
FRAME_S = 0.04
HALF_THE_BOARD = 2500  # points of cover, which is more than any arms give
EITHER = 1.0, 1.0


def closeness(miss: float, scale: float) -> float:
    """1 for no miss. It falls slowly, since a disc may have met something that nobody saw."""
    return float((1 + (max(miss, 0) / scale) ** 2) ** -1.5)


def dot(one: complex, other: complex) -> float:
    return (one * other.conjugate()).real


@dataclass(frozen=True, eq=False)
class Smear:
    """Something of a disc's size that was not there at rest."""

    place_mm: complex
    contrast: Array  # that it would have with the wood, if it were one disc without blur


@dataclass(frozen=True, eq=False)
class Observation:
    time_s: float
    smears: Sequence[Smear]
    cover_mm: Array  # where something too large for a disc is, or was a moment ago

    def cover_gap_mm(self, place_mm: complex) -> float:
        return float(np.abs(self.cover_mm - place_mm).min(initial=np.inf))

    def repeats(self, earlier: "Observation") -> bool:
        moves_mm = [abs(now.place_mm - then.place_mm) for now, then in zip(self.smears, earlier.smears, strict=False)]
        return 0 < len(self.smears) == len(earlier.smears) and max(moves_mm) < SMEAR_MM / 20


class Meeting(NamedTuple):
    """Where a disc meets something round, or comes nearest to it."""

    gap_mm: float
    time_s: float
    sigma_s: float
    place_mm: complex


@dataclass(eq=False)
class Slide:
    """One disc, from the last moment at which it was known to be at rest."""

    name: str
    colour: int
    times_s: list[float]
    places_mm: list[complex]
    velocities: list[complex] = field(default_factory=lambda: [0j])  # on the way to each place
    suits: list[Sequence[float]] = field(default_factory=lambda: [EITHER])  # how well each smear suits each colour
    push: complex = 0j  # the way in which it was struck, if it was
    missed: int = 0  # frames since it was last seen

    @property
    def was_seen(self) -> bool:
        """Away from where it lay. A shadow, or the disc that hits it, makes a smear there too."""
        return abs(self.places_mm[-1] - self.places_mm[0]) > 2 * SMEAR_MM

    @property
    def run_out_mm(self) -> complex:
        """How much further it would go if it met nothing."""
        velocity = max(self.velocities[-2:], key=abs)
        return velocity * abs(velocity) / (2 * BRAKING_MM_S2)

    def extend(self, time_s: float, place_mm: complex, suits: Sequence[float] = EITHER) -> None:
        self.suits.append(suits)
        self.velocities.append((place_mm - self.places_mm[-1]) / max(time_s - self.times_s[-1], 1e-3))
        self.times_s.append(time_s)
        self.places_mm.append(place_mm)
        self.missed = 0

    def going_on_as(self, other: "Slide", time_s: float) -> "Slide":
        """From this time, even if it seemed to lie still for longer: the other may have taken its place."""
        own, theirs = (max(bisect(each.times_s, time_s), 1) for each in (self, other))
        times_s = [min(each, time_s) for each in self.times_s[:own]]
        slide = Slide(
            self.name, self.colour, times_s, self.places_mm[:own], self.velocities[:own], self.suits[:own], self.push
        )
        for n in range(theirs, len(other.times_s)):
            slide.extend(other.times_s[n], other.places_mm[n], other.suits[n])
        return slide

    def expected(self, time_s: float, edge_mm: float) -> tuple[complex, float]:
        """A place and its spread. Beyond the edge it waits, since it may come back."""
        step_mm = self.velocities[-1] * min(time_s - self.times_s[-1], 3 * FRAME_S)
        place_mm = self.places_mm[-1] + step_mm
        spread_mm = SMEAR_MM + abs(step_mm) / 2 if self.velocities[0] or self.was_seen else UNSEEN_MM
        return place_mm * min(edge_mm / (abs(place_mm) + 1e-6), 1), spread_mm

    def ending_near(self, place_mm: complex) -> float:
        run_mm, aim_mm = self.run_out_mm, place_mm - self.places_mm[-1]
        miss_mm = abs(aim_mm - run_mm * min(max(dot(aim_mm, run_mm) / (abs(run_mm) ** 2 + 1e-6), 0), 1))
        return self._ending(miss_mm, abs(aim_mm))

    def ending_beyond(self, edge_mm: float) -> float:
        last_mm, run_mm = self.places_mm[-1], self.run_out_mm
        if self.push and not self.was_seen:  # it has all the way to go unseen, however near the edge is behind it
            return self._ending(_way_to_edge_mm(last_mm, self.push, edge_mm), 0)
        short_mm = edge_mm - max(abs(last_mm), abs(last_mm + run_mm))
        return self._ending(short_mm, _way_to_edge_mm(last_mm, run_mm or last_mm, edge_mm))

    def _ending(self, miss_mm: float, unseen_mm: float) -> float:
        if not self.was_seen:
            return closeness(miss_mm, 2 * UNSEEN_MM)
        spread_mm = 2 * SMEAR_MM + min(abs(self.run_out_mm) / 4, UNSEEN_MM)
        return closeness(miss_mm, spread_mm) * closeness(
            unseen_mm, 2 * UNSEEN_MM + 3 * FRAME_S * abs(self.velocities[-1])
        )

    def meetings(self, centre_mm: complex, reach_mm: float) -> Iterator[Meeting]:
        """One for each step. A step that holds a contact cuts the corner, so the earlier course is tried as well."""
        unseen_s = FRAME_S * (1 + self.missed)  # it goes on when it is lost from sight
        spans_s = [*np.diff(self.times_s).tolist(), unseen_s]
        for n, span_s in enumerate(spans_s):
            tried = (self._meeting(n, course, span_s, centre_mm, reach_mm) for course in self.velocities[n : n + 2])
            yield min(tried, key=lambda each: each.gap_mm)

    def bounces(self, pegs_mm: Sequence[complex], reach_mm: float) -> list[Meeting]:
        """The turns in its path that a peg explains."""
        found: dict[complex, Meeting] = {}
        for n, peg_mm in product(range(len(self.times_s) - 1), pegs_mm):
            coming, span_s = self.velocities[n], self.times_s[n + 1] - self.times_s[n]
            meeting = self._meeting(n, coming, span_s, peg_mm, reach_mm)
            push, outwards = self.velocities[n : n + 3][-1] - coming, meeting.place_mm - peg_mm
            is_turned = abs((push / (coming + 1e-6)).imag) > LEAST_TURN or dot(coming, coming + push) < 0
            is_pushed = dot(push, outwards) > abs(push) * abs(outwards) / 2
            if meeting.gap_mm < SMEAR_MM / 2 < abs(coming) * span_s and is_turned and is_pushed:
                found.setdefault(peg_mm, meeting)
        return list(found.values())

    def rebound_s(self, edge_mm: float) -> float | None:
        """When it ran off the surface, if it came back. One that merely spins back never reaches the edge."""
        radii_mm = np.abs(self.places_mm)
        for n in range(1, len(radii_mm) - 1):
            span_s = self.times_s[n + 1] - self.times_s[n]
            out_mm = dot(self.velocities[n], self.places_mm[n]) / max(radii_mm[n], 1) * span_s
            had_time = out_mm > max(2 * (edge_mm - SMEAR_MM) - radii_mm[n] - radii_mm[n + 1], 0)
            is_at_rim = radii_mm[n : n + 2].min() > max(edge_mm - UNSEEN_MM, radii_mm[:n].min() + 2 * SMEAR_MM)
            if had_time and is_at_rim and radii_mm[n + 1 :].min() < min(radii_mm[n + 1], edge_mm) - 1.5 * SMEAR_MM:
                return self.times_s[n] + span_s / 2
        return None

    def _meeting(self, n: int, velocity: complex, span_s: float, centre_mm: complex, reach_mm: float) -> Meeting:
        speed_mm_s = abs(velocity) + 1e-6
        aim_mm = (centre_mm - self.places_mm[n]) * velocity.conjugate() / speed_mm_s
        gone_mm = min(max(aim_mm.real - max(reach_mm**2 - aim_mm.imag**2, 0) ** 0.5, 0), speed_mm_s * span_s)
        place_mm = self.places_mm[n] + velocity * gone_mm / speed_mm_s
        gap_mm = round(max(abs(centre_mm - place_mm) - reach_mm, 0), 3)
        return Meeting(gap_mm, self.times_s[n] + gone_mm / speed_mm_s, min(span_s, FRAME_S) / 3, place_mm)


def _way_to_edge_mm(place_mm: complex, course: complex, edge_mm: float) -> float:
    aim_mm = place_mm * cmath.rect(1, -cmath.phase(course))
    return float(max(edge_mm**2 - aim_mm.imag**2, 0) ** 0.5 - aim_mm.real)


def best_pairs(gains: Sequence[Sequence[float]]) -> dict[int, int]:
    """Columns by row, for the greatest product of gains. A pair that gains nothing is left out."""
    logs = np.log(np.maximum(np.atleast_2d(gains), 1))
    columns = lapjv(-logs, extend_cost=True)[1].tolist() if logs.any() else []
    return {row: column for row, column in enumerate(columns) if column >= 0 and logs[row, column]}
