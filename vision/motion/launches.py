"""When and where a disc may have been flicked, and how likely each is."""

import cmath
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vision.motion.evidence import FINGERS_MM, Evidence, Piece
from vision.motion.slides import FRAME_S, SMEAR_MM, UNSEEN_MM, Smear, closeness

HAND_MM = 200.0  # its length
SPEEDS_MM_S = 300.0, 9000.0  # of a flick
MOST_LAUNCHES = 3
ROUND_THE_LINE = np.exp(2j * np.pi * np.arange(8) / 8)
FLICK = 0.05  # how common one is, where hands that do nothing count 1
UNSEEN = 0.1  # and how much rarer if its flight is not seen, or the hand that made it


class Launch(NamedTuple):
    weight: float
    time_s: float
    origin_mm: complex
    velocity: complex = 0j  # if its flight was seen
    ready: Piece | None = None
    is_hidden: bool = False  # behind someone, so that nothing says when or where it was


def launches(evidence: Evidence) -> list[Launch]:
    likeliest = sorted(_seen_launches(evidence), key=lambda each: -each.weight)[:MOST_LAUNCHES]
    unseen = _unseen_launch(evidence)
    return [*likeliest, unseen, *_hidden_launches(evidence, unseen.time_s)]


def _seen_launches(evidence: Evidence) -> Iterator[Launch]:
    """One for each course that comes in from the starting line."""
    seen, line_mm, found_s = evidence.seen, evidence.line_mm, -math.inf
    for n, now in enumerate(seen):
        later = next((each for each in seen[n + 1 : n + 3] if each.smears), None)
        if later is None or now.time_s < found_s + 3 * FRAME_S:
            continue
        for first in (each for each in now.smears if each not in evidence.standing):
            second = min(
                later.smears, key=lambda each: abs(each.place_mm - first.place_mm) / _alike(evidence, each, first)
            )
            velocity = (second.place_mm - first.place_mm) / (later.time_s - now.time_s)
            if not SPEEDS_MM_S[0] < (speed_mm_s := abs(velocity)) < SPEEDS_MM_S[1]:
                continue
            aim_mm = first.place_mm * velocity.conjugate() / speed_mm_s
            half_chord_mm = max(line_mm**2 - aim_mm.imag**2, 0) ** 0.5
            flown_mm = max(aim_mm.real + half_chord_mm, 1)
            launch = _launch(
                evidence, now.time_s - flown_mm / speed_mm_s, first.place_mm - flown_mm * velocity / speed_mm_s
            )
            weight = launch.weight * closeness(flown_mm - 3 * FRAME_S * speed_mm_s, UNSEEN_MM / 2)
            weight *= closeness(abs(first.place_mm) - line_mm, 2 * SMEAR_MM) * min(2 * half_chord_mm / line_mm, 1) ** 2
            # A cuff or a fingertip moves as fast as a disc, but stays with its hand.
            hand_gap_mm = min(now.cover_gap_mm(first.place_mm), later.cover_gap_mm(second.place_mm))
            weight *= max(1 - closeness(hand_gap_mm, FINGERS_MM), UNSEEN)
            weight *= max(1 - _followed_by_arm(evidence, launch.origin_mm, launch.time_s, velocity), UNSEEN)
            if weight > FLICK * UNSEEN**2:
                found_s = now.time_s if weight > FLICK / 2 and first in evidence.surprises else found_s
                yield launch._replace(weight=weight, velocity=velocity)


def _followed_by_arm(evidence: Evidence, origin_mm: complex, time_s: float, velocity: complex) -> float:
    """Fingers that are as pale as the wood show only as smears, ahead of their sleeve. No arm follows a real flick."""
    ahead_mm = origin_mm + cmath.rect(HAND_MM - FINGERS_MM, cmath.phase(velocity))
    return evidence.within_reach(ahead_mm, time_s + 5 * FRAME_S) - evidence.within_reach(ahead_mm, time_s - FRAME_S)


def _alike(evidence: Evidence, one: Smear, other: Smear) -> float:
    return max(map(min, evidence.suits[one], evidence.suits[other]))


def _unseen_launch(evidence: Evidence) -> Launch:
    """From the fingertips, just before anything stirred."""
    stirred_s = (each.stirred_s for each in evidence.gone if each.stirred_s and not each.is_ready)
    smeared_s = (now.time_s for now in evidence.seen if any(evidence.surprises.get(s, 0) > UNSEEN for s in now.smears))
    time_s = min([*stirred_s, *smeared_s], default=evidence.seen[0].time_s)
    now = next((each for each in evidence.seen if each.time_s >= time_s), evidence.seen[-1])
    ready_mm = [each.place_mm for each in evidence.gone if each.is_ready]
    places_mm = next((each for each in (ready_mm, evidence.hands_mm, now.cover_mm) if len(each)), [0j])
    tip_mm = complex(min(places_mm, key=abs))
    launch = _launch(evidence, max(time_s - 2 * FRAME_S, 0), cmath.rect(evidence.line_mm, cmath.phase(tip_mm)))
    return launch._replace(weight=UNSEEN * launch.weight * closeness(evidence.line_mm - abs(tip_mm), UNSEEN_MM))


def _hidden_launches(evidence: Evidence, time_s: float) -> list[Launch]:
    """From anywhere, if discs changed behind someone before the board. One that lay ready would tell from where."""
    if not (evidence.is_blocked and (evidence.gone or evidence.new)) or any(each.is_ready for each in evidence.gone):
        return []
    origins_mm = (evidence.line_mm * ROUND_THE_LINE).tolist()
    return [_launch(evidence, time_s, each)._replace(is_hidden=True) for each in origins_mm]


def _launch(evidence: Evidence, time_s: float, origin_mm: complex) -> Launch:
    ready = (each for each in evidence.gone if each.is_ready and abs(each.place_mm - origin_mm) < UNSEEN_MM)
    disc = min(ready, key=lambda each: abs(each.place_mm - origin_mm), default=None)
    recognised = closeness(float(np.abs(evidence.hands_mm - origin_mm).min(initial=np.inf)), 2 * FINGERS_MM)
    hand = max(recognised, evidence.within_reach(origin_mm, time_s + 3 * FRAME_S), UNSEEN)
    # Nobody flicks while an arm lies across the board, though a head or a shadow may.
    cover_mm = min(evidence.seen, key=lambda each: abs(each.time_s - time_s)).cover_mm
    arm_mm = np.abs(cover_mm[np.abs(cover_mm) < evidence.line_mm] - origin_mm).max(initial=0)
    hand *= max(closeness(arm_mm - HAND_MM, HAND_MM / 2), UNSEEN, evidence.is_blocked)
    return Launch(FLICK * hand, time_s, disc.place_mm if disc else origin_mm, ready=disc)
