"""Choosing a camera: one of this computer's, or a phone's."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query, Request
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from referee.web.access import OWNER_ONLY
from referee.web.dependencies import Shared, Table, TableNumber
from referee.web.phones import Invitation
from vision.video.sources.camera import Webcam, cameras, on_main_thread
from vision.video.sources.phone import BacklogError, UnknownTakeError

router = APIRouter(prefix="/page")


class VideoReceived(BaseModel):
    is_busy: bool  # with a shot


@router.get("/cameras", dependencies=OWNER_ONLY)
def list_cameras() -> dict[int, str]:
    return cameras()


@router.post("/cameras/{number}", dependencies=OWNER_ONLY)
def use_camera(table: Table, number: Annotated[int, Path(ge=0, lt=100)]) -> None:
    if not ((worker := table.snapshot.worker) and worker.feed.source.name == str(number)):
        on_main_thread(lambda: table.use_camera(Webcam(number)))


@router.post("/invite")
def invite_phones(shared: Shared, table: TableNumber) -> list[Invitation]:
    return [Invitation.of(urls, table) for urls in shared.invite()]


@router.post("/phone")
def use_phone(table: Table, shared: Shared, sender: Annotated[str, Query(max_length=40)]) -> None:
    shared.phones.connect(table, sender)


@router.put("/phone")
async def receive_video(
    request: Request,
    table: Table,
    shared: Shared,
    sender: str,
    began_s: Annotated[float, Query(ge=0, lt=1e11)],
    offset: Annotated[int, Query(ge=0)],
) -> VideoReceived:
    """Plain requests, because Safari on iOS refuses a WebSocket under a certificate that it was told to accept."""
    try:
        with suppress(ClientDisconnect):
            shared.phones.get(table, sender).receive(began_s, offset, await request.body())
    except BacklogError as error:
        raise HTTPException(429) from error
    except UnknownTakeError as error:
        raise HTTPException(410) from error
    return VideoReceived(is_busy=bool((worker := table.snapshot.worker) and worker.is_busy))
