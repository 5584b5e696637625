"""What routes are handed: the table that a request names, and what all tables share."""

import asyncio
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from threading import Event
from typing import Annotated, TypeVar

from fastapi import Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask
from starlette.requests import ClientDisconnect

from messages import Message
from messages.errors import UnusableInputError
from referee.live.session import Session
from referee.live.tables import MOST_TABLES, Tables
from referee.scoring.uploads import Uploads
from referee.storage.locks import scratch_folder
from referee.web.phones import Invite, Phones
from referee.web.views.match import MatchViews

TABLE_NUMBERS = {str(number): number for number in range(1, MOST_TABLES + 1)}
CHECK_EVERY_S = 0.2

Result = TypeVar("Result")


@dataclass(frozen=True)
class Services:
    tables: Tables
    invite: Invite
    uploads: Uploads = field(default_factory=Uploads)
    phones: Phones = field(default_factory=Phones)
    match_views: MatchViews = field(default_factory=MatchViews)


# These are async because FastAPI would give a plain function a thread.
async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


async def _table_number(request: Request) -> int:
    """`?table=2` is for the second table."""
    if (number := TABLE_NUMBERS.get(request.query_params.get("table", "1"))) is None:
        raise HTTPException(404)
    return number


Shared = Annotated[Services, Depends(_services)]
TableNumber = Annotated[int, Depends(_table_number)]


async def _table(shared: Shared, number: TableNumber) -> Session:
    return shared.tables.number(number)


Table = Annotated[Session, Depends(_table)]


async def _owning_table(shared: Shared, asking: Table, match_id: int) -> Session:
    """Only the table that has a match on its scoreboard may change it."""
    return shared.tables.showing(match_id) or asking


OwningTable = Annotated[Session, Depends(_owning_table)]


@dataclass(frozen=True)
class SlowWork:
    """Work that waits its turn in the queue. It stops if the page goes away, or the referee is closed."""

    request: Request
    table: Table

    async def run(self, work: Callable[[Event], Result], *, is_long: bool = False) -> Result:
        context = copy_context()  # which holds the language
        task = self.table.work.submit(lambda stop: context.run(work, stop), is_long=is_long)
        waited = asyncio.wrap_future(task.future)
        while not waited.done():
            await asyncio.wait([waited], timeout=CHECK_EVERY_S)
            if self.table.is_over.is_set() or await self.request.is_disconnected():
                task.cancel()
        if task.stop.is_set():
            cause = None if waited.cancelled() else waited.exception()
            raise UnusableInputError(Message("upload.cancelled")) from cause
        return waited.result()

    async def download(self, name: str, write: Callable[[Path, Event], None], *, is_long: bool = False) -> FileResponse:
        """The file is removed once it has been sent."""
        with ExitStack() as cleanup:
            path = cleanup.enter_context(scratch_folder()) / name
            await self.run(partial(write, path), is_long=is_long)
            return FileResponse(path, filename=name, background=BackgroundTask(cleanup.pop_all().close))

    async def on_body(self, read: Callable[[Path], Result]) -> Result:
        """`read` gets the request's body as a file."""
        with scratch_folder() as folder:
            (path,) = await save_body(self.request, folder)
            return await self.run(lambda _: read(path))


Work = Annotated[SlowWork, Depends()]


async def save_body(request: Request, folder: Path, sizes: Sequence[int] = (sys.maxsize,)) -> list[Path]:
    """It goes to the disk as it comes, in files of these sizes."""
    paths = [folder / f"upload-{number}" for number in range(len(sizes))]
    spans, done = list(pairwise([0, *accumulate(sizes)])), 0
    try:
        with ExitStack() as stack:
            files = [stack.enter_context(path.open("wb")) for path in paths]
            async for chunk in request.stream():
                for file, (start, end) in zip(files, spans, strict=True):
                    if part := chunk[max(start - done, 0) : max(end - done, 0)]:
                        await run_in_threadpool(file.write, part)
                done += len(chunk)
    except ClientDisconnect as error:
        raise UnusableInputError(Message("upload.cancelled")) from error
    except OSError as error:
        refusal = Message("storage.unwritable", path=str(folder), cause=str(error.strerror))
        raise UnusableInputError(refusal) from error
    return paths
