"""The entries that corrections make, and what they would do to a match."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from messages import Message
from referee.match.entries import Added, Annotation, Dismissed, PlayedOn, Said, Seen
from referee.match.log import plays_in
from referee.match.match import Match
from referee.match.sheet import Call, Choice, Choices, Tone

JUST_AFTER_S = 0.001


def said_about(match: Match, number: int, annotations: Sequence[Annotation], time_s: float | None = None) -> Said:
    call = next((call for call in match.calls if call.number == number), None)
    if before := next((one for one, other in pairwise(match.calls) if other is call), None):
        annotations = [Dismissed(before.number) if isinstance(each, Dismissed) else each for each in annotations]
    return Said(number, tuple(map(call.corrected_by, annotations) if call else annotations), time_s=time_s)


def added_beside(match: Match, number: int | None, annotations: Sequence[Annotation], *, is_before: bool) -> Added:
    if number is not None and is_before:
        time_s = _step_from(match.call(number).shot.start_s, -JUST_AFTER_S / 2, match.calls)
        return Added(time_s, tuple(annotations), is_earlier=True)
    if number is None and match.is_over and match.calls:
        number = match.calls[-1].number
    time_s = match.end_s if number is None else match.call(number).shot.end_s
    return Added(_step_from(time_s, JUST_AFTER_S, match.calls), tuple(annotations), is_earlier=True, follows=number)


def belongs_before(match: Match, added: Added) -> bool:
    """A point that is added after its player's own miss was made in the turn which that miss ended."""
    if added.follows is None:
        return False
    miss = match.call(added.follows)
    if miss.describe().tone is not Tone.BAD or miss.leaves_turn_to == miss.side:
        return False
    new = (each for each in match.extended(added).calls if each.number == match.next_number)
    return any(each.side == each.leaves_turn_to == miss.side for each in new)


def _step_from(time_s: float, step_s: float, calls: Sequence[Call]) -> float:
    """At most half way to the next call in that direction, which may itself have been added a moment away."""
    halves = ((call.shot.start_s - time_s) / 2 for call in calls)
    return time_s + min([step_s, *(half for half in halves if half * step_s > 0)], key=abs)


def after_choice(match: Match, choice: Choice, number: int) -> Match:
    """`number` is that of the call which offers it."""
    about = number if choice.about is None else choice.about
    if choice.adds:
        return match.extended(added_beside(match, about, choice.annotations, is_before=choice.adds == "before"))
    return match.extended(said_about(match, about, choice.annotations))


def who_played_on(match: Match, entry: Said | Added) -> Choices | None:
    """The ways to enter a correction that changes whose turn came next. None if they all come to the same."""
    if isinstance(entry, Said) and entry.number == match.next_number:
        return None
    plays = plays_in(match.entries)[0]
    corrected = next((play for play in plays if isinstance(entry, Said) and play.number == entry.number), None)
    time_s = entry.time_s if isinstance(entry, Added) else corrected.start_s if corrected else None
    following = next((call for call in match.calls if time_s is not None and call.shot.start_s > time_s), None)
    if following is None or any(isinstance(annotation, PlayedOn) for annotation in entry.annotations):
        return None
    due = _due_for(following, match.extended(entry).calls)
    if due is None or due in (following.side, _due_for(following, match.calls)):
        return None
    earlier = corrected.said(PlayedOn) if corrected else None  # whose place this answer takes
    answers = (
        PlayedOn(following.side, through=earlier.through if earlier else -1, about=following.number),
        PlayedOn(due, through=match.next_number - 1, about=following.number),
    )
    kept, changed = (match.extended(replace(entry, annotations=(*entry.annotations, answer))) for answer in answers)
    # In a recording that has no announcements yet, the later turns are still only guesses.
    were_watched = any(
        isinstance(each, Added) or (isinstance(each, Seen) and each.side is not None) for each in match.entries
    )
    are_known = were_watched or following.describe().intent is not None
    sides_differ = [call.side for call in kept.calls] != [call.side for call in changed.calls]
    if not sides_differ or (kept.sheet.scores == changed.sheet.scores and not are_known):
        return None
    choices = (
        Choice(
            Message(
                "choice.played_on",
                side=match.setup.sides[answer.side],
                scores=" – ".join(map(str, result.sheet.scores)),
            ),
            (*entry.annotations, answer),
        )
        for answer, result in zip(answers, (kept, changed), strict=True)
    )
    return Choices(
        Message("choice.who_played_on", side=match.setup.sides[due], number=match.calls.index(following) + 1),
        tuple(choices),
    )


def _due_for(following: Call, calls: Sequence[Call]) -> int | None:
    earlier = [call for call in calls if call.shot.start_s < following.shot.start_s]
    if earlier:
        return earlier[-1].leaves_turn_to
    return None if following.leaves_turn_to is None else 0
