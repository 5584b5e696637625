"""Past matches, their replays and downloads, and the players' records."""

from contextlib import ExitStack
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from messages import Message, worded
from messages.errors import UnusableInputError
from referee.announcements.names import plain
from referee.exports.formats import Format, save
from referee.exports.scored import Scored
from referee.games import GAMES
from referee.live.scoreboard import Scoreboard
from referee.live.session import Session
from referee.match.records import Record
from referee.match.sheet import Json
from referee.storage.archive import Listing, listings, player_records
from referee.storage.claims import scratch_folder
from referee.web.access import check_owner
from referee.web.responses import language_of, reply
from referee.web.waiting import result_of

PAGE_LENGTH = 50


def archive_routes(session: Session) -> APIRouter:
    routes, owner_only = APIRouter(prefix="/page"), [Depends(check_owner)]

    @routes.get("/matches", dependencies=owner_only)
    def matches(request: Request, search: str = "", skip: Annotated[int, Query(ge=0, lt=2**31)] = 0) -> Response:
        found = (each for each in listings() if _is_found(each, search, language_of(request)))
        shown = list(islice(found, skip, skip + PAGE_LENGTH + 1))
        return reply(
            request, {"matches": list(map(_listed, shown[:PAGE_LENGTH])), "has_more": len(shown) > PAGE_LENGTH}
        )

    @routes.get("/players", dependencies=owner_only)
    def players(request: Request) -> Response:
        return reply(request, [_record(game, record) for game, record in player_records()])

    @routes.post("/matches/{match_id}/delete", dependencies=owner_only)
    def delete(match_id: int) -> None:
        session.do(Scoreboard.delete, match_id)

    @routes.get("/matches/{match_id}/replay/{number}")
    def replay(match_id: int, number: int, whole: bool = False) -> Response:
        stored = session.looking_at(match_id)
        moment = stored.match.asked_about(number) or stored.match.call(number)
        return Response(session.replays.of(stored, moment, is_whole=whole), media_type="video/mp4")

    @routes.get("/matches/{match_id}/download/{name}")
    async def download(request: Request, match_id: int, name: str) -> Response:
        if (form := Format.__members__.get(name.upper())) is None:
            raise UnusableInputError(Message("refusal.not_understood"))
        stored = await run_in_threadpool(session.looking_at, match_id)
        name = f"{stored.match.game.name}-{stored.started.astimezone():%Y-%m-%d}-{match_id}{form.value}"
        with ExitStack() as cleanup:
            path = cleanup.enter_context(scratch_folder()) / name
            task = session.work.submit(
                lambda stop: save(Scored.of_stored(stored), form, path, language_of(request), stop=stop),
                is_long=form is Format.VIDEO,
            )
            await result_of(task, request, session)
            return FileResponse(path, filename=name, background=BackgroundTask(cleanup.pop_all().close))

    return routes


def _is_found(listing: Listing, search: str, language: str) -> bool:
    title = worded(GAMES[listing.game].title, language) if listing.game in GAMES else ""
    facts = (
        *listing.result.sides,
        listing.game,
        title,
        listing.origin.video_name,
        f"{listing.started.astimezone():%Y-%m-%d}",
    )
    text = plain(" ".join(facts))
    return all(plain(word) in text for word in search.split())


def _listed(listing: Listing) -> Json:
    result = listing.result
    shown = {
        "id": listing.id,
        "started": listing.started.isoformat(),
        "game": listing.game,
        "video": listing.origin.video_name,
    }
    return shown | {"sides": result.sides, "scores": result.scores, "status": result.status}


def _record(game: str, record: Record) -> Json:
    rows = [
        (Message("page.matches"), str(record.matches)),
        (Message("page.wins"), Message("sheet.out_of", count=record.wins, total=record.finished)),
        *((tally.label, tally.figure) for tally in record.statistics if tally.out_of != 0),
    ]
    return {"player": record.player, "game": game, "rows": rows}
