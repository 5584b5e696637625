"""Formats 1 and 2 stored a stroke's doubts, each tried alone. They open as stories, with the same calls and flags."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from messages import Message, Text
from referee.surfaces.carom.strokes import RARE, carom_in
from vision.balls.events import Story, Stroke, named
from vision.events import Contact

SURE_SIGMAS = 2.5
LIKELIHOOD = 1.1 * RARE  # enough for a flag
MOST_STORIES = int(0.5 / LIKELIHOOD)  # and too few to change the call


@dataclass(frozen=True)
class Doubt:
    text: Text  # "doubt.passed" and "doubt.hidden" are now found only here, and must stay in the catalogues
    extra: tuple[Contact, ...] = ()
    without: tuple[Contact, ...] = ()


def with_stories(stroke: Stroke, doubts: Sequence[Doubt]) -> Stroke:
    stories, caroms = [], {carom_in(stroke.contacts, stroke.cue_ball)}
    for doubt in (*doubts, *_of_order(stroke.contacts)):
        contacts = [*(each for each in stroke.contacts if each not in doubt.without), *doubt.extra]
        if (carom := carom_in(contacts, stroke.cue_ball)) not in caroms:
            caroms.add(carom)
            story = Story(
                likelihood=LIKELIHOOD,
                text=doubt.text,
                time_s=(doubt.extra + doubt.without)[0].time_s,
                cue_ball=stroke.cue_ball,
                contacts=tuple(sorted(contacts, key=lambda contact: contact.time_s)),
                moved_by_hand=stroke.moved_by_hand,
                still_rolling=stroke.still_rolling,
            )
            stories.append(story)
    return replace(stroke, stories=tuple(stories[:MOST_STORIES]))


def _of_order(contacts: Sequence[Contact]) -> Iterator[Doubt]:
    for first, second in combinations(contacts, 2):
        apart_s, sigma_s = second.time_s - first.time_s, math.hypot(first.sigma_s, second.sigma_s)
        if apart_s < SURE_SIGMAS * sigma_s:
            earlier, later = (
                Message("doubt.touched", piece=named(each.piece), other=named(each.other)) for each in (first, second)
            )
            text = Message(
                "doubt.order", earlier=earlier, later=later, apart=round(apart_s * 1000), sigma=round(sigma_s * 1000)
            )
            yield Doubt(text, extra=(replace(first, time_s=second.time_s + sigma_s),), without=(first,))
            yield Doubt(text, extra=(replace(second, time_s=first.time_s + sigma_s),), without=(second,))
