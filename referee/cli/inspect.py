"""`referee inspect`"""

from pathlib import Path
from typing import Annotated

import typer

from referee.cli import options

PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")


def inspect(
    photo: Annotated[Path, typer.Argument(metavar="PHOTO", help="A photo, or a video to take one picture from.")],
    json: options.JsonOption = None,
    picture: Annotated[
        Path | None,
        typer.Option(metavar="OUT", help="Save the picture with the fit drawn on it (.jpg, .png or .webp)."),
    ] = None,
    game: options.GameOption = None,
    table: options.TableOption = None,
    which: options.WhichOption = None,
) -> None:
    """Find the table or board in a photo, and the pieces on it."""
    if picture and picture.suffix.lower() not in PICTURE_SUFFIXES:
        raise typer.BadParameter("give a name that ends in .jpg, .png or .webp.", param_hint="--picture")
    if picture and picture == json:
        raise typer.BadParameter("give another name than for --json.", param_hint="--picture")
    chosen = options.checked(game=game, length_mm=table, which=which)

    from referee.cli.terminal import say, warn
    from referee.match.describe import warning_line
    from referee.scoring.photo import InspectedPhoto
    from referee.storage.files import check_output, save_json

    for output in filter(None, (json, picture)):
        check_output(output, [photo])
    inspected = InspectedPhoto.of(photo, chosen)
    for line in inspected.inspection.description:
        say(line)
    for warning in inspected.warnings:
        warn(warning_line(warning))
    if json:
        save_json(json, inspected.as_json())
    if picture:
        inspected.save_picture(picture)
