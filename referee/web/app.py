"""The application: its pages and its routes. Run as a module, it prints their OpenAPI schema."""

import json
import mimetypes
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from messages import LANGUAGES, Message
from messages.errors import UnusableInputError
from referee.live.tables import Tables
from referee.storage.database import StorageError
from referee.web.access import ForbiddenError, check_owner
from referee.web.dependencies import Services, Shared, Table
from referee.web.idempotency import Idempotent
from referee.web.models import Refusal, language
from referee.web.phones import Invite
from referee.web.routes import archive, camera, club, matches, setup, state, uploads

PAGES = Path(__file__).with_name("pages")
PAGE_FILES = {"/": "index.html", "/overlay": "overlay.html", "/camera": "camera.html"}


def create_app(tables: Tables, invite: Invite) -> ASGIApp:
    """It lets anybody in: every listener must put `AccessControl` before it."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, and browsers then refuse the modules
    api = _api()
    api.state.services = Services(tables, invite)
    once = Idempotent(api)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        asked = HTTPConnection(scope).query_params.get("language", "")
        language.set(asked if asked in LANGUAGES else LANGUAGES[0])
        await once(scope, receive, send)

    return app


def _api() -> FastAPI:
    api = FastAPI(
        openapi_url=None,
        separate_input_output_schemas=False,
        dependencies=[Depends(_check_match_access)],
        responses={"4XX": {"model": Refusal}},
        exception_handlers={UnusableInputError: _refuse, RequestValidationError: _refuse},
    )
    for module in (state, matches, archive, club, camera, setup, uploads):
        api.include_router(module.router)
    for path in PAGE_FILES:
        api.add_api_route(path, _page, include_in_schema=False)
    api.mount("/pages", StaticFiles(directory=PAGES))
    return api


async def _page(request: Request) -> Response:
    return FileResponse(PAGES / PAGE_FILES[request.scope["path"]])


async def _check_match_access(request: Request, table: Table, shared: Shared) -> None:
    """A guest may name only the match on the scoreboard, or one from a video that a guest has sent."""
    allowed = {str(each) for each in (*shared.uploads.guests_matches, table.snapshot.match_id)}
    named = {*request.query_params.getlist("match"), request.path_params.get("match_id")} - {None}
    if not named <= allowed:
        await check_owner(request)


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, UnusableInputError):
        status = 403 if isinstance(error, ForbiddenError) else 503 if isinstance(error, StorageError) else 409
        return JSONResponse(Refusal(error=error.text).model_dump(), status)
    return JSONResponse(Refusal(error=Message("refusal.not_understood")).model_dump(), 422)


if __name__ == "__main__":
    print(json.dumps(_api().openapi()))
