"""`referee score`"""

import math
import os
from pathlib import Path
from typing import Annotated

import typer

from messages import Message
from referee.cli import options
from referee.match.setup import Rules
from referee.scoring.settings import OptionError, Settings


@options.with_game_options
def score(
    videos: Annotated[
        list[Path], typer.Argument(metavar="VIDEO...", help="Files or folders. Each video is a match of its own.")
    ],
    *,
    rules: Rules,
    json: options.Json = None,
    report: options.Report = None,
    video: options.Video = None,
    csv: options.Csv = None,
    cmn: options.Cmn = None,
    language: options.ResultLanguage = None,
    announcements: options.Announcements = None,
    listen: options.Listen = None,
    players: options.Players = None,
    game: options.Game = None,
    calibration: options.Calibration = None,
    table: options.Table = None,
    which: options.Which = None,
    join: Annotated[bool, typer.Option("--join", help="The videos are the parts of one recording, in order.")] = False,
    start: Annotated[str | None, typer.Option("--from", metavar="TIME", help="Start here, such as 1:23.")] = None,
    end: Annotated[str | None, typer.Option("--to", metavar="TIME", help="Stop here.")] = None,
    jobs: Annotated[int, typer.Option(min=1, metavar="N", help="Score this many videos at a time.")] = 1,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Score on the Dask cluster with this scheduler.")
    ] = None,
    again: Annotated[bool, typer.Option("--again", help="Of several videos, also score the finished ones.")] = False,
) -> None:
    """Call every shot of a recorded match, and give the score.

    With several videos, each OUT is a folder.
    """
    outputs = json, csv, cmn, report, video
    is_one = join or (len(videos) == 1 and not any(map(options.is_folder, (*videos, *outputs))))
    if is_one:
        options.check_result_names(video, report, csv)
    if players and (stray := next((each for each in videos[1:] if not (each.suffix or os.path.lexists(each))), None)):
        raise OptionError(Message("usage.stray_name", name=str(stray)), "players")
    if cluster is not None and jobs > 1:
        raise OptionError(Message("usage.jobs_on_cluster"), "jobs")
    if cluster is not None and not cluster.strip():
        raise OptionError(Message("usage.cluster"), "cluster")
    settings = Settings(
        announcements=announcements,
        players=options.player_names(players),
        game=game,
        length_mm=table,
        rules=rules,
        from_s=options.time_s(start, "from", 0.0),
        to_s=options.time_s(end, "to", math.inf),
        calibration=calibration,
        listen=listen,
        which=which,
    )

    from referee.cli.commentary import score_many, score_one
    from referee.exports.formats import Format
    from referee.scoring.planning import plan_many, plan_one, videos_in

    paths = videos_in(videos)
    asked, language_code = {form: path for form, path in zip(Format, outputs, strict=True) if path}, language or "en"
    if not is_one:
        score_many(plan_many(paths, settings, asked, language_code), jobs, cluster, again=again)
    elif cluster:
        score_many([plan_one(paths, settings, asked, language_code)], jobs, cluster, again=again)
    else:
        score_one(plan_one(paths, settings, asked, language_code))
