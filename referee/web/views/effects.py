"""The labels that say what a tap would do to the score: on the answers to a flag, and on Undo and Redo."""

from dataclasses import replace

from messages import Message, Text, joined
from referee.match import describe
from referee.match.corrections import after_choice
from referee.match.entries import Added, Confirmed, Dismissed, Said
from referee.match.log import late_shots_in
from referee.match.match import Match
from referee.match.sheet import Call, Choice, Choices


def answers_to(match: Match, call: Call) -> list[Choice]:
    """To its flag, each with the score that it gives."""

    def with_score(choice: Choice) -> Choice:
        return replace(choice, label=_with_score(choice.label, match, after_choice(match, choice, call.number)))

    if not call.doubts:
        return []
    # The shot that raised the doubt may have come after the end.
    possible = (each for each in call.answers() if each.about is None or match.has_called(each.about))
    return [Choice(Message("page.call_stands"), (Confirmed(),)), *map(with_score, possible)]


def about_late_shots(match: Match) -> Choices | None:
    if late := late_shots_in(match.entries):
        keep = Choice(Message("choice.keep_ours"), (Confirmed(),), about=late.number)
        return Choices(Message("choice.late_shots", seen=late.seen, entered=late.entered), (keep,))
    return None


def about_the_shot_before(match: Match, shown: Call | None) -> Choices | None:
    """The last shot may have put it in doubt, when it was no longer on show."""
    if len(match.calls) < 2 or shown is not match.calls[-1] or shown.doubts:
        return None
    if not (flag := describe.flag(before := match.calls[-2])):
        return None
    name = joined((describe.name_of(before, len(match.calls) - 1), before.player, describe.headline(before.describe())))
    answers = (
        each if each.about is not None else replace(each, about=before.number) for each in answers_to(match, before)
    )
    return Choices(joined((describe.sentence(name), flag), " "), tuple(answers))


def effect_of(match: Match, entry: Said | Added, after: Match) -> Text:
    """What Undo or Redo is about, and the score that it would give."""
    others = zip(match.all_in_log, after.all_in_log, strict=False) if match.calls == after.calls else ()
    if changed := next(((one, other) for one, other in others if one.calls != other.calls), None):
        return Message("undo.other_match", what=effect_of(changed[0], entry, changed[1]))
    if isinstance(entry, Added):
        calls = (each for both in (match, after) for each in enumerate(both.calls, start=1))
        place, call = next(((place, call) for place, call in calls if call.shot.start_s == entry.time_s), (None, None))
        what: Text = describe.headline(call.describe()) if call else Message("undo.added")
    else:
        now, then = ({call.number: call for call in each.calls} for each in (match, after))
        # A figure that is changed while the balls roll is for the shot after that one.
        meant = (entry.number, entry.number + (entry.number in now))
        number = next((each for each in meant if now.get(each) != then.get(each)), -1)
        place = next((list(calls).index(number) + 1 for calls in (now, then) if number in calls), None)
        what = entry.annotations[0].label
    unit = max(match.calls, after.calls, key=len)[place - 1].unit if place else None
    what = Message("page.no_round") if unit == "round" and what == Dismissed().label else what
    return _with_score(
        Message("undo.at_shot", what=what, number=place) if place and unit == "shot" else what, match, after
    )


def _with_score(what: Text, match: Match, after: Match) -> Text:
    """The score after a change, or else what it changes in a crokinole round."""
    if after.sheet.scores != match.sheet.scores:
        return Message("undo.gives", what=what, scores=" – ".join(map(str, after.sheet.scores)))
    longer = max(match.calls, after.calls, key=len)
    if len(match.calls) != len(after.calls) and longer[-1].unit == "round":  # the one before says nothing of it
        return what
    lasts = (each.calls[-1].describe() if each.calls else None for each in (match, after))
    now, then = (last.standing if last and last.is_standing_a_score else None for last in lasts)
    return Message("undo.gives", what=what, scores=then) if then and then != now else what
