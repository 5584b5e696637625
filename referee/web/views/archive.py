"""Stored matches in a list, and the players' records."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from itertools import islice

from pydantic import BaseModel

from messages import Message, joined
from referee.club.cards import PlayerCard
from referee.club.rows import record_rows
from referee.games import GAMES
from referee.match.names import simplified
from referee.match.sheet import Status
from referee.storage.archive import Listing, with_whole_result
from referee.web.models import Translated, localised

PAGE_LENGTH = 50


class ListingView(BaseModel):
    id: int
    played: date
    game: str
    video: Translated
    score: Translated
    outcome: Translated
    competition: str | None

    @staticmethod
    def of(listing: Listing, competition: str | None = None) -> "ListingView":
        result, setup = with_whole_result(listing).result, listing.setup
        targets = [setup.target_of(side) for side in range(len(result.sides))]
        scores = (
            joined((side, Message("sheet.out_of", count=score, total=target) if target else str(score)), " ")
            for side, score, target in zip(result.sides, result.scores, targets, strict=True)
        )
        return ListingView(
            id=listing.id,
            played=listing.filing.played,
            game=listing.game,
            video=listing.origin.video_name,
            score=joined(scores, " – "),
            outcome=result.outcome,
            competition=competition,
        )


class MatchListView(BaseModel):
    matches: list[ListingView]
    has_more: bool


class RecordView(BaseModel):
    """Of one player in one game."""

    player: Translated
    game: str
    matches: list[tuple[Translated, Translated]] | None  # labels and figures
    practice: list[tuple[Translated, Translated]] | None
    form: tuple[tuple[date, float], ...]
    has_average: bool

    @staticmethod
    def of(card: PlayerCard) -> "RecordView":
        return RecordView(
            player=card.player,
            game=card.game,
            matches=record_rows(card.matches) if card.matches else None,
            practice=record_rows(card.practice) if card.practice else None,
            form=card.form,
            has_average=card.average is not None,
        )


class NameChange(BaseModel):
    old: str
    new: str


class PlayersView(BaseModel):
    records: list[RecordView]
    last_change: NameChange | None  # which can be undone


def match_list_view(listings: Iterable[Listing], names: Mapping[str, str], search: str, skip: int) -> MatchListView:
    """`names` has those of the competitions, by id."""
    named = ((each, names.get(each.filing.competition or "")) for each in listings)
    found = list(islice((each for each in named if _is_found(*each, search)), skip, skip + PAGE_LENGTH + 1))
    matches = [ListingView.of(*each) for each in found[:PAGE_LENGTH]]
    return MatchListView(matches=matches, has_more=len(found) > PAGE_LENGTH)


def _is_found(listing: Listing, competition: str | None, search: str) -> bool:
    if re.fullmatch(r"#\d+", number := search.strip()):  # as a word, it would be found in every date
        return number == f"#{listing.id}"
    title = localised(GAMES[listing.game].title) if listing.game in GAMES else ""
    unfinished = localised(Message("outcome.playing")).split() if listing.result.status == Status.PLAYING else []
    day = listing.filing.played
    days = str(day), f"{day:%d-%m-%Y}", f"{day.day}-{day.month}-{day.year}"
    text = simplified(
        " ".join((*listing.result.sides, listing.game, title, competition or "", listing.origin.video_name))
    )
    months = localised(Message("text.months")).split(",")[day.month - 1].lower().split()
    has_number = any(map(str.isdigit, search))  # or Jan is a player

    def is_found(word: str) -> bool:
        is_month = any(each.startswith(word) and len(word) >= (3 if has_number else len(each)) for each in months)
        is_day = word.lstrip("0") == str(day.day) or (len(word) > 2 and any(word in simplified(each) for each in days))
        return word in text or is_month or is_day or word in map(simplified, unfinished)

    return all(map(is_found, map(simplified, search.split())))
