"""Choosing a camera from the page: one of this computer's, or a phone's."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

import segno
from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect

from messages import Message
from messages.errors import UnusableInputError
from referee.live.scoreboard import Scoreboard
from referee.live.session import Session
from referee.match.sheet import Json
from referee.web.access import check_owner
from referee.web.responses import reply
from vision.video.sources.camera import Webcam, cameras, on_main_thread
from vision.video.sources.phone import BacklogError, Phone, UnknownTakeError

log = logging.getLogger(__name__)


class CameraChoice(BaseModel):
    number: Annotated[int, Field(ge=0, lt=100)]


class TakeOver(BaseModel):
    sender: Annotated[str, Field(max_length=40)]


def camera_routes(session: Session, invite: Callable[[], list[tuple[str, str]]]) -> APIRouter:
    """`invite` lets phones in, and gives this computer's addresses: each over HTTP, and over HTTPS."""
    routes = APIRouter(prefix="/page")

    @routes.get("/cameras", dependencies=[Depends(check_owner)])
    def list_cameras() -> dict[int, str]:
        return cameras()

    @routes.post("/camera", dependencies=[Depends(check_owner)])
    def choose_camera(choice: CameraChoice) -> None:
        if not ((worker := session.snapshot.worker) and worker.feed.source.name == str(choice.number)):
            on_main_thread(lambda: session.use_camera(Webcam(choice.number)))

    @routes.post("/invite")
    def invite_phones(table: int = 1) -> list[Json]:
        def code(url: str) -> str:
            return str(segno.make(url).svg_data_uri(border=3, light="#fff"))

        return [
            {
                "board": {"url": plain, "code": code(plain)},
                "camera": {"url": (filming := plain.replace("/?", "/camera?")), "code": code(filming)},
                "secure": secure,
            }
            for plain, secure in ((f"{url}&table={table}" if table > 1 else url for url in urls) for urls in invite())
        ]

    return routes


def phone_routes(session: Session) -> APIRouter:
    """Plain requests, because Safari on iOS refuses a WebSocket under a certificate that was only waved through."""
    routes, lock = APIRouter(prefix="/page/phone"), threading.Lock()
    phone: Phone | None = None

    def use(chosen: Phone) -> None:
        try:
            session.use_camera(chosen)  # which waits for its first picture
        except UnusableInputError as refusal:
            if not chosen.is_closed:
                log.warning(refusal.text)
                session.do(Scoreboard.refuse_camera, refusal.text)

    @routes.post("")
    def take_over(asked: TakeOver) -> None:
        nonlocal phone
        with lock:
            if phone and not phone.is_closed:
                phone.sender = asked.sender
            else:
                phone = Phone(asked.sender)
                threading.Thread(target=use, args=(phone,), name="phone", daemon=True).start()

    @routes.put("")
    async def receive(
        request: Request,
        sender: str,
        began_s: Annotated[float, Query(ge=0, lt=1e11)],
        offset: Annotated[int, Query(ge=0)],
    ) -> Response:
        if phone is None or phone.is_closed or phone.sender != sender:
            raise UnusableInputError(Message("phone.replaced"))
        try:
            with suppress(ClientDisconnect):
                phone.receive(began_s, offset, await request.body())
        except BacklogError:
            return Response(status_code=429)
        except UnknownTakeError:
            return Response(status_code=410)
        return reply(request, {"busy": bool((worker := session.snapshot.worker) and worker.is_busy)})

    return routes
