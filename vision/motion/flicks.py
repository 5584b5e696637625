"""The likeliest stories of what happened on a crokinole board between two states of rest.

A story says whether a disc was flicked, from where and in which colour, what set each other disc going, and where each
ended. Its weight is how common each of those is, times how well the smears and the places of rest fit it.
"""

import cmath
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from calibration.arrays import Array
from vision.motion.slides import (
    FRAME_S,
    SMEAR_MM,
    UNSEEN_MM,
    Meeting,
    Observation,
    Slide,
    Smear,
    best_pairs,
    closeness,
    follow,
)

HAND_MM, FINGERS_MM = 200.0, 35.0  # its length, and how far it reaches beyond what shows of it
SPEEDS_MM_S = 300.0, 9000.0  # of a flick
SHORTEST_FLICK_MM = 110.0  # that touches nothing
MOST_LAUNCHES = 3
MOST_SLIDING = 6  # among more smears than this, some line up by chance
# How common each thing is, where hands that do nothing count 1.
FLICK = 0.05
UNSEEN = 0.1  # of a flick's flight, or of the hand that made it
HANDLED, HANDLED_IN_A_SHOT = 0.5, 0.02  # a disc in play
TAKEN_BACK = 0.2  # one that lay ready
PUT_IN_PLAY = 0.02
MISPLACED = 0.03  # a disc that was noted a little off, as when compression holds back the end of its slide
LOST = 0.005  # a disc that ends on the surface and is not found
COASTING = 0.2  # a smear that is no disc, and keeps its course and speed as if it were one
UNEXPLAINED = 0.001
CLUTTER_SHAPE = 4  # of a gamma prior on the rate of smears that are no disc: a few are rare, and many hardly rarer


class Piece(NamedTuple):
    """A disc at rest."""

    name: str
    colour: int
    place_mm: complex
    chance: float = 1.0  # that it is a disc
    is_ready: bool = False  # to be shot
    stirred_s: float | None = None  # when it first looked different


class Launch(NamedTuple):
    weight: float
    time_s: float
    origin_mm: complex
    velocity: complex = 0j  # if its flight was seen
    ready: Piece | None = None


class Hit(NamedTuple):
    fit: float
    meeting: Meeting
    hitter: Slide
    target: Slide


@dataclass(frozen=True, eq=False)
class Evidence:
    seen: Sequence[Observation]
    suits: Mapping[Smear, Sequence[float]]  # how well each smear suits either colour
    vividness: Mapping[Smear, float]  # up to 1, for one that can hardly be noise
    hands_mm: Array  # as recognised beforehand
    gone: Sequence[Piece]
    new: Sequence[Piece]
    sunk_odds: Sequence[float]  # by colour, and by the look of the hole alone
    line_mm: float
    edge_mm: float
    touching_mm: float  # between two discs' centres

    def within_reach(self, place_mm: complex, until_s: float = math.inf) -> float:
        """How well a hand could have been at this place."""
        gaps_mm = (now.cover_gap_mm(place_mm) for now in self.seen if now.time_s <= until_s)
        return closeness(min(gaps_mm, default=math.inf), FINGERS_MM)

    def is_close(self, one: Piece, other: Piece) -> bool:
        """Whether these may be one disc that has hardly moved."""
        return one.colour == other.colour and abs(one.place_mm - other.place_mm) < self.touching_mm / 2

    @cached_property
    def surprises(self) -> dict[Smear, float]:
        """If it were no disc. Fingers and their shadows are common, and a smear that stays put counts once."""
        found: dict[Smear, float] = {}
        for now in self.seen:
            for smear in now.smears:
                if all(abs(smear.place_mm - other.place_mm) > SMEAR_MM for other in list(found)[-24:]):
                    found[smear] = self.vividness[smear] * (1 - closeness(now.cover_gap_mm(smear.place_mm), FINGERS_MM))
        return found

    @cached_property
    def coasting(self) -> set[Smear]:
        """Those that are where two earlier ones foretold."""
        found = set()
        smeared = [now for now in self.seen if 0 < len(now.smears) <= MOST_SLIDING]
        for early, then, now in zip(smeared, smeared[1:], smeared[2:], strict=False):
            onwards = (now.time_s - then.time_s) / (then.time_s - early.time_s)
            for first, second, third in product(early.smears, then.smears, now.smears):
                step_mm = (second.place_mm - first.place_mm) * onwards
                if abs(second.place_mm + step_mm - third.place_mm) < min(abs(step_mm) / 3 - SMEAR_MM / 5, SMEAR_MM):
                    found.add(third)
        return found

    @cached_property
    def reach(self) -> dict[Piece, float]:
        """For each disc as it left or came. A hand is near one that lies ready, and a leaner needs none to fall."""
        gone = {each: self.within_reach(each.place_mm, (each.stirred_s or math.inf) + FRAME_S) for each in self.gone}
        leaning = {each: 1.0 for each in self.gone if each.is_ready or abs(each.place_mm) < self.touching_mm / 2}
        return gone | leaning | {each: self.within_reach(each.place_mm) for each in self.new}


