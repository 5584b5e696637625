"""`referee score`"""

import math
from pathlib import Path
from typing import Annotated

import typer

from referee.cli import options, outputs
from referee.cli.game_options import with_game_options
from referee.match.setup import Rules


@with_game_options
def score(
    videos: Annotated[
        list[Path], typer.Argument(metavar="VIDEO...", help="Files or folders. Each video is a match of its own.")
    ],
    *,
    rules: Rules,
    json: outputs.JsonOutput = None,
    report: outputs.ReportOutput = None,
    video: outputs.VideoOutput = None,
    csv: outputs.CsvOutput = None,
    cmn: outputs.CmnOutput = None,
    language: options.LanguageOption = options.Language.ENGLISH,
    announcements: options.AnnouncementsOption = None,
    listen: options.ListenOption = None,
    players: options.PlayersOption = None,
    game: options.GameOption = None,
    calibration: options.CalibrationOption = None,
    table: options.TableOption = None,
    which: options.WhichOption = None,
    join: Annotated[bool, typer.Option("--join", help="The videos are the parts of one recording, in order.")] = False,
    from_s: Annotated[
        float | None, typer.Option("--from", parser=options.time_s, metavar="TIME", help="Start here, such as 1:23.")
    ] = None,
    to_s: Annotated[
        float | None, typer.Option("--to", parser=options.time_s, metavar="TIME", help="Stop here.")
    ] = None,
    jobs: Annotated[int, typer.Option(min=1, metavar="N", help="Score this many videos at a time.")] = 1,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Score on the Dask cluster with this scheduler.")
    ] = None,
    again: Annotated[bool, typer.Option("--again", help="Of several videos, also score the finished ones.")] = False,
) -> None:
    """Call every shot of a recorded match, and give the score.

    With several videos, each OUT is a folder.
    """
    is_one = join or (len(videos) == 1 and not any(map(outputs.is_folder, (*videos, json, report, video, csv, cmn))))
    if is_one:
        outputs.check_suffixes(video, report)
    if cluster is not None and jobs > 1:
        raise typer.BadParameter("leave it out: a cluster runs one job on each of its threads.", param_hint="--jobs")
    if cluster is not None and not cluster.strip():
        raise typer.BadParameter("give an address such as tcp://HOST:8786.", param_hint="--cluster")
    chosen = options.checked(
        announcements=announcements,
        players=options.player_names(players),
        game=game,
        length_mm=table,
        rules=rules,
        from_s=from_s or 0.0,
        to_s=math.inf if to_s is None else to_s,
        calibration=calibration,
        listen=listen,
        which=which,
    )

    from referee.exports.formats import Format
    from referee.scoring.planning import plan_many, plan_one, videos_in

    paths = [path for given in videos for path in videos_in(given)]
    asked = {form: path for form, path in zip(Format, (json, csv, cmn, report, video), strict=True) if path}
    planned = [plan_one(paths, chosen, asked, language)] if is_one else plan_many(paths, chosen, asked, language)
    if is_one and not cluster:
        from referee.cli.scoring_run import score_one

        score_one(planned[0])
    else:
        from referee.cli.scoring_many import score_many

        score_many(planned, jobs, cluster, again=again)
