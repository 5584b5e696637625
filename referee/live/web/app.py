"""The pages, the match as JSON, and the stream of changes that keeps the pages up to date."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles

from calibration.errors import UnusableInputError
from referee.live.evening import Evening
from referee.live.web import views
from referee.live.web.access import Gate
from referee.live.web.match_routes import changing_routes, reading_routes
from referee.live.web.setup_routes import setup_routes
from referee.live.web.views import json_response

PAGES = Path(__file__).parent.parent / "pages"
LOOK_AGAIN_S = 0.25  # the camera's health changes without notice
RECONNECT_MS = 1000


def app_for(evening: Evening, token: str | None) -> FastAPI:
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, and browsers then refuse the modules
    app = FastAPI(openapi_url=None)
    app.add_middleware(Gate, token=token)
    for routes in (setup_routes, changing_routes, reading_routes):
        app.include_router(routes(evening))
    app.mount("/pages", StaticFiles(directory=PAGES))

    @app.get("/")
    def scoreboard() -> Response:
        return FileResponse(PAGES / "index.html")

    @app.get("/overlay")
    def overlay() -> Response:
        return FileResponse(PAGES / "overlay.html")

    @app.get("/api/match")
    def match() -> Response:
        return json_response(views.public_match(evening))

    @app.get("/page/changes")
    def changes() -> Response:
        return StreamingResponse(_changes(evening), media_type="text/event-stream")

    @app.exception_handler(UnusableInputError)
    def refuse(_: Request, error: UnusableInputError) -> Response:
        return json_response({"error": str(error)}, 409)

    @app.exception_handler(RequestValidationError)
    def misunderstand(_: Request, __: RequestValidationError) -> Response:
        return json_response({"error": "The referee did not understand that. Load the page again."}, 422)

    return app


async def _changes(evening: Evening) -> AsyncIterator[str]:
    """Server-sent events. Each holds the parts of the state that differ from what this page was last sent."""
    loop, changed = asyncio.get_running_loop(), asyncio.Event()

    def wake() -> None:
        loop.call_soon_threadsafe(changed.set)

    evening.listeners.add(wake)
    try:
        yield f"retry: {RECONNECT_MS}\n\n"
        sent: dict[str, object] = {}
        while not evening.is_over.is_set():
            changed.clear()
            state = views.state(evening)
            if news := {name: part for name, part in state.items() if name not in sent or part != sent[name]}:
                yield f"data: {views.as_text(news)}\n\n"
            sent = state
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), LOOK_AGAIN_S)
    finally:
        evening.listeners.discard(wake)
