"""The likeliest stories of what happened on a crokinole board between two states of rest.

A story says whether a disc was flicked, from where and in which colour, what set each other disc going, and where each
ended. Its weight is how common each of those is, times how well the smears and the places of rest fit it.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations, product
from statistics import fmean
from typing import NamedTuple

from vision.motion.evidence import Evidence, Piece
from vision.motion.launches import HAND_MM, Launch, launches
from vision.motion.linking import follow
from vision.motion.slides import FRAME_S, SMEAR_MM, UNSEEN_MM, Meeting, Observation, Slide, best_pairs, closeness

SHORTEST_FLICK_MM = 110.0  # that touches nothing
# How common each thing is, where hands that do nothing count 1.
HANDLED, HANDLED_IN_A_SHOT = 0.5, 0.02  # a disc in play
TAKEN_BACK = 0.2  # one that lay ready
PUT_IN_PLAY = 0.02
MISPLACED = 0.03  # a disc that was noted a little off, as when compression holds back the end of its slide
LOST = 0.005  # a disc that ends on the surface and is not found
SNATCHED = 0.2  # the same where a hand came as soon as it had stopped: players are quick to lift a foul
COASTING = 0.2  # a smear that is no disc, and keeps its course and speed as if it were one
EXCHANGED = 0.1  # two discs that meet, and are each followed along the other's way
UNEXPLAINED = 0.001
CLUTTER_SHAPE = 4  # of a gamma prior on the rate of smears that are no disc: a few are rare, and many hardly rarer


class Hit(NamedTuple):
    fit: float
    meeting: Meeting
    hitter: Slide
    target: Slide


@dataclass(frozen=True, eq=False)
class Story:
    likelihood: float
    launch: Launch | None  # None if it was all the work of hands
    slides: Sequence[Slide]  # the shot disc's, and those of the discs that were struck
    hits: Sequence[Hit]
    ends: Mapping[Slide, Piece]  # with a name of "" for the hole
    lost: Sequence[Slide]  # on the surface
    strays: float  # so many plain smears keep a course, and belong to none of its slides

    @property
    def sunk(self) -> Slide | None:
        return next((slide for slide, end in self.ends.items() if not end.name), None)


def rank(evidence: Evidence, name: str) -> list[Story]:
    """Likeliest first. `name` is for the shot disc."""
    stories = list(_stories(evidence, None, None))
    for launch, colour in product(launches(evidence), (0, 1)):
        if launch.ready and launch.ready.colour < colour >= evidence.colours_met:  # it would have been met as it lay
            continue
        if launch.ready and launch.ready.colour != colour:  # it was seen between fingers, and in their shadow
            launch = launch._replace(weight=launch.weight * MISPLACED)
        stories += _stories(
            evidence, launch, Slide(name, colour, [launch.time_s], [launch.origin_mm], [launch.velocity])
        )
    total = sum(story.likelihood for story in stories)
    return sorted(
        (replace(each, likelihood=each.likelihood / total) for each in stories), key=lambda each: -each.likelihood
    )


def _stories(evidence: Evidence, launch: Launch | None, shot: Slide | None) -> Iterator[Story]:
    ready, launch_s = (launch.ready, launch.time_s) if launch else (None, math.inf)
    pieces = {slide_of(each, evidence.seen, launch_s): each for each in evidence.gone if each is not ready}
    fits = follow(evidence, [*filter(None, [shot]), *pieces])
    clutter = sum(surprise * (1 - fits.get(smear, 0) ** 0.5) for smear, surprise in evidence.surprises.items())
    by_hand = {slide: _by_hand(evidence, slide, piece, is_in_a_shot=bool(launch)) for slide, piece in pieces.items()}
    possible_hits = first_hits([shot], _targets(pieces, shot), evidence.touching_mm) if shot else []
    hits = [each for each in possible_hits if each.fit > by_hand[each.target]]
    for hit in hits:
        hit.target.push = hit.target.places_mm[0] - hit.meeting.place_mm
    struck = [*filter(None, [shot]), *(hit.target for hit in hits)]
    weight = (launch.weight if launch else 1) * (1 + clutter) ** -CLUTTER_SHAPE * math.prod(hit.fit for hit in hits)
    strays = sum(evidence.surprises.get(smear, 0) for smear in evidence.coasting - fits.keys())
    weight *= max(COASTING**strays, UNEXPLAINED)
    handled = [slide for slide in pieces if slide not in struck]
    weight *= math.prod(by_hand[slide] for slide in handled)
    story = Story(weight, launch, struck, hits, {}, [], strays)
    for each in (story, *(_exchanged(story, hit) for hit in hits if hit.hitter.was_seen and hit.hitter in struck)):
        yield from _endings(evidence, each, handled)


def _by_hand(evidence: Evidence, slide: Slide, piece: Piece, *, is_in_a_shot: bool) -> float:
    """How likely it is that this disc left its place, and no other disc made it."""
    handling = _taken_back(slide) if piece.is_ready else HANDLED_IN_A_SHOT if is_in_a_shot else HANDLED
    may_lie_there_still = not is_in_a_shot and any(evidence.is_close(piece, each) for each in evidence.new)
    return max(evidence.reach[piece] * handling, MISPLACED if may_lie_there_still else UNEXPLAINED)


def _targets(pieces: Mapping[Slide, Piece], shot: Slide) -> dict[Slide, Piece]:
    """What seemed to lie ready beside the shot disc, and was never seen to slide, is likelier a fingertip."""
    return {
        slide: piece
        for slide, piece in pieces.items()
        if slide.was_seen or not (piece.is_ready and abs(piece.place_mm - shot.places_mm[0]) < HAND_MM)
    }


def _exchanged(story: Story, hit: Hit) -> Story:
    pairs = permutations((hit.hitter, hit.target))
    exchanged = {one: one.going_on_as(other, hit.meeting.time_s) for one, other in pairs}

    def retold(slide: Slide) -> Slide:
        return exchanged.get(slide, slide)

    hits = [each._replace(hitter=retold(each.hitter), target=retold(each.target)) for each in story.hits]
    return replace(story, likelihood=story.likelihood * EXCHANGED, slides=list(map(retold, story.slides)), hits=hits)


def _endings(evidence: Evidence, story: Story, handled: Sequence[Slide]) -> Iterator[Story]:
    """One in which nothing sank, and one for each colour that may have."""
    struck = story.slides
    # The errors of one disc's smears are much alike.
    weight = story.likelihood * math.prod(fmean(each[slide.colour] for each in slide.suits) for slide in struck)
    for hole in (None, Piece("", 0, 0j), Piece("", 1, 0j)):
        fit, ends = _ends(evidence, [*struck, *handled], struck, [*evidence.new, *filter(None, [hole])])
        fit *= evidence.sunk_odds[hole.colour] * evidence.hole_free if hole else 1
        if struck and not story.hits:
            shot = struck[0]
            end_mm = ends[shot].place_mm if shot in ends else shot.places_mm[-1] + shot.run_out_mm
            flown_mm = max(abs(each - shot.places_mm[0]) for each in (*shot.places_mm, end_mm))
            fit *= min(flown_mm / SHORTEST_FLICK_MM + 0.1, 1) ** 4
        lost = [each for each in struck if each not in ends and each.ending_beyond(evidence.edge_mm) < 10 * LOST]
        ends = {each: ends[each] for each in struck if each in ends}
        yield replace(story, likelihood=weight * fit, ends=ends, lost=lost)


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
    nowhere = [
        max(each.ending_beyond(evidence.edge_mm), SNATCHED * evidence.covered_afterwards(each), LOST)
        if each in struck
        else 1.0
        for each in slides
    ]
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
            arrival(slide, end, near) * end.chance * (end.colour == slide.colour or end.suits_other) / (alone * other)
            for end, near, other in zip(places, reach, unshot, strict=True)
        ]
        for slide, alone in zip(slides, nowhere, strict=True)
    ]
    pairs = best_pairs(gains)
    fit = math.prod([*nowhere, *unshot, *(gains[row][column] for row, column in pairs.items())])
    return fit, {slides[row]: places[column] for row, column in pairs.items()}
