"""What the pages are told about one match. It knows no game: all comes from the sheet and its calls."""

from contextlib import suppress
from dataclasses import replace

from messages import Message, Text, joined
from messages.errors import UnusableInputError
from referee.exports.formats import Format
from referee.exports.match_video import MatchWithVideo
from referee.match import describe
from referee.match.corrections import after_choice
from referee.match.entries import Added, Confirmed, Foul, Redo, Said, Undo
from referee.match.log import History
from referee.match.match import Match
from referee.match.sheet import Call, Choice, Json
from referee.storage.matches import StoredMatch
from referee.surfaces.carom.strokes import StrokeCall
from referee.surfaces.registry import diagram_of
from referee.web.board_view import board_view
from vision.events import Notice

ASKED_ON_THE_PAGE = ("unsure", "practice")
WITHOUT_FLAGS = {
    "warning.other_game": "page.other_game",
    "warning.no_shots": "page.no_shots",
    "surface.which": "page.which",
}


def match_view(stored: StoredMatch, shown_number: int | None) -> Json:
    """Without its list of calls, but with the details of the one that has this number, or else of the last."""
    match, sheet, history = stored.match, stored.match.sheet, History(stored.match.entries)
    shown = next(
        (call for call in match.calls if call.number == shown_number), match.calls[-1] if match.calls else None
    )
    return {
        "id": stored.id,
        "seen": len(match.entries),
        "next_number": match.next_number,
        "prompt": sheet.prompt(),
        "takes_runs": sheet.takes_runs,
        "game": match.game.name,
        "recorded": bool(stored.origin.files),
        "by_camera": stored.origin.source is not None,
        "setup": match.setup,
        "played": stored.filing.played.isoformat(),
        "counts": stored.filing.lets_count(sheet.status, is_contest=sheet.is_contest),
        "filed_counts": stored.filing.counts,
        "competition": stored.filing.competition,
        "lost_video": stored.origin.has_lost_video and stored.origin.video_name,
        "sides": [
            {
                "name": name,
                "score": sheet.scores[side],
                "colour": colour,
                "facts": sheet.facts(side),
                "missed": sheet.missed_shots(side),
            }
            for side, (name, colour) in enumerate(zip(match.setup.sides, sheet.side_colours(), strict=True))
        ],
        "status": sheet.status,
        "winners": sheet.winners,
        "next_side": sheet.next_side,
        "next_player": sheet.next_player,
        "upcoming": sheet.upcoming(),
        "opening": match.game.opening,
        "panel": sheet.panel(),
        "by_hand": sheet.by_hand(),
        "foul_ahead": bool((foul := match.sheet.coming.said(Foul)) and foul.called),
        "undo": history.to_undo and _effect(match, history.to_undo, match.extended(Undo())),
        "redo": history.to_redo and _effect(match, history.to_redo, match.extended(Redo())),
        "warnings": [_warning(notice) for notice in match.warnings if notice.kind not in ASKED_ON_THE_PAGE],
        "questions": [{"number": play.number, "start_s": play.start_s} for play in sheet.questions],
        "downloads": _downloads(MatchWithVideo.of_stored(stored)),
        "shown": shown
        and {
            "number": shown.number,
            "answers": _answers(match, shown),
            "corrections": shown.corrections(),
            "has_advice": isinstance(shown, StrokeCall) and shown.can_be_coached,
        },
        "diagram": diagram_of(match, shown),
        "board": board_view(match, shown),
    }


def call_view(call: Call) -> Json:
    description = call.describe()
    hits = description.touches and Message("call.hit", touches=joined(description.touches, " → "))
    details = filter(
        None, (hits or describe.touched(description), description.why, *describe.remarks(call, description))
    )
    return {
        "number": call.number,
        "start_s": call.shot.start_s,
        "added": call.is_added,
        "unit": call.unit,
        "side": call.side,
        "player": call.player,
        "tone": "unsure" if call.doubts else description.tone,
        "intent": description.intent,
        "headline": describe.headline(description),
        "detail": joined(map(describe.sentence, details), " "),
        "flag": describe.flag(call),
    }


def _answers(match: Match, call: Call) -> list[Choice]:
    """Each says what score it would give."""

    def labelled(choice: Choice) -> Choice:
        return replace(choice, label=_giving(choice.label, match, after_choice(match, choice, call.number)))

    return [Choice(Message("page.call_stands"), (Confirmed(),)), *map(labelled, call.answers())] if call.doubts else []


def advice_view(match: Match, call: Call) -> Json:
    from referee.surfaces.carom.coaching import suggestion_for  # which most runs need not load

    if not (isinstance(call, StrokeCall) and call.is_wanted):
        raise UnusableInputError(Message("refusal.stale"))
    advice = suggestion_for(call.shot, call.is_wanted)
    return {"text": advice.text, "diagram": advice.stroke and diagram_of(match, replace(call, shot=advice.stroke))}


def _warning(notice: Notice) -> Text:
    if isinstance(text := notice.text, Message) and text.code in WITHOUT_FLAGS:
        notice = replace(notice, text=Message(WITHOUT_FLAGS[text.code], **dict(text.values)))
    return describe.warning(notice)


def _effect(match: Match, entry: Said | Added, after: Match) -> Text:
    """What Undo or Redo is about, and the score that it would give."""
    if isinstance(entry, Added):
        calls = (each for both in (match, after) for each in enumerate(both.calls, start=1))
        place, call = next(((place, call) for place, call in calls if call.shot.start_s == entry.time_s), (None, None))
        what: Text = describe.headline(call.describe()) if call else Message("undo.added")
    else:
        places = ([call.number for call in each.calls] for each in (match, after))
        place = next((numbers.index(entry.number) + 1 for numbers in places if entry.number in numbers), None)
        what = entry.annotations[0].label
    is_shot = place and max(match.calls, after.calls, key=len)[place - 1].unit == "shot"
    return _giving(Message("undo.at_shot", what=what, number=place) if place and is_shot else what, match, after)


def _giving(what: Text, match: Match, after: Match) -> Text:
    scores = after.sheet.scores
    now, then = (each.calls[-1].describe().standing if each.calls else None for each in (match, after))
    if scores == match.sheet.scores and then and then != now:
        return Message("undo.gives", what=what, scores=then)
    return (
        what if scores == match.sheet.scores else Message("undo.gives", what=what, scores=" – ".join(map(str, scores)))
    )


def _downloads(scored: MatchWithVideo) -> list[str]:
    names = []
    for form in Format:
        with suppress(UnusableInputError):
            form.check_suits(scored.match.game)
            names += [form.name.lower()] * (form is not Format.VIDEO or bool(scored.paths))
    return names
