"""Stored matches, the players' records, and backups. Only for the owner."""

from datetime import date
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from messages import Message, joined
from referee.club.cards import cards
from referee.club.names import checked_name
from referee.club.rows import card_rows
from referee.games import GAMES
from referee.live.scoreboard import Scoreboard
from referee.live.tables import MOST_TABLES
from referee.storage.archive import club_matches, file_again, find_video, lately_unfinished, listings
from referee.storage.backups import back_up, restore_backup
from referee.storage.competitions import competitions
from referee.storage.matches import Origin, store
from referee.storage.renaming import last_renaming, rename, undo_renaming
from referee.web.access import OWNER_ONLY
from referee.web.dependencies import OwningTable, Shared, Work
from referee.web.models import Day, GameName, Lineup, PaperSheet, Translated
from referee.web.views.archive import ListingView, MatchListView, NameChange, PlayersView, RecordView, match_list_view
from referee.web.views.club import csv_download

router = APIRouter(prefix="/page", dependencies=OWNER_ONLY)


class MatchDetails(BaseModel):
    played: Day
    counts: bool | None


class VideoPath(BaseModel):
    path: Annotated[str, Field(pattern=r"^[^\x00]+$")]


class RestoredView(BaseModel):
    text: Translated
    set_aside: tuple[int, ...]


class PaperResult(Lineup, PaperSheet):
    game: GameName


@router.get("/matches")
def search_matches(search: str = "", skip: Annotated[int, Query(ge=0, lt=2**31)] = 0) -> MatchListView:
    return match_list_view(listings(), {each.id: each.name for each in competitions()}, search, skip)


@router.get("/unfinished")
def unfinished_matches() -> list[ListingView]:
    return list(map(ListingView.of, lately_unfinished()[:MOST_TABLES]))


@router.post("/matches/{match_id}/delete")
def delete_match(table: OwningTable, match_id: int) -> None:
    table.do(Scoreboard.delete, match_id)


@router.post("/matches/{match_id}/details")
def set_details(shared: Shared, match_id: int, details: MatchDetails) -> None:
    file_again(match_id, details.played, details.counts)
    shared.tables.read_again()


@router.post("/matches/{match_id}/video")
def set_video(shared: Shared, match_id: int, video: VideoPath) -> None:
    find_video(match_id, Path(video.path.strip().strip('"')))  # Windows copies a path with quotes round it
    shared.tables.read_again()


@router.post("/paper")
def enter_paper_result(paper: PaperResult) -> int:
    """Answers with the match's id."""
    return store(paper.match(GAMES[paper.game], paper.setup()), Origin(), played=paper.played).id


@router.get("/players")
def players(first: date = date.min, last: date = date.max) -> PlayersView:
    records, renaming = cards(club_matches(), first, last), last_renaming()
    change = NameChange(old=renaming.old, new=renaming.new) if renaming else None
    return PlayersView(records=list(map(RecordView.of, records)), last_change=change)


@router.get("/players/csv")
def players_csv(first: date = date.min, last: date = date.max) -> Response:
    return csv_download("averages.csv", card_rows(cards(club_matches(), first, last)))


@router.post("/players/rename")
def rename_player(shared: Shared, names: NameChange) -> None:
    rename(names.old, checked_name(names.new))
    shared.tables.read_again()


@router.post("/players/undo")
def undo_rename(shared: Shared, names: NameChange) -> None:
    undo_renaming(names.old, names.new)
    shared.tables.read_again()


@router.get("/backup")
async def download_backup(work: Work) -> Response:
    return await work.download(f"table-referee-{date.today()}.zip", lambda path, _: back_up(path))


@router.put("/backup")
async def upload_backup(shared: Shared, work: Work) -> RestoredView:
    def restore(path: Path) -> RestoredView:
        added, updated, set_aside = restore_backup(path)
        shared.tables.read_again()
        lines = [Message("backup.restored", count=added), *[Message("backup.updated", count=updated)] * bool(updated)]
        return RestoredView(text=joined(lines, " "), set_aside=set_aside)

    return await work.on_body(restore)
