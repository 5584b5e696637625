"""`referee export`"""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from messages import Message, Text, joined
from referee.cli import options
from referee.cli.terminal import progress_bar, say, show_rows, warn
from referee.match import describe
from referee.scoring.settings import OptionError


def export(
    match: Annotated[
        str | None,
        typer.Argument(
            metavar="[MATCH]", help="Its number, or the video that it was scored from. By default the newest."
        ),
    ] = None,
    json: options.Json = None,
    report: options.Report = None,
    video: options.Video = None,
    csv: options.Csv = None,
    cmn: options.Cmn = None,
    clip: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Save one shot, slowed and with its paths (.mp4).")
    ] = None,
    shot: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The shot for --clip. By default the last.")
    ] = None,
    language: options.ResultLanguage = None,
    list_matches: Annotated[bool, typer.Option("--list", help="List the stored matches with their numbers.")] = False,
) -> None:
    """Save the results of a stored match, with its corrections."""
    given = json, csv, cmn, report, video
    if list_matches == any((*given, clip)):
        raise OptionError(Message("usage.export"))
    options.check_result_names(video, report, csv)
    options.check_suffix(clip, "clip", ".mp4")
    if list_matches:
        _show_matches()
        return

    from referee.exports.clip import save_clip
    from referee.exports.formats import Format, save, save_each
    from referee.exports.match_video import MatchWithVideo
    from referee.storage.archive import chosen
    from referee.storage.files import check_outputs, file_in

    stored = chosen(None if match is None else int(match) if match.isdecimal() and len(match) < 20 else Path(match))
    filmed = MatchWithVideo.of_stored(stored)
    write = partial(save, filmed, language=language or "en", progress=progress_bar)
    writers = [
        (file_in(out, f"match-{stored.id}{form.value}"), partial(write, form))
        for form, out in zip(Format, given, strict=True)
        if out
    ]
    writers += [(clip, partial(save_clip, stored, shot, language=language or "en"))] if clip else []
    check_outputs((path for path, _ in writers), filmed.inputs)
    say(Message("terminal.match", number=stored.id, result=describe.result(stored.match.sheet)))
    if stored.origin.files and match != str(stored.id) and (count := len(stored.match.all_in_log)) > 1:
        warn(Message("export.one_of_several", total=count))
    for path in save_each(writers):
        say(Message("terminal.saved", path=str(path)))


def _show_matches() -> None:
    from referee.storage.archive import listings, with_whole_result

    rows: list[list[Text]] = [
        [
            str(each.id),
            str(each.filing.played),
            each.game,
            joined(f"{side} {score}" for side, score in zip(each.result.sides, each.result.scores, strict=True)),
            each.result.outcome,
            each.origin.video_name,
        ]
        for each in map(with_whole_result, listings())
    ]
    if rows:
        headings = ("number", "played", "game", "score", "outcome", "video")
        show_rows([[Message(f"heading.{each}") for each in headings], *rows])
    else:
        warn(Message("storage.no_matches"))
