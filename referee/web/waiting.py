"""Waiting for heavy work on a page's behalf."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from threading import Event
from typing import TypeVar

from fastapi import Request, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from messages import Message
from messages.errors import UnusableInputError
from referee.live.session import Session
from referee.scoring.work import Task
from referee.storage.locks import scratch_folder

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


async def made_file(
    name: str, make: Callable[[Path, Event], None], request: Request, session: Session, *, is_long: bool = False
) -> Response:
    """A download, which is removed once it has been sent."""
    with ExitStack() as cleanup:
        path = cleanup.enter_context(scratch_folder()) / name
        await result_of(session.work.submit(partial(make, path), is_long=is_long), request, session)
        return FileResponse(path, filename=name, background=BackgroundTask(cleanup.pop_all().close))
