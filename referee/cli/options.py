"""Options that several commands share."""

import inspect
import os
from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from messages import Message, joined
from referee.cli.terminal import use_language
from referee.games import GAMES, OPTIONS
from referee.match.describe import seconds
from referee.match.setup import Option
from referee.scoring.settings import OptionError, table_length_mm

USUAL_PORT = 8420


class Language(StrEnum):
    ENGLISH = "en"
    DUTCH = "nl"


def time_s(text: str | None, option: str, usual_s: float) -> float:
    try:
        return usual_s if text is None else seconds(text)
    except ValueError:
        raise OptionError(Message("usage.time"), option) from None


def player_names(text: str | None) -> tuple[str, ...] | None:
    return None if text is None else tuple(text.split(","))


def is_folder(path: Path | None) -> bool:
    return path is not None and os.path.isdir(path)  # noqa: PTH112 - never raises


def check_suffix(path: Path | None, option: str, *suffixes: str) -> None:
    if path and path.suffix.lower() not in suffixes:
        raise OptionError(Message("usage.suffix", suffixes=joined(suffixes, Message("text.or"))), option)


def check_result_names(video: Path | None, report: Path | None, csv: Path | None) -> None:
    """Refuses a name under which the file would not open."""
    if not is_folder(video):
        check_suffix(video, "video", ".mp4")
    if report and report.suffix.lower() == ".pdf":
        check_suffix(report, "report", ".html")
    if csv and csv.suffix.lower() == ".xlsx":
        check_suffix(csv, "csv", ".csv")


def _file_or_folder(text: str) -> Path:
    """A final slash asks for a folder, and only the text has it."""
    if text.startswith("--"):
        raise OptionError(Message("usage.no_name", option=text))
    if text.endswith(("/", os.sep)):
        try:
            Path(text).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OptionError(Message("usage.no_folder", path=text, cause=str(error.strerror))) from error
    return Path(text)


def _result(purpose: str, *names: str) -> Any:
    return typer.Option(*names, parser=_file_or_folder, metavar="OUT", help=purpose)


def _language(purpose: str) -> Any:
    return typer.Option(case_sensitive=False, callback=use_language, is_eager=True, help=purpose)


Game = Annotated[
    str | None,
    typer.Option(
        parser=str.lower, metavar="NAME", help=f"One of {', '.join(GAMES)}. By default a table means Kikkeren."
    ),
]
Table = Annotated[
    float | None,
    typer.Option(parser=table_length_mm, metavar="2300x1150", help="The table's size. By default it is measured."),
]
Which = Annotated[
    int | None,
    typer.Option(metavar="N", help="Of several tables or boards, from the left. By default the one in use."),
]
Players = Annotated[
    str | None,
    typer.Option(
        metavar="A[,B[,C[,D]]]",
        help="Names, in order of play. One practises alone. Four are two teams: A and C against B and D.",
    ),
]
Announcements = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Kikkeren: a text file with the announced figures, one a line.")
]
Listen = Annotated[
    Language | None, typer.Option(case_sensitive=False, help="Kikkeren: hear the figures announced in this language.")
]
Calibration = Annotated[
    str | None, typer.Option(metavar="NAME_OR_FILE", help="Use a calibration that `referee calibrate` saved.")
]
TerminalLanguage = Annotated[Language | None, _language("The language of this terminal. By default the system's.")]
ResultLanguage = Annotated[Language | None, _language("The language of this terminal, and of a report or a video.")]

Json = Annotated[Path | None, _result("Save the result as JSON.", "--json")]
JsonOnStopping = Annotated[Path | None, _result("Save the corrected match as JSON on stopping.", "--json")]
Report = Annotated[Path | None, _result("Save a report as one web page (.html).")]
Video = Annotated[Path | None, _result("Save the video with the calls drawn in (.mp4).")]
Csv = Annotated[Path | None, _result("Save the shots for a spreadsheet.")]
Cmn = Annotated[Path | None, _result("Save Crokinole Match Notation.")]

Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The page's port; 0 takes a free one.")]
Lan = Annotated[bool, typer.Option("--lan", help="Let in phones on this network that scan the QR code.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")]


def with_game_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command a flag for each option of any game, in place of its argument `rules`, which gets their values."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        given = ((option, arguments.pop(name)) for name, option in OPTIONS.items())
        rules = {option.name: _value(option, value) for option, value in given if value is not None}
        command(**arguments, rules=rules)

    own = [each for each in inspect.signature(command).parameters.values() if each.name != "rules"]
    parameters = [*own, *map(_parameter, OPTIONS.values())]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]  # which Typer reads
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _parameter(option: Option) -> inspect.Parameter:
    games: dict[str, list[str]] = {}
    for game in GAMES.values():
        for label in (each.label for each in game.options if each.name == option.name):
            games.setdefault(label, []).append(game.name)
    purpose = " ".join(f"{Message(label)} ({', '.join(names)})." for label, names in games.items())
    kinds: dict[str, tuple[Any, str | None]] = {
        "switch": (bool, None),
        "count": (int, "N"),
        "count by side": (str, "N[,N]"),
    }
    kind, metavar = kinds[option.kind]
    flag = typer.Option(f"--{option.name.replace('_', '-')}", metavar=metavar, help=purpose)
    return inspect.Parameter(
        option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, flag]
    )


def _value(option: Option, given: Any) -> Any:
    try:
        return tuple(map(int, given.split(","))) if option.kind == "count by side" else given
    except ValueError:
        raise OptionError(Message("usage.by_side"), option.name) from None
