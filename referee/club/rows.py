"""Cards and standings as rows of words, for a page or a spreadsheet."""

from collections.abc import Sequence

from messages import Message, Text
from referee.club.round_robin import Standing
from referee.games.crokinole import CROKINOLE
from referee.games.innings.sheet import Run
from referee.match.game import Game
from referee.match.records import Record
from referee.match.sheet import Statistic


def record_rows(record: Record) -> list[tuple[Text, Text]]:
    rows: list[tuple[Text, Text]] = [(Message("page.matches"), str(record.matches))]
    if record.finished:
        rows.append((Message("page.wins"), Message("sheet.out_of", count=record.wins, total=record.finished)))
    for statistic in (each for each in record.statistics if not each.is_unknown):
        if statistic.kind == "average":
            rows += [(Message("sheet.points"), str(statistic.count)), (Message("sheet.innings"), str(statistic.out_of))]
        rows.append((statistic.label, statistic.text))
    return rows


def standings_rows(table: Sequence[Standing], game: Game, *, as_numbers: bool = False) -> list[list[Text | float]]:
    """The first holds the headings."""

    def cells(each: Standing) -> dict[str, Text | float]:
        found: dict[str, Text | float] = {
            "club.player": each.player,
            "club.played": each.played,
            "club.match_points": each.match_points,
        }
        if Run not in game.annotations:
            return (
                found | {"sheet.score": each.score} | ({"sheet.twenties": each.twenties} if game is CROKINOLE else {})
            )
        average = Statistic("", each.score, each.innings, "average")
        return found | {
            "club.caroms": each.score,
            "sheet.innings": each.innings,
            "sheet.average": average.thousandths / 1000 if as_numbers and each.innings else average.text,
            "club.share": "" if each.share is None else int(100 * each.share),
            "sheet.high_run": "" if Statistic.best("", each.high_run, each.score).is_unknown else each.high_run,
        }

    rows: list[list[Text | float]] = [[each.place, *cells(each).values()] for each in table]
    return [["", *map(Message, cells(table[0]))], *rows]
