"""A page sends a request again until it gets an answer, so each must be carried out only once."""

import asyncio
from concurrent.futures import Future
from http import HTTPStatus

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

MOST_REMEMBERED = 1000  # requests, which is over an hour of play by hand at every table


class Idempotent:
    """ASGI middleware. A POST whose `Idempotency-Key` has succeeded before gets that answer again.

    It is shared by listeners that each have their own thread and event loop.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._answers: dict[str, Future[list[Event]]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        if request.method != "POST" or not (key := request.headers.get("idempotency-key")):
            return await self._app(scope, receive, send)
        try:
            body = await request.body()  # first, so that an attempt which broke off holds up no other
        except ClientDisconnect:
            return None
        own = Future[list[Event]]()
        if (answer := self._answers.setdefault(key, own)) is own:
            await self._carry_out(key, scope, body, own)
        for event in await asyncio.shield(asyncio.wrap_future(answer)):
            await send(dict(event))
        return None

    async def _carry_out(self, key: str, scope: Scope, body: bytes, answer: Future[list[Event]]) -> None:
        events: list[Event] = []

        async def receive() -> Event:
            return {"type": "http.request", "body": body}

        async def keep(event: Event) -> None:
            events.append(event)

        try:
            await self._app(scope, receive, keep)
        finally:
            answer.set_result(events)
            if not events or events[0]["status"] != HTTPStatus.OK:
                self._answers.pop(key, None)
            for old in list(self._answers)[:-MOST_REMEMBERED]:
                self._answers.pop(old, None)
