"""A match as CSV, one row for each shot."""

import calendar
import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

from referee.match.match import Match
from referee.storage.files import whole_file

MONTH = "(?:{})".format("|".join(f"{month}|{month[:3]}" for month in calendar.month_name[1:]))
# What a spreadsheet would not leave as text.
CONVERTED = re.compile(
    rf"""\s* (?: [=+\-@\uff1d\uff0b\uff0d\uff20] .*                  # a formula, also with a full-width sign
               | [^\w\s]* \d [\d\W]* (?: e[+-]?\d+ | [ap]m )?        # a number, an amount or a time
               | \d* \W* {MONTH} \W* \d [\d\W]* | \d+ \W* {MONTH}    # a date
               | true | false | \#.* )                              # a truth value or an error
    """,
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)


def save_spreadsheet(match: Match, video_name: str, path: Path, decimal_mark: str = ".") -> None:
    with whole_file(path) as part:
        part.write_bytes(spreadsheet(_rows(match, video_name), decimal_mark))


def spreadsheet(rows: Iterable[Iterable[str | float]], decimal_mark: str = ".") -> bytes:
    """Where the decimal mark is a comma, spreadsheets expect semicolons, and would read 1.411 as 1411."""
    delimiter = ";" if decimal_mark == "," else ","
    writer = csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_as_typed(cell, decimal_mark) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")  # Excel needs the byte-order mark to read UTF-8


def _rows(match: Match, video_name: str) -> list[list[str | float]]:
    scores = [f"score_{side}" for side in range(len(match.setup.sides))]
    return [
        ["shot", "start_s", "end_s", "side", "player", *match.game.columns, *scores, "review", "video", "overruled"],
        *(
            [
                *(number, round(call.shot.start_s, 3), round(call.shot.end_s, 3), call.side, call.player),
                *call.cells(),
                *call.scores,
                call.review or "",
                video_name,
                int(call.is_overruled),
            ]
            for number, call in enumerate(match.calls, start=1)
        ),
    ]


def _as_typed(cell: str | float, decimal_mark: str) -> str | float:
    if not isinstance(cell, str):
        return cell if decimal_mark == "." else str(cell).replace(".", decimal_mark)
    # Where the list separator is a semicolon, a spreadsheet starts a new cell at one, even inside these quotes.
    text = re.sub(r"([;\t\r\n][\s\"]*)(?=[=+\-@])", r"\1'", cell)
    return f"'{text}" if CONVERTED.fullmatch(cell) else text
