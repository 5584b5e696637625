"""Options that several commands share."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from calibration.table import LONGEST_MM, SHORTEST_MM
from referee.games import GAMES
from referee.match.describe import seconds
from referee.scoring.settings import OptionError, Settings


class Language(StrEnum):
    ENGLISH = "en"
    DUTCH = "nl"


def table_length_mm(text: str) -> float:
    """From "2300x1150", or the same in centimetres or metres."""
    found = re.fullmatch(r"\s*(\d+(?:[.,]\d+)?)\s*[x×*]\s*(\d+(?:[.,]\d+)?)\s*(?:mm|cm|m)?\s*", text, re.IGNORECASE)
    if found:
        width, length = sorted(float(side.replace(",", ".")) for side in found.groups())
        for length_mm in (length, length * 10, length * 1000):
            if SHORTEST_MM <= length_mm <= LONGEST_MM and 1.9 * width <= length <= 2.1 * width:
                return length_mm
    raise typer.BadParameter("give the size between the cushions, twice as long as wide, such as 2300x1150.")


def time_s(text: str) -> float:
    try:
        return seconds(text)
    except ValueError:
        raise typer.BadParameter("give a time such as 83.5, 1:23 or 0:01:23.") from None


def player_names(text: str | None) -> tuple[str, ...] | None:
    return None if text is None else tuple(text.split(","))


def checked(**values: Any) -> Settings:
    try:
        return Settings(**values)
    except OptionError as error:
        raise typer.BadParameter(str(error), param_hint=f"--{error.option}") from None


JsonOption = Annotated[Path | None, typer.Option("--json", metavar="OUT", help="Save the result as JSON.")]
GameOption = Annotated[
    str | None,
    typer.Option(
        parser=str.lower, metavar="NAME", help=f"One of {', '.join(GAMES)}. By default a table means Kikkeren."
    ),
]
TableOption = Annotated[
    float | None,
    typer.Option(parser=table_length_mm, metavar="2300x1150", help="The table's size. By default it is measured."),
]
WhichOption = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Of several tables or boards, from the left. By default the one in use."),
]
PlayersOption = Annotated[
    str | None,
    typer.Option(
        metavar="A[,B[,C[,D]]]",
        help="Names, in order of play. One practises alone. Four are two teams: A and C against B and D.",
    ),
]
AnnouncementsOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Kikkeren: a text file with the announced figures, one a line.")
]
ListenOption = Annotated[
    Language | None, typer.Option(case_sensitive=False, help="Kikkeren: hear the figures announced in this language.")
]
CalibrationOption = Annotated[
    str | None, typer.Option(metavar="NAME_OR_FILE", help="Use a calibration that `referee calibrate` saved.")
]
LanguageOption = Annotated[Language, typer.Option(case_sensitive=False, help="The language of a report or a video.")]
