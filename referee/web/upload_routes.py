"""Photos and recordings that come through the page. They go to the disk as they come."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field, PositiveInt
from starlette.requests import ClientDisconnect

from messages import Message
from messages.errors import UnusableInputError
from referee.live.session import Session
from referee.match.sheet import Json
from referee.scoring.uploads import Upload, Uploads, check_room, renamed, unscored
from referee.storage.locks import scratch_folder
from referee.storage.uploads import UploadNote, remove_upload
from referee.web.access import is_owner, owners_routes
from referee.web.board_view import photo_view
from referee.web.requests import Lineup
from referee.web.responses import reply
from referee.web.waiting import result_of
from vision.video.photo import read_photo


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
        with scratch_folder() as folder:
            await receive_file(request, path := folder / "photo")
            task = session.work.submit(lambda _: read(match_id, path, name))
            return reply(request, await result_of(task, request, session))

    return routes


def recording_routes(session: Session, uploads: Uploads) -> APIRouter:
    """A browser reads no answer until it has sent all, so a recording is offered first, and refused then if need be."""
    routes = APIRouter(prefix="/page/uploads")

    @routes.post("")
    def offer(request: Request, offered: Offer) -> Json:
        note = UploadNote(offered.name, offered.game, offered.setup())
        check_room(offered.size)
        return {"id": uploads.add(Upload(note, offered.size, is_a_guests=not is_owner(request))).id}

    @routes.put("/{upload_id}")
    async def receive(request: Request, upload_id: str) -> None:
        upload = uploads.get(upload_id)
        if request.headers.get("content-length") != str(upload.size) or not upload.is_awaited or upload.refusal:
            raise UnusableInputError(Message("refusal.not_understood"))
        upload.is_awaited = False
        with scratch_folder() as folder:
            await receive_file(request, received := folder / "video")
            if not upload.refusal:
                upload.score(session.work, received)

    @routes.get("/{upload_id}")
    def progress(request: Request, upload_id: str) -> Response:
        upload = uploads.get(upload_id)
        return reply(request, {"share": upload.share_done, "matches": upload.match_ids, "refusal": upload.refusal})

    @routes.post("/{upload_id}/cancel")
    def cancel(upload_id: str) -> None:
        uploads.get(upload_id).cancel()

    return routes


def unscored_routes(session: Session, uploads: Uploads) -> APIRouter:
    routes = owners_routes("/page/unscored")

    @routes.get("")
    def videos(request: Request) -> Response:
        return reply(request, [{"id": name, "name": note.name} for name, note in unscored().items()])

    @routes.post("/{upload_id}/score")
    def score(upload_id: str) -> None:
        uploads.take_up(upload_id).score(session.work)

    @routes.post("/{upload_id}/delete")
    def delete(upload_id: str) -> None:
        remove_upload(uploads.take_up(upload_id).id)

    return routes


async def receive_file(request: Request, path: Path) -> None:
    try:
        with path.open("wb") as file:
            async for piece in request.stream():
                await run_in_threadpool(file.write, piece)
    except ClientDisconnect as error:
        raise UnusableInputError(Message("upload.cancelled")) from error
    except OSError as error:
        raise UnusableInputError(
            Message("storage.unwritable", path=str(path.parent), cause=str(error.strerror))
        ) from error