@dataclass(frozen=True, eq=False)
class Story:
    likelihood: float
    launch: Launch | None  # None if it was all the work of hands
    slides: Sequence[Slide]  # the shot disc's, and those of the discs that were struck
    hits: Sequence[Hit]
    ends: Mapping[Slide, Piece]  # with a name of "" for the hole
    lost: Sequence[Slide]  # on the surface

    @property
    def sunk(self) -> Slide | None:
        return next((slide for slide, end in self.ends.items() if not end.name), None)


def rank(evidence: Evidence, name: str) -> list[Story]:
    """Likeliest first. `name` is for the shot disc."""
    launches = [
        *sorted(_seen_launches(evidence), key=lambda each: -each.weight)[:MOST_LAUNCHES],
        _unseen_launch(evidence),
    ]
    stories = list(_stories(evidence, None, None))
    for launch, colour in product(launches, (0, 1)):
        if launch.ready and launch.ready.colour != colour:  # it was seen between fingers, and in their shadow
            launch = launch._replace(weight=launch.weight * MISPLACED)
        stories += _stories(
            evidence, launch, Slide(name, colour, [launch.time_s], [launch.origin_mm], [launch.velocity])
        )
    total = sum(story.likelihood for story in stories)
    return sorted(
        (replace(each, likelihood=each.likelihood / total) for each in stories), key=lambda each: -each.likelihood
    )


def _seen_launches(evidence: Evidence) -> Iterator[Launch]:
    """One for each course that comes in from the starting line."""
    seen, line_mm, found_s = evidence.seen, evidence.line_mm, -math.inf
    for n, now in enumerate(seen):
        later = next((each for each in seen[n + 1 : n + 3] if each.smears), None)
        if later is None or now.time_s < found_s + 3 * FRAME_S:
            continue
        for first in now.smears:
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


def _launch(evidence: Evidence, time_s: float, origin_mm: complex) -> Launch:
    ready = (each for each in evidence.gone if each.is_ready and abs(each.place_mm - origin_mm) < UNSEEN_MM)
    disc = min(ready, key=lambda each: abs(each.place_mm - origin_mm), default=None)
    recognised = closeness(float(np.abs(evidence.hands_mm - origin_mm).min(initial=np.inf)), 2 * FINGERS_MM)
    hand = max(recognised, evidence.within_reach(origin_mm, time_s + 3 * FRAME_S), UNSEEN)
    # Nobody flicks while an arm lies across the board, though a head or a shadow may.
    cover_mm = min(evidence.seen, key=lambda each: abs(each.time_s - time_s)).cover_mm
    arm_mm = np.abs(cover_mm[np.abs(cover_mm) < evidence.line_mm] - origin_mm).max(initial=0)
    hand *= max(closeness(arm_mm - HAND_MM, HAND_MM / 2), UNSEEN)
    return Launch(FLICK * hand, time_s, disc.place_mm if disc else origin_mm, ready=disc)


def _stories(evidence: Evidence, launch: Launch | None, shot: Slide | None) -> Iterator[Story]:
    """One in which nothing sank, and one for each colour that may have."""
    handling = HANDLED_IN_A_SHOT if launch else HANDLED
    ready, launch_s = (launch.ready, launch.time_s) if launch else (None, math.inf)
    pieces = {slide_of(each, evidence.seen, launch_s): each for each in evidence.gone if each is not ready}
    slides = [*filter(None, [shot]), *pieces]
    fits = follow(slides, evidence.seen, evidence.suits, evidence.edge_mm)
    clutter = sum(surprise * (1 - fits.get(smear, 0) ** 0.5) for smear, surprise in evidence.surprises.items())
    by_hand = {
        slide: max(evidence.reach[piece] * (_taken_back(slide) if piece.is_ready else handling), UNEXPLAINED)
        for slide, piece in pieces.items()
    }
    if not launch:
        by_hand |= {
            slide: max(by_hand[slide], MISPLACED)
            for slide, piece in pieces.items()
            if any(evidence.is_close(piece, each) for each in evidence.new)
        }
    # What seemed to lie ready beside the shot disc, and was never seen to slide, is likelier a fingertip.
    beside = [each for each in evidence.gone if launch and abs(each.place_mm - launch.origin_mm) < HAND_MM]
    targets = {
        slide: piece for slide, piece in pieces.items() if slide.was_seen or not (piece.is_ready and piece in beside)
    }
    possible_hits = first_hits([shot], targets, evidence.touching_mm) if shot else []
    hits = [each for each in possible_hits if each.fit > by_hand[each.target]]
    struck = [*filter(None, [shot]), *(hit.target for hit in hits)]
    weight = (launch.weight if launch else 1) * (1 + clutter) ** -CLUTTER_SHAPE * math.prod(hit.fit for hit in hits)
    coasting = sum(evidence.surprises.get(smear, 0) for smear in evidence.coasting - fits.keys())
    weight *= max(COASTING**coasting, UNEXPLAINED)
    weight *= math.prod(by_hand[slide] for slide in pieces if slide not in struck)
    hole_free = math.prod(
        1 - each.chance for each in evidence.new if abs(each.place_mm) < evidence.touching_mm - SMEAR_MM
    )
    for hole in (None, Piece("", 0, 0j), Piece("", 1, 0j)):
        fit, ends = _ends(evidence, slides, struck, [*evidence.new, *filter(None, [hole])])
        fit *= evidence.sunk_odds[hole.colour] * hole_free if hole else 1
        if shot and not hits:
            end_mm = ends[shot].place_mm if shot in ends else shot.places_mm[-1] + shot.run_out_mm
            flown_mm = max(abs(each - shot.places_mm[0]) for each in (*shot.places_mm, end_mm))
            fit *= min(flown_mm / SHORTEST_FLICK_MM + 0.1, 1) ** 4
        lost = [each for each in struck if each not in ends and each.ending_beyond(evidence.edge_mm) < 10 * LOST]
        yield Story(weight * fit, launch, struck, hits, {each: ends[each] for each in struck if each in ends}, lost)


