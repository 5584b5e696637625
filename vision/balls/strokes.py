"""From the ranked stories of an episode to the strokes in it. It holds one, more, or only hands at work."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from messages import Message
from vision.balls.events import BALLS, CUSHION, Story, Stroke, named
from vision.balls.trails import near_misses, trail
from vision.events import Contact
from vision.motion.ranking import Ranking
from vision.motion.sightings import Track
from vision.motion.steps import LONGEST_STEP_S
from vision.motion.stories import Explanation, Incident, Kind, Timeline, likeliest

WORTH_ASKING = 0.2  # a likelihood that there was a stroke at all, or that there was none
MOST_TOLD, RAREST_TOLD = 12, 0.001  # of the stories
JOLT_WAS_A_CONTACT = 0.15  # with a cushion, and as likely with each ball
MOST_JOLTS = 2  # that spin or poor sightings may cause
STIR_MM, STIR_UNSEEN_MM = 15.0, 60.0  # from rest, and where the start was not seen
FOUND_WITHIN_S = 2 * LONGEST_STEP_S  # a streak, if the footage begins with it
LEAST_SIGMA_S = 0.0015  # an exposure takes time


def strokes_in(ranking: Ranking, tracks: Sequence[Track]) -> Iterator[Stroke]:
    first_s = _first_s(tracks)
    told = [(_split(story.timeline, first_s), story.likelihood) for story in ranking.stories]
    own = next((strokes for strokes, _ in told if strokes), [])  # the likeliest story that has any
    middles_s = [(one[0].time_s + later[0].time_s) / 2 for one, later in pairwise(own)]
    last_s = max(float(track.times_s.max(initial=0)) for track in tracks)
    cuts_s = [each.time_s for each in ranking.stories[0].timeline if each.kind is Kind.CUT]
    for n, (from_s, to_s) in enumerate(pairwise([-math.inf, *middles_s, math.inf]) if own else ()):
        start_s = own[n][0].time_s
        candidates = [
            (min(within, key=lambda timeline: abs(timeline[0].time_s - start_s)), likelihood)
            for strokes, likelihood in told
            if (within := [timeline for timeline in strokes if from_s < timeline[0].time_s <= to_s])
        ]
        if (total := sum(likelihood for _, likelihood in candidates)) > WORTH_ASKING:
            kept = likeliest((Explanation.of(each / total, timeline) for timeline, each in candidates), MOST_TOLD)
            stories = {story.timeline: story.likelihood for story in kept}
            cut_s = min((each for each in cuts_s if each > start_s), default=math.inf)
            end_s = min([last_s, cut_s, *(timeline[0].time_s for timeline in own[n + 1 :])])
            stroke = _stroke(stories, tracks, ranking, end_s)
            may_be_gathering = not stroke.start_seen and _has_hands(own[n])
            is_a_stir = _is_a_mere_stir(stroke, tracks[BALLS.index(stroke.cue_ball)])
            is_unsure = total < 1 - WORTH_ASKING or may_be_gathering or is_a_stir
            yield replace(stroke, is_unsure=is_unsure, end_seen=end_s != cut_s)


def _is_a_mere_stir(stroke: Stroke, track: Track) -> bool:
    """With no cue, no contact and hardly a move, it may as well be a bumped table, or a camera being steadied."""
    own = (each.points_mm for each in stroke.trails if each.piece == stroke.cue_ball and each.points_mm)
    least_mm = STIR_MM if stroke.start_seen else STIR_UNSEEN_MM
    has_moved = any(math.dist(points_mm[0], each) > least_mm for points_mm in own for each in points_mm)
    before = track.sightings[track.count_until(stroke.start_s - FOUND_WITHIN_S) : track.count_until(stroke.start_s)]
    had_cue = stroke.start_seen and (not before or any(each.crowded for each in before))
    return not (had_cue or stroke.contacts or has_moved)


def _first_s(tracks: Sequence[Track]) -> float:
    return min(float(track.times_s.min(initial=math.inf)) for track in tracks)


def _split(timeline: Timeline, first_s: float) -> list[Timeline]:
    """Each part runs from a strike, or from balls that were already rolling, to the next strike or a cut.

    If the balls were not seen at rest before it, and end in someone's hands, they are only being gathered.
    """
    starts = [n for n, each in enumerate(timeline) if each.kind is Kind.CUT or each.kind is Kind.STRIKE]
    parts = []
    for start, end in pairwise(sorted({0, *starts, len(timeline)})):
        part = timeline[start + (timeline[start].kind is Kind.CUT) : end]
        follows_rest = start == 0 and part and part[0].time_s > first_s + LONGEST_STEP_S
        is_played = follows_rest or not _has_hands(timeline[start:])
        parts += [part] if part and part[0].kind in (Kind.STRIKE, Kind.ROLLING) and is_played else []
    return parts


def _has_hands(timeline: Timeline) -> bool:
    """Balls that keep changing course for no reason are being handled, though no hand was recognised."""
    kinds = Counter(each.kind for each in timeline)
    return kinds[Kind.HAND] > 0 or kinds[Kind.JOLT] > MOST_JOLTS


def _stroke(stories: dict[Timeline, float], tracks: Sequence[Track], ranking: Ranking, end_s: float) -> Stroke:
    own, *others = stories
    first, contacts = own[0], _contacts(own)
    start_s = min([first.time_s, *(each.time_s - 0.001 for each in contacts)])
    end_s = max([end_s, start_s, *(each.time_s for each in contacts)])
    # One that turns up only later may have been the cue ball, or may have been hit.
    due_s = max(start_s, _first_s(tracks) + FOUND_WITHIN_S)
    unseen = [ball for ball, track in zip(BALLS, tracks, strict=True) if not track.count_until(due_s)]
    # So may one that was out of sight from the start, and turns up where nothing explains.
    jolts = ((each, tracks[each.ball]) for each in own if each.kind is Kind.JOLT)
    unseen += [
        BALLS[each.ball] for each, track in jolts if track.count_until(each.time_s) == track.count_until(start_s)
    ]
    seen = {ball: track for ball, track in zip(BALLS, tracks, strict=True) if track.sightings}
    told = [_story(each, stories[each], *_difference(each, own)) for each in others if stories[each] > RAREST_TOLD]
    x, y = ranking.bed.half_mm.round(1).tolist()
    return Stroke(
        start_s=start_s,
        end_s=end_s,
        cue_ball=BALLS[first.ball],
        contacts=contacts,
        moved_by_hand=_balls_with(Kind.HAND, own),
        still_rolling=_still_rolling(first),
        stories=tuple(sorted([*told, *_if_jolts_were_contacts(own, stories[own])], key=lambda each: -each.likelihood)),
        unclear=Message("doubt.not_in_view", piece=named(unseen[0])) if unseen else None,
        start_seen=first.kind is Kind.STRIKE,
        trails=tuple(trail(ball, track, start_s, end_s) for ball, track in seen.items()),
        near_misses=near_misses(seen, contacts, ranking.bed, start_s, end_s),
        half_mm=(x, y),
    )


def _story(timeline: Timeline, likelihood: float, text: Message, time_s: float) -> Story:
    return Story(
        likelihood=round(likelihood, 4),
        text=text,
        time_s=time_s,
        cue_ball=BALLS[timeline[0].ball],
        contacts=_contacts(timeline),
        moved_by_hand=_balls_with(Kind.HAND, timeline),
        still_rolling=_still_rolling(timeline[0]),
    )


def _if_jolts_were_contacts(timeline: Timeline, likelihood: float) -> Iterator[Story]:
    """Where the model fails, a contact may have been missed."""
    jolts = [(n, each) for n, each in enumerate(timeline) if each.kind is Kind.JOLT]
    for n, jolt in jolts[:1]:
        text = Message("doubt.changed_course", piece=named(BALLS[jolt.ball]))
        for other in range(len(BALLS)):
            kind = Kind.CUSHION if other == jolt.ball else Kind.BALL
            contact = Incident(kind, jolt.ball, other, jolt.time_s, jolt.sigma_s)
            yield _story((*timeline[:n], contact, *timeline[n:]), JOLT_WAS_A_CONTACT * likelihood, text, jolt.time_s)


def _difference(timeline: Timeline, own: Timeline) -> tuple[Message, float]:
    """The first thing in which a story differs from the likeliest, going by the cue ball if that will do."""
    if timeline[0] != own[0] and timeline[0].ball != own[0].ball:
        return Message("doubt.may_be_struck", piece=named(BALLS[timeline[0].ball])), timeline[0].time_s
    if handled := [each for each in timeline if each.kind is Kind.HAND and each not in own]:
        foul = Message("foul.by_hand", ball=named(BALLS[handled[0].ball]))
        return Message("doubt.seems", foul=foul), handled[0].time_s
    for balls in ({BALLS[own[0].ball]}, set(BALLS)):
        theirs, ours = ([each for each in told if balls & _pair(each)] for told in map(_contacts, (timeline, own)))
        same = sum(takewhile(bool, (_pair(one) == _pair(other) for one, other in zip(theirs, ours, strict=False))))
        extra = Counter(map(_pair, theirs))
        extra.subtract(map(_pair, ours))
        if theirs[same:] and extra[_pair(theirs[same])] > 0:
            return Message("doubt.may_touch", **_pieces(theirs[same])), theirs[same].time_s
        if ours[same:] and (extra[_pair(ours[same])] < 0 or not theirs[same:]):
            return Message("doubt.may_not_touch", **_pieces(ours[same])), ours[same].time_s
        if theirs[same:] and ours[same:]:
            earlier, later = (Message("doubt.touched", **_pieces(each[same])) for each in (theirs, ours))
            return Message("doubt.may_precede", earlier=earlier, later=later), ours[same].time_s
    return Message("doubt.strike_unseen"), own[0].time_s


def _contacts(timeline: Timeline) -> tuple[Contact, ...]:
    """In the timeline's order, even where two times are too close to show it."""
    contacts: list[Contact] = []
    for each in timeline:
        if each.kind in (Kind.BALL, Kind.CUSHION):
            time_s = max([each.time_s, *(last.time_s + 0.001 for last in contacts[-1:])])
            pieces = BALLS[each.ball], BALLS[each.other] if each.kind is Kind.BALL else CUSHION
            own = int(pieces[1] == BALLS[timeline[0].ball])  # the cue ball is named first
            place_mm = round(each.places_mm[own].real, 1), round(each.places_mm[own].imag, 1)
            sigma_s = math.hypot(each.sigma_s, LEAST_SIGMA_S)
            contacts.append(Contact(round(time_s, 4), round(sigma_s, 4), pieces[own], pieces[1 - own], place_mm))
    return tuple(contacts)


def _balls_with(kind: Kind, timeline: Sequence[Incident]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(BALLS[each.ball] for each in timeline if each.kind is kind))


def _still_rolling(strike: Incident) -> tuple[str, ...]:
    return (BALLS[strike.other],) if strike.other >= 0 else ()


def _pair(contact: Contact) -> frozenset[str]:
    return frozenset((contact.piece, contact.other))


def _pieces(contact: Contact) -> dict[str, Message]:
    return {"piece": named(contact.piece), "other": named(contact.other)}
