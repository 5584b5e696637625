"""The pages, the match as JSON, and the state that the pages ask for."""

import mimetypes
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from messages import Message
from messages.errors import UnusableInputError
from referee.live.session import Session
from referee.live.tables import MOST_TABLES, Tables
from referee.scoring.uploads import Uploads
from referee.web import views
from referee.web.access import ForbiddenError, check_owner, is_owner
from referee.web.archive_routes import archive_routes, shot_routes
from referee.web.camera_routes import camera_routes, phone_routes
from referee.web.club_routes import backup_routes, table_routes
from referee.web.competition_routes import competition_routes
from referee.web.match_routes import order_routes, scoreboard_routes
from referee.web.player_routes import name_routes, player_routes
from referee.web.responses import json_bytes, language_of, plain, reply
from referee.web.setup_routes import profile_routes, setup_routes
from referee.web.upload_routes import photo_routes, recording_routes, unscored_routes
from referee.web.view_cache import ViewCache

PAGES = Path(__file__).with_name("pages")
PAGE_FILES = {"/": "index.html", "/overlay": "overlay.html", "/camera": "camera.html"}
TABLE_NUMBERS = {str(number): number for number in range(1, MOST_TABLES + 1)}

Invite = Callable[[], list[tuple[str, str]]]


def app_for(tables: Tables, invite: Invite) -> ASGIApp:
    """It lets anybody in: every listener must put a `Gate` before it. `?table=2` is for the second table."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, and browsers then refuse the modules

    uploads = Uploads()

    @cache
    def app_of(number: int) -> FastAPI:
        return _table_app(tables.number(number), tables, uploads, invite)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        asked = HTTPConnection(scope).query_params.get("table", "1")
        await (app_of(TABLE_NUMBERS[asked]) if asked in TABLE_NUMBERS else Response(status_code=404))(
            scope, receive, send
        )

    return app


def _table_app(session: Session, tables: Tables, uploads: Uploads, invite: Invite) -> FastAPI:
    match_views = ViewCache()

    def check_reach(request: Request) -> None:
        """A guest may name only the match on the scoreboard, or one from a video that a guest has sent."""
        within_reach = {str(each) for each in (*uploads.guests_matches, session.snapshot.match_id)}
        named = {*request.query_params.getlist("match"), request.path_params.get("match_id")} - {None}
        if not named <= within_reach:
            check_owner(request)

    app = FastAPI(openapi_url=None, dependencies=[Depends(check_reach)])

    @app.get("/page/state")
    def state(request: Request, match: int | None = None, call: int | None = None, have: str = "") -> Response:
        """Pages ask several times a second. A stream for each would use up a browser's six connections."""
        snapshot, language = session.snapshot, language_of(request)
        shown = snapshot.stored if match is None else session.looking_at(match)
        version = (
            f"{shown.id}.{len(shown.match.entries)}.{hash((shown.match.setup, shown.origin, shown.filing))}.{call}"
            if shown
            else "none"
        )
        body = json_bytes(plain(views.state(session, snapshot), language) | {"version": version})
        if version != have:
            body = b'{"match":%b,%b' % (match_views.of(shown, call, language) if shown else b"null", body[1:])
        return Response(body, media_type="application/json")

    @app.get("/page/basics")
    def basics(request: Request) -> Response:
        return reply(request, views.basics(session, language_of(request)) | {"is_owner": is_owner(request)})

    @app.get("/api/match")
    def public_match(request: Request) -> Response:
        return reply(request, views.public_match(session))

    def page(request: Request) -> Response:
        return FileResponse(PAGES / PAGE_FILES[request.scope["path"]])

    for path in PAGE_FILES:
        app.get(path)(page)
    for routes in _routes(session, tables, uploads, invite):
        app.include_router(routes)
    app.mount("/pages", StaticFiles(directory=PAGES))

    @app.exception_handler(UnusableInputError)
    def refuse(request: Request, error: UnusableInputError) -> Response:
        return reply(request, {"error": error.text}, 403 if isinstance(error, ForbiddenError) else 409)

    @app.exception_handler(RequestValidationError)
    def misunderstand(request: Request, _: RequestValidationError) -> Response:
        return reply(request, {"error": Message("refusal.not_understood")}, 422)

    return app


def _routes(session: Session, tables: Tables, uploads: Uploads, invite: Invite) -> Iterator[APIRouter]:
    yield from (each(session) for each in (phone_routes, scoreboard_routes, setup_routes, profile_routes))
    yield from (each(session, tables) for each in (order_routes, archive_routes))
    yield from (each(session) for each in (shot_routes, photo_routes, backup_routes))
    yield from (each(tables) for each in (player_routes, competition_routes, table_routes))
    yield name_routes()
    yield from (camera_routes(session, invite), recording_routes(session, uploads), unscored_routes(session, uploads))
