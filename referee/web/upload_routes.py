"""Photos and recordings that come through the page. They go to the disk as they come."""

import tempfile
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field, PositiveInt
from starlette.requests import ClientDisconnect

from messages import Message
from messages.errors import UnusableInputError
from referee.live.session import Session
from referee.live.uploads import Upload, renamed
from referee.match.sheet import Json
from referee.web.access import is_owner
from referee.web.board_view import photo_view
from referee.web.requests import Lineup
from referee.web.responses import reply
from vision.video.photo import read_photo

MOST_REMEMBERED = 20


class Offer(Lineup):
    name: Annotated[str, Field(max_length=255)]
    size: PositiveInt


def photo_routes(session: Session) -> APIRouter:
    routes = APIRouter(prefix="/page")

    def read(match_id: int, path: Path, name: str) -> Json:
        try:
            return photo_view(session.looking_at(match_id).match, read_photo(path))
        except UnusableInputError as refusal:
            raise UnusableInputError(renamed(refusal.text, path, name[:255])) from refusal

    @routes.put("/photo/{match_id}")
    async def photo(request: Request, match_id: int, name: str = "") -> Response:
        with tempfile.TemporaryDirectory() as folder:
            await _receive(request, path := Path(folder, "photo"))
            return reply(request, await run_in_threadpool(read, match_id, path, name))

    return routes


def recording_routes(uploads: dict[str, Upload]) -> APIRouter:
    """A browser reads no answer until it has sent all, so a recording is offered first, and refused then if need be."""
    routes = APIRouter(prefix="/page/uploads")

    def known(upload_id: str) -> Upload:
        if upload_id not in uploads:
            raise UnusableInputError(Message("refusal.not_understood"))
        return uploads[upload_id]

    @routes.post("")
    def offer(request: Request, offered: Offer) -> Json:
        if any(each.is_being_scored for each in list(uploads.values())):
            raise UnusableInputError(Message("upload.busy"))
        for forgotten in list(uploads)[:-MOST_REMEMBERED]:
            del uploads[forgotten]
        upload = Upload(offered.name, offered.size, offered.options(), is_a_guests=not is_owner(request))
        uploads[upload.id] = upload
        return {"id": upload.id}

    @routes.put("/{upload_id}")
    async def receive(request: Request, upload_id: str) -> None:
        upload = known(upload_id)
        if request.headers.get("content-length") != str(upload.size) or upload.path.exists() or upload.refusal:
            raise UnusableInputError(Message("refusal.not_understood"))
        await _receive(request, upload.path)
        upload.score()

    @routes.get("/{upload_id}")
    def progress(request: Request, upload_id: str) -> Response:
        upload = known(upload_id)
        return reply(request, {"share": upload.share_done, "matches": upload.match_ids, "refusal": upload.refusal})

    @routes.post("/{upload_id}/cancel")
    def cancel(upload_id: str) -> None:
        known(upload_id).cancel()

    return routes


async def _receive(request: Request, path: Path) -> None:
    """Whole, or not at all."""
    is_whole = False
    try:
        with path.open("wb") as file:
            async for piece in request.stream():
                await run_in_threadpool(file.write, piece)
        is_whole = True
    except ClientDisconnect as error:
        raise UnusableInputError(Message("upload.cancelled")) from error
    except OSError as error:
        raise UnusableInputError(
            Message("storage.unwritable", path=str(path.parent), cause=str(error.strerror))
        ) from error
    finally:
        if not is_whole:
            path.unlink(missing_ok=True)
