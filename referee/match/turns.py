"""Asking who really played on, when a correction changes whose turn came next."""

from collections.abc import Sequence
from dataclasses import replace

from messages import Message
from referee.match.entries import Added, PlayedOn, Said, Seen
from referee.match.log import plays_in
from referee.match.match import Match
from referee.match.sheet import Call, Choice, Choices


def who_played_on(match: Match, entry: Said | Added) -> Choices | None:
    """The ways to enter this correction. None if they all come to the same."""
    times_s = {play.number: play.start_s for play in plays_in(match.entries)[0]}
    time_s = entry.time_s if isinstance(entry, Added) else times_s.get(entry.number)
    following = next((call for call in match.calls if time_s is not None and call.shot.start_s > time_s), None)
    if following is None or any(isinstance(word, PlayedOn) for word in entry.words):
        return None
    due = _due_for(following, match.extended(entry).calls)
    if due is None or due in (following.side, _due_for(following, match.calls)):
        return None
    answers = PlayedOn(following.side), PlayedOn(due, through=match.next_number - 1)
    kept, changed = (match.extended(replace(entry, words=(*entry.words, answer))) for answer in answers)
    # In a recording that has no announcements yet, the later turns are still only guesses.
    were_watched = any(
        isinstance(each, Added) or (isinstance(each, Seen) and each.side is not None) for each in match.entries
    )
    sides_differ = [call.side for call in kept.calls] != [call.side for call in changed.calls]
    if not sides_differ or (kept.sheet.scores == changed.sheet.scores and not were_watched):
        return None
    choices = (
        Choice(
            Message(
                "choice.played_on",
                side=match.setup.sides[answer.side],
                scores=" – ".join(map(str, result.sheet.scores)),
            ),
            (*entry.words, answer),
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
