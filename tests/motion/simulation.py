"""Strokes and their sightings, from physics that is not the model's: side spin, soft cushions, a cloth with a nap."""

import cmath
import math
from dataclasses import dataclass, field
from itertools import combinations, compress

import numpy as np

from vision.balls.events import BALLS, CUSHION, Stroke
from vision.balls.strokes import strokes_in
from vision.events import Contact
from vision.motion.ranking import rank
from vision.motion.sightings import Sighting, Track
from vision.motion.state import Bed

HALF_MM, RADIUS_MM = np.array([1150.0, 575.0]), 30.75
TICK_S, STRIKE_S, LONGEST_S = 0.0005, 0.6, 6.0


@dataclass(frozen=True)
class View:
    rate_fps: float = 30.0
    sigma_mm: float = 0.6  # across the view
    depth: float = 1.0  # how many times longer the error is along it
    hidden: tuple[int, float, float] = (0, 0.0, 0.0)  # a ball, and from when to when
    mistakes: float = 0.0  # the share of sightings that are far out
    shows_cue: bool = True


@dataclass
class Simulation:
    """White is struck. Places and velocities are x + iy."""

    places_mm: list[complex]
    velocity: complex
    follow: float = 0.5  # 1 is a rolling ball's spin
    side: float = 0.0  # likewise
    braking_mm_s2: float = 110.0
    sliding_mm_s2: float = 1900.0
    cushion_rebound: float = 0.88
    half_mm: tuple[float, float] = tuple(HALF_MM.tolist())
    longest_s: float = LONGEST_S
    contacts: list[Contact] = field(default_factory=list)

    def __post_init__(self):
        self._at, self._velocities = list(self.places_mm), [self.velocity, 0j, 0j]
        self._rolls, self._sides = [self.follow * self.velocity, 0j, 0j], [self.side * abs(self.velocity), 0.0, 0.0]
        self.path, self.end_s = [list(self._at)], STRIKE_S
        while any(self._velocities + self._rolls) and self.end_s < self.longest_s:
            self.end_s += TICK_S
            for ball in range(3):
                if self._velocities[ball] or self._rolls[ball]:
                    self._roll(ball)
                    self._meet_cushions(ball)
            for pair in combinations(range(3), 2):
                self._meet(*pair)
            self.path.append(list(self._at))

    def tracks(self, view, random):
        times_s = np.arange(random.uniform(0, 1 / view.rate_fps), min(self.end_s + 0.4, LONGEST_S), 1 / view.rate_fps)
        ticks = np.clip((times_s - STRIKE_S) / TICK_S, 0, len(self.path) - 1).round().astype(int)
        sigmas_mm, tracks = view.sigma_mm * np.array([1, view.depth]), []
        for ball, path in enumerate(np.array(self.path)[ticks].T):
            points_mm = np.column_stack([path.real, path.imag])
            # The error of a place is the same whenever the ball is there.
            errors = 1.2 * np.sin(points_mm @ random.normal(0, 1 / 25, (2, 2)) + random.uniform(0, 7, 2))
            errors += random.normal(0, 0.3, errors.shape)
            errors += random.normal(0, 8, errors.shape) * (random.random((len(errors), 1)) < view.mistakes)
            is_seen = (ball != view.hidden[0]) | (times_s < view.hidden[1]) | (times_s > view.hidden[2])
            cue = 0.04 * (ball == 0 and view.shows_cue) * (np.abs(times_s - STRIKE_S) < 0.2)
            seen = zip(times_s.tolist(), points_mm + errors * sigmas_mm, cue.tolist(), strict=True)
            sightings = [Sighting(time_s, at_mm, np.diag(sigmas_mm**2), crowded) for time_s, at_mm, crowded in seen]
            tracks.append(Track(list(compress(sightings, is_seen))))
        return tracks

    def strokes(self, view=None, seed=0) -> list[Stroke]:
        return strokes_from(self.tracks(view or View(), np.random.default_rng(seed)))

    def _roll(self, ball):
        velocity, slip = self._velocities[ball], self._rolls[ball] - self._velocities[ball]
        if abs(slip) > 3.5 * self.sliding_mm_s2 * TICK_S:
            grip = slip / abs(slip) * self.sliding_mm_s2 * TICK_S
            self._velocities[ball], self._rolls[ball] = velocity + grip, self._rolls[ball] - 2.5 * grip
        else:
            velocity += slip * 2 / 7
            braking = self.braking_mm_s2 * (1 + abs(velocity) / 4000 + 0.08 * velocity.real / (abs(velocity) + 1e-9))
            velocity *= max(1 - braking * TICK_S / (abs(velocity) + 1e-9), 0)
            self._velocities[ball] = self._rolls[ball] = velocity
        self._sides[ball] *= 1 - 0.4 * TICK_S
        self._at[ball] += self._velocities[ball] * TICK_S

    def _meet_cushions(self, ball):
        at = self._at[ball]
        for beyond_mm, normal in (
            (abs(at.real) - self.half_mm[0], math.copysign(1, at.real)),
            (abs(at.imag) - self.half_mm[1], math.copysign(1, at.imag) * 1j),
        ):
            if beyond_mm > -RADIUS_MM and (coming := self._velocities[ball] / normal).real > 0:
                kick = coming.real * (1 + self.cushion_rebound - coming.real / 25000)
                rub = min(max((self._sides[ball] - coming.imag) * 2 / 7, -0.18 * kick), 0.18 * kick)
                self._velocities[ball] += (1j * rub - kick) * normal
                self._sides[ball] -= 2.5 * rub
                self._rolls[ball] -= 1.1 * (self._rolls[ball] / normal).real * normal
                self.contacts.append(Contact(self.end_s, 0.0, BALLS[ball], CUSHION))

    def _meet(self, one, other):
        apart = self._at[other] - self._at[one]
        if abs(apart) < 2 * RADIUS_MM:
            normal = apart / abs(apart)
            if (coming := (self._velocities[one] - self._velocities[other]) / normal).real > 0:
                kick = 0.97 * coming.real * (1 + 0.05j * math.tanh(coming.imag / 200)) * normal
                self._velocities[one] -= kick
                self._velocities[other] += kick
                self.contacts.append(Contact(self.end_s, 0.0, BALLS[one], BALLS[other]))


