"""What a match leaves behind."""

from dataclasses import dataclass, replace

from messages import Message, Text, joined
from referee.match.match import Match
from referee.match.sheet import SideTotals, Statistic, Status


@dataclass(frozen=True)
class Record:
    """One player's, in one game."""

    player: str
    matches: int
    finished: int
    wins: int
    statistics: tuple[Statistic, ...]

    def plus(self, other: "Record") -> "Record":
        totals: dict[Text, Statistic] = {}
        for statistic in (*self.statistics, *other.statistics):
            totals[statistic.label] = (
                totals[statistic.label].plus(statistic) if statistic.label in totals else statistic
            )
        counts = {name: getattr(self, name) + getattr(other, name) for name in ("matches", "finished", "wins")}
        return replace(self, statistics=tuple(totals.values()), **counts)


@dataclass(frozen=True)
class Result:
    """Kept beside the entries, so that listing matches and players need not score them all."""

    sides: tuple[str, ...]
    scores: tuple[int, ...]
    status: Status
    records: tuple[Record, ...] | None = None  # format 1 has none
    span_s: tuple[float, ...] | None = None  # from its first shot to its last, or empty. Formats 1 and 2 have none
    winners: tuple[int, ...] = ()
    totals: tuple[SideTotals, ...] = ()
    is_contest: bool = True
    is_given_up: bool = False

    @property
    def outcome(self) -> Message:
        if len(self.sides) == 1 and self.winners:
            return Message("page.finished")
        winners = joined((self.sides[side] for side in self.winners), Message("text.and"))
        return Message("outcome.given_up" if self.is_given_up else f"outcome.{self.status}", winners=winners)


def result_of(match: Match) -> Result:
    sheet, setup = match.sheet, match.setup
    is_decided = bool(sheet.winners) and not setup.is_alone
    records = (
        Record(
            player,
            1,
            int(is_decided),
            int(is_decided and sheet.winners == (sheet.side_of(player),)),
            tuple(sheet.statistics(player)),
        )
        for player in setup.players
        if match.calls
    )
    span_s = (match.calls[0].shot.start_s, match.calls[-1].shot.end_s) if match.calls else ()
    totals = tuple(map(sheet.totals, range(len(setup.sides))))
    return Result(
        setup.sides,
        sheet.scores,
        sheet.status,
        tuple(records),
        span_s,
        sheet.winners,
        totals,
        sheet.is_contest,
        sheet.given_up_by is not None,
    )
