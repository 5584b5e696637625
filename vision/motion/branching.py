"""Splitting a hypothesis by what is struck and touched in a step.

States are drawn from its belief and played forward. Those that had the same contacts make one new hypothesis.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from calibration.arrays import Array
from vision.motion.beam import DEPTH, Beam
from vision.motion.rebound import (
    AT_CUSHIONS,
    CONTACTS,
    DRAWS,
    FAINTEST_MM_S,
    FIRST_BALL,
    LAST_BALL,
    MOST_CONTACTS,
    ONE,
    OTHER,
    OUTWARD,
    SLIP_SHARE,
    Playout,
    approaches,
    cushion_gaps_mm,
    play,
)
from vision.motion.rolling import roll, rolled
from vision.motion.state import (
    BALL_COUNT,
    BALL_PARTS,
    BRAKING,
    CLEARANCE,
    PLACE,
    SIZE,
    SLIP,
    TIMED_EVENTS,
    TIMES,
    VELOCITY,
    Bed,
    vectors,
)
from vision.motion.steps import Step
from vision.motion.stories import History, Incident, Kind
from vision.motion.upsets import ODD

SAMPLES, STRIKE_SAMPLES = 256, 1024
FAR_SCALE, FAR_SHARE = 2.5, 0.03  # real errors have long tails, so a quarter of the samples stand for those
MOST_BRANCHES = 50
FEW_SAMPLES = 4.0  # a branch with no more than these leans on its parent
SAME_TOUCH_S = 0.15  # spin needs this long to bring a ball back to what it has just left
STRIKE_MM_S = (45.0, 6000.0)
SPEED_BANDS, SECTORS = 5, 8
PLAIN_STEP_MM = 12.0  # a strike that goes this far in a step is split by its direction too
AIMED_SHARE = 0.6  # of strikes, at another ball
RUN_UP_MM = 100.0  # the nearer a cushion is than this, the less often players strike into it


@dataclass(frozen=True, eq=False)
class Samples:
    parents: Array
    weights: Array
    states: Array
    draws: Array


def with_contacts(beam: Beam, expected: Beam, step: Step, bed: Bed) -> Beam:
    """`expected` is the beam after the step, if nothing were touched."""
    near = np.flatnonzero(_may_touch(beam, expected, step.span_s, bed))
    if not len(near):
        return expected
    samples, spans_s = _samples(beam, near, SAMPLES), np.full(len(near) * SAMPLES, step.span_s)
    least_mm, soon_s = approaches(samples.states, spans_s, bed)
    in_hand = beam.held[samples.parents]
    soon_s[in_hand[:, FIRST_BALL] | in_hand[:, LAST_BALL]] = np.inf
    touches = np.isfinite(soon_s).any(1)
    if not touches.any():
        return expected
    touching = Samples(*(each[touches] for each in vars(samples).values()))
    playout = play(touching.states, spans_s[touches], soon_s[touches], in_hand[touches], touching.draws, bed)
    branches = _branches(beam, expected, touching, playout, step.from_s + playout.after_s)
    is_at_risk = np.isfinite(soon_s).reshape(len(near), SAMPLES, -1).any(1, keepdims=True)
    gaps_mm = np.where(is_at_risk, least_mm.reshape(len(near), SAMPLES, -1), bed.half_mm[0]).min(2)
    _keep_clear(beam, near, samples, gaps_mm, ~touches.reshape(len(near), SAMPLES))
    return Beam.joined([rolled(beam, step), branches])


def struck(beam: Beam, expected: Beam, parent: int, ball: int, least_mm_s: float, step: Step, bed: Bed) -> Beam:
    """The ways in which this ball may be struck in this step, given that it is. Those that are too slow are left out."""
    samples = _samples(beam, np.array([parent]), STRIKE_SAMPLES)
    moment, power, choice, aim, follow, side = _uniform(STRIKE_SAMPLES)
    too_slow = np.clip(np.log(max(0.8 * least_mm_s, 1) / STRIKE_MM_S[0]) / np.log(STRIKE_MM_S[1] / STRIKE_MM_S[0]), 0, 0.9)
    power = too_slow + power * (1 - too_slow)
    samples.weights[:] *= 1 - too_slow
    waits_s = moment * step.span_s
    roll(samples.states, waits_s)
    place, velocity, slip, _ = vectors(samples.states)
    target_mm = place[np.arange(len(place)), (ball + 1 + (choice < AIMED_SHARE / 2)) % BALL_COUNT] - place[:, ball]
    widest = np.where(choice < AIMED_SHARE, np.arcsin(np.minimum(2.1 * bed.radius_mm / np.abs(target_mm), 1)), np.pi)
    speeds = STRIKE_MM_S[0] * (STRIKE_MM_S[1] / STRIKE_MM_S[0]) ** power
    velocity[:, ball] = speeds * np.exp(1j * (np.angle(target_mm) + widest * (2 * aim - 1)))
    slip[:, ball] = SLIP_SHARE * velocity[:, ball] * (0.3 - 2 * follow**2 + 0.4j * (side - 0.5))
    # Players seldom strike too softly to reach a ball, and no cue fits behind a ball that has another close behind it.
    others = np.delete(place - place[:, ball, None], ball, axis=1) * (speeds / velocity[:, ball])[:, None]
    is_futile = speeds**2 < 2 * beam.means[parent, BRAKING] * (np.abs(others).min(1) - 2 * bed.radius_mm)
    is_blocked = (np.abs(others + 2 * bed.radius_mm) < bed.radius_mm).any(1)
    samples.weights[is_futile | is_blocked] *= ODD
    from_mm, spans_s = place[:, ball].copy(), step.span_s - waits_s

    soon_s = approaches(samples.states, spans_s, bed)[1]
    playout = play(samples.states, spans_s, soon_s, beam.held[samples.parents], samples.draws, bed)
    first = playout.contacts[:, 0]
    is_at_cushion = (first >= 0) & (first < AT_CUSHIONS)
    samples.weights[is_at_cushion] *= np.clip(speeds * playout.after_s[:, 0] / RUN_UP_MM, ODD, 1)[is_at_cushion]
    sectors = np.where(choice < AIMED_SHARE, SECTORS + (choice < AIMED_SHARE / 2) * 2 + (aim < 0.5), aim * SECTORS)
    bands = np.floor(power * SPEED_BANDS)
    is_plain = STRIKE_MM_S[0] * (STRIKE_MM_S[1] / STRIKE_MM_S[0]) ** (bands / SPEED_BANDS) * step.span_s > PLAIN_STEP_MM
    manners = (bands + SPEED_BANDS * np.floor(sectors) * is_plain).astype(int)
    times_s = step.from_s + np.column_stack([waits_s, waits_s[:, None] + playout.after_s])
    strike = Incident(Kind.STRIKE, ball, place_mm=complex(from_mm.mean()))
    return _branches(beam, expected, samples, playout, times_s, strike, manners)


@cache
def _normal(count: int) -> tuple[Array, Array]:
    """Draws for a state and for its contacts, and their weights. They are the same every time, and so are the calls."""
    draws = np.random.default_rng(0).standard_normal((count // 2, SIZE + DRAWS))
    draws = draws @ np.linalg.inv(np.linalg.cholesky(draws.T @ draws / len(draws))).T
    is_far = np.arange(count) % 4 == 0
    weights = np.where(is_far, 4 * FAR_SHARE, 4 / 3 * (1 - FAR_SHARE)) / count
    return np.vstack([draws, -draws]) * np.where(is_far, FAR_SCALE, 1)[:, None], weights


@cache
def _uniform(count: int) -> Array:
    """Six numbers for each sample, which cover their ranges more evenly than chance would."""
    return np.asarray(np.outer(np.sqrt([2, 3, 5, 7, 11, 13]), np.arange(1, count + 1)) % 1)


def _samples(beam: Beam, chosen: Array, count: int) -> Samples:
    draws, weights = _normal(count)
    covariances = beam.covariances[chosen]
    try:
        roots = np.linalg.cholesky(covariances + (1e-6 * covariances + 1e-8) * np.eye(SIZE))
    except np.linalg.LinAlgError:  # rounding has left a variance just below nil
        variances, axes = np.linalg.eigh(covariances)
        roots = axes * np.sqrt(np.maximum(variances, 0))[:, None]
    states = (beam.means[chosen, None] + draws[:, :SIZE] @ roots.swapaxes(1, 2)).reshape(-1, SIZE)
    return Samples(chosen.repeat(count), np.tile(weights, len(chosen)), states, np.tile(draws[:, SIZE:], (len(chosen), 1)))


def _may_touch(beam: Beam, expected: Beam, span_s: float, bed: Bed) -> Array:
    start, end = vectors(beam.means)[0], vectors(expected.means)[0]
    sigmas = np.sqrt(np.abs(expected.variances))
    doubt_mm, clearances_mm = 2 * FAR_SCALE * sigmas[:, PLACE].max(-1), beam.means[:, CLEARANCE] - 2 * FAR_SCALE * sigmas[:, CLEARANCE]
    unsure_mm = span_s * (2 * np.sqrt(np.abs(beam.variances[:, VELOCITY] + beam.variances[:, SLIP]).max(-1)) - FAINTEST_MM_S)
    closes = ((end - start)[..., None] * OUTWARD.conj()).real + unsure_mm[..., None] > 0
    at_cushion = closes & (cushion_gaps_mm(end, bed, clearances_mm[:, None, :4]) < doubt_mm[..., None])
    apart, move = start[:, ONE] - start[:, OTHER], (end - start)[:, ONE] - (end - start)[:, OTHER]
    closes = np.maximum(unsure_mm[:, ONE], unsure_mm[:, OTHER]) * np.abs(apart) > (move * apart.conj()).real
    gaps_mm = np.abs(apart + move / 2) - np.abs(move) / 2 - 2 * bed.radius_mm + clearances_mm[:, 4:]
    return np.asarray(at_cushion.any((1, 2)) | (closes & (gaps_mm < np.hypot(doubt_mm[:, ONE], doubt_mm[:, OTHER]))).any(1))


def _keep_clear(beam: Beam, near: Array, samples: Samples, gaps_mm: Array, is_clear: Array) -> None:
    """That nothing was touched tells how wide the narrowest gap was, and through that, all that goes with it."""
    weights = samples.weights.reshape(is_clear.shape)
    chances = (weights * is_clear).sum(1)
    given = (weights * is_clear + 1e-4 * weights) / (chances[:, None] + 1e-4)
    gaps_mm = gaps_mm - (weights * gaps_mm).sum(1, keepdims=True)
    variances, shifts_mm = (weights * gaps_mm**2).sum(1) + 1e-6, (given * gaps_mm).sum(1)
    shrinking = np.clip(1 - ((given * gaps_mm**2).sum(1) - shifts_mm**2) / variances, 0, 0.9) * (variances > 1e-5)
    shared = ((weights * gaps_mm)[:, None] @ samples.states.reshape(*is_clear.shape, SIZE))[:, 0]
    beam.means[near] += shared * (shifts_mm / variances)[:, None]
    # No more of the spread can be lost than goes with the gap.
    explained = np.square((weights * gaps_mm) @ _normal(SAMPLES)[0][:, :SIZE]).sum(1)
    lost = shrinking / np.maximum(variances * (1 + FAR_SHARE * FAR_SCALE**2), explained)
    beam.covariances[near] -= lost[:, None, None] * shared[..., None] * shared[:, None]
    beam.log_weights[near] += np.log(chances + 1e-4)


def _branches(
    beam: Beam,
    expected: Beam,
    samples: Samples,
    playout: Playout,
    times_s: Array,
    strike: Incident | None = None,
    manners: Array | int = 0,
) -> Beam:
    keys = (samples.parents * 100 + manners) * (len(CONTACTS) + 1) ** MOST_CONTACTS
    keys += (playout.contacts + 1) @ (len(CONTACTS) + 1) ** np.arange(MOST_CONTACTS)
    order = np.argsort(keys, kind="stable")
    bounds = np.append(np.flatnonzero(np.diff(keys[order], prepend=-1)), len(keys))
    weights, firsts = samples.weights[order], order[bounds[:-1]]
    totals = np.add.reduceat(weights, bounds[:-1])
    shares = weights / totals.repeat(np.diff(bounds))
    log_weights = beam.log_weights[samples.parents[firsts]] + np.log(totals)
    kept = np.argsort(-log_weights)[:MOST_BRANCHES]
    kept = kept[log_weights[kept] > -DEPTH]
    branches = expected[samples.parents[firsts[kept]]]
    branches.log_weights = log_weights[kept]
    states, times_s = samples.states[order], times_s[order]
    mean_times_s = np.add.reduceat(shares[:, None] * times_s, bounds[:-1]).tolist()
    places_mm = np.add.reduceat(shares[:, None] * playout.places_mm[order], bounds[:-1]).tolist()
    means, spreads = np.zeros_like(branches.means), np.zeros_like(branches.covariances)
    is_involved = np.zeros(means.shape, bool)
    timed = {parent: beam.timed_history(parent) for parent in set(samples.parents[firsts[kept]].tolist())}
    for n, group in enumerate(kept.tolist()):
        members = slice(bounds[group], bounds[group + 1])
        contacts = [each for each in playout.contacts[firsts[group]].tolist() if each >= 0]
        incidents = [strike] * bool(strike) + [CONTACTS[each] for each in contacts]
        places = [strike.place_mm] * bool(strike) if strike else []
        incidents = [
            Incident(each.kind, each.ball, each.other, time_s, 0.0, place_mm)
            for each, time_s, place_mm in zip(incidents, mean_times_s[group], places + places_mm[group], strict=False)
        ]
        history = timed[samples.parents[firsts[group]]]
        new = _new(history, incidents)
        branches.histories[n] = history.followed_by(tuple(incidents[each] for each in new))
        own = states[members]
        if new:
            own[:, TIMES] = np.hstack([times_s[members][:, new[::-1]], own[:, TIMES]])[:, :TIMED_EVENTS]
        means[n] = shares[members] @ own
        own -= means[n]
        spreads[n] = own.T * shares[members] @ own
        for each in incidents:
            is_involved[n] |= _involved(each)
    return _blended(branches, means, spreads, is_involved, 1 / np.add.reduceat(shares**2, bounds[:-1])[kept])


def _new(history: History, incidents: list[Incident]) -> list[int]:
    """Leaves out a contact that only repeats the last one of those balls."""
    told, new = list(history.recent), []
    for n, incident in enumerate(incidents):
        last = next((each for each in reversed(told) if not set(each.balls).isdisjoint(incident.balls)), None)
        if last is None or last != incident or incident.time_s > last.time_s + SAME_TOUCH_S:
            told.append(incident)
            new.append(n)
    return new


@cache
def _involved(incident: Incident) -> Array:
    is_involved = np.zeros(SIZE, bool)
    is_involved[BALL_PARTS[:, incident.balls]] = is_involved[TIMES] = True
    if incident.kind is not Kind.STRIKE:
        is_involved[CLEARANCE[incident.other if incident.kind is Kind.CUSHION else -1]] = True
    return is_involved


def _blended(parents: Beam, means: Array, spreads: Array, is_involved: Array, counts: Array) -> Beam:
    """What took no part stays as the parent had it, free of the samples' noise. Few samples understate a spread."""
    moved = np.square(means - parents.means) * 0.1
    moved[:, TIMES] = 0.01**2
    parents.covariances[:, TIMES] = parents.covariances[..., TIMES] = 0
    guessed = parents.covariances + (moved + spreads.diagonal(axis1=1, axis2=2))[..., None] * np.eye(SIZE) * _MOVING
    leaning = (FEW_SAMPLES / (FEW_SAMPLES + counts))[:, None, None]
    both, neither = is_involved[..., None] & is_involved[:, None], ~is_involved[..., None] & ~is_involved[:, None]
    parents.covariances = both * (leaning * guessed + (1 - leaning) * spreads) + neither * parents.covariances
    parents.means = np.where(is_involved, means, parents.means)
    return parents


_MOVING = np.isin(np.arange(SIZE), [*PLACE.flat, *VELOCITY.flat, *SLIP.flat, *TIMES])
