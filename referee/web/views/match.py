"""One match, from its sheet and its calls."""

import threading
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import lru_cache
from typing import Literal

from pydantic import BaseModel

from messages import Message, Text, joined
from messages.errors import UnusableInputError
from referee.exports.formats import Format
from referee.exports.match_video import MatchWithVideo
from referee.games.innings.sheet import InningsCall
from referee.match import describe
from referee.match.entries import Foul, Redo, Undo
from referee.match.log import History
from referee.match.match import Match
from referee.match.sheet import Call, Status, Tone
from referee.storage.archive import counted_instead
from referee.storage.matches import StoredMatch
from referee.surfaces.carom.strokes import StrokeCall
from referee.surfaces.registry import diagram_of
from referee.web.models import AnnotationView, Mirror, SetupView, Translated, language
from referee.web.views.board import BoardView, board_view
from referee.web.views.effects import about_late_shots, about_the_shot_before, answers_to, effect_of
from vision.events import Notice

MOST_CACHED = 8
ASKED_ON_THE_PAGE = ("unsure", "practice")  # so they are not listed as warnings too
PAGE_WORDING = {  # for the warnings that name an option of the command line
    "warning.other_game": "page.other_game",
    "warning.no_shots": "page.no_shots",
    "surface.which": "page.which",
}


class ChoiceView(Mirror):
    label: Translated
    annotations: list[AnnotationView]
    is_chosen: bool
    about: int | None
    adds: Literal["before", "after"] | None


class ChoicesView(Mirror):
    title: Translated
    choices: list[ChoiceView]


class CellView(Mirror):
    text: Translated
    pips: tuple[int, int] | None
    note: Translated


class RowView(Mirror):
    heading: Translated
    cells: list[CellView]
    weight: Literal["now", "past"]
    announces: list[AnnotationView]
    is_open: bool
    round_index: int | None


class SideView(BaseModel):
    name: Translated
    score: int
    colour: str
    facts: list[Translated]
    missed_shots: list[ChoiceView]


class CallView(BaseModel):
    number: int
    start_s: float
    is_added: bool
    unit: Literal["shot", "round", "run", "total"]
    own_number: int | None
    typed_points: int | None  # of a run or a total
    side: int
    player: Translated
    tone: Tone | Literal["unsure"]
    intent: Translated | None
    headline: Translated
    detail: Translated
    doubt: Translated | None


class CallDetails(BaseModel):
    number: int
    answers: list[ChoiceView]  # to its doubt
    corrections: list[ChoicesView]
    typed: AnnotationView | None  # a run or a total, whose numbers can be changed
    has_advice: bool


class QuestionView(BaseModel):
    """Something that may have been a shot."""

    number: int
    start_s: float


class MatchView(BaseModel):
    id: int
    revision: int  # the number of its entries
    game: str
    setup: SetupView
    is_recorded: bool
    by_camera: bool
    lost_video: Translated | None  # its name, if it is no longer where it was
    played: date
    counts: bool  # for the players' records
    counts_override: bool | None
    counted_instead: int | None = None  # another scoring of the same match
    competition: str | None
    sides: list[SideView]
    status: Status
    winners: tuple[int, ...]
    next_number: int
    next_side: int | None
    next_player: Translated | None
    next_is_foul: bool
    upcoming: Translated | None
    opening: Translated
    panel: list[RowView]
    by_hand: list[ChoiceView]
    takes_runs: bool
    undo: Translated | None  # what it would do
    redo: Translated | None
    endings: ChoicesView  # of the match as it stands
    prompt: ChoicesView | None
    questions: list[QuestionView]
    warnings: list[Translated]
    downloads: list[str]
    calls: list[CallView]
    shown: CallDetails | None
    diagram: str  # SVG
    board: BoardView | None


class ChangeView(BaseModel):
    question: ChoicesView | None  # that must be answered before the change is made
    revision: int


class AdviceView(BaseModel):
    text: Translated
    diagram: str | None


