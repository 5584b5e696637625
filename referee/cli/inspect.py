"""`referee inspect`"""

from pathlib import Path
from typing import Annotated

import typer

from messages import Message
from referee.cli import options
from referee.cli.terminal import say, warn
from referee.match import describe
from referee.scoring.settings import OptionError, Settings


def inspect(
    photo: Annotated[Path, typer.Argument(metavar="PHOTO", help="A photo, or a video to take one picture from.")],
    json: options.Json = None,
    picture: Annotated[
        Path | None,
        typer.Option(metavar="OUT", help="Save the picture with the fit drawn on it (.jpg, .png or .webp)."),
    ] = None,
    game: options.Game = None,
    table: options.Table = None,
    which: options.Which = None,
    language: options.TerminalLanguage = None,
) -> None:
    """Find the table or board in a photo, and the pieces on it."""
    options.check_suffix(picture, "picture", ".jpg", ".jpeg", ".png", ".webp")
    if picture and picture == json:
        raise OptionError(Message("usage.same_name", option="--json"), "picture")
    settings = Settings(game=game, length_mm=table, which=which)

    from referee.scoring.photo import InspectedPhoto
    from referee.storage.files import check_outputs, file_in, save_json

    json = json and file_in(json, f"{photo.stem}.json")
    check_outputs(filter(None, (json, picture)), [photo])
    inspected = InspectedPhoto.of(photo, settings)
    say(*inspected.inspection.description)
    warn(*map(describe.warning, inspected.warnings))
    if json:
        save_json(json, inspected.as_json())
    if picture:
        inspected.save_picture(picture)
