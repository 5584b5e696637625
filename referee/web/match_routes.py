"""What the scoreboard orders. An order names its match and what it saw, so none is obeyed twice or late."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, NonNegativeInt

from messages import Message
from messages.errors import UnusableInputError
from referee.games import GAMES
from referee.live.scorer import Scorer
from referee.live.session import Session
from referee.match.entries import Added, Said
from referee.match.turns import who_played_on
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

    @contextmanager
    def obeying(match_id: int, order: Order, *, is_about_a_call: bool = False) -> Iterator[Scorer]:
        with session.scoring(match_id) as scorer:
            scorer.check_seen(order.seen, is_about_a_call=is_about_a_call)
            yield scorer

    @routes.post("/say")
    def say(request: Request, match_id: int, saying: Saying) -> Response:
        with obeying(match_id, saying, is_about_a_call=saying.number is not None) as scorer:
            if saying.number is not None:
                return _enter_or_ask(request, scorer, scorer.correction(saying.number, saying.words))
            scorer.say_in_advance(saying.words, session.time_in(scorer))
        return reply(request, {})

    @routes.post("/add")
    def add(request: Request, match_id: int, addition: Addition) -> Response:
        with obeying(match_id, addition, is_about_a_call=addition.after is not None) as scorer:
            return _enter_or_ask(request, scorer, scorer.missed_shot(addition.words, addition.after))

    @routes.post("/play")
    def play(match_id: int, addition: Addition) -> None:
        with obeying(match_id, addition) as scorer:
            scorer.play_by_hand(addition.words, session.time_in(scorer))

    @routes.post("/undo")
    def undo(match_id: int, order: Order) -> None:
        with obeying(match_id, order) as scorer:
            scorer.undo()

    @routes.post("/redo")
    def redo(match_id: int, order: Order) -> None:
        with obeying(match_id, order) as scorer:
            scorer.redo()

    return routes


def scoreboard_routes(session: Session) -> APIRouter:
    routes = APIRouter(prefix="/page")

    @routes.post("/start")
    def start(chosen: NewMatch) -> None:
        chosen.options()
        setup, game = replace(chosen.rules, players=chosen.players), GAMES.get(chosen.game or "")
        with session.replacing(chosen.current):
            if not chosen.by_hand:
                session.start(setup, game)
            elif game:
                session.start_by_hand(setup, game)
            else:
                raise UnusableInputError(Message("refusal.not_understood"))

    @routes.post("/matches/{match_id}/pause")
    def pause(match_id: int) -> None:
        session.pause(match_id)

    @routes.post("/matches/{match_id}/play-on")
    def play_on(match_id: int, replacement: Replacement) -> None:
        with session.replacing(replacement.current):
            session.play_on(match_id)

    return routes


def _enter_or_ask(request: Request, scorer: Scorer, entry: Said | Added) -> Response:
    question = who_played_on(scorer.match, entry)
    if question is None:
        scorer.enter(entry)
    return reply(request, {"question": question})
