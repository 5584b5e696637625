"""`referee export`"""

from pathlib import Path
from typing import Annotated

import typer

from referee.cli import options, outputs


def export(
    match: Annotated[
        str | None,
        typer.Argument(
            metavar="[MATCH]", help="Its number, or the video that it was scored from. By default the newest."
        ),
    ] = None,
    json: outputs.JsonOutput = None,
    report: outputs.ReportOutput = None,
    video: outputs.VideoOutput = None,
    csv: outputs.CsvOutput = None,
    cmn: outputs.CmnOutput = None,
    clip: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Save one shot, slowed and with its paths (.mp4).")
    ] = None,
    shot: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The shot for --clip. By default the last.")
    ] = None,
    language: options.LanguageOption = options.Language.ENGLISH,
    list_matches: Annotated[bool, typer.Option("--list", help="List the stored matches with their numbers.")] = False,
) -> None:
    """Save the results of a stored match, with its corrections."""
    paths = json, csv, cmn, report, video
    if list_matches == any((*paths, clip)):
        raise typer.BadParameter("give --list, or what to save, such as --report match.html.")
    outputs.check_suffixes(video, report)
    if clip and clip.suffix.lower() != ".mp4":
        raise typer.BadParameter("give a name that ends in .mp4.", param_hint="--clip")

    from referee.cli import export_run
    from referee.exports.formats import Format

    if list_matches:
        export_run.show_matches()
    else:
        which = None if match is None else int(match) if match.isdecimal() and len(match) < 20 else Path(match)
        export_run.save_match(which, {form: path for form, path in zip(Format, paths, strict=True) if path}, language)
        if clip:
            export_run.save_clip(which, shot, clip, language)
