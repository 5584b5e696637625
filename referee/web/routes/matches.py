"""Playing and correcting one match, and seeing its shots again.

A request names its match and the revision that the page saw, so none is carried out late.
"""

from collections.abc import Callable
from pathlib import Path
from threading import Event

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, NonNegativeInt

from messages import Message
from messages.errors import UnusableInputError
from referee.exports.clip import clip_to_send
from referee.exports.formats import Format, save
from referee.exports.match_video import MatchWithVideo
from referee.games import GAMES
from referee.live.scoreboard import Scoreboard
from referee.live.session import Session
from referee.match.setup import Setup
from referee.match.sheet import Choices
from referee.recorder.recorder import Recorder
from referee.scoring.uploads import renamed
from referee.web.dependencies import OwningTable, Table, Work
from referee.web.models import Annotations, Lineup, Replacement, language, localised
from referee.web.views.board import PhotoView, photo_view
from referee.web.views.match import AdviceView, ChangeView, ChoicesView, advice_view
from vision.video.photo import read_photo

router = APIRouter(prefix="/page/matches")


class NewMatch(Lineup, Replacement):
    by_hand: bool = False


class LineupChange(Lineup):
    seen: Lineup


class Change(BaseModel):
    revision: NonNegativeInt


class Correction(Change):
    annotations: Annotations
    number: int  # of an event, or of the coming shot
    is_strict: bool = False  # refused if there has been a shot since


class NewShot(Change):
    annotations: Annotations
    beside: int | None = None
    is_before: bool = False


@router.post("")
def start(table: Table, new: NewMatch) -> None:
    setup, game = new.setup(), GAMES.get(new.game or "")
    if not new.by_hand:
        table.do(Scoreboard.start, setup, game, replacing=new.current)
    elif game:
        table.do(Scoreboard.start_by_hand, setup, game, replacing=new.current)
    else:
        raise UnusableInputError(Message("refusal.not_understood"))


@router.post("/{match_id}/pause")
def pause(table: Table, match_id: int) -> None:
    table.do(Scoreboard.pause, match_id)


@router.post("/{match_id}/play-on")
def play_on(table: Table, match_id: int, replacement: Replacement) -> None:
    table.do(Scoreboard.play_on, match_id, replacing=replacement.current)


@router.post("/{match_id}/lineup")
def correct_lineup(table: OwningTable, match_id: int, lineup: LineupChange) -> int:
    """Answers with the match's id."""
    setups = lineup.setup(), Setup(lineup.seen.players, lineup.seen.rules)
    return table.do(Scoreboard.correct_setup, match_id, *setups)


@router.post("/{match_id}/annotate")
def annotate(table: OwningTable, match_id: int, said: Correction) -> ChangeView:
    def act(recorder: Recorder, time_s: float) -> Choices | None:
        return recorder.say(said.number, said.annotations, time_s)

    return _apply(table, match_id, said, act, is_strict=said.is_strict)


@router.post("/{match_id}/add")
def add_missed_shot(table: OwningTable, match_id: int, shot: NewShot) -> ChangeView:
    def act(recorder: Recorder, _: float) -> Choices | None:
        return recorder.add_missed_shot(shot.annotations, shot.beside, is_before=shot.is_before)

    return _apply(table, match_id, shot, act, is_strict=shot.beside is None)


@router.post("/{match_id}/play")
def play_by_hand(table: OwningTable, match_id: int, shot: NewShot) -> ChangeView:
    def act(recorder: Recorder, time_s: float) -> None:
        recorder.play_by_hand(shot.annotations, time_s)

    return _apply(table, match_id, shot, act)


@router.post("/{match_id}/undo")
def undo(table: OwningTable, match_id: int, change: Change) -> ChangeView:
    return _apply(table, match_id, change, Recorder.undo)


@router.post("/{match_id}/redo")
def redo(table: OwningTable, match_id: int, change: Change) -> ChangeView:
    return _apply(table, match_id, change, Recorder.redo)


def _apply(
    table: Session,
    match_id: int,
    change: Change,
    act: Callable[[Recorder, float], Choices | None],
    *,
    is_strict: bool = True,
) -> ChangeView:
    def checked(recorder: Recorder, time_s: float) -> tuple[Choices | None, int]:
        recorder.check_seen(change.revision, is_about_a_call=not is_strict)
        return act(recorder, time_s), len(recorder.match.entries)

    question, revision = table.do(Scoreboard.change, match_id, checked)
    return ChangeView(question=ChoicesView.of(question) if question else None, revision=revision)


@router.put("/{match_id}/photo")
async def read_round(table: Table, work: Work, match_id: int, name: str = "") -> PhotoView:
    def read(path: Path) -> PhotoView:
        try:
            return photo_view(table.looking_at(match_id).match, read_photo(path))
        except UnusableInputError as refusal:
            raise UnusableInputError(renamed(refusal.text, {path: name[:255]})) from refusal

    return await work.on_body(read)


@router.get("/{match_id}/replay/{number}")
def replay(table: Table, match_id: int, number: int, whole: bool = False) -> Response:
    stored = table.looking_at(match_id)
    moment = stored.match.asked_about(number) or stored.match.call(number)
    return Response(table.replays.of(stored, moment, is_whole=whole), media_type="video/mp4")


@router.get("/{match_id}/clip/{number}")
async def clip(table: Table, work: Work, match_id: int, number: int) -> Response:
    def make(_: Event) -> bytes:
        table.replays.finish()
        stored = table.looking_at(match_id)
        return clip_to_send(stored, stored.match.call(number), language.get())

    return Response(await work.run(make), media_type="video/mp4")


@router.get("/{match_id}/advice/{number}")
async def advice(table: Table, work: Work, match_id: int, number: int) -> AdviceView:
    return await work.run(lambda _: advice_view(table.looking_at(match_id).match, number))


@router.get("/{match_id}/download/{name}")
async def download(table: Table, work: Work, match_id: int, name: str) -> Response:
    if (form := Format.__members__.get(name.upper())) is None:
        raise UnusableInputError(Message("refusal.not_understood"))
    stored = await run_in_threadpool(table.looking_at, match_id)
    mark = localised(Message("text.decimal_mark"))
    return await work.download(
        f"{stored.match.game.name}-{stored.filing.played}-{match_id}{form.value}",
        lambda path, stop: save(
            MatchWithVideo.of_stored(stored), form, path, language.get(), stop=stop, decimal_mark=mark
        ),
        is_long=form is Format.VIDEO,
    )
