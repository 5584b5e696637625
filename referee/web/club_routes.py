"""The club's backup, and its tables."""

from datetime import date

from fastapi import APIRouter, Request, Response

from messages import Message
from referee.live.session import Session
from referee.live.tables import MOST_TABLES, Tables
from referee.storage.backups import back_up, restore_backup
from referee.storage.locks import scratch_folder
from referee.web import club_views
from referee.web.access import owners_routes
from referee.web.responses import reply
from referee.web.upload_routes import receive_file
from referee.web.waiting import made_file, result_of


def backup_routes(session: Session) -> APIRouter:
    routes = owners_routes("/page/backup")

    @routes.get("")
    async def download(request: Request) -> Response:
        return await made_file(f"table-referee-{date.today()}.zip", lambda path, _: back_up(path), request, session)

    @routes.put("")
    async def upload(request: Request) -> Response:
        with scratch_folder() as folder:
            await receive_file(request, path := folder / "backup")
            count = await result_of(session.work.submit(lambda _: restore_backup(path)), request, session)
        return reply(request, {"text": Message("backup.taken_in", count=count)})

    return routes


def table_routes(tables: Tables) -> APIRouter:
    routes = APIRouter(prefix="/page/tables")

    @routes.get("")
    def all_of_them(request: Request) -> Response:
        shown = [club_views.table(each.snapshot) for each in tables]
        return reply(request, {"tables": shown, "has_room": len(shown) < MOST_TABLES})

    return routes
