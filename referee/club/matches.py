"""A match as the club knows it."""

from dataclasses import dataclass
from datetime import date

from referee.match.records import Result
from referee.match.setup import Setup
from referee.match.sheet import Status


@dataclass(frozen=True)
class Filing:
    """What the club notes on a match. None of it changes the score."""

    played: date
    counts: bool | None = None  # for the records, if somebody has switched it in or out
    competition: str | None = None

    def lets_count(self, status: Status, *, is_contest: bool) -> bool:
        return is_contest and status != Status.PLAYING if self.counts is None else self.counts


@dataclass(frozen=True)
class ClubMatch:
    id: int
    game: str
    setup: Setup
    result: Result
    filing: Filing

    @property
    def counts(self) -> bool:
        return self.filing.lets_count(self.result.status, is_contest=self.result.is_contest)

    @property
    def is_practice(self) -> bool:
        return not self.result.is_contest and self.filing.counts is None
