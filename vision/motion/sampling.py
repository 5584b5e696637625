"""States are drawn from a hypothesis and played forward. Those that had the same contacts make a new hypothesis."""

from functools import cache
from typing import NamedTuple

import numpy as np

from calibration.arrays import Array, Mask
from vision.motion.beam import CANDIDATES, DEPTH, Beam
from vision.motion.rebound import CONTACTS, DRAWS, Rollout
from vision.motion.state import BALL_PARTS, BIAS, CLEARANCE, CONSTANTS, SIZE, TIMED_EVENTS, TIMES
from vision.motion.stories import Incident, Kind, Timeline

FAR_SCALE, FAR_SHARE = 2.5, 0.03  # real errors have long tails, so a quarter of the samples stand for those
FEW_SAMPLES = 4.0  # a branch with no more than these leans on its parent
UNSURE_SHARE, UNSURE_S = 0.3, 0.01  # what one sample leaves open: of what its contacts did, and of their times
IS_KICKED = ~np.isin(np.arange(SIZE), [*BIAS.flat, *CONSTANTS])


class Samples(NamedTuple):
    parents: Array
    weights: Array
    states: Array
    draws: Array  # for its contacts

    @classmethod
    def of(cls, beam: Beam, chosen: Array, count: int) -> "Samples":
        (draws, weights), covariances = cls.standard(count), beam.covariances[chosen]
        try:
            roots = np.linalg.cholesky(covariances + (1e-6 * covariances + 1e-8) * np.eye(SIZE))
        except np.linalg.LinAlgError:  # rounding has left a variance just below nil
            variances, axes = np.linalg.eigh(covariances)
            roots = axes * np.sqrt(np.maximum(variances, 0))[:, None]
        states = (beam.means[chosen, None] + draws[:, :SIZE] @ roots.swapaxes(1, 2)).reshape(-1, SIZE)
        own = np.tile(np.arange(count), len(chosen))
        return cls(chosen.repeat(count), weights[own], states, draws[own, SIZE:])

    @staticmethod
    @cache
    def standard(count: int) -> tuple[Array, Array]:
        """Draws and their weights. They are the same every time, and so are the calls."""
        draws = np.random.default_rng(0).standard_normal((count // 2, SIZE + DRAWS))
        draws = draws @ np.linalg.inv(np.linalg.cholesky(draws.T @ draws / len(draws))).T
        is_far = np.arange(count) % 4 == 0
        weights = np.where(is_far, 4 * FAR_SHARE, 4 / 3 * (1 - FAR_SHARE)) / count
        return np.vstack([draws, -draws]) * np.where(is_far, FAR_SCALE, 1)[:, None], weights


def branches(
    beam: Beam,
    expected: Beam,
    samples: Samples,
    rollout: Rollout,
    times_s: Array,
    first: Timeline = (),
    modes: Array | int = 0,
) -> Beam:
    """`times_s` are of the incidents that come `first` and of the rollout's. Other `modes` are kept apart."""
    labels = np.vstack([rollout.contacts.T, np.broadcast_to(modes, len(times_s)), samples.parents])
    order = np.lexsort(labels)
    starts = np.flatnonzero(np.diff(labels[:, order], prepend=-2).any(0))
    ends, parents = np.append(starts[1:], len(order)), samples.parents[order[starts]]
    totals = np.add.reduceat(samples.weights[order], starts)
    shares, states, times_s = (
        samples.weights[order] / totals.repeat(ends - starts),
        samples.states[order],
        times_s[order],
    )
    mean_times_s = np.add.reduceat(shares[:, None] * times_s, starts).tolist()
    places_mm = np.add.reduceat(shares[:, None, None] * rollout.places_mm[order], starts).tolist()

    log_weights = beam.log_weights[parents] + np.log(totals)
    kept = np.argsort(-log_weights)[: min(CANDIDATES, int((log_weights > -DEPTH).sum()))]
    found = expected[parents[kept]]
    found.log_weights = log_weights[kept]
    means, spreads = np.zeros_like(found.means), np.zeros_like(found.covariances)
    is_involved = np.zeros(means.shape, bool)
    timed = {parent: beam.timed_history(parent) for parent in set(parents[kept].tolist())}
    for n, group in enumerate(kept.tolist()):
        members, history = slice(starts[group], ends[group]), timed[parents[group]]
        told = [*first, *(CONTACTS[each] for each in rollout.contacts[order[members.start]].tolist() if each >= 0)]
        details = zip(told, mean_times_s[group], [each.places_mm for each in first] + places_mm[group], strict=False)
        own, own_times_s = states[members], times_s[members]
        for turn, (each, time_s, places) in enumerate(details):
            is_involved[n] |= _involved(each)
            incident = Incident(each.kind, each.ball, each.other, time_s, 0.0, places)
            if not history.is_repeated_by(incident):
                history = history.followed_by(incident)
                own[:, -TIMED_EVENTS + 1 :], own[:, -TIMED_EVENTS] = own[:, -TIMED_EVENTS:-1], own_times_s[:, turn]
        found.histories[n], means[n] = history, shares[members] @ own
        own -= means[n]
        spreads[n] = own.T * shares[members] @ own
    return _blended(found, means, spreads, is_involved, 1 / np.add.reduceat(shares**2, starts)[kept])


@cache
def _involved(incident: Incident) -> Mask:
    is_involved = np.zeros(SIZE, bool)
    is_involved[BALL_PARTS[:, incident.balls]] = is_involved[TIMES] = True
    if incident.kind is not Kind.STRIKE:
        is_involved[CLEARANCE[incident.other if incident.kind is Kind.CUSHION else -1]] = True
    return is_involved


def _blended(parents: Beam, means: Array, spreads: Array, is_involved: Mask, counts: Array) -> Beam:
    """What took no part stays as the parent had it, free of the samples' noise. Few samples understate a spread."""
    unsure = np.square(UNSURE_SHARE * (means - parents.means))
    unsure[:, TIMES] = UNSURE_S**2
    parents.covariances[:, TIMES] = parents.covariances[..., TIMES] = 0
    guessed = parents.covariances + (unsure + spreads.diagonal(axis1=1, axis2=2))[..., None] * np.diag(IS_KICKED)
    leaning = (FEW_SAMPLES / (FEW_SAMPLES + counts))[:, None, None]
    both, neither = is_involved[..., None] & is_involved[:, None], ~is_involved[..., None] & ~is_involved[:, None]
    parents.covariances = both * (leaning * guessed + (1 - leaning) * spreads) + neither * parents.covariances
    parents.means = np.where(is_involved, means, parents.means)
    return parents
