"""Splitting hypotheses by what is touched in a step."""

import numpy as np

from calibration.arrays import Array, Mask
from vision.motion.beam import Beam
from vision.motion.rebound import BALLS_IN, ONE, OTHER, OUTWARD, approaches, cushion_gaps_mm, play
from vision.motion.rolling import predicted
from vision.motion.sampling import FAR_SCALE, FAR_SHARE, Samples, branches
from vision.motion.state import AT_REST_MM_S, CLEARANCE, PLACE, SIZE, SLIP, VELOCITY, Bed, vectors
from vision.motion.steps import Step
from vision.motion.stories import RAREST

SAMPLES = 256
REACH_SIGMAS = 2 * FAR_SCALE


def with_contacts(beam: Beam, expected: Beam, step: Step, bed: Bed) -> Beam:
    """The hypotheses after this step. `expected` is those in which nothing is touched, before that is allowed for."""
    near = np.flatnonzero(_may_touch(beam, expected, step.span_s, bed))
    if not len(near):
        return expected
    samples, spans_s = Samples.of(beam, near, SAMPLES), np.full(len(near) * SAMPLES, step.span_s)
    least_mm, soon_s = approaches(samples.states, spans_s, bed)
    in_hand = beam.held[samples.parents]
    soon_s[in_hand[:, BALLS_IN].any(2)] = np.inf
    closes = np.isfinite(soon_s)
    if not (touches := closes.any(1)).any():
        return expected
    touching = Samples(*(each[touches] for each in samples))
    rollout = play(touching.states, spans_s[touches], soon_s[touches], in_hand[touches], touching.draws, bed)
    touched = branches(beam, expected, touching, rollout, step.from_s + rollout.after_s)
    is_at_risk = closes.reshape(len(near), SAMPLES, -1).any(1, keepdims=True)
    gaps_mm = np.where(is_at_risk, least_mm.reshape(len(near), SAMPLES, -1), bed.half_mm[0]).min(2)
    _keep_clear(beam, near, samples, gaps_mm, ~touches.reshape(gaps_mm.shape))
    return Beam.joined([predicted(beam, step), touched])


def _may_touch(beam: Beam, expected: Beam, span_s: float, bed: Bed) -> Mask:
    """Whether any gap may be closing, and may be gone by the end of the step."""
    start, end, sigmas = vectors(beam.means)[0], vectors(expected.means)[0], np.sqrt(np.abs(expected.variances))
    reach_mm = REACH_SIGMAS * sigmas[:, PLACE].max(-1)
    clearances_mm = beam.means[:, CLEARANCE] - REACH_SIGMAS * sigmas[:, CLEARANCE]
    speed_sigmas = np.sqrt(np.abs(beam.variances[:, VELOCITY] + beam.variances[:, SLIP]).max(-1))
    move, unsure_mm = end - start, span_s * (2 * speed_sigmas - AT_REST_MM_S)

    closes = (move[..., None] * OUTWARD.conj()).real > -unsure_mm[..., None]
    at_cushion = closes & (cushion_gaps_mm(end, bed, clearances_mm[:, None, :4]) < reach_mm[..., None])
    apart, move = start[:, ONE] - start[:, OTHER], move[:, ONE] - move[:, OTHER]
    closes = (move * apart.conj()).real < np.maximum(unsure_mm[:, ONE], unsure_mm[:, OTHER]) * np.abs(apart)
    gaps_mm = np.abs(apart + move / 2) - np.abs(move) / 2 - 2 * bed.radius_mm + clearances_mm[:, 4:]
    at_ball = closes & (gaps_mm < np.hypot(reach_mm[:, ONE], reach_mm[:, OTHER]))
    return np.asarray(at_cushion.any((1, 2)) | at_ball.any(1))


def _keep_clear(beam: Beam, near: Array, samples: Samples, gaps_mm: Array, is_clear: Mask) -> None:
    """That nothing was touched tells how wide the narrowest gap was, and through that, all that goes with it."""
    weights = samples.weights.reshape(is_clear.shape)
    given = weights * (is_clear + RAREST)  # a ball may yet pass where every sample touches
    beam.log_weights[near] += np.log(given.sum(1))
    given /= given.sum(1, keepdims=True)
    gaps_mm = gaps_mm - (weights * gaps_mm).sum(1, keepdims=True)
    variances, shifts_mm = (weights * gaps_mm**2).sum(1) + 1e-6, (given * gaps_mm).sum(1)
    shrinking = np.clip(1 - ((given * gaps_mm**2).sum(1) - shifts_mm**2) / variances, 0, 0.9)
    by_gap = (weights * gaps_mm)[:, None]
    shared = (by_gap @ samples.states.reshape(*is_clear.shape, SIZE))[:, 0]
    beam.means[near] += shared * (shifts_mm / variances)[:, None]
    # No more of the spread can be lost than goes with the gap. The samples' tails make theirs wider than the belief's.
    explained = np.square(by_gap[:, 0] @ Samples.standard(SAMPLES)[0][:, :SIZE]).sum(1)
    lost = shrinking / np.maximum(variances * (1 + FAR_SHARE * FAR_SCALE**2), explained)
    beam.covariances[near] -= lost[:, None, None] * shared[..., None] * shared[:, None]