def _taken_back(slide: Slide) -> float:
    """One that slid far in from the line was not."""
    return TAKEN_BACK * closeness(abs(slide.places_mm[0]) - min(map(abs, slide.places_mm)), SHORTEST_FLICK_MM / 2)


def slide_of(piece: Piece, seen: Sequence[Observation] = (), launch_s: float = math.inf) -> Slide:
    """From when it was last seen to lie there. Under cover it may have been hit at any time since the launch."""
    launch_s = math.inf if piece.is_ready else launch_s  # such a one is always under cover, and is seldom hit
    earlier = (now for now in seen if now.time_s < (piece.stirred_s or math.inf))
    times_s = [now.time_s for now in earlier if now.time_s < launch_s or now.cover_gap_mm(piece.place_mm) > SMEAR_MM]
    lay_s = max(times_s, default=min((piece.stirred_s or 0) - FRAME_S, launch_s))
    return Slide(piece.name, piece.colour, [lay_s], [piece.place_mm])


def first_hits(moving: Sequence[Slide], pieces: Mapping[Slide, Piece], touching_mm: float) -> list[Hit]:
    """What set each piece going, if a disc did. Only one that is already moving can have."""

    def hits_on(target: Slide, piece: Piece, hitter: Slide, since_s: float) -> Iterator[Hit]:
        for meeting in hitter.meetings(piece.place_mm, touching_mm):
            # A disc first looks different a frame or so after it is hit, or several if it is only nudged.
            early_s = target.times_s[0] - FRAME_S - meeting.time_s
            wrong_s = max(early_s, meeting.time_s - piece.stirred_s, 0) if piece.stirred_s else 0
            fit = closeness(meeting.gap_mm, 3 * SMEAR_MM if hitter.was_seen else 2 * UNSEEN_MM)
            fit *= closeness(wrong_s + max(since_s - meeting.time_s, 0), 4 * FRAME_S)
            yield Hit(fit, meeting._replace(time_s=max(meeting.time_s, since_s + 0.001)), hitter, target)

    waiting = dict(pieces)
    options = [hit for pair in waiting.items() for each in moving for hit in hits_on(*pair, each, each.times_s[0])]
    hits: list[Hit] = []
    while waiting:
        best = max(options, key=lambda each: each.fit * math.exp(moving[0].times_s[0] - each.meeting.time_s))
        hits.append(best)
        del waiting[best.target]
        options = [each for each in options if each.target in waiting]
        options += [hit for pair in waiting.items() for hit in hits_on(*pair, best.target, best.meeting.time_s)]
    return hits


def _ends(
    evidence: Evidence, slides: Sequence[Slide], struck: Sequence[Slide], places: Sequence[Piece]
) -> tuple[float, dict[Slide, Piece]]:
    """Which disc came to which place, and how well that fits. A hand takes a disc anywhere."""
    reach = [evidence.reach[each] if each.name else evidence.within_reach(0j) for each in places]
    nowhere = [max(each.ending_beyond(evidence.edge_mm), LOST) if each in struck else 1.0 for each in slides]
    unshot = [
        (1 - each.chance) ** 2 + near * (1 if each.is_ready else PUT_IN_PLAY) + UNEXPLAINED
        for each, near in zip(places, reach, strict=True)
    ]

    def arrival(slide: Slide, end: Piece, near: float) -> float:
        if slide in struck:
            return slide.ending_near(end.place_mm)
        if not struck and end.name and evidence.is_close(Piece("", slide.colour, slide.places_mm[0]), end):
            return 1.0
        return max(slide.ending_near(end.place_mm) * slide.was_seen, near) * (1 if end.is_ready else 2 * PUT_IN_PLAY)

    gains = [
        [
            arrival(slide, end, near) * end.chance * (end.colour == slide.colour) / (alone * other)
            for end, near, other in zip(places, reach, unshot, strict=True)
        ]
        for slide, alone in zip(slides, nowhere, strict=True)
    ]
    pairs = best_pairs(gains)
    fit = math.prod([*nowhere, *unshot, *(gains[row][column] for row, column in pairs.items())])
    return fit, {slides[row]: places[column] for row, column in pairs.items()}
