"""Waiting for heavy work on a page's behalf."""

import asyncio
from typing import TypeVar

from fastapi import Request

from messages import Message
from messages.errors import UnusableInputError
from referee.live.session import Session
from referee.live.work import Task

LOOK_EVERY_S = 0.2

Result = TypeVar("Result")


async def result_of(task: Task[Result], request: Request, session: Session) -> Result:
    """The work stops if the page goes away, or the referee is closed."""
    waited = asyncio.wrap_future(task.future)
    while not waited.done():
        await asyncio.wait([waited], timeout=LOOK_EVERY_S)
        if session.is_over.is_set() or await request.is_disconnected():
            task.cancel()
    if task.stop.is_set():
        raise UnusableInputError(Message("upload.cancelled")) from (None if waited.cancelled() else waited.exception())
    return waited.result()
