"""What earlier formats stored and the rules no longer know. It opens as what took its place."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from messages import Message, Text
from referee.games.crokinole.annotations import BoardSet, BoardState, Placed
from referee.games.crokinole.calls import CrokinoleCall
from referee.match.entries import Annotation, Confirmed, Entry, Said
from referee.match.match import Match
from referee.surfaces.carom.strokes import RARE, carom_in
from referee.surfaces.crokinole.discs import value_doubt
from vision.balls.events import Story, Stroke, named
from vision.events import Contact

SURE_SIGMAS = 2.5
LIKELIHOOD = 1.1 * RARE  # enough for a flag
MOST_STORIES = int(0.5 / LIKELIHOOD)  # and too few to change the call


@dataclass(frozen=True)
class Doubt:
    """Formats 1 and 2: contacts of a stroke that may have been otherwise. Each doubt was tried alone."""

    text: Text
    extra: tuple[Contact, ...] = ()
    without: tuple[Contact, ...] = ()


@dataclass(frozen=True)
class DiscValue(Annotation):
    """Format 1: after this shot, that disc is worth 0, 5, 10 or 15."""

    disc: str
    value: int


def with_stories(stroke: Stroke, doubts: Sequence[Doubt]) -> Stroke:
    """Which give the same calls and flags."""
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


def with_boards_set(match: Match) -> Match:
    """Each `DiscValue`, which the rules pass over, becomes a board on which only that disc was changed."""

    def converted(entry: Entry) -> Entry:
        match entry:
            case Said(number, (DiscValue() as said,)):
                calls = (each for each in match.calls if isinstance(each, CrokinoleCall) and each.number >= number)
                if call := next((each for each in calls if said.disc in each.shot.resting_mm), None):
                    return replace(entry, number=call.number, annotations=_as_board(said, call))
                return replace(entry, annotations=(_changing(),))
        return entry

    entries = tuple(map(converted, match.entries))
    return match if entries == match.entries else Match(match.game, match.scene, match.setup, entries)


def _as_board(said: DiscValue, call: CrokinoleCall) -> tuple[Annotation, ...]:
    # A disc that was out only for touching the line could be given a value, but not one that a foul had cost.
    on_the_line = (each for each in call.to_lift if not each.value and (call.valid or each.side != call.side))
    for each in (*call.discs, *on_the_line):
        if each.disc.id == said.disc:
            board = _changing(Placed(said.disc, each.side, said.value, each.disc.place_mm))
            return (board, Confirmed()) if call.doubts == (value_doubt(each.disc),) else (board,)
    return (_changing(),)


def _changing(*discs: Placed) -> BoardSet:
    was = BoardState(tuple(replace(each, value=0) for each in discs), (0, 0))
    return BoardSet(tuple(each for each in discs if each.value), (0, 0), was)
