"""Past matches, and their replays and downloads."""

from itertools import islice
from pathlib import Path
from threading import Event
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from messages import Message, joined, translated
from messages.errors import UnusableInputError
from referee.exports.clip import clip_to_send
from referee.exports.formats import Format, save
from referee.exports.match_video import MatchWithVideo
from referee.games import GAMES
from referee.live.scoreboard import Scoreboard
from referee.live.session import Session
from referee.live.tables import Tables
from referee.match.names import simplified
from referee.match.sheet import Json
from referee.storage.archive import Listing, lately_unfinished, listings, with_whole_result
from referee.web.access import check_owner
from referee.web.match_view import advice_view
from referee.web.responses import language_of, reply
from referee.web.waiting import made_file, result_of

PAGE_LENGTH = 50
MOST_OFFERED = 6


def archive_routes(session: Session, tables: Tables) -> APIRouter:
    routes, owner_only = APIRouter(prefix="/page"), [Depends(check_owner)]

    @routes.get("/matches", dependencies=owner_only)
    def matches(request: Request, search: str = "", skip: Annotated[int, Query(ge=0, lt=2**31)] = 0) -> Response:
        found = (each for each in listings() if _is_found(each, search, language_of(request)))
        shown = list(islice(found, skip, skip + PAGE_LENGTH + 1))
        return reply(
            request, {"matches": list(map(_listed, shown[:PAGE_LENGTH])), "has_more": len(shown) > PAGE_LENGTH}
        )

    @routes.get("/unfinished", dependencies=owner_only)
    def unfinished(request: Request) -> Response:
        return reply(request, list(map(_listed, lately_unfinished()[:MOST_OFFERED])))

    @routes.post("/matches/{match_id}/delete", dependencies=owner_only)
    def delete(match_id: int) -> None:
        (tables.showing(match_id) or session).do(Scoreboard.delete, match_id)

    return routes


def shot_routes(session: Session) -> APIRouter:
    routes = APIRouter(prefix="/page")

    @routes.get("/matches/{match_id}/replay/{number}")
    def replay(match_id: int, number: int, whole: bool = False) -> Response:
        stored = session.looking_at(match_id)
        moment = stored.match.asked_about(number) or stored.match.call(number)
        return Response(session.replays.of(stored, moment, is_whole=whole), media_type="video/mp4")

    @routes.get("/matches/{match_id}/clip/{number}")
    async def clip(request: Request, match_id: int, number: int) -> Response:
        def make(_: Event) -> bytes:
            session.replays.finish()
            stored = session.looking_at(match_id)
            return clip_to_send(stored, stored.match.call(number), language_of(request))

        return Response(await result_of(session.work.submit(make), request, session), media_type="video/mp4")

    @routes.get("/matches/{match_id}/advice/{number}")
    async def advice(request: Request, match_id: int, number: int) -> Response:
        def work(_: Event) -> Json:
            match = session.looking_at(match_id).match
            return advice_view(match, match.call(number))

        return reply(request, await result_of(session.work.submit(work), request, session))

    @routes.get("/matches/{match_id}/download/{name}")
    async def download(request: Request, match_id: int, name: str) -> Response:
        if (form := Format.__members__.get(name.upper())) is None:
            raise UnusableInputError(Message("refusal.not_understood"))
        stored = await run_in_threadpool(session.looking_at, match_id)
        name = f"{stored.match.game.name}-{stored.filing.played}-{match_id}{form.value}"

        def make(path: Path, stop: Event) -> None:
            save(MatchWithVideo.of_stored(stored), form, path, language_of(request), stop=stop)

        return await made_file(name, make, request, session, is_long=form is Format.VIDEO)

    return routes


def _is_found(listing: Listing, search: str, language: str) -> bool:
    title = translated(GAMES[listing.game].title, language) if listing.game in GAMES else ""
    facts = (
        *listing.result.sides,
        listing.game,
        title,
        listing.origin.video_name,
        listing.filing.played.isoformat(),
    )
    text = simplified(" ".join(facts))
    return all(simplified(annotation) in text for annotation in search.split())


def _listed(listing: Listing) -> Json:
    result, setup = with_whole_result(listing).result, listing.setup
    targets = [setup.target_of(side) for side in range(len(result.sides))]
    scores = (
        joined((side, Message("sheet.out_of", count=score, total=target) if target else str(score)), " ")
        for side, score, target in zip(result.sides, result.scores, targets, strict=True)
    )
    winners = joined((result.sides[side] for side in result.winners), Message("text.and"))
    return {
        "id": listing.id,
        "played": listing.filing.played.isoformat(),
        "game": listing.game,
        "video": listing.origin.video_name,
        "by_camera": listing.origin.source is not None,
        "score": joined(scores, " – "),
        "outcome": Message("page.finished")
        if setup.is_alone and result.winners
        else Message(f"outcome.{result.status}", winners=winners),
    }
