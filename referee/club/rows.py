"""Cards and standings as rows of words, for a page or a spreadsheet."""

from collections.abc import Iterator, Sequence

from messages import Message, Text
from referee.club.cards import PlayerCard
from referee.club.round_robin import Standing
from referee.games import GAMES
from referee.games.crokinole import CROKINOLE
from referee.match.game import Game
from referee.match.records import Record
from referee.match.sheet import Statistic


def record_rows(record: Record) -> list[tuple[Text, Text]]:
    return [(each.label, each.text) for each in _figures(record)]


def card_rows(cards: Sequence[PlayerCard]) -> list[list[Text | float]]:
    """Of the matches that count. The first holds the headings, and a game leaves the columns of others empty."""
    lines: list[dict[Text, Text | float]] = [
        {Message("club.player"): card.player, Message("lineup.game"): GAMES[card.game].title}
        | {each.label: _cell(each) for each in _figures(card.matches)}
        for card in cards
        if card.matches and card.game in GAMES
    ]
    headings = dict.fromkeys([Message("club.player"), *(label for line in lines for label in line)])
    return [[*headings], *([line.get(label, "") for label in headings] for line in lines)]


def standings_rows(table: Sequence[Standing], game: Game, *, as_numbers: bool = False) -> list[list[Text | float]]:
    """The first holds the headings."""

    def cells(each: Standing) -> dict[str, Text | float]:
        found: dict[str, Text | float] = {
            "club.player": each.player,
            "club.played": each.played,
            "club.match_points": each.match_points,
        }
        if not game.in_innings:
            return (
                found | {"sheet.score": each.score} | ({"sheet.twenties": each.twenties} if game is CROKINOLE else {})
            )
        average = Statistic("", each.score, each.innings, "average")
        return found | {
            "club.caroms": each.score,
            "sheet.innings": each.innings,
            "sheet.average": _cell(average) if as_numbers else average.text,
            "club.share": "" if each.share is None else int(100 * each.share),
            "sheet.high_run": "" if Statistic.best("", each.high_run, each.score).is_unknown else each.high_run,
        }

    rows: list[list[Text | float]] = [[each.place, *cells(each).values()] for each in table]
    return [["", *map(Message, cells(table[0]))], *rows]


def _figures(record: Record) -> Iterator[Statistic]:
    yield Statistic(Message("page.matches"), record.matches)
    if record.finished:
        yield Statistic(Message("page.wins"), record.wins, record.finished)
    for statistic in (each for each in record.statistics if not each.is_unknown):
        if statistic.kind == "average":
            yield Statistic(Message("sheet.points"), statistic.count)
            yield Statistic(Message("sheet.innings"), statistic.out_of or 0)
        yield statistic


def _cell(statistic: Statistic) -> Text | float:
    """A number, where a spreadsheet can reckon with it."""
    if statistic.kind == "average" and statistic.out_of:
        return statistic.thousandths / 1000
    return statistic.count if statistic.out_of is None else statistic.text
