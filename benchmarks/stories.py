"""Whether the likelihoods of calls are true, on simulated strokes. The call is the carom and its number of cushions."""

import time
from itertools import pairwise

import numpy as np

from referee.match.entries import Play
from referee.surfaces.carom.strokes import RARE, Carom, carom_in, read_stroke
from tests.motion.simulation import any_stroke, any_view
from vision.balls.events import WHITE

STROKES, FIRST_SEED = 2000, 10_000  # the model was tuned on lower seeds
BOUNDS = (0.0, 0.7, 0.85, 0.95, 0.99, 1.0)


def report(count: int = STROKES) -> None:
    began_s = time.process_time()
    likelihoods, are_right = np.array([_call(FIRST_SEED + n) for n in range(count)]).T
    is_found, is_flagged = likelihoods > 0, likelihoods < 1 - RARE
    print(
        f"{count} simulated strokes: {int(are_right.sum())} right, {(~is_found).sum()} not found as one sure stroke, "
        f"{(is_found & is_flagged).sum()} flagged, {(~is_flagged & (are_right == 0)).sum()} wrong and not flagged, "
        f"{(time.process_time() - began_s) / count:.2f} s each"
    )
    for low, high in pairwise(BOUNDS):
        if (chosen := (likelihoods > low) & (likelihoods <= high)).any():
            given, right = likelihoods[chosen].mean(), are_right[chosen].mean()
            print(f"  given {low:.0%} to {high:.0%}, on average {given:.1%}: {right:.1%} of {chosen.sum()} are right")


def _call(seed: int) -> tuple[float, bool]:
    random = np.random.default_rng(seed)
    simulation = any_stroke(random, is_tiny=seed % 2 == 0)
    strokes = simulation.strokes(any_view(random), seed)
    if len(strokes) != 1 or strokes[0].is_unsure:
        return 0.0, False
    judgement = read_stroke(Play(0, strokes[0].start_s, strokes[0], ()), WHITE, _cushions)
    return judgement.likelihood, _cushions(judgement.carom) == _cushions(carom_in(simulation.contacts, WHITE))


def _cushions(carom: Carom | None) -> int | None:
    return carom and carom.cushions