class MatchViews:
    """Builds a view once, however many pages ask for it at the same moment."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._views = lru_cache(MOST_CACHED)(self._build)
        self._calls = lru_cache(MOST_CACHED)(lambda match_id, language: dict[int, tuple[Call, CallView]]())

    def get(self, stored: StoredMatch, shown_number: int | None) -> MatchView:
        """With the details of the call that has this number, or else of the last."""
        with self._lock:
            view = self._views(stored, shown_number, language.get())
        may_have_twin = stored.origin.files or (stored.filing.competition and stored.match.is_over)
        other = counted_instead(stored.id) if may_have_twin else None
        return view.model_copy(update={"counts": False, "counted_instead": other}) if other else view

    def _build(self, stored: StoredMatch, shown_number: int | None, language: str) -> MatchView:
        """Translating takes longest, and most calls are as they were."""
        calls, known = stored.match.calls, self._calls(stored.id, language)
        for call in calls:
            if call.number not in known or known[call.number][0] != call:
                known[call.number] = call, _call_view(call)
        shown = next((call for call in calls if call.number == shown_number), calls[-1] if calls else None)
        return _match_view(stored, [known[call.number][1] for call in calls], shown)


def advice_view(match: Match, number: int) -> AdviceView:
    from referee.surfaces.carom.coaching import suggestion_for  # which most runs need not load

    if not (isinstance(call := match.call(number), StrokeCall) and call.is_wanted):
        raise UnusableInputError(Message("refusal.stale"))
    advice = suggestion_for(call.shot, call.is_wanted)
    diagram = diagram_of(match, replace(call, shot=advice.stroke)) if advice.stroke else None
    return AdviceView(text=advice.text, diagram=diagram)


def _match_view(stored: StoredMatch, calls: list[CallView], shown: Call | None) -> MatchView:
    match, sheet, history = stored.match, stored.match.sheet, History(stored.match.entries)
    prompt = sheet.prompt() or about_late_shots(match) or about_the_shot_before(match, shown)
    return MatchView(
        id=stored.id,
        revision=len(match.entries),
        game=match.game.name,
        setup=SetupView.of(match.setup),
        is_recorded=bool(stored.origin.files),
        by_camera=stored.origin.source is not None,
        lost_video=stored.origin.video_name if stored.origin.has_lost_video else None,
        played=stored.filing.played,
        counts=stored.filing.lets_count(sheet.status, is_contest=sheet.is_contest),
        counts_override=stored.filing.counts,
        competition=stored.filing.competition,
        sides=[_side_view(match, side) for side in range(len(match.setup.sides))],
        status=sheet.status,
        winners=sheet.winners,
        next_number=match.next_number,
        next_side=sheet.next_side,
        next_player=sheet.next_player,
        next_is_foul=bool((foul := sheet.coming.said(Foul)) and foul.called),
        upcoming=sheet.upcoming(),
        opening=describe.result(sheet) if sheet.forfeit else match.game.opening,
        panel=list(map(RowView.of, sheet.panel())),
        by_hand=list(map(ChoiceView.of, sheet.by_hand())),
        takes_runs=sheet.takes_runs,
        undo=effect_of(match, history.to_undo, match.extended(Undo())) if history.to_undo else None,
        redo=effect_of(match, history.to_redo, match.extended(Redo())) if history.to_redo else None,
        endings=ChoicesView.of(sheet.endings_at(match.calls[-1] if match.calls else None)),
        prompt=ChoicesView.of(prompt) if prompt else None,
        questions=[QuestionView(number=play.number, start_s=play.start_s) for play in sheet.questions],
        warnings=[_warning(notice, stored) for notice in match.warnings if notice.kind not in ASKED_ON_THE_PAGE],
        downloads=_downloads(MatchWithVideo.of_stored(stored)),
        calls=calls,
        shown=_call_details(match, shown) if shown else None,
        diagram=diagram_of(match, shown),
        board=board_view(match, shown),
    )


def _side_view(match: Match, side: int) -> SideView:
    return SideView(
        name=match.setup.sides[side],
        score=match.sheet.scores[side],
        colour=match.sheet.side_colours()[side],
        facts=[*[Message("fact.gave_up")] * (match.sheet.given_up_by == side), *match.sheet.facts(side)],
        missed_shots=list(map(ChoiceView.of, match.sheet.missed_shots(side))),
    )


def _call_view(call: Call) -> CallView:
    description = call.describe()
    hits = description.touches and Message("call.hit", touches=joined(description.touches, " → "))
    details = filter(
        None, (hits or describe.touched(description), description.why, *describe.remarks(call, description))
    )
    return CallView(
        number=call.number,
        start_s=call.shot.start_s,
        is_added=call.is_added,
        unit=call.unit,
        own_number=call.own_number,
        typed_points=call.entered.points if isinstance(call, InningsCall) and call.entered else None,
        side=call.side,
        player=call.player,
        tone="unsure" if call.doubts else description.tone,
        intent=description.intent,
        headline=describe.headline(description),
        detail=joined(map(describe.sentence, details), " "),
        doubt=describe.flag(call),
    )


def _call_details(match: Match, call: Call) -> CallDetails:
    corrections = [] if match.is_from_paper else [*call.corrections(), match.sheet.endings_at(call)]
    return CallDetails(
        number=call.number,
        answers=list(map(ChoiceView.of, answers_to(match, call))),
        corrections=list(map(ChoicesView.of, corrections)),
        typed=call.entered if isinstance(call, InningsCall) else None,
        has_advice=isinstance(call, StrokeCall) and call.can_be_coached,
    )


def _warning(notice: Notice, stored: StoredMatch) -> Text:
    if not (stored.origin.files or stored.origin.source):  # a match that is kept by hand shows no clock
        notice = replace(notice, time_s=None)
    if isinstance(text := notice.text, Message) and text.code in PAGE_WORDING:
        notice = replace(notice, text=Message(PAGE_WORDING[text.code], **dict(text.values)))
    return describe.warning(notice)


def _downloads(scored: MatchWithVideo) -> list[str]:
    names = []
    for form in Format:
        with suppress(UnusableInputError):
            form.check_suits(scored.match.game)
            if form is not Format.VIDEO or scored.paths:
                names.append(form.name.lower())
    return names
