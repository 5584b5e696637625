"""The hypotheses that are being followed: each a weight, a Gaussian belief about the state, and a history."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.arrays import Array, Mask
from vision.motion.state import AT_REST_MM_S, BALL_COUNT, BIAS, PLACE, SIZE, SLIP, TIMES, VELOCITY
from vision.motion.stories import History, pooled

WIDTH = 16  # hypotheses
CANDIDATES = 4 * WIDTH  # before those that are alike are merged
DEPTH = 12.0  # log odds against the likeliest
ALIKE = 4.0  # squared standard errors
# What sightings can tell hypotheses apart by: where the balls seem to be, and their velocities.
OBSERVED = np.vstack([np.eye(SIZE)[PLACE.ravel()] + np.eye(SIZE)[BIAS.ravel()], np.eye(SIZE)[VELOCITY.ravel()]]).T
RESOLUTION = np.repeat([0.1, AT_REST_MM_S], PLACE.size)  # in millimetres, and millimetres a second


@dataclass(eq=False)
class Beam:
    log_weights: Array
    means: Array
    covariances: Array
    histories: list[History]

    @classmethod
    def joined(cls, beams: Sequence["Beam"]) -> "Beam":
        if len(beams) == 1:
            return beams[0]
        arrays = zip(*((each.log_weights, each.means, each.covariances) for each in beams), strict=True)
        log_weights, means, covariances = map(np.concatenate, arrays)
        return cls(log_weights, means, covariances, [history for each in beams for history in each.histories])

    def __len__(self) -> int:
        return len(self.histories)

    def __getitem__(self, chosen: Array) -> "Beam":
        """A copy, by indices."""
        histories = [self.histories[n] for n in chosen.tolist()]
        return Beam(self.log_weights[chosen], self.means[chosen], self.covariances[chosen], histories)

    def copy(self) -> "Beam":
        return self[np.arange(len(self))]

    def first(self, chosen: Mask, most: int = 2) -> "Beam | None":
        return self[np.flatnonzero(chosen)[:most]] if chosen.any() else None

    def put_down(self, balls: list[int]) -> "Beam":
        """They are at rest, and in no hand."""
        motion = np.append(VELOCITY[balls], SLIP[balls])
        self.means[:, motion] = self.covariances[:, motion] = self.covariances[..., motion] = 0
        self.histories = [replace(each, held=each.held.difference(balls)) for each in self.histories]
        return self

    @property
    def variances(self) -> Array:
        return self.covariances.diagonal(axis1=1, axis2=2)

    @property
    def held(self) -> Array:
        """(hypothesis, ball)"""
        held = np.zeros((len(self), BALL_COUNT), bool)
        for n, history in enumerate(self.histories):
            for ball in history.held:
                held[n, ball] = True
        return held

    def reach(self, part: Array) -> Array:
        """How large each ball's velocity or slip may well be: (hypothesis, ball)."""
        return np.asarray(np.sqrt(np.abs(np.square(self.means[:, part]) + 2 * self.variances[:, part]).sum(-1)))

    def timed_history(self, n: int) -> History:
        return self.histories[n].timed(self.means[n, TIMES], self.covariances[n, TIMES, TIMES])

    def pruned(self, future_costs: Array) -> "Beam":
        """The most promising few, with those that can no longer be told apart made one.

        `future_costs` is what later sightings are already known to cost each.
        """
        scores = self.log_weights + future_costs
        order = np.argsort(-scores)[: min(CANDIDATES, int((scores > scores.max() - DEPTH).sum()))]
        beam = self[order]
        beam.log_weights -= scores.max()
        if len(beam) == 1:
            return beam
        leaders = beam._leaders()
        kept = np.unique(leaders)
        for leader in np.flatnonzero(np.bincount(leaders) > 1).tolist():
            beam._merge(np.flatnonzero(leaders == leader))
        return beam[kept[np.argsort(-(beam.log_weights + future_costs[order])[kept])[:WIDTH]]]

    def _leaders(self) -> Array:
        """For each, the likeliest hypothesis that is like it."""
        kinds: dict[object, int] = {}
        kind = np.array([kinds.setdefault((each.recent, each.held), len(kinds)) for each in self.histories])
        own, other = np.nonzero(np.tril(kind[:, None] == kind, -1))
        means, variances = self.means @ OBSERVED, ((self.covariances @ OBSERVED) * OBSERVED).sum(1) + RESOLUTION**2
        apart = np.square(means[own] - means[other]) / (variances[own] + variances[other])
        alike = (apart + np.square(np.log(variances[own] / variances[other])) / 4).sum(1) < ALIKE
        leaders = list(range(len(self)))
        for n, leader in zip(own[alike].tolist(), other[alike].tolist(), strict=True):
            if leaders[n] == n and leaders[leader] == leader:
                leaders[n] = leader
        return np.array(leaders)

    def _merge(self, members: Array) -> None:
        """Into the first of them."""
        first, weights = members[0], np.exp(self.log_weights[members])
        shares = weights / weights.sum()
        mean = shares @ self.means[members]
        apart = self.means[members] - mean
        self.covariances[first] = self.covariances[members].T @ shares + apart.T * shares @ apart
        self.means[first], self.log_weights[first] = mean, np.log(weights.sum())
        self.histories[first] = pooled([self.histories[n] for n in members], shares.tolist())
