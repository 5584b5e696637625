"""The likeliest stories of an episode, from all its sightings.

Hypotheses are followed from frame to frame. Each branches wherever a ball may be struck, touch something or be
disturbed, and is weighed by how well it foresaw the sightings. So a story's likelihood is that of all the sightings
under it, times how common such a story is.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.motion.beam import Beam
from vision.motion.contacts import with_contacts
from vision.motion.disturbances import disturbances
from vision.motion.likelihood import observe, predict_bias
from vision.motion.players import ROLLING_MM_S, aim_odds, future_costs, releases, weigh_hands
from vision.motion.rolling import predicted
from vision.motion.sightings import Track
from vision.motion.state import BIAS, CONSTANTS, PLACE, SIZE, VELOCITY, Bed
from vision.motion.steps import steps
from vision.motion.stories import Explanation, History, likeliest
from vision.motion.strikes import strikes

TIMED_FOR_S = 0.35  # later sightings say little of an incident's time


@dataclass(frozen=True, eq=False)
class Ranking:
    stories: tuple[Explanation, ...]  # likeliest first
    bed: Bed  # with what this episode showed of it
    ends_at_rest: bool


def rank(tracks: Sequence[Track], bed: Bed, began_s: float = -np.inf) -> Ranking:
    """There is a track for each ball, which is empty if that was never seen. The footage began at `began_s`."""
    beam = _at_rest(tracks, bed)
    for step in steps(tracks, began_s):
        beam = Beam.joined([beam, *releases(beam, step)])
        predict_bias(beam, step)
        expected = predicted(beam, step)
        struck = list(strikes(beam, expected, step, tracks, bed))
        beam = with_contacts(beam, expected, step, bed)
        beam = Beam.joined([beam, *struck, *disturbances(beam, step, tracks, bed)])
        weigh_hands(beam, step)
        if step.seen.any():
            observe(beam, step)
        beam = beam.pruned(future_costs(beam, step))
        _settle(beam, step.to_s - TIMED_FOR_S)
    _settle(beam, np.inf)
    weighed = [
        (weight * past.likelihood * aim_odds(past.timeline), past)
        for history, weight in zip(beam.histories, np.exp(beam.log_weights).tolist(), strict=True)
        for past in history.pasts
    ]
    total = sum(weight for weight, _ in weighed)
    stories = [past._replace(likelihood=weight / total) for weight, past in weighed]
    ends_at_rest = bool(beam.reach(VELOCITY)[0].max() < ROLLING_MM_S)
    return Ranking(likeliest(stories), bed.updated(beam.means[0], beam.covariances[0]), ends_at_rest)


def _at_rest(tracks: Sequence[Track], bed: Bed) -> Beam:
    mean, covariance = np.zeros(SIZE), np.zeros((SIZE, SIZE))
    mean[CONSTANTS], covariance[CONSTANTS, CONSTANTS] = bed.constants, bed.sigmas**2
    for ball, track in enumerate(tracks):
        mean[PLACE[ball]] = track.sightings[0].point_mm if track.sightings else (ball + 2) * bed.half_mm
        for first in track.sightings[:1]:
            both = np.append(PLACE[ball], BIAS[ball])
            covariance[np.ix_(both, both)] = np.kron([[1.1, -1], [-1, 1]], first.covariance)
    return Beam(np.zeros(1), mean[None], covariance[None], [History()])


def _settle(beam: Beam, before_s: float) -> None:
    for n, history in enumerate(beam.histories):
        if history.recent and history.recent[0].time_s < before_s:
            beam.histories[n] = beam.timed_history(n).settled(sum(each.time_s < before_s for each in history.recent))
