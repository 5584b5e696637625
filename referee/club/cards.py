"""Each player's record in each game."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import reduce

from referee.club.matches import ClubMatch
from referee.club.names import UNNAMED, key_of, usual_spellings
from referee.match.records import Record
from referee.match.sheet import Statistic


@dataclass(frozen=True)
class PlayerCard:
    player: str
    game: str
    matches: Record | None  # those that count
    practice: Record | None
    form: tuple[tuple[date, float], ...]  # in each match that counts, the average, or else a share of the score

    @property
    def average(self) -> Statistic | None:
        return _average(self.matches) if self.matches else None


def cards(matches: Iterable[ClubMatch], first: date = date.min, last: date = date.max) -> list[PlayerCard]:
    played = defaultdict[tuple[str, str], list[tuple[ClubMatch, Record]]](list)
    for match in sorted(matches, key=lambda each: (each.filing.played, each.id)):
        if first <= match.filing.played <= last and (match.counts or match.is_practice):
            for record in match.result.records or ():
                played[key_of(record.player), match.game].append((match, record))
    names = usual_spellings(record.player for own in played.values() for _, record in own)
    found = (_card(names[key], game, own) for (key, game), own in sorted(played.items()))
    return sorted(found, key=lambda card: bool(UNNAMED.fullmatch(card.player)))


def _card(player: str, game: str, played: list[tuple[ClubMatch, Record]]) -> PlayerCard:
    counted = [(match, record) for match, record in played if match.counts]
    return PlayerCard(
        player,
        game,
        _sum([record for _, record in counted]),
        _sum([record for match, record in played if not match.counts]),
        tuple((match.filing.played, _form(match, record)) for match, record in counted),
    )


def _sum(records: list[Record]) -> Record | None:
    return reduce(Record.plus, records) if records else None


def _average(record: Record) -> Statistic | None:
    return next(
        (statistic for statistic in record.statistics if statistic.kind == "average" and statistic.out_of), None
    )


def _form(match: ClubMatch, record: Record) -> float:
    if average := _average(record):
        return average.thousandths / 1000
    # Matches count in games, in rounds won or in points, so only a share in percent can be compared.
    sides, scores = match.result.sides, [max(each, 0) for each in match.result.scores]
    own = (score for score, side in zip(scores, sides, strict=True) if record.player in (side, *side.split(" & ")))
    return round(100 * next(own, 0) / max(sum(scores), 1))
