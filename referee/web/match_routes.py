"""What the scoreboard orders. An order names its match and what it saw, so none is obeyed twice or late."""

from collections.abc import Callable

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, NonNegativeInt

from messages import Message
from messages.errors import UnusableInputError
from referee.games import GAMES
from referee.live.scoreboard import Scoreboard
from referee.live.session import Session
from referee.match.sheet import Choices
from referee.recorder.recorder import Recorder
from referee.web.requests import Lineup, Words
from referee.web.responses import reply


class Order(BaseModel):
    seen: NonNegativeInt  # how many entries the match had


class Saying(Order):
    words: Words
    number: int | None = None  # of a call; by default the next shot


class Addition(Order):
    words: Words
    after: int | None = None


class Replacement(BaseModel):
    current: int | None  # the match that was on the scoreboard


class NewMatch(Lineup, Replacement):
    by_hand: bool = False


def order_routes(session: Session) -> APIRouter:
    routes = APIRouter(prefix="/page/matches/{match_id}")

    def obey(
        match_id: int, order: Order, act: Callable[[Recorder, float], Choices | None], *, about: int | None = None
    ) -> Choices | None:
        def checked(recorder: Recorder, time_s: float) -> Choices | None:
            recorder.check_seen(order.seen, is_about_a_call=about is not None)
            return act(recorder, time_s)

        return session.do(Scoreboard.change, match_id, checked)

    @routes.post("/say")
    def say(request: Request, match_id: int, saying: Saying) -> Response:
        def act(recorder: Recorder, time_s: float) -> Choices | None:
            if saying.number is not None:
                return recorder.correct(saying.number, saying.words, time_s)
            recorder.say_in_advance(saying.words, time_s)
            return None

        return reply(request, {"question": obey(match_id, saying, act, about=saying.number)})

    @routes.post("/add")
    def add(request: Request, match_id: int, addition: Addition) -> Response:
        words, after = addition.words, addition.after
        question = obey(match_id, addition, lambda recorder, _: recorder.add_missed_shot(words, after), about=after)
        return reply(request, {"question": question})

    @routes.post("/play")
    def play(match_id: int, addition: Addition) -> None:
        obey(match_id, addition, lambda recorder, time_s: recorder.play_by_hand(addition.words, time_s))

    @routes.post("/undo")
    def undo(match_id: int, order: Order) -> None:
        obey(match_id, order, Recorder.undo)

    @routes.post("/redo")
    def redo(match_id: int, order: Order) -> None:
        obey(match_id, order, Recorder.redo)

    return routes


def scoreboard_routes(session: Session) -> APIRouter:
    routes = APIRouter(prefix="/page")

    @routes.post("/start")
    def start(chosen: NewMatch) -> None:
        setup, game = chosen.setup(), GAMES.get(chosen.game or "")
        if not chosen.by_hand:
            session.do(Scoreboard.start, setup, game, replacing=chosen.current)
        elif game:
            session.do(Scoreboard.start_by_hand, setup, game, replacing=chosen.current)
        else:
            raise UnusableInputError(Message("refusal.not_understood"))

    @routes.post("/matches/{match_id}/pause")
    def pause(match_id: int) -> None:
        session.do(Scoreboard.pause, match_id)

    @routes.post("/matches/{match_id}/play-on")
    def play_on(match_id: int, replacement: Replacement) -> None:
        session.do(Scoreboard.play_on, match_id, replacing=replacement.current)

    return routes