def strokes_from(tracks, began_s=-math.inf):
    return list(strokes_in(rank(tracks, Bed(HALF_MM, RADIUS_MM), began_s), tracks))


def any_stroke(random, *, is_tiny):
    """In the open, or among balls that nearly touch, as in a libre series. Many hits are thin."""
    while True:
        white = complex(*random.uniform(-1, 1, 2) * (HALF_MM - RADIUS_MM))
        gaps_mm = random.uniform(1, 25, 2) if is_tiny else random.uniform(20, 700, 2)
        bearings = random.uniform(0, 7) + np.array([0, random.uniform(1, 1.9) if is_tiny else random.uniform(0, 7)])
        places_mm = [white, *(white + (gaps_mm + 2 * RADIUS_MM) * np.exp(1j * bearings)).tolist()]
        is_on_table = all(abs(at.real) < 1150 - RADIUS_MM and abs(at.imag) < 575 - RADIUS_MM for at in places_mm)
        if is_on_table and abs(places_mm[1] - places_mm[2]) > 2 * RADIUS_MM:
            break
    widest = math.asin(2 * RADIUS_MM / abs(places_mm[1] - white))
    aim = bearings[0] + widest * random.uniform(0.2 if is_tiny else -1.05, 1.05)
    return Simulation(
        places_mm,
        cmath.rect(random.uniform(90, 260) if is_tiny else random.uniform(500, 2800), aim),
        follow=random.uniform(-0.8, 1.2),
        side=random.uniform(-0.8, 0.8),
        braking_mm_s2=random.uniform(60, 170),
        sliding_mm_s2=random.uniform(1400, 2500),
        cushion_rebound=random.uniform(0.75, 0.95),
    )


def any_view(random):
    from_s = random.uniform(STRIKE_S + 0.2, 3)
    return View(
        rate_fps=random.choice([15, 25, 30, 30, 60]),
        sigma_mm=random.uniform(0.3, 1.0),
        depth=random.choice([1, 1, 2, 4]),
        hidden=(int(random.integers(3)), from_s, from_s + random.choice([0, 0, 0.3, 0.8])),
        mistakes=random.choice([0, 0.01]),
        shows_cue=random.random() < 0.8,
    )
