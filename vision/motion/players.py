"""What players do to balls, and when: how common a strike is, and a hand."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from calibration.arrays import Array
from vision.motion.beam import Beam
from vision.motion.state import BALL_COUNT, PLACE, vectors
from vision.motion.steps import FAR_MM, HAND_IF_HIDDEN, LONGEST_STEP_S, Step
from vision.motion.stories import Kind, Timeline

STRIKES_PER_S, RELEASES_PER_S = 0.03, 1.5  # of one ball
UNUSUAL = 0.1  # how much rarer a thing is out of its turn
ODD = UNUSUAL**2
AIMED = 3.0  # the odds for a touch at which likelihoods come out true, in `benchmarks.stories`
PAUSE_S = 1.5  # between one thing and the next strike
GRIP_S = 0.15  # no hand lets go sooner, and the finder errs alike for as long
ROLLING_MM_S, FAST_MM_S = 40.0, 1500.0
ACROSS_MM = 600.0  # how far a ball typically gets while it is not seen


def rolling_ball(beam: Beam) -> Array:
    """In each hypothesis the fastest, or -1 if all are at rest."""
    speeds = np.abs(vectors(beam.means)[1])
    return np.where(speeds.max(1) > ROLLING_MM_S, speeds.argmax(1), -1)


def strike_rates(beam: Beam, step: Step) -> Array:
    """(hypothesis, ball), in a second. It takes a cue, no hand on the ball, and a table that has been left at rest."""
    speeds = np.abs(vectors(beam.means)[1]).max(1)
    anomalies = (speeds > ROLLING_MM_S) * (1 + np.minimum(speeds / FAST_MM_S, 1))
    for n, history in enumerate(beam.histories):
        if cause := history.cause:
            anomalies[n] = max(anomalies[n], step.to_s < cause.time_s + PAUSE_S) + (cause.kind is Kind.HAND)
    anomalies += beam.variances[:, PLACE].max((1, 2)) > FAR_MM**2  # a ball has not been seen since it was moved
    rates = STRIKES_PER_S * np.where(step.may_have_cue, 1, UNUSUAL) * (1 + ODD - step.hands)
    return np.asarray(ODD ** (anomalies[:, None] + 2 * beam.held) * rates)


def aim_odds(timeline: Timeline) -> float:
    """A faint touch is commoner than a miss by as little: players aim to hit, and the model lacks the slowest."""
    struck = [each.ball for each in timeline if each.kind is Kind.STRIKE][:1]
    return AIMED ** len({each for each in timeline if each.kind is Kind.BALL and set(struck) & set(each.balls)})


def hand_odds(beam: Beam, ball: int, step: Step) -> Array:
    """By hypothesis: how much more often a hand takes this ball now, than a hidden ball between shots."""
    is_shot = np.array([each.cause and each.cause.kind is Kind.STRIKE for each in beam.histories], bool)
    is_thrown = np.array([each.cause and each.cause.kind is Kind.HAND for each in beam.histories], bool)
    haste = np.minimum(np.abs(vectors(beam.means)[1]).max(1) / FAST_MM_S, 1) * ~is_thrown
    in_sight = max(step.hands[ball] / HAND_IF_HIDDEN, float(step.unseen_s[ball] > LONGEST_STEP_S))
    return np.asarray(in_sight * ODD ** ((is_shot & (rolling_ball(beam) >= 0)) + haste))


def weigh_hands(beam: Beam, step: Step) -> None:
    """A ball in a hand shows that hand, though a hand that shows may be passing over. A free ball soon shows itself."""
    held, log_odds = beam.held, np.log(np.minimum(step.hands / HAND_IF_HIDDEN, 1))
    is_unseen = (step.unseen_s > LONGEST_STEP_S) & ~step.seen & ~held
    unseen_mm = (np.abs(vectors(beam.means)[1]) * is_unseen).sum(1) * step.span_s
    beam.log_weights += held @ log_odds * step.span_s / GRIP_S - unseen_mm / ACROSS_MM


def future_costs(beam: Beam, step: Step) -> Array:
    """A hypothesis in which a hidden ball still rests has yet to pay for moving it to where it is next seen."""
    is_owing = step.turns_up_elsewhere & (np.abs(vectors(beam.means)[1]) < ROLLING_MM_S) & ~beam.held
    return np.asarray(is_owing.any(1) * np.log(STRIKES_PER_S * step.span_s))


def releases(beam: Beam, step: Step) -> Iterator[Beam]:
    """A hand lets a ball roll, or puts it down."""
    has_gripped = np.array([each.cause and step.from_s > each.cause.time_s + GRIP_S for each in beam.histories], bool)
    for ball in range(BALL_COUNT) if any(each.held for each in beam.histories) else ():
        if rolled := beam.first(is_holding := beam.held[:, ball] & has_gripped, len(beam)):
            beam.log_weights -= is_holding * RELEASES_PER_S * step.span_s
            rolled.log_weights += np.log(RELEASES_PER_S / 2 * step.span_s)
            rolled.histories = [replace(each, held=each.held - {ball}) for each in rolled.histories]
            yield from (rolled, rolled.copy().put_down([ball]))
