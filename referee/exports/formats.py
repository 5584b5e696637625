"""The files that a match can be saved as. Each writer is imported only when it is used."""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from pathlib import Path
from threading import Event

from messages import LANGUAGES, Message, joined
from messages.errors import UnusableInputError
from referee.exports import Progress, unshown
from referee.exports.match_video import MatchWithVideo
from referee.games.crokinole import CROKINOLE
from referee.match.game import Game
from referee.storage.files import check_place, save_json


class Format(Enum):
    """By suffix, the quickest to write first."""

    JSON = ".json"
    CSV = ".csv"
    CMN = ".cmn"
    REPORT = ".html"
    VIDEO = ".mp4"

    def check_suits(self, game: Game) -> None:
        if self is Format.CMN and game is not CROKINOLE:
            raise UnusableInputError(Message("export.no_notation", game=game.title))


def save(
    filmed: MatchWithVideo,
    form: Format,
    path: Path,
    language: str = "en",
    progress: Progress = unshown,
    stop: Event | None = None,
    decimal_mark: str = ".",
) -> None:
    """Setting `stop` ends the making of a video with a CancelledError."""
    form.check_suits(filmed.match.game)
    if language not in LANGUAGES:
        raise UnusableInputError(Message("refusal.language"))
    check_place(path, filmed.inputs)
    match form:
        case Format.JSON:
            save_json(path, filmed.match.as_json())
        case Format.CSV:
            from referee.exports.spreadsheet import save_spreadsheet

            save_spreadsheet(filmed.match, filmed.video_name, path, decimal_mark)
        case Format.CMN:
            from referee.exports.notation import notation, played_at

            save_json(path, notation(filmed.match.sheet, played_at(filmed)))
        case Format.REPORT:
            from referee.exports.report.page import save_report

            save_report(filmed, path, language)
        case Format.VIDEO:
            from referee.exports.video.encoding import save_video

            save_video(filmed, path, language, progress, stop or Event())


def save_each(writers: Iterable[tuple[Path, Callable[[Path], None]]]) -> Iterator[Path]:
    """Gives each once it is saved. One that cannot be written does not cost the others, and is refused at the end."""
    refusals = []
    for path, write in writers:
        try:
            write(path)
        except UnusableInputError as error:
            refusals.append(error.text)
        else:
            yield path
    if refusals:
        raise UnusableInputError(joined(refusals, " "))
