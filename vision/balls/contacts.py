"""Which encounters were contacts.

Every encounter starts as a contact. Each is then timed with the others in place, and the least likely is
dropped, until those that remain are all needed to explain the paths.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from calibration.table.table import Table
from vision.balls.encounters import Encounter
from vision.balls.events import CUSHION
from vision.balls.kinks import Knot, kink, speed_near
from vision.balls.path import Path
from vision.balls.rebound import by_ball, by_cushion

MOMENTS = 21
SUREST_ODDS = 12.0
PINNING_ODDS = 2.0  # a contact this sure tells its neighbours where the ball was
PIN_SIGMA_MM = 4.0
LEAST_TIME_SIGMA_S = 0.001
NEIGHBOURS_S = 0.45


@dataclass(frozen=True)
class Trial:
    """An encounter, taken as a contact."""

    encounter: Encounter
    time_s: float
    sigma_s: float
    odds: float = math.inf  # logarithmic, for a contact against none
    gap_mm: float = 0.0
    gap_sigma_mm: float = 0.0
    place_mm: tuple[float, float] = (0.0, 0.0)
    knots: tuple[Knot, ...] = ()  # one for each of its balls


class Judge:
    def __init__(
        self, paths: Mapping[str, Path], table: Table, clock_sigma_s: float, strikes: Mapping[str, Knot]
    ) -> None:
        self._paths, self._table, self._clock_sigma_s, self._strikes = paths, table, clock_sigma_s, strikes

    def sorted_out(self, encounters: Sequence[Encounter]) -> tuple[list[Trial], list[Trial]]:
        """The contacts, and the misses."""
        standing = [_untimed(encounter) for encounter in encounters]
        dropped: list[Trial] = []
        stale = set(encounters)
        for _ in range(2):
            standing = self._retried(standing, stale)
            stale = {trial.encounter for trial in standing if _neighbours(trial, standing)}
        while standing and (weakest := min(standing, key=lambda trial: trial.odds)).odds < 0:
            standing.remove(weakest)
            dropped.append(weakest)
            standing = self._retried(standing, {trial.encounter for trial in _neighbours(weakest, standing)})
        return sorted(standing, key=lambda trial: trial.time_s), dropped

    def knots_of(self, ball: str, trials: Sequence[Trial]) -> list[Knot]:
        struck = [self._strikes[ball]] if ball in self._strikes else []
        return struck + [
            trial.knots[trial.encounter.balls.index(ball)] for trial in trials if ball in trial.encounter.balls
        ]

    def _retried(self, trials: list[Trial], stale: set[Encounter]) -> list[Trial]:
        trials = list(trials)
        for n, trial in enumerate(trials):
            if trial.encounter in stale:
                trials[n] = self.tried(trial.encounter, trials[:n] + trials[n + 1 :])
        return trials

    def tried(self, encounter: Encounter, others: Sequence[Trial]) -> Trial:
        """First over the whole span, then closely round the best moment."""
        moments_s = np.linspace(encounter.from_s, encounter.to_s, MOMENTS)
        rough = self._tried_at(encounter, moments_s, others)
        reach_s = max(3 * rough.sigma_s, 1.5 * (moments_s[1] - moments_s[0]))
        if 4 * reach_s > encounter.to_s - encounter.from_s:
            return rough
        return self._tried_at(encounter, np.linspace(rough.time_s - reach_s, rough.time_s + reach_s, MOMENTS), others)

    def _tried_at(self, encounter: Encounter, moments_s: Array, others: Sequence[Trial]) -> Trial:
        speed = sum(speed_near(self._paths[ball], float(moments_s.mean())) for ball in encounter.balls)
        kinks = [
            kink(self._paths[ball], moments_s, self.knots_of(ball, others), speed, self._clock_sigma_s)
            for ball in encounter.balls
        ]
        push = by_cushion(kinks[0], self._table, encounter.side) if encounter.other == CUSHION else by_ball(*kinks)
        fit = push.fit()
        evidence = np.sum([each.evidence / max(each.misfit, 1) for each in kinks], axis=0)
        likelihood = evidence - evidence.max() + fit.touching
        weights = np.exp(likelihood - likelihood.max())
        weights /= weights.sum()
        time_s, best = float(weights @ moments_s), int(weights.argmax())
        step_s = moments_s[1] - moments_s[0]
        sigma_s = math.sqrt(weights @ (moments_s - time_s) ** 2 + step_s**2 / 12 + LEAST_TIME_SIGMA_S**2)
        gap_mm, gap_sigma_mm = float(weights @ push.gap_mm), float(push.gap_sigma_mm[best])

        # A kink, however clear, is no contact if it is too far away.
        nearness = SUREST_ODDS - 0.5 * (max(gap_mm - 4, 0) / gap_sigma_mm) ** 2
        odds = min(float(np.logaddexp.reduce(likelihood) + np.log(step_s) - fit.passing[best]), nearness)
        if encounter.sets_off:
            odds = max(odds, SUREST_ODDS)
        normal, places_mm = push.normal[best], [each.state[best, :2] for each in kinks]
        knots = [Knot(time_s, sigma_s)] * len(kinks)
        if odds > PINNING_ODDS and abs(gap_mm) < 3 * gap_sigma_mm + PIN_SIGMA_MM:
            for n, (sign, other) in enumerate(zip((1, -1), kinks[::-1], strict=False)):
                variance = float(normal @ other.covariance[best, :2, :2] @ normal) * (len(kinks) - 1)
                level_mm = float(normal @ places_mm[n] - sign * push.gap_mm[best])
                knots[n] = Knot(time_s, sigma_s, normal, level_mm, math.sqrt(variance + PIN_SIGMA_MM**2))
        x, y = places_mm[0].tolist()
        return Trial(encounter, time_s, sigma_s, odds, gap_mm, gap_sigma_mm, (x, y), tuple(knots))


def _untimed(encounter: Encounter) -> Trial:
    knot = Knot((encounter.from_s + encounter.to_s) / 2, (encounter.to_s - encounter.from_s) / 3)
    return Trial(encounter, knot.time_s, knot.sigma_s, knots=(knot,) * len(encounter.balls))


def _neighbours(trial: Trial, trials: Sequence[Trial]) -> list[Trial]:
    return [
        other
        for other in trials
        if other is not trial
        and abs(other.time_s - trial.time_s) < NEIGHBOURS_S + other.sigma_s + trial.sigma_s
        and set(other.encounter.balls) & set(trial.encounter.balls)
    ]
