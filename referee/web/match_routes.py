"""What the scoreboard orders. An order names its match and what it saw, so none is obeyed twice or late."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, NonNegativeInt

from messages import Message
from messages.errors import UnusableInputError
from referee.games import GAMES
from referee.live.scoreboard import Scoreboard
from referee.live.session import Session
from referee.live.tables import Tables
from referee.match.sheet import Choices, Json
from referee.recorder.recorder import Recorder
from referee.web.requests import Annotations, Lineup
from referee.web.responses import reply


class Order(BaseModel):
    seen: NonNegativeInt  # how many entries the match had


class Saying(Order):
    annotations: Annotations
    number: int  # of an event, or of the coming shot
    is_strict: bool = False  # refused if there has been a shot since


class Addition(Order):
    annotations: Annotations
    beside: int | None = None
    is_before: bool = False


class Replacement(BaseModel):
    current: int | None  # the match that was on the scoreboard


class NewMatch(Lineup, Replacement):
    by_hand: bool = False
    competition: Annotated[str, Field(max_length=40)] | None = None


def order_routes(session: Session, tables: Tables) -> APIRouter:
    routes = APIRouter(prefix="/page/matches/{match_id}")

    def obey(
        request: Request,
        match_id: int,
        order: Order,
        act: Callable[[Recorder, float], Choices | None],
        *,
        is_strict: bool = True,
    ) -> Response:
        def checked(recorder: Recorder, time_s: float) -> Json:
            recorder.check_seen(order.seen, is_about_a_call=not is_strict)
            return {"question": act(recorder, time_s), "seen": len(recorder.match.entries)}

        return reply(request, (tables.showing(match_id) or session).do(Scoreboard.change, match_id, checked))

    @routes.post("/say")
    def say(request: Request, match_id: int, saying: Saying) -> Response:
        def act(recorder: Recorder, time_s: float) -> Choices | None:
            return recorder.say(saying.number, saying.annotations, time_s)

        return obey(request, match_id, saying, act, is_strict=saying.is_strict)

    @routes.post("/add")
    def add(request: Request, match_id: int, addition: Addition) -> Response:
        def act(recorder: Recorder, _: float) -> Choices | None:
            return recorder.add_missed_shot(addition.annotations, addition.beside, is_before=addition.is_before)

        return obey(request, match_id, addition, act, is_strict=addition.beside is None)

    @routes.post("/play")
    def play(request: Request, match_id: int, addition: Addition) -> Response:
        return obey(
            request, match_id, addition, lambda recorder, time_s: recorder.play_by_hand(addition.annotations, time_s)
        )

    @routes.post("/undo")
    def undo(request: Request, match_id: int, order: Order) -> Response:
        return obey(request, match_id, order, Recorder.undo)

    @routes.post("/redo")
    def redo(request: Request, match_id: int, order: Order) -> Response:
        return obey(request, match_id, order, Recorder.redo)

    return routes


def scoreboard_routes(session: Session) -> APIRouter:
    routes = APIRouter(prefix="/page")

    @routes.post("/start")
    def start(chosen: NewMatch) -> None:
        setup, game = chosen.setup(), GAMES.get(chosen.game or "")
        if not chosen.by_hand:
            session.do(Scoreboard.start, setup, game, replacing=chosen.current, competition=chosen.competition)
        elif game:
            session.do(Scoreboard.start_by_hand, setup, game, replacing=chosen.current, competition=chosen.competition)
        else:
            raise UnusableInputError(Message("refusal.not_understood"))

    @routes.post("/matches/{match_id}/pause")
    def pause(match_id: int) -> None:
        session.do(Scoreboard.pause, match_id)

    @routes.post("/matches/{match_id}/play-on")
    def play_on(match_id: int, replacement: Replacement) -> None:
        session.do(Scoreboard.play_on, match_id, replacing=replacement.current)

    return routes
